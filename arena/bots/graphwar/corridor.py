# compiled: graphwar
"""Plans a free path from the shooter to a target, as a few straight legs.

The way is cut into upright slabs. In each, whatever an obstacle touches is closed across the slab's whole
width, which leaves free rectangles. A chain of overlapping rectangles is a corridor, and the narrower the
slabs, the tighter the gaps that are found.
"""

import math
from typing import Final, final

from arena.games.graphwar.board import HALF_HEIGHT, Board, Cylinder
from arena.games.graphwar.formula import Formula
from arena.games.graphwar.tracer import Shot

Point = tuple[float, float]

_LEVEL: Final = Shot(Formula("0"))


@final
class Gap:
    """A free rectangle of one slab, and the cheapest way found into it."""

    def __init__(self, low: float, high: float) -> None:
        self.low = low
        self.high = high
        self.before: Gap | None = None
        self.y = 0.0
        self.climb = math.inf


def _close(gaps: list[Gap], low: float, high: float) -> list[Gap]:
    left = []
    for gap in gaps:
        if high <= gap.low or low >= gap.high:
            left.append(gap)
            continue
        if gap.low < low:
            left.append(Gap(gap.low, low))
        if high < gap.high:
            left.append(Gap(high, gap.high))
    return left


def _open(gaps: list[Gap], low: float, high: float) -> list[Gap]:
    apart = []
    for gap in gaps:
        if gap.high < low or gap.low > high:
            apart.append(gap)
        else:
            low, high = min(low, gap.low), max(high, gap.high)
    apart.append(Gap(low, high))
    return apart


def _half_chord(radius: float, offset: float) -> float:
    return math.sqrt(radius * radius - offset * offset) if offset < radius else 0.0


@final
class PathPlanner:
    """Finds a path of straight legs between the obstacles.

    `width` is a slab's, `margin` is kept from everything, and obstacles are taken as `dig` thinner.
    """

    def __init__(self, width: float, margin: float, dig: float = 0.0) -> None:
        self.width = width
        self.margin = margin
        self.dig = dig

    def plan(self, board: Board, target: Cylinder, jump: Shot = _LEVEL) -> list[Point] | None:
        """The corners of a path, as offsets from the shooter, ending at the target."""
        shooter = board.team[0]
        count = math.ceil((target.x - shooter.x) / self.width)
        width = (target.x - shooter.x) / count
        start = Gap(shooter.y, shooter.y)
        start.y, start.climb = shooter.y, 0.0
        reached = [start]
        for slab in range(count):
            lowest = min(jump.z(slab * width), jump.z((slab + 1) * width))
            gaps = self._gaps(board, target, shooter.x + (slab + 0.5) * width, width * 0.5, lowest)
            reached = [gap for gap in gaps if _link(gap, reached)]
            if not reached:
                return None
        for gap in reached:
            if gap.low <= target.y <= gap.high:
                return _legs(_gates(gap, target.y), width, shooter.y)
        return None

    def _gaps(self, board: Board, target: Cylinder, x: float, reach: float, z: float) -> list[Gap]:
        edge = HALF_HEIGHT - self.margin
        gaps = [Gap(-edge, edge)]
        for solid in board.obstacles:
            half = _half_chord(solid.radius + self.margin - self.dig, max(0.0, abs(solid.x - x) - reach))
            if half > 0.0 and solid.height + 0.01 >= z:
                gaps = _close(gaps, solid.y - half, solid.y + half)
        for hole in board.craters:
            half = _half_chord(hole.radius - self.margin, abs(hole.x - x) + reach)
            if half > 0.0 and abs(hole.y) + half < edge:
                gaps = _open(gaps, hole.y - half, hole.y + half)
        for solid in board.solids:
            if solid.id >= 0 and solid is not target and solid.height + 0.01 >= z:
                half = _half_chord(solid.radius + self.margin, max(0.0, abs(solid.x - x) - reach))
                if half > 0.0:
                    gaps = _close(gaps, solid.y - half, solid.y + half)
        return gaps


def _link(gap: Gap, reached: list[Gap]) -> bool:
    for before in reached:
        low, high = max(gap.low, before.low), min(gap.high, before.high)
        y = min(max(before.y, low), high)
        if low <= high and before.climb + abs(y - before.y) < gap.climb:
            gap.before, gap.y, gap.climb = before, y, before.climb + abs(y - before.y)
    return gap.before is not None


def _gates(gap: Gap, target_y: float) -> list[Gap]:
    """The opening at each border between slabs, from the shooter to the target."""
    gates = [Gap(target_y, target_y)]
    before = gap.before
    while before is not None:
        gates.append(Gap(max(gap.low, before.low), min(gap.high, before.high)))
        gap, before = before, before.before
    gates.reverse()
    return gates


def _legs(gates: list[Gap], width: float, origin: float) -> list[Point]:
    """Go straight through as many gates as one slope can, and then turn."""
    corners: list[Point] = []
    start, y = 0, origin
    while start < len(gates) - 1:
        least, most, end = -math.inf, math.inf, start
        upwards = False
        while end < len(gates) - 1:
            run = float(end + 1 - start)
            low, high = (gates[end + 1].low - y) / run, (gates[end + 1].high - y) / run
            if low > most or high < least:
                upwards = low > most
                break
            least, most, end = max(least, low), min(most, high), end + 1
        y += (most if upwards else least) * (end - start)
        corners.append((end * width, y - origin))
        start = end
    return corners
