"""What all four interfaces share: their keywords, their rewards and their pictures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

import numpy as np

from arena.errors import IllegalAction, UsageError, require_extra
from arena.games.interface import load
from arena.games.registry import open_game, unknown
from arena.learn.environments.encoding import Encoding, encoding_class, make_encoding, usual_seats
from arena.learn.environments.enemies import Enemies, count_seats
from arena.learn.environments.session import Session

_ON_INVALID = ("penalty", "raise")


@dataclass
class EnvironmentSettings:
    """The keywords that every environment takes, beside those of its game."""

    reward_function: Callable[[Any, int], float] | None = None
    on_invalid_action: str = "penalty"
    invalid_action_reward: float = -1.0
    max_invalid_actions: int | None = 10
    render_mode: str | None = None
    render_scale: float = 1.0

    def __post_init__(self) -> None:
        if self.on_invalid_action not in _ON_INVALID:
            raise unknown("value of on_invalid_action", self.on_invalid_action, _ON_INVALID)
        if not (self.reward_function is None or callable(self.reward_function)):
            raise UsageError(
                f"reward_function is a function of (position, seat), not {self.reward_function!r}"
            )
        if not isinstance(self.invalid_action_reward, Real):
            raise UsageError(f"invalid_action_reward is a number, not {self.invalid_action_reward!r}")
        if not isinstance(self.max_invalid_actions, Integral | None):
            raise UsageError(
                f"max_invalid_actions is a whole number or None, not {self.max_invalid_actions!r}"
            )
        if not 0.1 <= self.render_scale <= 10:
            raise UsageError(f"render_scale is from 0.1 to 10, not {self.render_scale}")

    def outcome(self, session: Session, seat: int) -> tuple[float, bool, bool]:
        """After a legal step: the seat's reward, and whether it is terminated or truncated."""
        reward, terminated, truncated = 0.0, False, False
        if session.is_done(seat):
            reward, terminated = session.ending(seat)
            truncated = not terminated
        if self.reward_function is not None:
            reward = float(self.reward_function(session.position(), seat))
        return reward, terminated, truncated

    def penalty(self, cause: str, count: int) -> tuple[float, bool, bool]:
        """The outcome of an episode's `count`th illegal action. The limit ends a learner that is stuck."""
        if self.on_invalid_action == "raise":
            raise IllegalAction(cause) from None
        stuck = self.max_invalid_actions is not None and count > self.max_invalid_actions
        return float(self.invalid_action_reward), False, stuck


class Environment:
    """The base of every environment. It reads the keywords, and draws its sessions."""

    metadata: dict[str, Any] = {"render_modes": Session.render_modes, "render_fps": Session.render_fps}

    def _configure(self, game: Any, keywords: dict[str, Any], seats: int | None) -> type[Session]:
        """`keywords` have been respelled. Returns the game's kind of session."""
        own = {
            field.name: keywords.pop(field.name)
            for field in fields(EnvironmentSettings)
            if field.name in keywords
        }
        self._settings = EnvironmentSettings(**own)
        self._encoding: Encoding = make_encoding(open_game(game), seats, keywords)
        vars(self).update(self._encoding.names)
        kind: type[Session] = load(self._encoding.session)
        self.metadata = {**self.metadata, "render_modes": kind.render_modes, "render_fps": kind.render_fps}
        self.render_mode = mode = self._settings.render_mode
        if mode is not None and mode not in kind.render_modes:
            raise unknown("render mode", mode, kind.render_modes)
        if mode == "rgb_array":
            require_extra("learn", "PIL")
        return kind

    def _configure_learner(self, game: Any, keywords: dict[str, Any], copies: bool) -> type[Session]:
        """The same, for one learner against `enemies`."""
        if game is None:
            raise UsageError('name the game, as in game="./connect4.py" or game="openspiel:hex"')
        rules = open_game(game)
        encoding = encoding_class(rules)
        keywords = encoding.respell(keywords)
        enemies = keywords.pop("enemies", [encoding.default_enemy] * (usual_seats(rules) - 1))
        seat = keywords.pop("seat", None)
        kind = self._configure(rules, keywords, count_seats(rules, enemies))
        self._enemies = Enemies(self._encoding.config, enemies, seat, copies)
        return kind

    def _draw(self, session: Session, seat: int) -> Any:
        if self.render_mode is None:
            return None
        if self.render_mode == "rgb_array":
            image = session.picture(seat)
            return np.array(image.resize([round(side * self._settings.render_scale) for side in image.size]))
        return print(session.text(seat)) if self.render_mode == "human" else session.text(seat)


class OneSession(Environment):
    """An environment that plays one match at a time. Read the position that it shows, but don't change it."""

    _session: Any

    @property
    def match(self) -> Any:
        return self._session.match

    @property
    def game(self) -> Any:
        """The whole position, in a game whose library has a class for it."""
        return self._session.game

    @property
    def board(self) -> Any:
        """The position as the learner sees it, in a game whose view is a board."""
        return self._session.board

    def close(self) -> None:
        self._session.close()


def reset_options(options: Mapping[str, Any] | None, known: Sequence[str]) -> Mapping[str, Any]:
    for key in options or ():
        if key not in known:
            raise unknown("option of reset()", key, known)
    return options or {}


def enemies_of(session: Session) -> list[Any]:
    """The bots of a session's episode, from the learner on: each as its command, or as its object."""
    after = [*session.bots[session.seat + 1 :], *session.bots[: session.seat]]
    return [getattr(bot, "player", None) or getattr(bot, "command", bot) for bot in after]
