# compiled: graphwar
"""The curve that a formula gives in each mode, offered to the tracer a step at a time."""

import math
from typing import Final, final

from arena.games.graphwar.formula import Formula
from arena.games.graphwar.nodes import INF

# A curve that misses by less than this may count as a hit.
TOLERANCE: Final = 0.001


class Curve:
    """A shot's path, which the tracer walks by proposing a step and then accepting it.

    `y` is the offset from the shooter at the end of the step proposed last.

    `loosest` is the widest band around a chord that the tracer may accept, even in open space.
    """

    def __init__(self, formula: Formula, loosest: float) -> None:
        self.formula = formula
        self.loosest = loosest
        self.y = 0.0

    def propose(self, x: float, step: float) -> float:
        """Try the step from x, and return how far the curve can be from its chord; INF if unknown."""
        raise NotImplementedError

    def accept(self) -> None:
        self.formula.settle()


@final
class Graph(Curve):
    """The curve in mode `y`: the formula's own graph."""

    def __init__(self, formula: Formula, origin: float) -> None:
        super().__init__(formula, 1.0)
        self.origin = origin

    def propose(self, x: float, step: float) -> float:
        error = self.formula.stray(x + step, 0.0, 0.0)
        self.y = self.formula.root.value - self.origin
        return error


@final
class FirstOrder(Curve):
    """The curve in mode `y'`, where the formula is the slope.

    Errors add up along an integral, so here and in `SecondOrder` every step is short.
    """

    def __init__(self, formula: Formula) -> None:
        super().__init__(formula, TOLERANCE)

    def propose(self, x: float, step: float) -> float:
        f, half = self.formula, step * 0.5
        y, k1 = f.y.start, f.root.start
        k2 = f.at(x + half, y + half * k1, 0.0)
        k3 = f.at(x + half, y + half * k2, 0.0)
        k4 = f.at(x + step, y + step * k3, 0.0)
        self.y = y + step * (k1 + 2.0 * k2 + 2.0 * k3 + k4) / 6.0
        error = f.stray(x + step, self.y, 0.0)
        return step * (abs(f.root.value - k1) * 0.125 + error)


@final
class SecondOrder(Curve):
    """The curve in mode `y''`, where the formula is the second derivative."""

    def __init__(self, formula: Formula) -> None:
        super().__init__(formula, TOLERANCE)

    def propose(self, x: float, step: float) -> float:
        f, half = self.formula, step * 0.5
        y, v1, k1 = f.y.start, f.slope.start, f.root.start
        v2 = v1 + half * k1
        k2 = f.at(x + half, y + half * v1, v2)
        v3 = v1 + half * k2
        k3 = f.at(x + half, y + half * v2, v3)
        v4 = v1 + step * k3
        k4 = f.at(x + step, y + step * v3, v4)
        self.y = y + step * (v1 + 2.0 * v2 + 2.0 * v3 + v4) / 6.0
        error = f.stray(x + step, self.y, v1 + step * (k1 + 2.0 * k2 + 2.0 * k3 + k4) / 6.0)
        return step * (step * max(abs(k1), abs(f.root.value)) * 0.125 + error)


def start_curve(formula: Formula, angle: float) -> Curve | None:
    """The curve of a shot in the board's mode. None if the formula has no value at the shooter."""
    origin = formula.at(0.0, 0.0, math.tan(angle * math.pi / 180.0))
    if not abs(origin) < INF:
        return None
    formula.settle()
    if formula.mode == "y":
        return Graph(formula, origin)
    return FirstOrder(formula) if formula.mode == "y'" else SecondOrder(formula)
