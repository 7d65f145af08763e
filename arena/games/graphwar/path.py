# compiled: graphwar
"""A flight as points to draw. Nothing here affects the game."""

import math
from typing import Final

from arena.games.graphwar.board import rounded
from arena.games.graphwar.tracer import Flight

Point = tuple[float, float, float]

MAX_POINTS: Final = 600
_SPACING: Final = 0.2
_INVISIBLE: Final = 0.02


def path_of(flight: Flight) -> list[Point]:
    """(x, y, height) from the shooter to the end, in the shooter's view of the board."""
    points = _corners(_samples(flight))
    stride = math.ceil(len(points) / (MAX_POINTS - 1))
    start, direction = flight.board.team[0].x, flight.shot.direction
    kept = [*points[:-1:stride], points[-1]]
    return [(rounded(start + x * direction), rounded(y), rounded(z)) for x, y, z in kept]


def _samples(flight: Flight) -> list[Point]:
    """The tracer's steps are long in open space, so the formula is asked again in between."""
    shot, knots = flight.shot, flight.knots
    x, y = 0.0, flight.board.team[0].y
    lift = y - shot.formula.at(0.0, 0.0, 0.0)
    points = [(x, y, 0.0)]
    for index in range(0, len(knots), 3):
        run, rise, band = knots[index] - x, knots[index + 1] - y, knots[index + 2]
        pieces = max(math.ceil(run / _SPACING), math.ceil(band * 20000.0 / float(max(len(knots), 1000))))
        for piece in range(1, pieces):
            at = x + run * piece / pieces
            on_curve = lift + shot.formula.at(at, 0.0, 0.0) if shot.formula.mode == "y" else math.nan
            points.append(
                (at, on_curve if abs(on_curve) < math.inf else y + rise * piece / pieces, shot.z(at))
            )
        x, y = knots[index], knots[index + 1]
        points.append((x, y, shot.z(x)))
    return points


def _corners(points: list[Point]) -> list[Point]:
    """Leave out the points that lie in line with those before and after."""
    kept = points[:1]
    heading = 1
    for index in range(2, len(points)):
        if _off_line(kept[-1], points[(heading + index - 1) // 2], points[index]) or _off_line(
            kept[-1], points[index - 1], points[index]
        ):
            kept.append(points[index - 1])
            heading = index
    return [*kept, points[-1]]


def _off_line(start: Point, middle: Point, end: Point) -> bool:
    share = (middle[0] - start[0]) / (end[0] - start[0]) if end[0] > start[0] else 0.0
    y, z = start[1] + share * (end[1] - start[1]), start[2] + share * (end[2] - start[2])
    return abs(y - middle[1]) > _INVISIBLE or abs(z - middle[2]) > _INVISIBLE
