"""Graphwar as a learner sees it."""

from typing import Any

import numpy as np

from arena.bots.graphwar.families import FAMILIES
from arena.bots.graphwar.learned import ReplyWriter
from arena.errors import IllegalAction, UsageError
from arena.games.graphwar.board import HALF_HEIGHT, HALF_WIDTH, Board
from arena.games.graphwar.features import INPUTS, TARGET_INPUTS, Features
from arena.games.graphwar.player import Player
from arena.games.graphwar.views import trace
from arena.games.registry import unknown
from arena.learn.environments.encoding import Encoding, Info, Policy, PolicyBot
from arena.learn.graphwar.dataset import FEATURE_NAMES
from arena.learn.graphwar.volley import reward as shot_reward
from arena.match.config import MatchConfig
from arena.text import excerpt

_TALLEST = 8.0


class GraphwarEncoding(Encoding):
    """An action is the numbers that shape a curve of a `family`, or a reply as text. There is no mask."""

    keywords = ("family", "aid")
    default_enemy = "@dot"
    session = "arena.learn.graphwar.session:GraphwarSession"

    def __init__(self, config: MatchConfig, seats: int, family: str = "3d", aid: bool = True) -> None:
        super().__init__(config, seats)
        if family not in FAMILIES:
            raise unknown("family", family, FAMILIES)
        if config.options.turn_limit < seats:
            raise UsageError(f"with a turn limit below {seats}, some seat would never move")
        self._writer, self._shape = ReplyWriter(FAMILIES[family], aid), (FAMILIES[family].outputs,)
        self.names = {"feature_names": FEATURE_NAMES}

    def spaces(self) -> tuple[Any, Any]:
        from gymnasium.spaces import Box

        grids = INPUTS - len(TARGET_INPUTS)
        low = [0, -2 * HALF_HEIGHT, -HALF_HEIGHT, 0, 0, *[0] * grids]
        high = [2 * HALF_WIDTH, 2 * HALF_HEIGHT, HALF_HEIGHT, 1, 1]
        high += [_TALLEST if name.startswith("HEIGHT") else 1 for name in FEATURE_NAMES[-grids:]]
        return Box(np.array(low, np.float32), np.array(high, np.float32)), Box(-1, 1, self._shape)

    def observe(self, view: Board) -> tuple[Any, None]:
        """All zeros once a side has no soldier left."""
        if not (view.team and view.enemies):
            return np.zeros(INPUTS, np.float32), None
        return np.frombuffer(memoryview(Features(view).inputs)).astype(np.float32), None

    def reply(self, view: Board, action: Any) -> tuple[bytes, Info]:
        features = Features(view)
        text = action if isinstance(action, str) else self._writer.reply(features, self._outputs(action))
        try:
            flight = trace(view, text)
        except ValueError as error:
            raise IllegalAction(f"{error}, in {excerpt(text)}") from None
        return text.encode(), {
            "formula": text,
            "end": flight.end,
            "shot_reward": shot_reward(features, flight),
        }

    def bot(self, policy: Policy) -> PolicyBot:
        return _Bot(self, policy)

    def _outputs(self, action: Any) -> Any:
        try:
            outputs = np.asarray(action, np.float64)
        except (TypeError, ValueError):
            raise UsageError(f"an action is a formula, or numbers, not {action!r:.80}") from None
        if outputs.shape != self._shape:
            raise UsageError(
                f"an action is a formula, or numbers of shape {self._shape}, not {outputs.shape}"
            )
        if not np.isfinite(outputs).all():
            raise IllegalAction(f"an action's numbers must be finite, not {outputs}")
        return outputs.clip(-1, 1)


class _Bot(PolicyBot, Player):
    def choose(self, board: Board) -> str:
        return self.replies([board])[0].decode()
