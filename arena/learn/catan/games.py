"""What Catan's environments share: a learner's run of games, and the spaces."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import msgspec
import numpy as np
from gymnasium import spaces
from librt.random import Random
from numpy.random import Generator

from arena.games.catan.engine.codes import action_of
from arena.games.catan.features import names
from arena.games.catan.features.encoder import Encoder
from arena.games.catan.features.stepping import LearnerSeat, sample_all
from arena.games.catan.hosting.match import CatanMatch
from arena.games.catan.library.game import Game
from arena.learn.catan.observations import ObservationBuffer
from arena.learn.enemies import Enemies, seated
from arena.match.bots import BotLike
from arena.match.config import MatchConfig

RewardFunction = Callable[[Game, int], float]
DEFAULT_OPTIONS: dict[str, Any] = {"player_trades": False}


def outcome(game: Game, seat: int) -> float:
    """The default reward: 1 for a win, -1 for a loss, and 0 before the end or at the turn limit."""
    return 0.0 if game.winner is None else 1.0 if game.winner == seat else -1.0


class Games:
    """`game`, `seat` and `learner` are those of the latest `begin`."""

    def __init__(self, enemies: Sequence[BotLike], seat: int | None, keywords: dict[str, Any]) -> None:
        self.host = Enemies(MatchConfig.of("catan", **(DEFAULT_OPTIONS | keywords)), enemies, seat)
        self._options = msgspec.structs.asdict(self.host.options)

    def begin(self, encoder: Encoder, rng: Generator) -> None:
        seed, self.seat = self.host.draw(rng)
        if self.host.players is None:
            self.game = cast(CatanMatch, self.host.begin(seed, self.seat)).game
        else:
            self.game = Game(seated(None, self.host.players, self.seat), seed, **self._options)
        self.learner = LearnerSeat(encoder, self.game.loop(), self.seat)
        self._wait()

    def play(self, action: int) -> bool:
        """True once the game is over."""
        if self.host.players is not None:
            return self.learner.play(action)
        self.host.play(action_of(self.learner.check(action)))
        return self._wait()

    def _wait(self) -> bool:
        """A hosted match may ask for a forced move, which is no step of the learner's."""
        view = self.game.view(self.seat)
        while self.host.players is None and len(actions := view.actions()) == 1 and not view.offers_left:
            self.host.play(actions[0])
        return self.learner.wait()


ACTION_COUNT = len(names.ACTION_NAMES)


def observation_space(buffer: ObservationBuffer) -> spaces.Space[Any]:
    numbers = spaces.Box(0, np.array(list(buffer.features.values()), np.float32))
    if not buffer.mixed:
        return numbers
    highest = np.array(list(names.tensor_channels(buffer.players).values()), np.float32)
    board = spaces.Box(0, np.broadcast_to(highest, names.tensor_shape(buffer.players)).copy())
    return spaces.Dict(board=board, numeric=numbers)


class Whim(int):
    """An action that `sample()` drew. It stands for any legal action, so it stays playable after a reset.

    Gymnasium's own checker draws an action in one game and plays it in another.
    """


class _Watching:
    """A copy of a space no longer follows the game, and is like any other space."""

    encoders: list[Encoder] | tuple[()] = ()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "encoders"}


class Actions(_Watching, spaces.Discrete[np.int64]):
    """Without a mask, `sample()` draws among the legal actions."""

    def __init__(self, encoders: list[Encoder]) -> None:
        super().__init__(ACTION_COUNT)
        self.encoders = encoders

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        valid = (self.encoders and self.encoders[0].valid_actions()) or range(ACTION_COUNT)
        return Whim(valid[self.np_random.integers(len(valid))])


class ManyActions(_Watching, spaces.MultiDiscrete[np.int64]):
    """Without a mask, `sample()` draws a legal action for each game."""

    def __init__(self, encoders: list[Encoder]) -> None:
        super().__init__([ACTION_COUNT] * len(encoders))
        self.encoders = encoders

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is not None or probability is not None or not self.encoders:
            return super().sample(mask, probability)
        drawn = sample_all(self.encoders, Random(int(self.np_random.integers(1 << 62))))
        return np.frombuffer(drawn, "<i8").copy()
