"""The Gymnasium vector environment: many games, stepped in one call."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from arena.errors import UsageError
from arena.learn.environments.common import Environment, enemies_of, reset_options
from arena.learn.environments.encoding import Info, unstack
from arena.learn.environments.spaces import LegalMultiDiscrete


class ManyEnv(Environment, VectorEnv[Any, Any, Any]):
    """Plays what `num_envs` single environments would, and asks an enemy policy once for all of them.

    The step after an episode's last starts the next. With `AutoresetMode.DISABLED`, only `reset` does.
    """

    def __init__(
        self,
        num_envs: int = 1,
        game: Any = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **keywords: Any,
    ) -> None:
        if num_envs < 1:
            raise UsageError(f"num_envs must be at least 1, not {num_envs}")
        if max_episode_steps is not None and max_episode_steps < 1:
            raise UsageError(f"max_episode_steps must be at least 1, not {max_episode_steps}")
        mode = AutoresetMode(autoreset_mode)
        if mode is AutoresetMode.SAME_STEP:
            raise UsageError(
                'SAME_STEP needs vectorization_mode="sync" or "async", and goes in vector_kwargs'
            )
        kind = self._configure_learner(game, keywords, copies=True)
        self.num_envs, self._most_steps = num_envs, max_episode_steps
        self.metadata["autoreset_mode"] = mode
        self._batch = kind.batch(self._encoding, num_envs)
        self._generators: list[Any] = [None] * num_envs
        self._ended: list[int] = []
        self._invalid, self._steps = np.zeros((2, num_envs), int)
        self.single_observation_space, self.single_action_space = self._encoding.spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._numbered = isinstance(self.single_action_space, gymnasium.spaces.Discrete)
        if isinstance(self.single_action_space, gymnasium.spaces.Discrete):
            self.action_space = LegalMultiDiscrete([self.single_action_space.n] * num_envs)
        self._everyone = np.ones(num_envs, bool)
        self._begun = False

    @property
    def games(self) -> list[Any]:
        """Each game's position, as a reward function is given it."""
        return [session.position() for session in self._batch.sessions]

    @property
    def seats(self) -> list[int]:
        return [session.seat for session in self._batch.sessions]

    @property
    def enemies(self) -> list[list[Any]]:
        return [enemies_of(session) for session in self._batch.sessions]

    def set_enemies(self, enemies: Sequence[Any]) -> None:
        """Play as many other enemies, in each game from its next episode on."""
        self._enemies.replace(enemies)

    def get_valid_actions(self) -> list[list[int]]:
        return list(self._observe({})[1]["valid_actions"])

    def action_masks(self) -> Any:
        masks = self._observe({})[1].get("action_mask")
        return masks.astype(bool) if isinstance(masks, np.ndarray) else masks

    def reset(
        self,
        *,
        seed: int | np.integer | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, Info]:
        """One seed S gives the games the seeds S, S + 1 and so on. A `reset_mask` picks the games."""
        given = reset_options(options, ["reset_mask", "position"])
        chosen = np.asarray(given.get("reset_mask", [True] * self.num_envs))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise UsageError(
                f"reset_mask is {self.num_envs} booleans, not {chosen.dtype} of shape {chosen.shape}"
            )
        if not (self._begun or chosen.all()):
            raise gymnasium.error.ResetNeeded("the first reset() must start every game")
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        if len(seeds) != self.num_envs:
            raise UsageError(f"{self.num_envs} environments need as many seeds, not {len(seeds)}")
        numbers = chosen.nonzero()[0].tolist()
        for number in numbers:
            if (own := seeds[number]) is not None or self._generators[number] is None:
                self._generators[number] = np_random(None if own is None else int(own))[0]
        self._begin(numbers, given.get("position"))
        self._begun, self._ended = True, [number for number in self._ended if not chosen[number]]
        self._follow()
        return self._observe({})

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        """With `on_invalid_action="raise"`, one illegal action keeps every game from moving."""
        restarting, settings, count = self._ended, self._settings, self.num_envs
        if not self._begun or (restarting and self.metadata["autoreset_mode"] is AutoresetMode.DISABLED):
            raise gymnasium.error.ResetNeeded("some game is not being played: call reset()")
        moves, refusals, notes = self._batch.check(self._split(actions), restarting)
        rewards, (terminated, truncated, invalid) = np.zeros(count), np.zeros((3, count), bool)
        for number, cause in refusals.items():
            penalty = settings.penalty(f"environment {number}: {cause}", self._invalid[number] + 1)
            rewards[number], terminated[number], truncated[number] = penalty
            self._invalid[number] += 1
            invalid[number] = True
            notes[number] = {"invalid_reason": cause}
        self._begun = False  # if an enemy raises, games are left halfway through a step
        scored = self._batch.play(moves)
        if settings.reward_function is not None:
            scored = [
                number for number in range(count) if number not in restarting and number not in refusals
            ]
        for number in scored:
            session = self._batch.sessions[number]
            rewards[number], terminated[number], truncated[number] = settings.outcome(session, session.seat)
        if self._most_steps is not None:
            self._steps += 1
            truncated |= self._steps >= self._most_steps
            truncated[restarting] = False
        if restarting:
            self._begin(restarting)
        self._begun = True
        self._ended = (terminated | truncated).nonzero()[0].tolist()
        infos = {"invalid_action": invalid, "_invalid_action": self._everyone.copy()}
        for number, note in notes.items():
            for key, value in note.items():
                if key in infos:
                    infos[key][number], infos[f"_{key}"][number] = value, True
                else:  # Gymnasium makes the arrays, but takes longer to fill them than a game takes to move
                    self._add_info(infos, {key: value}, number)
        return self._observe(infos)[0], rewards, terminated, truncated, infos

    def render(self) -> Any:
        return tuple(self._draw(session, session.seat) for session in self._batch.sessions)

    def close_extras(self, **_: Any) -> None:
        for session in self._batch.sessions:
            session.close()

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        if self._begun:
            self._follow()

    def _follow(self) -> None:
        if isinstance(self.action_space, LegalMultiDiscrete):
            self.action_space.draw_legal = self._batch.sample

    def _begin(self, numbers: list[int], position: Any = None) -> None:
        self._begun = False
        self._enemies.begin([(self._batch.sessions[n], self._generators[n]) for n in numbers], position)
        self._batch.restarted(numbers)
        for number in numbers:
            self._invalid[number] = self._steps[number] = 0

    def _split(self, actions: Any) -> Any:
        if not self._numbered:
            return unstack(actions, self.num_envs)
        array = np.asarray(actions)
        if array.shape != (self.num_envs,) or array.dtype.kind not in "iu":
            raise UsageError(
                f"expected {self.num_envs} whole numbers, not {array.dtype} of shape {array.shape}"
            )
        return array

    def _observe(self, infos: Info) -> tuple[Any, Info]:
        observations, masks = self._batch.observe()
        if self._numbered:
            valid = self._batch.valid_actions()
            # A game that has ended ignores its action. One is marked, so that no softmax is left empty.
            for number in self._ended:
                if not valid[number]:
                    valid[number], masks[number, 0] = [0], 1
            infos["valid_actions"] = np.fromiter(valid, object, self.num_envs)
            infos["_valid_actions"] = self._everyone.copy()
        if masks is not None:
            infos["action_mask"], infos["_action_mask"] = masks, self._everyone.copy()
        return observations, infos
