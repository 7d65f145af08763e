"""`arena/Graphwar-v0`: one side against any enemy."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from arena.bots.graphwar.families import FAMILIES
from arena.bots.graphwar.learned import ReplyWriter
from arena.errors import UsageError
from arena.games.graphwar.board import HALF_HEIGHT, HALF_WIDTH, Board
from arena.games.graphwar.features import INPUTS, TARGET_INPUTS, Features
from arena.games.graphwar.match import GraphwarMatch
from arena.games.graphwar.scene import Point, path_of
from arena.games.graphwar.tracer import Flight
from arena.games.graphwar.views import trace
from arena.games.registry import unknown
from arena.learn.datasets.rows import returns
from arena.learn.enemies import Enemies
from arena.learn.graphwar.dataset import FEATURE_NAMES
from arena.learn.graphwar.volley import reward as shot_reward
from arena.learn.painting import BACKGROUND, canvas, checked_mode, seat_color
from arena.match.bots import BotLike
from arena.match.config import MatchConfig
from arena.text import excerpt

Observation = NDArray[np.float32]
_MOST_ATTEMPTS = 100
_TALLEST = 8.0


class GraphwarEnv(gymnasium.Env[Observation, Any], EzPickle):
    """A step is one shot and the enemy's answer. An action is a `family`'s numbers, or a reply."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 2}
    feature_names = FEATURE_NAMES

    def __init__(
        self,
        enemies: Sequence[BotLike] = ("@dot",),
        family: str = "3d",
        aid: bool = True,
        reward_function: Callable[[GraphwarMatch, int], float] | None = None,
        seat: int | None = None,
        render_mode: str | None = None,
        **keywords: Any,
    ) -> None:
        EzPickle.__init__(self, enemies, family, aid, reward_function, seat, render_mode, **keywords)
        if family not in FAMILIES:
            raise unknown("family", family, FAMILIES)
        self.render_mode = checked_mode(render_mode, self.metadata)
        self._host = Enemies(MatchConfig.of("graphwar", **keywords), enemies, seat)
        self._writer = ReplyWriter(FAMILIES[family], aid)
        self._reward_function = reward_function
        self._sight: Features | None = None
        self._flight: Flight | None = None
        self.action_space = gymnasium.spaces.Box(-1, 1, (FAMILIES[family].outputs,))
        grids = INPUTS - len(TARGET_INPUTS)
        low = [0, -2 * HALF_HEIGHT, -HALF_HEIGHT, 0, 0, *[0] * grids]
        high = [2 * HALF_WIDTH, 2 * HALF_HEIGHT, HALF_HEIGHT, 1, 1]
        high += [_TALLEST if name.startswith("HEIGHT") else 1 for name in FEATURE_NAMES[-grids:]]
        self.observation_space = gymnasium.spaces.Box(np.array(low, np.float32), np.array(high, np.float32))

    @property
    def board(self) -> Board:
        """As the learner sees it: its own soldiers are on the left."""
        board, match = self.match.board, self.match
        return board if match.to_move() or match.turn() % 2 == self.seat else board.after(None, 0, 0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """A match that the enemy's first shot ends has no step in it, so another is drawn."""
        super().reset(seed=seed)
        for _ in range(_MOST_ATTEMPTS):
            match_seed, self.seat = self._host.draw(self.np_random)
            self.match = cast(GraphwarMatch, self._host.begin(match_seed, self.seat))
            if self.match.to_move():
                self._flight = None
                return self._observe(), {}
        raise UsageError(f"{_MOST_ATTEMPTS} matches in a row ended before the learner's first shot")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A reply that would be a fault raises `UsageError`, and changes nothing."""
        sight = self._sight
        if sight is None or not self.match.to_move():
            raise gymnasium.error.ResetNeeded("no match is being played: call reset()")
        reply = action if isinstance(action, str) else self._writer.reply(sight, self._outputs(action))
        try:
            self._flight = flight = trace(sight.board, reply)
        except ValueError as error:
            raise UsageError(f"{error}, in {excerpt(reply)}") from None
        self._host.play(reply)
        over = not self.match.to_move()
        outcome = float(returns(each.rank for each in self.match.standings())[self.seat]) if over else 0.0
        reward = (
            outcome if self._reward_function is None else float(self._reward_function(self.match, self.seat))
        )
        info = {"formula": reply, "end": flight.end, "shot_reward": shot_reward(sight, flight)}
        return self._observe(), reward, outcome != 0, over and outcome == 0, info

    def render(self) -> Any:
        path = path_of(self._flight) if self._flight else []
        return picture(self.board, self.seat, path) if self.render_mode else None

    def close(self) -> None:
        self._host.close()

    def _outputs(self, action: Any) -> NDArray[np.float64]:
        outputs = np.asarray(action, np.float64)
        if outputs.shape != self.action_space.shape or not np.isfinite(outputs).all():
            raise UsageError(f"an action is a formula, or finite numbers of shape {self.action_space.shape}")
        return outputs.clip(-1, 1)

    def _observe(self) -> Observation:
        """All zeros once a side has no soldier left."""
        board = self.board
        if not (board.team and board.enemies):
            return np.zeros(INPUTS, np.float32)
        self._sight = Features(board)
        return np.frombuffer(memoryview(self._sight.inputs)).astype(np.float32)


_SCALE = 16


def picture(board: Board, seat: int, path: Sequence[Point]) -> Any:
    """The seat's view of the board, with its last shot. Taller obstacles are lighter."""
    image, pen = canvas(int(2 * HALF_WIDTH * _SCALE), int(2 * HALF_HEIGHT * _SCALE))
    layers = [
        *(
            ([each], (int(60 + 14 * each.height),) * 3)
            for each in sorted(board.obstacles, key=lambda o: o.height)
        ),
        (board.craters, BACKGROUND),
        (board.team, seat_color(seat)),
        (board.enemies, seat_color(1 - seat)),
    ]
    for cylinders, color in layers:
        for each in cylinders:
            pen.circle(_pixel(each.x, each.y), each.radius * _SCALE, color)
    if path:
        pen.line([_pixel(x, y) for x, y, _ in path], seat_color(seat), 2)
    return np.array(image)


def _pixel(x: float, y: float) -> tuple[float, float]:
    return (x + HALF_WIDTH) * _SCALE, (HALF_HEIGHT - y) * _SCALE
