"""How a game looks to a learner. Environments and trained bots share it, so both see the same numbers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from arena.errors import IllegalAction, UsageError
from arena.games.interface import Game, load
from arena.games.registry import open_game
from arena.games.serving import serve_stdio
from arena.match.config import MatchConfig, check_seats_and_seed

Info = dict[str, Any]
Policy = Callable[[Any, Any], Any]
"""From a batch of observations and a batch of masks to a batch of actions."""


class Encoding(ABC):
    """Turns what a seat sees into an observation, and an action into the seat's reply.

    A game's descriptor names a subclass as its `encoding`. A *view* is whatever the game shows to a player in
    this process. Further parameters of `__init__` are keywords of the environments, and listed in `keywords`.
    """

    keywords: ClassVar[tuple[str, ...]] = ()
    default_options: ClassVar[Mapping[str, Any]] = {}
    default_enemy: ClassVar[str] = "@random"
    # The subclass of `Session` that plays the game's matches, as `module:name`.
    session: ClassVar[str]
    # The reply of a seat that does nothing, in a game that has one, and its notes.
    passing: ClassVar[bytes | None] = None
    passing_notes: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, config: MatchConfig, seats: int) -> None:
        self.config, self.seats = config, seats
        self.names: dict[str, tuple[str, ...]] = {}
        """What the numbers mean, such as `feature_names`. Each becomes an attribute of the environment."""

    @classmethod
    def respell(cls, keywords: dict[str, Any]) -> dict[str, Any]:
        """An environment's keywords, with those of other libraries turned into ours."""
        return keywords

    @abstractmethod
    def spaces(self) -> tuple[Any, Any]:
        """A new observation space and action space. Import Gymnasium only here: a bot does not need it."""

    @abstractmethod
    def observe(self, view: Any) -> tuple[Any, Any]:
        """The observation and the mask of legal actions, or None for no mask. Each is an array or a dict."""

    def observe_all(self, views: Sequence[Any]) -> tuple[Any, Any]:
        """The same for many views, as a batch of observations and a batch of masks."""
        observations, masks = zip(*map(self.observe, views), strict=True)
        return stack(observations), stack(masks)

    @abstractmethod
    def reply(self, view: Any, action: Any) -> tuple[bytes, Info]:
        """What the seat would send, and notes for `info`. It changes nothing, and may raise IllegalAction."""

    @abstractmethod
    def bot(self, policy: Policy) -> "PolicyBot":
        """A player of this game that is also a `PolicyBot`."""


class PolicyBot:
    """A policy as a player. An environment asks it once for all the games in which it is to move."""

    name = "policy"

    def __init__(self, encoding: Encoding, policy: Policy) -> None:
        self.encoding, self.policy = encoding, policy

    def replies(self, views: list[Any]) -> list[bytes]:
        actions = unstack(self.policy(*self.encoding.observe_all(views)), len(views))
        try:
            return [self.encoding.reply(view, action)[0] for view, action in zip(views, actions, strict=True)]
        except IllegalAction as error:
            raise UsageError(f"the policy of {self.name} chose an illegal action: {error}") from None

    def serve(self) -> None:
        """Be a bot over stdin and stdout."""
        serve_stdio(self, self.encoding.config.game)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.encoding, self.policy), {"name": self.name}


def policy_bot(
    policy: Policy, game: Any, *, name: str = "policy", players: int | None = None, **keywords: Any
) -> PolicyBot:
    """A policy as a bot: for `arena.run`, as an enemy, or in a process of its own by `serve()`.

    `policy(observations, masks)` is given a batch, as from a vector environment, and returns a batch of
    actions. The keywords are those of the environment that it was trained in.
    """
    if not callable(policy):
        raise UsageError(f"a policy is a function of (observations, masks), not {policy!r}")
    bot = make_encoding(open_game(game), players, keywords).bot(policy)
    bot.name = name
    return bot


def encoding_class(game: Game) -> type[Encoding]:
    if not game.encoding:
        raise UsageError(f"the game {game.name} has no environment: its descriptor names no encoding")
    kind: type[Encoding] = load(game.encoding)
    return kind


def usual_seats(game: Game) -> int:
    return 2 if 2 in game.seats else game.seats[0]


def make_encoding(game: Game, seats: int | None, keywords: Mapping[str, Any]) -> Encoding:
    """Each keyword is the encoding's own, a setting of the match, or an option of the game."""
    kind, rest = encoding_class(game), dict(keywords)
    seats = usual_seats(game) if seats is None else seats
    check_seats_and_seed(game, seats, 0)
    if rest.get("referee"):
        raise UsageError("an environment cannot have an outside referee, which plays whole matches by itself")
    own = {key: rest.pop(key) for key in kind.keywords if key in rest}
    options = {**kind.default_options, **(rest.pop("options", None) or {})}
    return kind(MatchConfig.of(game, options=options, **rest), seats, **own)


def not_an_action(action: Any, count: int) -> UsageError:
    """The error for what is not even a number, in a game with `count` numbered actions."""
    return UsageError(f"an action is one whole number from 0 to {count - 1}, not {action!r:.80}")


def stack(items: Any) -> Any:
    """Arrays, or dicts of arrays, as one batch."""
    if isinstance(items[0], dict):
        return {key: np.array([item[key] for item in items]) for key in items[0]}
    return None if items[0] is None else np.array(items)


def unstack(batch: Any, count: int) -> Any:
    """A batch of actions as a sequence, with one for each game."""
    if isinstance(batch, Mapping):
        parts = [unstack(part, count) for part in batch.values()]
        return [dict(zip(batch, values, strict=True)) for values in zip(*parts, strict=True)]
    actions = batch if isinstance(batch, list | tuple) else np.asarray(batch)
    if getattr(actions, "ndim", 1) == 0 or len(actions) != count:
        raise UsageError(f"expected a batch of {count} actions, one for each game, not {batch!r:.80}")
    return actions
