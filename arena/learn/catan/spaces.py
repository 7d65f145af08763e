"""The spaces of Catan's environments."""

from typing import Any

import numpy as np
from gymnasium import spaces
from librt.random import Random

from arena.games.catan.features import names
from arena.games.catan.features.encoder import Encoder
from arena.games.catan.features.stepping import sample_all
from arena.learn.catan.observations import ObservationBuffer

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
