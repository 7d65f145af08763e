"""Catan as a learner sees it."""

import inspect
from operator import index
from typing import Any

import numpy as np

from arena.errors import UsageError
from arena.games.catan import Player, View
from arena.games.catan.features import names
from arena.learn.catan.observations import Observation, ObservationBuffer, Observer
from arena.learn.environments.encoding import Encoding, Info, Policy, PolicyBot, not_an_action
from arena.match.config import MatchConfig
from arena_protocol.catan import Action


class CatanEncoding(Encoding):
    """Numbered actions, and a `representation` that is "vector" or "mixed"."""

    keywords = ("representation",)
    default_options = {"player_trades": False}
    session = "arena.learn.catan.session:CatanSession"

    def __init__(self, config: MatchConfig, seats: int, representation: str = "vector") -> None:
        super().__init__(config, seats)
        if config.options.turn_limit < seats:
            raise UsageError(f"with a turn limit below {seats}, some seat would never move")
        self.representation = representation
        self._observer = Observer(representation, config.options.player_trades)
        self._features = ObservationBuffer(seats, representation).features
        self.names = {
            "feature_names": tuple(self._features),
            "channel_names": tuple(names.tensor_channels(seats)),
            "action_names": names.ACTION_NAMES,
        }

    @classmethod
    def respell(cls, keywords: dict[str, Any]) -> dict[str, Any]:
        """Catanatron has its keywords in `config`, and calls the map `map_type`."""
        ours = {**keywords, **(keywords.get("config") or {})}
        ours.pop("config", None)
        if "map_type" in ours:
            ours["map"] = ours.pop("map_type")
        if ours.get("render_mode") == "db":
            raise UsageError('there is no render mode "db": call arena.view(env.unwrapped.game) instead')
        if inspect.isfunction(function := ours.get("reward_function")):
            try:
                inspect.signature(function).bind(None, None)
            except TypeError:
                raise UsageError("a reward function takes (game, seat), with no action before them") from None
        return ours

    def spaces(self) -> tuple[Any, Any]:
        from gymnasium import spaces

        seen: Any = spaces.Box(0, np.array(list(self._features.values()), np.float32))
        if self.representation == "mixed":
            highest = np.array(list(names.tensor_channels(self.seats).values()), np.float32)
            board = spaces.Box(0, np.broadcast_to(highest, names.tensor_shape(self.seats)).copy())
            seen = spaces.Dict(board=board, numeric=seen)
        return seen, spaces.Discrete(len(names.ACTION_NAMES))

    def observe(self, view: View) -> tuple[Observation, Any]:
        return self._observer.observe(view)

    def reply(self, view: View, action: Any) -> tuple[bytes, Info]:
        try:
            return self._observer.legal_action(view, index(action)).encode(), {}
        except (TypeError, OverflowError):  # compiled code also refuses a number of over 64 bits
            raise not_an_action(action, len(names.ACTION_NAMES)) from None

    def bot(self, policy: Policy) -> PolicyBot:
        return _Bot(self, policy)


class _Bot(PolicyBot, Player):
    def decide(self, view: View, actions: list[Action]) -> str:
        return self.replies([view])[0].decode()

    def replies(self, views: list[Any]) -> list[bytes]:
        """A policy that was trained without trades between players turns every offer down."""
        if self.encoding.config.options.player_trades:
            return super().replies(views)
        others = [view for view in views if view.prompt != "ANSWER"]
        chosen = iter(super().replies(others) if others else ())
        return [b"REJECT" if view.prompt == "ANSWER" else next(chosen) for view in views]
