"""What is kept of a match, and how it is played again. `arena.match.records` reads and writes it."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

from msgspec import Meta, Raw, Struct

from arena.errors import UsageError
from arena.games.interface import Clock, Fault, Game, Match, Setup, load
from arena.games.registry import OPENSPIEL, find_game, is_at_hand, parse_options
from arena.text import excerpt

FORMAT_VERSION = 2


class Timing(Struct, frozen=True, gc=False):
    """A seat's time for a reply, in milliseconds, and the turn that took the longest."""

    mean: float
    max: float
    slowest_turn: int | None = None


class Metric(Struct, frozen=True):
    """A number that a bot reported during a match. `curve` has some turns, each with the value then.

    Release 0.1.0 stored only the mean.
    """

    mean: float
    last: float | None = None
    curve: list[tuple[int, float]] = []


class PlayerResult(Struct):
    """One seat's outcome.

    `time_ms` is None where the match was played without a clock. `cpu_seconds` and `peak_memory_mb` cover
    all of a bot's processes, and None for a player inside the arena's own.
    """

    seat: int
    name: str
    command: str
    rank: int
    score: int | float
    fault: Fault | None = None
    time_ms: Timing | None = None
    log: str | None = None
    cpu_seconds: float | None = None
    peak_memory_mb: float | None = None
    metrics: dict[str, Metric] = {}


class Result(Struct):
    """What `--json` prints and `arena.run` returns."""

    # A stored result is refused if this could be taken for a file to run.
    game: Annotated[str, Meta(pattern=r"(?is)^(?!.*(/|\.py\s*$))")]
    seed: int
    turns: int
    replay: str | None
    players: list[PlayerResult]


class Note(Struct, frozen=True, omit_defaults=True):
    """A bot's remark on a cell or point (`[x, y]`), a node (`[id]`) or the turn as a whole (`[]`)."""

    at: tuple[float, ...] = ()
    text: str = ""
    color: str = ""


class Reply(Struct, omit_defaults=True):
    """What a seat did in one step. `text` is None where no line came; `fault` then says why."""

    seat: int
    text: str | None
    ms: float
    fault: Fault | None = None
    stderr: str = ""
    notes: list[Note] = []
    metrics: dict[str, float] = {}
    notes_left_out: int = 0


class Step(Struct):
    """One round of frames: the replies to them, and the merge patch that they made to the scene."""

    turn: int
    replies: list[Reply]
    changes: Raw


class RecordHead(Struct, kw_only=True):
    """What every record holds beside the play itself.

    `greetings` has each seat's answer to its opening. `stderr` has each seat's output, or its head and tail.
    `own_clocks` has the seats whose clock was not the match's.
    """

    format: str = "arena-record"
    version: int = FORMAT_VERSION
    rules_version: int
    options: dict[str, Any]
    clock: Clock
    result: Result
    greetings: list[Reply]
    stderr: list[str] = []
    own_clocks: dict[int, Clock] = {}

    def head(self) -> dict[str, Any]:
        """These fields alone, by name."""
        return {name: getattr(self, name) for name in RecordHead.__struct_fields__}


class Record(RecordHead, kw_only=True):
    """A whole match. `scene` is the position after the greetings, and each step's `changes` patch it."""

    scene: Raw
    steps: list[Step]


class CompactRecord(RecordHead, kw_only=True):
    """A record whose scenes have not been built. `journal` is the game's own account of the play.

    `replies` has those of each step. It is None for an untimed match, whose moves are all in the journal.
    """

    journal: str
    replies: list[list[Reply]] | None = None

    def expanded(self, on_step: Callable[[Step], None] = lambda step: None) -> Record:
        """The record with its scenes. `on_step` sees each step as it is built."""
        game = find_game(self.result.game)
        if not game.read_journal:
            raise UsageError(f"it has a journal, and {game.name} cannot read one")
        steps: list[Step] = []
        for step in load(game.read_journal)(self):
            if self.replies is not None and 0 < len(steps) <= len(self.replies):
                step.replies = self.replies[len(steps) - 1]
            on_step(step)
            steps.append(step)
        if self.replies is not None and len(self.replies) != len(steps) - 1:
            raise UsageError(f"it has replies for {len(self.replies)} of {len(steps) - 1} steps")
        return Record(**self.head(), scene=steps[0].changes, steps=steps[1:])


class Version1Setup(Setup, frozen=True):
    """The setup of a match from a version 1 record, whose game may have cut it into other steps."""


def game_of(record: Record) -> Game:
    """The game that plays a record again. A game's file is never looked for: the user has to give it."""
    name = record.result.game
    if not (is_at_hand(name) or name.startswith(OPENSPIEL)):
        raise UsageError(
            f"playing this record again takes the rules of {excerpt(name)}, which is not installed. "
            "If it is a file, add --game FILE.py, under the name that the file had then"
        )
    game = find_game(name, record.rules_version)
    if record.rules_version == game.rules_version:
        return game
    if game.source:
        raise UsageError(
            f"the file of {name} has changed since the record was played: give the file as it was. "
            "With a rules_version in its class, only a change of that number counts"
        )
    raise UsageError(
        f"the record was played under version {record.rules_version} of the {name} rules, and this "
        f"Arena has version {game.rules_version}: it can be viewed, but not played again"
    )


def restart(record: Record) -> Match:
    """The recorded match before anything has happened, when its openings are sent."""
    game = game_of(record)
    options = parse_options(game, record.options)
    setup = Version1Setup if record.version == 1 else Setup
    seats, seed = len(record.result.players), record.result.seed
    return game.starter()(setup(seats, seed, options, record.clock, own_clocks=record.own_clocks))


def eject_silent(match: Match, replies: list[Reply]) -> None:
    """Eject the seats that the record has no line from."""
    for reply in replies:
        if reply.text is None:
            match.eject(reply.seat)


def replay_step(match: Match, step: Step) -> dict[int, Fault]:
    """Feed a match one recorded step, and return the faults that the game finds in it."""
    eject_silent(match, step.replies)
    answered = {reply.seat: reply.text.encode() for reply in step.replies if reply.text is not None}
    return dict(match.advance(answered))


def require_in_step(match: Match, step: Step) -> None:
    """Refuse a recorded step whose seats are not those that the rules ask."""
    if [reply.seat for reply in step.replies] != list(match.to_move()):
        raise UsageError(f"the record leaves the rules on turn {step.turn}; `arena verify` says how")


def resimulate(match: Match, record: Record) -> Iterator[Step]:
    """Play a record on a match from `restart`. Each step is yielded just before it is played."""
    eject_silent(match, record.greetings)
    for step in record.steps:
        require_in_step(match, step)
        yield step
        replay_step(match, step)


def upgraded(record: Record) -> Record:
    """A record cut into the steps that a new match would have. One that had others loses its times."""
    game = game_of(record)
    if record.version == FORMAT_VERSION or not game.write_journal:
        return record
    match = restart(record)
    for _ in resimulate(match, record):
        pass
    head: dict[str, Any] = record.head() | {"version": FORMAT_VERSION}
    return CompactRecord(**head, journal=load(game.write_journal)(match)).expanded()
