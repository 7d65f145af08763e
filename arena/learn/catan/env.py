"""`arena/Catan-v0`: one seat against any enemies."""

from collections.abc import Sequence
from operator import index
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from arena.games.catan.features.names import ACTION_NAMES, tensor_channels
from arena.games.catan.library.game import Game
from arena.learn.catan.games import Actions, Games, RewardFunction, Whim, observation_space, outcome
from arena.learn.catan.observations import Observation, ObservationBuffer
from arena.learn.catan.picture import METADATA, render
from arena.learn.painting import checked_mode
from arena.match.bots import BotLike


class CatanEnv(gymnasium.Env[Observation, Any], EzPickle):
    """A step is one choice. The enemies' plies and all forced moves happen within it."""

    metadata = METADATA
    action_names = ACTION_NAMES

    def __init__(
        self,
        enemies: Sequence[BotLike] = ("@random",),
        representation: str = "vector",
        reward_function: RewardFunction | None = None,
        seat: int | None = None,
        render_mode: str | None = None,
        **keywords: Any,
    ) -> None:
        EzPickle.__init__(self, enemies, representation, reward_function, seat, render_mode, **keywords)
        self.render_mode = checked_mode(render_mode, METADATA)
        self._games = Games(enemies, seat, keywords)
        self._buffer = ObservationBuffer(self._games.host.seats, representation)
        self._encoder = self._buffer.encoders[0]
        self._reward_function = reward_function
        self._begun = False
        self.observation_space = observation_space(self._buffer)
        self.action_space = Actions(self._buffer.encoders)
        self.feature_names = tuple(self._buffer.features)
        self.channel_names = tuple(tensor_channels(self._buffer.players))

    @property
    def game(self) -> Game:
        """The whole game, hidden cards included. Read it or copy it, but don't change it."""
        return self._games.game

    @property
    def seat(self) -> int:
        return self._games.seat

    def get_valid_actions(self) -> list[int]:
        return self._encoder.valid_actions()

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that sb3-contrib looks for."""
        return self._buffer.mask.astype(bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._games.begin(self._encoder, self.np_random)
        self._begun = True
        return self._buffer.observation(), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An illegal action raises `IllegalAction`, and changes nothing."""
        if not self._begun:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        if type(action) is Whim and action not in (valid := self._encoder.valid_actions()) and valid:
            action = valid[action % len(valid)]
        games = self._games
        over = games.play(index(action))
        won = over and games.game.winner is not None
        if self._reward_function is None:
            reward = outcome(games.game, games.seat) if won else 0.0
        else:
            reward = float(self._reward_function(games.game, games.seat))
        return self._buffer.observation(), reward, won, over and not won, self._info()

    def render(self) -> Any:
        return render(self.game.view(self.seat), self.render_mode)

    def close(self) -> None:
        self._games.host.close()

    def _info(self) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        return {"valid_actions": self._encoder.valid_actions(), "action_mask": self._buffer.mask.copy()}
