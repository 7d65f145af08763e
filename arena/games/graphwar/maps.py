# compiled: graphwar
"""Random boards. The sizes are calibrated so that @dot hits about a quarter of its first shots.

Changing anything here changes every seed's board and every published figure: raise the rules version.
"""

import math
from random import Random
from typing import Final

from arena.games.graphwar.board import HALF_HEIGHT, HALF_WIDTH, Board, Cylinder, rounded, soldier
from arena.games.seeds import derive_seed

# Three sets of maps that share no generator key. Matches and `arena evaluate` draw from the first.
PLAY: Final = 0
TRAINING: Final = 1
SELECTION: Final = 2

MAX_JUMP: Final = 4.5
OBSTACLES_MEAN: Final = 25.0
OBSTACLES_DEVIATION: Final = 3.0
RADIUS_MEAN: Final = 2.0
RADIUS_DEVIATION: Final = 0.8
SMALLEST_RADIUS: Final = 0.5
LOWEST: Final = 1.0
TALLEST: Final = 8.0
NO_MANS_LAND: Final = 8.0
EDGE_GAP: Final = 2.0
SOLDIER_GAP: Final = 3.0
OBSTACLE_GAP: Final = 1.5


def map_key(seed: int, maps: int) -> int:
    return derive_seed(seed, "board") * 3 + maps


def _uniform(rng: Random, low: float, high: float) -> float:
    """Only `Random.random` is promised to give the same numbers in every version of Python."""
    share: float = rng.random()
    return rounded(low + (high - low) * share)


def _normal(rng: Random, mean: float, deviation: float) -> float:
    """Bell-shaped and within three deviations, by arithmetic that every platform rounds alike."""
    return rounded(mean + deviation * (_uniform(rng, -1, 1) + _uniform(rng, -1, 1) + _uniform(rng, -1, 1)))


def _apart(x: float, y: float, others: list[Cylinder], gap: float) -> bool:
    for other in others:
        dx, dy = other.x - x, other.y - y
        if math.sqrt(dx * dx + dy * dy) < gap:
            return False
    return True


def _side(rng: Random, count: int, sign: float) -> list[Cylinder]:
    placed: list[Cylinder] = []
    while len(placed) < count:
        x = sign * _uniform(rng, NO_MANS_LAND, HALF_WIDTH - EDGE_GAP)
        y = _uniform(rng, EDGE_GAP - HALF_HEIGHT, HALF_HEIGHT - EDGE_GAP)
        if _apart(x, y, placed, SOLDIER_GAP):
            placed.append(soldier(len(placed), x, y))
    return placed


def _obstacles(rng: Random, soldiers: list[Cylinder]) -> list[Cylinder]:
    count = round(_normal(rng, OBSTACLES_MEAN, OBSTACLES_DEVIATION))
    placed: list[Cylinder] = []
    while len(placed) < count:
        radius = _normal(rng, RADIUS_MEAN, RADIUS_DEVIATION)
        x = _uniform(rng, -HALF_WIDTH, HALF_WIDTH)
        y = _uniform(rng, -HALF_HEIGHT, HALF_HEIGHT)
        if radius >= SMALLEST_RADIUS and _apart(x, y, soldiers, radius + OBSTACLE_GAP):
            placed.append(Cylinder(x, y, radius, _uniform(rng, LOWEST, TALLEST)))
    return placed


def generate(key: int, soldiers: int = 0, mode: str = "y", jumps: bool = True) -> Board:
    """Seat 0's board. With `soldiers` 0 it is a *situation*: 0 to 2 allies and 1 to 3 enemies."""
    rng = Random(key)
    team = _side(rng, soldiers or 1 + int(rng.random() * 3), -1.0)
    enemies = _side(rng, soldiers or 1 + int(rng.random() * 3), 1.0)
    return Board(_obstacles(rng, team + enemies), [], team, enemies, mode, MAX_JUMP if jumps else 0.0)
