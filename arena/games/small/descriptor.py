"""The descriptor of a small game, worked out from its state's class."""

import inspect
import sys
from collections.abc import Callable, Iterable, Sized
from functools import partial
from random import Random
from typing import Annotated, Any, get_args, get_origin

import msgspec
from msgspec import Meta

from arena.errors import UsageError
from arena.games.interface import Builtin, Game, Probe
from arena.games.small.match import Rules, SmallMatch
from arena.games.small.state import Player, State
from arena.user_code import create_with, defined_classes

MAX_SEATS = 16
TURN_LIMIT = 10_000
_PROBE_TURNS = 60
_METHODS = [name for name, member in vars(State).items() if inspect.isfunction(member)]

Option = tuple[str, Any, Any]  # the name, the type and the default

RANDOM = Builtin("random", "Plays any legal move", "arena.bots.small.simple:random")
HUMAN = Builtin("human", "You, at the terminal", "arena.bots.small.simple:human", interactive=True)
MCTS = Builtin(
    "mcts", "Monte Carlo tree search", "arena.bots.small.search:mcts", arguments="[SIMULATIONS=200]"
)
SERVE = "arena.bots.small.simple:serve"

# What `arena bot` knows of a small game from its config line alone: enough to answer frames.
ANY_SMALL_GAME = Game(
    name="small",
    summary="",
    rules_version=0,
    seats=range(1, MAX_SEATS + 1),
    options=msgspec.Struct,
    start="",
    builtins=(RANDOM, MCTS, HUMAN),
    serve=SERVE,
)


def small_game(
    rules: Rules,
    *,
    summary: str,
    rules_version: int,
    seats: range,
    options: Iterable[Option],
    chance: bool,
    origin: Callable[[], Game],
    turn_limit: int = TURN_LIMIT,
    usual_seats: Iterable[int] = (),
    builtins: Iterable[Builtin] = (),
) -> Game:
    """A descriptor with all that every small game can do. `arena check` plays at the `usual_seats`."""
    own = {option[0]: option for option in options}
    limit = Annotated[int, Meta(ge=1, description="Moves before the game ends with the scores as they are")]
    opening = Annotated[
        int, Meta(ge=0, le=1000, description="Random moves that are made before the bots play")
    ]
    shared = {
        "turn_limit": ("turn_limit", limit, turn_limit),
        "random_opening": ("random_opening", opening, 0),
    }
    # An author's own player takes the place of a built-in of the same name.
    players = {each.name: each for each in (RANDOM, *([] if rules.hidden else [MCTS]), *builtins)}
    players.setdefault(HUMAN.name, HUMAN)
    short = {} if "turn_limit" in own else {"turn_limit": _PROBE_TURNS}
    return Game(
        name=rules.name,
        summary=summary,
        rules_version=rules_version,
        seats=seats,
        options=msgspec.defstruct(
            "Options",
            [*own.values(), *(option for name, option in shared.items() if name not in own)],
            frozen=True,
            # The class has no name to be imported by, so another process gets it from the game.
            namespace={"__reduce__": lambda self: (_options, (origin, msgspec.structs.astuple(self)))},
        ),
        start=partial(SmallMatch, rules),
        chance=chance,
        origin=origin,
        builtins=tuple(players.values()),
        probes=tuple(
            Probe(f"seat {seat} of {size}", size, seat, short, seed=1 + seat)
            for size in sorted({*usual_seats} or {seats[0], seats[-1]})
            for seat in sorted({0, size - 1})
        ),
        serve=SERVE,
        player=Player,
        encoding="arena.learn.small.encoding:SmallEncoding",
        dataset="arena.learn.small.dataset:SmallRows",
        starters="arena.kits:starter_bots/small",
    )


def _options(origin: Callable[[], Game], values: tuple[Any, ...]) -> Any:
    return origin().options(*values)


def describe(kind: type[State], name: str, origin: Callable[[], Game], rules_version: int = 1) -> Game:
    """The game that an author's class stands for. Each subclass of `Player` beside it is a built-in."""
    if not issubclass(kind, State):
        raise UsageError(f"{kind.__name__} is not a subclass of arena.State")
    if missing := sorted(kind.__abstractmethods__):
        raise UsageError(f"{kind.__name__} lacks {', '.join(f'{method}()' for method in missing)}")
    _check_methods(kind)
    parameters = inspect.signature(kind, eval_str=True).parameters
    given = [each for each in ("seats", "rng") if each in parameters]
    options = [_option(kind, parameter) for each, parameter in parameters.items() if each not in given]

    def new_state(seats: int, rng: Random, values: Any) -> State:
        known = {"seats": seats, "rng": rng}
        state = kind(**{each: known[each] if each in known else getattr(values, each) for each in parameters})
        _check_attributes(state)
        return state

    hidden = kind.hidden
    if hidden is None:
        hidden = "rng" in given or kind.private is not State.private
    return small_game(
        Rules(name, new_state, hidden, kind.apply.__code__.co_filename),
        summary=_summary(kind, "A small game"),
        rules_version=_rules_version(kind) or rules_version,
        seats=_seats(kind),
        options=options,
        chance="rng" in given,
        builtins=[
            Builtin(title.lower(), _summary(player, "A player of this game"), partial(create_with, player))
            for title, player in defined_classes(sys.modules[kind.__module__], Player).items()
        ],
        origin=origin,
    )


def _check_methods(kind: type[State]) -> None:
    """Each must take what Arena passes. Python's own complaint would not say what that is."""
    for name in _METHODS:
        member, wanted = (
            inspect.getattr_static(kind, name),
            [*inspect.signature(vars(State)[name]).parameters],
        )
        form = f"def {name}({', '.join(wanted)})"
        if isinstance(member, property):
            raise UsageError(f"{kind.__name__}.{name} must be a method, not a property: `{form}`")
        if inspect.isfunction(member):
            try:
                inspect.signature(member).bind(*wanted)
            except TypeError:
                raise UsageError(f"Arena calls {kind.__name__}.{name}, so it must be `{form}`") from None


def _check_attributes(state: State) -> None:
    """`self.board = [...]` is the natural thing to write, and would replace a method."""
    for name in _METHODS:
        if not callable(getattr(state, name)):
            raise ValueError(f"self.{name} takes the place of the method {name}(): give it another name")
    if not (state.hidden is None or isinstance(state.hidden, bool)):
        raise ValueError("self.hidden says whether the game hides anything: give your own another name")
    # The order of a set, and so the number of each move, would differ from one process to the next.
    if isinstance(state.all_moves, set | frozenset) or not isinstance(state.all_moves, Sized):
        raise ValueError(f"all_moves must be a list or a range, not a {type(state.all_moves).__name__}")
    if (type(state).observation is not State.observation) != (len(state.all_moves) > 0):
        raise ValueError("to be learned, a game needs all_moves and observation(), both")


def _summary(kind: type, otherwise: str) -> str:
    return (kind.__doc__ or otherwise).strip().partition("\n")[0].rstrip(".")


def _rules_version(kind: type[State]) -> int | None:
    version = kind.rules_version
    if version is not None and not (type(version) is int and 1 <= version < 2**63):
        raise UsageError(f"{kind.__name__}.rules_version must be a whole number from 1, not {version!r}")
    return version


def _seats(kind: type[State]) -> range:
    seats = range(kind.seats, kind.seats + 1) if isinstance(kind.seats, int) else kind.seats
    if not (isinstance(seats, range) and seats and 1 <= seats[0] <= seats[-1] <= MAX_SEATS):
        raise UsageError(
            f"{kind.__name__}.seats must be a number or a range from 1 to {MAX_SEATS}, not {kind.seats!r}"
        )
    return seats


def _option(kind: type[State], parameter: inspect.Parameter) -> Option:
    """Its type is the annotation, or else the default's. `Annotated[int, "text"]` describes it."""
    name, annotation, default = parameter.name, parameter.annotation, parameter.default
    subject = f"the parameter {name!r} of {kind.__name__}.__init__"
    if default is parameter.empty:
        raise UsageError(
            f"{subject} needs a default, to be an option. Only seats and rng are given without one"
        )
    if isinstance(default, list | dict | set):
        raise UsageError(f"{subject} has a default that all games would share and could change: use a tuple")
    if annotation is parameter.empty:
        annotation = Any if default is None else type(default)
    try:  # as it goes into a record, and is read from one
        msgspec.convert(msgspec.json.decode(msgspec.json.encode(default)), annotation, strict=False)
    except TypeError:
        raise UsageError(
            f"{subject} is an option, so give it a default such as a number or a string"
        ) from None
    except msgspec.ValidationError as error:
        raise UsageError(f"the default of {subject} does not fit its annotation: {error}") from None
    base, *notes = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    metas = [Meta(description=note) if isinstance(note, str) else note for note in notes]
    if not any(isinstance(meta, Meta) and meta.description for meta in metas):
        metas.append(Meta(description=name.replace("_", " ").capitalize()))
    return name, Annotated[(base, *metas)], default
