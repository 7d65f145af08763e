"""The Gymnasium environment: one seat against any enemies."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from arena.errors import IllegalAction
from arena.learn.environments.common import OneSession, enemies_of, reset_options
from arena.learn.environments.encoding import Info
from arena.learn.environments.session import play_with_policies
from arena.learn.environments.spaces import LegalDiscrete


class SingleEnv(OneSession, gymnasium.Env[Any, Any]):
    """One learner in a game. A step is its next decision, and all that the enemies do after it."""

    def __init__(self, game: Any = None, **keywords: Any) -> None:
        self._session = self._configure_learner(game, keywords, copies=False)(self._encoding)
        self.observation_space, self.action_space = self._encoding.spaces()
        self._numbered = isinstance(self.action_space, gymnasium.spaces.Discrete)
        if isinstance(self.action_space, gymnasium.spaces.Discrete):
            self.action_space = LegalDiscrete(self.action_space.n)
        self._playing = False
        self._invalid = 0
        self._follow()

    @property
    def seat(self) -> int:
        return int(self._session.seat)

    @property
    def enemies(self) -> list[Any]:
        """Those of this episode, as they were drawn."""
        return enemies_of(self._session)

    def set_enemies(self, enemies: Sequence[Any]) -> None:
        """Play as many other enemies, from the next episode on."""
        self._enemies.replace(enemies)

    def get_valid_actions(self) -> list[int]:
        actions: list[int] = self._observe({})[1]["valid_actions"]
        return actions

    def action_masks(self) -> Any:
        """The mask as booleans, under the name that sb3-contrib looks for."""
        mask = self._observe({})[1].get("action_mask")
        return mask.astype(bool) if isinstance(mask, np.ndarray) else mask

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        position, self._playing = reset_options(options, ["position"]).get("position"), False
        self._enemies.begin([(self._session, self.np_random)], position)
        self._playing, self._invalid = True, 0
        if self.render_mode == "human":
            self.render()
        return self._observe({})

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("no game is being played: call reset()")
        session = self._session
        seat = session.seat
        try:
            reply, info = session.reply(seat, action)
        except IllegalAction as error:
            reward, terminated, truncated = self._settings.penalty(str(error), self._invalid + 1)
            self._invalid += 1
            info = {"invalid_action": True, "invalid_reason": str(error)}
        else:
            # If an enemy raises, the game is left halfway through a step, and only a reset can go on.
            info["invalid_action"] = self._playing = False
            if session.policies:
                play_with_policies([(session, {seat: reply})])
            else:
                session.play({seat: reply})
            reward, terminated, truncated = self._settings.outcome(session, seat)
        self._playing = not (terminated or truncated)
        if self.render_mode == "human":
            self.render()
        return self._observe(info)[0], reward, terminated, truncated, info

    def render(self) -> Any:
        return self._draw(self._session, self._session.seat)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._follow()

    def _follow(self) -> None:
        if isinstance(self.action_space, LegalDiscrete):
            self.action_space.draw_legal = self._draw_legal

    def _draw_legal(self, rng: np.random.Generator) -> np.int64:
        valid = self.get_valid_actions() if self._playing else [0]
        return np.int64(valid[rng.integers(len(valid))])

    def _observe(self, info: Info) -> tuple[Any, Info]:
        session = self._session
        if not session.bots:
            raise gymnasium.error.ResetNeeded("no game is being played: call reset()")
        observation, mask = session.observe(session.seat)
        if self._numbered:
            if not (valid := session.valid_actions(mask)):
                # A vector environment wants an action even for a game that has ended, and ignores it.
                valid, mask[0] = [0], 1
            info["valid_actions"] = valid
        if mask is not None:
            info["action_mask"] = mask
        return observation, info
