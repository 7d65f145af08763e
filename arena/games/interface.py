"""The one interface between a game and everything else.

The referee drives a `Match` like this:

1. It sends each seat its `opening`, reads the names, and calls `eject` for each bot that failed.
2. While `to_move` names seats, it plays a *step*: it sends each of them its `frame` (or calls
   `choose` for a player in this process), calls `eject` for each that failed to answer, and then
   calls `advance` once with the replies of the rest, even if none is left.
3. It sends each seat its `closing`, and reads the `standings`.

The same setup, ejections and replies always give the same game.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from pkgutil import resolve_name
from typing import Any, BinaryIO, Literal, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from arena.errors import ArenaError, UsageError
from arena.games.scene import Scene

T = TypeVar("T")
# `ejected` is only for an imported replay that does not give the cause.
FaultKind = Literal["launch", "crash", "timeout", "protocol", "illegal", "memory", "ejected"]


class Fault(Struct, frozen=True):
    """Why a seat was ejected. `detail` quotes the offending text, cut short."""

    kind: FaultKind
    turn: int
    detail: str


class Standing(Struct, frozen=True, gc=False):
    """How a seat finished. Rank 1 is best. Seats that drew share a rank."""

    rank: int
    score: int | float


class Clock(Struct, frozen=True):
    """Time limits in seconds; None is no limit. Time past a turn's limit is drawn from the bank."""

    turn_timeout: float | None = 2.0
    init_timeout: float | None = 30.0
    time_bank: float = 0.0

    def __post_init__(self) -> None:
        for name, limit in (("turn", self.turn_timeout), ("start-up", self.init_timeout)):
            if limit is not None and not 0 < limit < inf:
                raise UsageError(f"the {name} time limit must be a number of seconds above 0, not {limit:g}")
        if not 0 <= self.time_bank < inf:
            raise UsageError(f"the time bank must be 0 or more seconds, not {self.time_bank:g}")


class Setup(Struct, frozen=True):
    """All that decides a match before the first reply.

    `options` is an instance of the game's `Game.options`. `players` holds, by seat, the players that
    run in this process. They may be used again in later matches, so the game resets them at the start.
    `own_clocks` has the seats whose clock is not the match's.
    """

    seats: int
    seed: int
    options: Any
    clock: Clock = Clock()
    players: Mapping[int, Any] = {}
    own_clocks: Mapping[int, Clock] = {}


class Match(Protocol):
    """A game in progress. A method that returns bytes has no effect on the game."""

    def turn(self) -> int:
        """The turn that the next step belongs to, from 1; once the game is over, the turns played."""

    def opening(self, seat: int) -> bytes:
        """The config line and the setup."""

    def to_move(self) -> Sequence[int]:
        """The seats that are asked next; never an ejected one, and none once the game is over."""

    def frame(self, seat: int) -> bytes:
        """What a seat in `to_move` is told: only what it may know."""

    def choose(self, seat: int) -> bytes:
        """The reply of the seat's player from `Setup.players`."""

    def objection(self, seat: int, reply: bytes) -> str | None:
        """Why `advance` would eject the seat for this reply, so that a person can try again."""

    def advance(self, replies: Mapping[int, bytes]) -> Mapping[int, Fault]:
        """Play one step. Replies have no line ending. The seats returned have been ejected."""

    def eject(self, seat: int) -> None:
        """Take a seat out for a fault that the game could not see, such as a timeout."""

    def play_out(self) -> Mapping[int, Fault]:
        """With every seat in `Setup.players`: the game of `choose` and `advance`, without the bytes."""

    def closing(self, seat: int) -> bytes:
        """The last frame, or nothing. A bot that gets one may answer `again` to stay for another match."""

    def scene(self) -> bytes:
        """The whole position for a viewer, as a JSON object. `arena.games.scene` has the common keys."""

    def changes(self) -> bytes:
        """A JSON merge patch (RFC 7386) from the scene before the last step to the scene after it.

        A caller that wants changes takes `scene` once and then calls this after every `advance`.
        """

    def standings(self) -> Sequence[Standing]:
        """By seat."""


class Builtin(Struct, frozen=True):
    """A built-in opponent, `@name:ARG:ARG`.

    `create` is a function from the arguments, as strings, to a player for `Setup.players`.
    It raises `UsageError` for bad arguments. A bot that learns has a `trainer` for `arena train`: a subclass
    of `arena.learn.training.trainer.Trainer`.
    """

    name: str
    summary: str
    create: str | Callable[[Sequence[str]], Any]
    aliases: tuple[str, ...] = ()
    arguments: str = ""
    interactive: bool = False
    # It moves in microseconds, so a batch of such bots is recorded without their times.
    quick: bool = False
    trainer: str | type = ""
    # The last release that changed how it plays. Its results from before and after that are never mixed.
    revised: str = "0.1.0"


class Probe(Struct, frozen=True):
    """A short match that `arena check` plays to reach an edge of the game.

    An `unusual` one is legal, but a sound bot need not be built for it: a crash there is only a warning.
    """

    title: str
    seats: int
    seat: int
    options: Mapping[str, Any] = {}
    seed: int = 1
    unusual: bool = False


class Game(Struct, frozen=True, kw_only=True):
    """A game's descriptor: what it is called, how it starts, and what it can do beyond being played.

    An `arena.games` entry point names one. Code is given as itself or as `module:name`, so that listing the
    games imports no rules; `load` takes both. Every field from `builtins` on is an optional capability.
    """

    name: str
    summary: str
    # Raise it when old records would play differently.
    rules_version: int
    seats: range
    # A frozen Struct with a default and a `Meta(description=...)` for every field. Its `__post_init__` may
    # raise `ValueError`. A `turn_limit` field serves `--turn-limit`.
    options: type[Struct]
    # Raises `UsageError` for a setup that cannot be played.
    start: str | Callable[[Setup], Match]
    # Seeds are below 2 to this power.
    seed_bits: int = 53
    # Whether every seed gives a game of its own: a map, dice or cards. If not, the statistics count matches
    # with the same moves as one game.
    chance: bool = False
    # From the options and a seed, the values of those that were left to the seed. Stored runs keep them.
    drawn_options: str | Callable[[Any, int], Mapping[str, Any]] = ""

    builtins: tuple[Builtin, ...] = ()
    probes: tuple[Probe, ...] = ()
    # Plays a player object under a name, over stdin and stdout, until the input ends.
    serve: str | Callable[[Any, str, BinaryIO, BinaryIO], None] = ""
    # The base class of the players that users write in Python.
    player: str | type = ""
    # `package:folder` with one folder of starter code a language.
    starters: str = ""
    # Gives equal values for replies that mean the same move.
    canonical_reply: str | Callable[[str], object] = ""
    # From a finished match to each seat's own counts, such as team kills. They become metrics of its result.
    counts: str | Callable[[Any], Sequence[Mapping[str, float]]] = ""
    # Whether a finished match can be pickled, which spares hooks a second simulation.
    picklable: bool = False
    # For a game whose steps hold forced moves. It plays a `Record` on a new match for hooks, and yields a
    # `Step` before every move.
    each_move: str | Callable[[Any, Any], Iterable[Any]] = ""

    # `package:file` of the viewer's JavaScript.
    renderer: str = ""
    # Further classes with a `scene()` method, which `arena.view` takes for positions of this game.
    positions: tuple[str | type, ...] = ()
    # For a game in which it can be a secret that a seat was asked. From a scene and the replies given in it,
    # says whether the game would have stopped there whatever the seats hold.
    public_stop: str | Callable[[Scene, Sequence[Any]], bool] = ""
    # The version of the record format from which every stop is public, if there is one.
    stops_public_since: int | None = None
    # For records that are cheap to write. The first gives a finished match as a short text. The second takes
    # a `CompactRecord`, and yields a `Step` whose changes are the first scene, and then each step played.
    write_journal: str | Callable[[Match], str] = ""
    read_journal: str | Callable[[Any], Iterable[Any]] = ""
    # By format name: from a `Record` to a file's bytes.
    exporters: Mapping[str, str | Callable[[Any], bytes]] = {}
    # By file suffix: from a file's bytes, already decompressed, to a `Record`.
    importers: Mapping[str, str | Callable[[bytes], Any]] = {}

    # A subclass of `arena.learn.datasets.rows.Rows`.
    dataset: str | Callable[..., Any] = ""
    # A subclass of `arena.learn.environments.encoding.Encoding`, which gives the game every environment.
    encoding: str | type = ""
    # Classes of the game's own for Gymnasium to make for `arena/NAME-v0`, in place of those.
    environment: str = ""
    vector_environment: str = ""
    # For `arena evaluate`: from a MatchConfig, the --set options, a BOT, a count and a seed to a JSON object.
    evaluate: str | Callable[..., dict[str, Any]] = ""

    # Set by Arena for a game that is made at run time. `origin` makes it again in another process, and
    # `source` is the text of its file, if it has one.
    origin: "Callable[[], Game] | None" = None
    source: str = ""

    # Another way to write the fields above: `extensions={"dataset": ...}` sets `dataset`.
    extensions: Mapping[str, str] = {}

    def __post_init__(self) -> None:
        for field, code in self.extensions.items():
            if field not in self.__struct_fields__:
                raise TypeError(f"a game has no capability {field!r}")
            force_setattr(self, field, code)

    def __reduce__(self) -> Any:
        if self.origin is None:
            return Struct.__reduce__(self)
        own = self.origin().builtins
        return _made_again, (self.origin, [builtin for builtin in self.builtins if builtin not in own])

    def starter(self) -> Callable[[Setup], Match]:
        return load(self.start)

    def builtin(self, name: str) -> Builtin | None:
        """The built-in with this name or alias, in any letter case."""
        wanted = name.lower()
        return next((b for b in self.builtins if wanted in map(str.lower, (b.name, *b.aliases))), None)


def _made_again(origin: Callable[[], Game], added: list[Builtin]) -> Game:
    """An unpickled game. `added` are the built-ins from `--code`."""
    game = origin()
    return replace(game, builtins=(*added, *game.builtins))


def load(code: str | T) -> T:
    """The object that a descriptor gives, imported if it is given as `module:name`."""
    if not isinstance(code, str):
        return code
    try:
        loaded: T = resolve_name(code)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise ArenaError(f"cannot load {code}: {error}") from error
    return loaded
