"""Many games of Catan, stepped in one call."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from librt.vecs import vec
from mypy_extensions import i64
from numpy.typing import NDArray

from arena.errors import UsageError
from arena.games.catan.features.names import ACTION_NAMES, tensor_channels
from arena.games.catan.features.stepping import LearnerSeat, check_all, play_all
from arena.games.catan.library.game import Game
from arena.learn.catan.games import (
    ACTION_COUNT,
    Games,
    ManyActions,
    RewardFunction,
    observation_space,
    outcome,
)
from arena.learn.catan.observations import Observation, ObservationBuffer
from arena.learn.catan.picture import METADATA, render
from arena.learn.painting import checked_mode
from arena.match.bots import BotLike


class CatanVectorEnv(VectorEnv[Observation, Any, Any]):
    """Plays what `num_envs` of `CatanEnv` would. The step after a game's last starts its next."""

    metadata = {**METADATA, "render_modes": ["ansi", "rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}
    action_names = ACTION_NAMES

    def __init__(
        self,
        num_envs: int = 1,
        enemies: Sequence[BotLike] = ("@random",),
        representation: str = "vector",
        reward_function: RewardFunction | None = None,
        seat: int | None = None,
        render_mode: str | None = None,
        **keywords: Any,
    ) -> None:
        if num_envs < 1:
            raise UsageError(f"num_envs must be at least 1, not {num_envs}")
        self.num_envs, self.render_mode = num_envs, checked_mode(render_mode, self.metadata)
        # A player may remember things about its game, so each game needs its own.
        self._slots = [Games(deepcopy(enemies), seat, keywords) for _ in range(num_envs)]
        self._buffer = ObservationBuffer(self._slots[0].host.seats, representation, num_envs)
        self._reward_function = reward_function
        self._generators: list[np.random.Generator | None] = [None] * num_envs
        self._learners: list[LearnerSeat] = []
        self._ended: list[int] = []
        self.single_observation_space = observation_space(self._buffer)
        self.single_action_space = gymnasium.spaces.Discrete(ACTION_COUNT)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = ManyActions(self._buffer.encoders)
        self.feature_names = tuple(self._buffer.features)
        self.channel_names = tuple(tensor_channels(self._buffer.players))

    @property
    def games(self) -> list[Game]:
        return [slot.game for slot in self._slots]

    @property
    def seats(self) -> list[int]:
        return [slot.seat for slot in self._slots]

    def get_valid_actions(self) -> list[list[int]]:
        return [encoder.valid_actions() or [0] for encoder in self._buffer.encoders]

    def action_masks(self) -> NDArray[np.bool_]:
        """A finished game ignores its action. Action 0 is marked for it, so that no softmax is left empty."""
        masks = self._buffer.mask.astype(bool)
        masks[self._ended, 0] = True
        return masks

    def reset(
        self,
        *,
        seed: int | np.integer | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """One seed S gives the games the seeds S, S + 1 and so on."""
        if options:
            raise UsageError(f"reset() takes no options, and was given {', '.join(options)}")
        if isinstance(seed, int | np.integer):
            seed = int(seed)
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        if len(seeds) != self.num_envs:
            raise UsageError(f"{self.num_envs} environments need as many seeds, not {len(seeds)}")
        for number, own_seed in enumerate(seeds):
            if own_seed is not None or self._generators[number] is None:
                self._generators[number] = np_random(own_seed)[0]
        self._learners, self._ended = [self._begin(number) for number in range(self.num_envs)], []
        return self._buffer.observation(), self._info()

    def step(self, actions: Any) -> tuple[Observation, Any, Any, Any, dict[str, Any]]:
        """If any action is illegal, it raises `IllegalAction` and no game moves."""
        numbers, restarting = self._checked(actions), self._ended
        if self._slots[0].host.players is not None:
            self._ended = play_all(self._learners, numbers)
        else:
            self._ended = [
                n for n, slot in enumerate(self._slots) if n not in restarting and slot.play(numbers[n])
            ]
        rewards = np.zeros(self.num_envs)
        terminated, truncated = np.zeros(self.num_envs, bool), np.zeros(self.num_envs, bool)
        for number in self._ended:
            slot = self._slots[number]
            rewards[number] = outcome(slot.game, slot.seat)
            (truncated if slot.game.winner is None else terminated)[number] = True
        if self._reward_function is not None:
            for number, slot in enumerate(self._slots):
                rewards[number] = 0.0 if number in restarting else self._reward_function(slot.game, slot.seat)
        for number in restarting:
            self._learners[number] = self._begin(number)
        return self._buffer.observation(), rewards, terminated, truncated, self._info()

    def render(self) -> Any:
        return tuple(render(slot.game.view(slot.seat), self.render_mode) for slot in self._slots)

    def close_extras(self, **_: Any) -> None:
        for slot in self._slots:
            slot.host.close()

    def _begin(self, number: int) -> LearnerSeat:
        generator = self._generators[number]
        assert generator is not None
        self._slots[number].begin(self._buffer.encoders[number], generator)
        return self._slots[number].learner

    def _checked(self, actions: Any) -> vec[i64]:
        if not self._learners:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        array = np.asarray(actions)
        if array.shape != (self.num_envs,) or array.dtype.kind not in "iu":
            raise UsageError(
                f"expected {self.num_envs} whole numbers, not {array.dtype} of shape {array.shape}"
            )
        numbers = vec[i64](np.ascontiguousarray(array, np.int64))
        check_all(self._learners, numbers)
        return numbers

    def _info(self) -> dict[str, Any]:
        return {
            "action_mask": self.action_masks().view(np.int8),
            "_action_mask": np.ones(self.num_envs, bool),
        }
