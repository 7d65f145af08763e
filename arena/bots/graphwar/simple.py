"""The bots that follow a rule: `@random`, `@dot` and `@locus`."""

import math
from random import Random

from arena.bots.arguments import without_arguments
from arena.bots.graphwar import writing
from arena.bots.graphwar.corridor import PathPlanner
from arena.games.graphwar.board import Board
from arena.games.graphwar.features import blocked_length, clearest_target
from arena.games.graphwar.player import Player

LOCUS = PathPlanner(width=0.25, margin=0.03)
LOCUS_STEEPEST = 16
THROUGH_OBSTACLES = PathPlanner(width=0.5, margin=0.2, dig=math.inf)


class RandomWaves(Player):
    """Fires a random wave."""

    def start(self, seed: int) -> None:
        self._rng = Random(seed)

    def choose(self, board: Board) -> str:
        slope, size, pace = (self._rng.uniform(-limit, limit) for limit in (1, 3, 1))
        return writing.curve(board, f"{slope:.3f}*x + {size:.3f}*sin({pace:.3f}*x)")


class Dot(Player):
    """Fires straight at the clearest target."""

    def choose(self, board: Board) -> str:
        return writing.straight(board, clearest_target(board))


class Locus(Player):
    """Takes the first free path that is nowhere too steep. Where there is none it digs, around its allies."""

    def choose(self, board: Board) -> str:
        targets = sorted(board.enemies, key=lambda enemy: blocked_length(board, enemy))
        if blocked_length(board, targets[0]) > 1e-9:
            for planner in (LOCUS, THROUGH_OBSTACLES):
                for target in targets:
                    corners = planner.plan(board, target)
                    if corners and max(map(abs, writing.slopes_of(corners))) < LOCUS_STEEPEST:
                        return writing.curve(board, writing.legs(corners))
        return writing.straight(board, targets[0])


random = without_arguments("random", RandomWaves)
dot = without_arguments("dot", Dot)
locus = without_arguments("locus", Locus)
