"""Plays matches of one game, one at a time."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any, Self

from msgspec import Struct, structs, to_builtins

from arena.errors import UsageError
from arena.games.builtins import choose_builtin
from arena.games.interface import Clock, Game, Match, Setup, load
from arena.games.record import CompactRecord, Metric, PlayerResult, Record, Reply, Result, upgraded
from arena.games.registry import parse_options
from arena.match.bots import BotLike, BotSpec, ReadyBot, resolve
from arena.match.config import check_seats_and_seed
from arena.match.fingerprint import MoveHash
from arena.match.idle_bots import IdleBot, IdleBots
from arena.match.seat import Seat
from arena.match.shared_core import shared_core
from arena.match.table import Table
from arena.match.watchers import Tap, Watcher
from arena.process.launcher import Launcher
from arena.process.limits import Limits
from arena.text import printable

# Reading the clock costs as much as a built-in's move, so of matches that need no steps only some are timed.
TIMED_ONE_IN, QUICK_TIMED_ONE_IN = 1024, 16_384
_MAX_KNOWN_BOTS = 1024


class Played(Struct):
    """A finished match. `logs` has one for each seat with a fault.

    `disturbed` is empty, or gives evidence from outside the bots that the machine caused a timeout: play the
    match again. `match` is the finished game. `fingerprint` is None where the moves were not seen.
    `stored` is the record as it is saved.
    """

    result: Result
    stored: Record | CompactRecord | None = None
    logs: dict[int, str] = {}
    disturbed: str = ""
    match: Match | None = None
    fingerprint: int | None = None

    @property
    def record(self) -> Record | None:
        """The record with its scenes, which may have to be built: keep it rather than ask again."""
        return self.stored.expanded() if isinstance(self.stored, CompactRecord) else self.stored


class Referee:
    """Plays matches of one game, one at a time. It owns the bots' processes, so close it when done.

    With `keep_bots`, a bot may stay for the next match.
    """

    def __init__(
        self,
        game: Game,
        clock: Clock = Clock(),
        limits: Limits = Limits(),
        *,
        keep_bots: bool = True,
        tap: Tap | None = None,
    ) -> None:
        self.game = game
        self.clock = clock
        self._tap = tap
        self._launcher = Launcher(limits)
        self._idle_bots = IdleBots(self._launcher, keep_bots and not limits.sandbox)
        self._known: dict[tuple[int, BotSpec], ReadyBot] = {}
        self._quick: set[str] = set()  # the commands of the quick built-ins among them
        self._local_matches = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._launcher.close()

    def play(
        self,
        bots: Sequence[BotLike],
        seed: int,
        options: Any = None,
        *,
        record: bool = True,
        watchers: Sequence[Watcher] = (),
        must_start: bool = False,
        resume: tuple[Record, int] | None = None,
    ) -> Played:
        """Play one match. `options` are typed, from `parse_options`.

        With `must_start`, a bot that cannot be started is a `UsageError` and not a loss. `resume` names
        a record with this seed and these options, and the first of its turns that the bots play.
        """
        lineup = self.ready(bots)
        setup = self._setup(lineup, seed, options)
        if len(setup.players) < len(lineup):
            self._launcher.prepare()
        elif not (watchers or resume or (record and not self._can_record_untimed(lineup))):
            played, self._local_matches = self._local_matches, self._local_matches + 1
            if played % TIMED_ONE_IN or (played % QUICK_TIMED_ONE_IN and self._are_quick(lineup)):
                return self._play_out(lineup, setup, record)
        return self._referee(lineup, setup, record or bool(watchers), watchers, must_start, resume)

    def hosting(
        self, bots: Sequence[BotLike], seed: int, options: Any = None
    ) -> AbstractContextManager[Table]:
        """A match that the caller steps with `Table.step`. Leave it by an exception to abandon it."""
        lineup = self.ready(bots)
        return self._table(lineup, self._setup(lineup, seed, options), True, None)

    def try_start(self, bot: BotLike, options: Any = None) -> str:
        """Start a bot and return the name that it sends. Raises `UsageError` where it sends none."""
        ready = resolve(self.game, bot)
        if ready.launch is None:
            return ready.name
        seats = 2 if 2 in self.game.seats else self.game.seats[0]
        match = self._start(self._setup([ready] * seats, 0, options))
        seat = Seat(0, ready, self.clock, self._tap)
        seat.child = self._launcher.start(ready.launch, seat.hear_stderr)
        try:
            Table(match, [seat], self._tap, ()).greet()
        finally:
            self._launcher.stop([seat.child])
        if seat.fault:
            raise _cannot_start(seat)
        return seat.name

    def ready(self, bots: Sequence[BotLike]) -> list[ReadyBot]:
        """The bots of a match by seat, each with a player or a launch of its own."""
        seated: list[ReadyBot] = []
        for seat, given in enumerate(bots):
            ready = self._known.get((seat, given)) if type(given) is BotSpec else None
            if ready is None:
                bot = BotSpec.of(given)
                ready = self._resolve(seat, bot) if bot.player is None else _unshared(self.game, bot, seated)
            seated.append(ready)
        return seated

    def _resolve(self, seat: int, bot: BotSpec) -> ReadyBot:
        """A seat keeps its built-in from match to match, since creating one can cost more than a game."""
        if (seat, bot) not in self._known:
            if len(self._known) >= _MAX_KNOWN_BOTS:
                self._known.clear()
                self._quick.clear()
            self._known[seat, bot] = ready = resolve(self.game, bot)
            if bot.is_builtin and choose_builtin(self.game, ready.command).builtin.quick:
                self._quick.add(ready.command)
        return self._known[seat, bot]

    def _setup(self, lineup: list[ReadyBot], seed: int, options: Any) -> Setup:
        game = self.game
        check_seats_and_seed(game, len(lineup), seed)
        players = {seat: bot.player for seat, bot in enumerate(lineup) if bot.player is not None}
        options = parse_options(game, {}) if options is None else options
        if len(players) == len(lineup):
            return Setup(len(lineup), seed, options, self.clock, players)
        own_clocks = {seat: bot.clock(self.clock) for seat, bot in enumerate(lineup) if bot.own_clock}
        return Setup(len(lineup), seed, options, self.clock, players, own_clocks)

    @cached_property
    def _start(self) -> Callable[[Setup], Match]:
        return self.game.starter()

    def _can_record_untimed(self, lineup: list[ReadyBot]) -> bool:
        return bool(self.game.write_journal) and self._are_quick(lineup)

    def _are_quick(self, lineup: list[ReadyBot]) -> bool:
        return all(bot.command in self._quick for bot in lineup)

    @cached_property
    def _write_journal(self) -> Callable[[Match], str]:
        return load(self.game.write_journal)

    @cached_property
    def _counts(self) -> Callable[[Match], Sequence[Mapping[str, float]]]:
        return load(self.game.counts)

    def _add_counts(self, match: Match, result: Result) -> None:
        """They come last, so that a bot cannot report its own in their place."""
        for player, counts in zip(result.players, self._counts(match), strict=True):
            player.metrics = player.metrics | {name: Metric(count, count) for name, count in counts.items()}

    def _play_out(self, lineup: list[ReadyBot], setup: Setup, recorded: bool) -> Played:
        match = self._start(setup)
        # In a game with chance every seed is a new game, so nothing has to see the moves.
        moves = None if self.game.chance else MoveHash()
        faults = moves.play_out(match) if moves else match.play_out()
        players = [
            PlayerResult(seat, bot.name, bot.command, standing.rank, standing.score, faults.get(seat))
            for seat, (bot, standing) in enumerate(zip(lineup, match.standings(), strict=True))
        ]
        result = Result(self.game.name, setup.seed, match.turn(), None, players)
        if self.game.counts:
            self._add_counts(match, result)
        fingerprint = moves.fingerprint(self.game, setup, match) if moves else None
        stored = None
        if recorded:
            stored = CompactRecord(
                rules_version=self.game.rules_version,
                options=to_builtins(setup.options),
                clock=setup.clock,
                result=result,
                greetings=[Reply(player.seat, player.name, 0.0) for player in players],
                stderr=[""] * len(players),
                journal=self._write_journal(match),
            )
        return Played(result, stored, match=match, fingerprint=fingerprint)

    def _referee(
        self,
        lineup: list[ReadyBot],
        setup: Setup,
        recorded: bool,
        watchers: Sequence[Watcher],
        must_start: bool,
        resume: tuple[Record, int] | None,
    ) -> Played:
        with self._table(lineup, setup, must_start, resume) as table:
            record = table.blank_record(self.game, setup) if recorded else None
            with shared_core(table.seats):
                table.play(record, watchers, with_changes=bool(watchers) or not self.game.write_journal)
        match, seats, result = table.match, table.seats, table.result(self.game, setup)
        if self.game.counts:
            self._add_counts(match, result)
        if record is not None:
            record.result, record.stderr = result, [seat.stderr_log.text() for seat in seats]
            for watcher in watchers:
                watcher.finished(match, record)
        stored: Record | CompactRecord | None = record
        if record is not None and self.game.write_journal:
            replies = [step.replies for step in record.steps]
            stored = CompactRecord(**record.head(), journal=self._write_journal(match), replies=replies)
        return Played(
            result,
            stored,
            {seat.number: seat.log() for seat in seats if seat.fault},
            max(seat.disturbed for seat in seats),
            match,
            table.moves.fingerprint(self.game, setup, match),
        )

    @contextmanager
    def _table(
        self, lineup: list[ReadyBot], setup: Setup, must_start: bool, resume: tuple[Record, int] | None
    ) -> Iterator[Table]:
        """A match whose bots have been started and have sent their names."""
        match = self._start(setup)
        seats = [Seat(number, bot, self.clock, self._tap) for number, bot in enumerate(lineup)]
        history = [step for step in upgraded(resume[0]).steps if step.turn < resume[1]] if resume else []
        ejected = [greeting for greeting in resume[0].greetings if greeting.fault] if resume else []
        table = Table(match, seats, self._tap, history)
        with self._seated(seats, match, setup.seed):
            table.greet(ejected)
            for seat in seats:
                fatal = seat.fault and (resume or (must_start and seat.fault.kind == "launch"))
                if fatal and table.greetings[seat.number] not in ejected:
                    raise _cannot_start(seat)
            yield table

    @contextmanager
    def _seated(self, seats: list[Seat], match: Match, seed: int) -> Iterator[None]:
        """Give each subprocess seat its process for the length of the match."""
        guests: dict[Seat, IdleBot] = {}
        launches = [seat.bot.launch for seat in seats if seat.bot.launch]
        try:
            for seat in seats:
                if launch := seat.bot.launch:
                    guest = self._idle_bots.take(launch, seed)
                    if guest is None:
                        guest = IdleBot(
                            launch, self._launcher.start(launch, seat.hear_stderr, launches), set()
                        )
                    guests[seat] = guest
                    guest.seeds.add(seed)
                    seat.child, guest.child.on_stderr = guest.child, seat.hear_stderr
            yield
        except BaseException:
            self._launcher.stop([guest.child for guest in guests.values()])
            raise
        endings = {seat: b"" if seat.fault else match.closing(seat.number) for seat in guests}
        for seat, closing in endings.items():
            if self._tap and closing:
                self._tap.sent(seat.number, closing)
        self._idle_bots.release([(guests[seat], closing) for seat, closing in endings.items()])


def _unshared(game: Game, bot: BotSpec, seated: list[ReadyBot]) -> ReadyBot:
    """One player object in two seats would see the secrets of both, so its later seats get copies."""
    ready = resolve(game, bot)
    if not any(other.player is bot.player for other in seated):
        return ready
    try:
        return structs.replace(ready, player=copy.deepcopy(ready.player))
    except (TypeError, copy.Error) as error:
        raise UsageError(
            f"{bot.text} cannot be copied ({error}): give each seat a player of its own"
        ) from None


def _cannot_start(seat: Seat) -> UsageError:
    assert seat.fault is not None
    stderr = (
        "" if seat.fault.kind == "launch" else printable(seat.stderr_log.text()[-2000:].strip(), keep="\n\t")
    )
    return UsageError(f"cannot start {seat.bot.command}: {seat.fault.detail}\n{stderr}".rstrip())
