# compiled: graphwar
"""Follows a shot until it ends.

Each step is a chord with a band around it that is known to hold the curve. A step is taken only if the whole
band is clear, and a hit is declared only once the band is thinner than `TOLERANCE`, so nothing tunnels.
"""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.games.graphwar.board import HALF_HEIGHT, HALF_WIDTH, Board, Cylinder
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


MAX_STEPS: Final = 10_000
# Steps times the formula's operations: this bounds the referee's time for a long formula.
MAX_WORK: Final = 1_000_000
MAX_PATH: Final = 500.0
SHORTEST_STEP: Final = 1e-12
LONGEST_RISE: Final = 100.0
NEVER: Final = 1e9


@final
class Shot:
    """A formula with its clauses: `jump height span`, `angle` in degrees and `back`."""

    def __init__(
        self, formula: Formula, height: float = 0.0, span: float = 1.0, angle: float = 0.0, back: bool = False
    ) -> None:
        self.formula = formula
        self.height = height
        self.span = span
        self.angle = angle
        self.direction = -1.0 if back else 1.0

    def z(self, x: float) -> float:
        return self.height * math.sin(math.pi * (x / self.span)) if x < self.span else 0.0


@final
class Flight:
    """How a shot went. It ended at (`x`, `y`) on the board, on `struck` if on anything.

    `knots` has three numbers for the end of each step: the distance, the board's y and the band's half-width.
    """

    def __init__(self, board: Board, shot: Shot) -> None:
        self.board = board
        self.shot = shot
        self.end = "undefined"
        self.struck: Cylinder | None = None
        self.x = board.team[0].x
        self.y = board.team[0].y
        self.knots = vec[float](capacity=96)
        self._distance = 0.0
        # The chord being tried: its direction as a unit vector, and its length.
        self._ux = 0.0
        self._uy = 0.0
        self._length = 0.0

    def next_board(self) -> Board:
        return self.board.after(self.struck, self.x, self.y)

    def never_left(self) -> bool:
        """It exploded at the shooter, as `sin(x)/x` and `ln(x)` do."""
        return self.end == "undefined" and self._distance == 0.0

    def follow(self, curve: Curve) -> None:
        origin = self.y
        room = HALF_WIDTH - self.x * self.shot.direction
        step, growth, path = 6.0, 2.0, 0.0
        steps: i64 = min(MAX_STEPS, MAX_WORK // max(1, len(curve.formula.steps)))
        while steps > 0 and path <= MAX_PATH:
            steps -= 1
            if step < SHORTEST_STEP:
                return
            last = self._distance + step >= room
            if last:
                step = max(room - self._distance, SHORTEST_STEP)
            band = curve.propose(self._distance, step)
            rise = origin + curve.y - self.y
            if not (band <= curve.loosest and abs(rise) <= LONGEST_RISE):
                step, growth = step * 0.5, 1.0
                continue
            share = self._clear_share(step, rise, band)
            if share < 1.0 and band > TOLERANCE:
                step, growth = step * min(0.6, max(0.25, share)), 1.0
                continue
            self._move(step * share, rise * share, band)
            if share < 1.0 or last:
                self.end = self._ending()
                return
            curve.accept()
            path += self._length
            step, growth = step * growth, 2.0
        self.end = "exhausted"

    def _move(self, run: float, rise: float, band: float) -> None:
        self._distance += run
        self.x += run * self.shot.direction
        self.y += rise
        self.knots = append(append(append(self.knots, self._distance), self.y), band)

    def _ending(self) -> str:
        struck = self.struck
        if struck is None:
            return "edge"
        if struck.id < 0:
            return "obstacle"
        return "enemy" if struck in self.board.enemies else "ally"

    def _clear_share(self, run: float, rise: float, band: float) -> float:
        """How much of a chord is clear by `band` on every side; `struck` is what stops it."""
        length = math.sqrt(run * run + rise * rise)
        self._length = length
        self._ux = run * self.shot.direction / length
        self._uy = rise / length
        clear = self._within_edges(band)
        self.struck = None
        middle = self.x + run * 0.5 * self.shot.direction
        reach = run * 0.5 + band
        for solid in self.board.solids:
            if abs(solid.x - middle) <= solid.radius + reach:
                contact = self._contact(solid, band, clear)
                if contact < clear:
                    clear = contact
                    self.struck = solid
        return clear / length

    def _within_edges(self, band: float) -> float:
        limit = HALF_HEIGHT - band
        if abs(self.y) > limit:
            return 0.0
        if abs(self.y + self._uy * self._length) <= limit:
            return self._length
        return (math.copysign(limit, self._uy) - self.y) / self._uy

    def _crossing(self, circle: Cylinder, radius: float) -> tuple[float, float]:
        """How far along the chord's line it enters and leaves a circle."""
        dx, dy = circle.x - self.x, circle.y - self.y
        aside = dx * self._uy - dy * self._ux
        if abs(aside) >= radius:
            return NEVER, NEVER
        along = dx * self._ux + dy * self._uy
        half = math.sqrt(radius * radius - aside * aside)
        return along - half, along + half

    def _contact(self, solid: Cylinder, band: float, limit: float) -> float:
        """How far along the chord it first touches a solid, skipping what is flown over or dug away."""
        enter, leave = self._crossing(solid, solid.radius + band)
        at, leave = max(enter, 0.0), min(leave, limit)
        while at < leave:
            further = self._descent(at, solid.height)
            if solid.id < 0:
                further = self._past_craters(further, band)
            if further == at:
                return at
            at = further
        return NEVER

    def _descent(self, at: float, height: float) -> float:
        """The first place from `at` on where the shot is no higher than this."""
        shot, pace = self.shot, abs(self._ux)
        if shot.height <= height or shot.z(self._distance + at * pace) <= height:
            return at
        down = shot.span * (1.0 - math.asin(height / shot.height) / math.pi)
        return max(at, (down - self._distance) / pace)

    def _past_craters(self, at: float, band: float) -> float:
        for hole in self.board.craters:
            enter, leave = self._crossing(hole, hole.radius - band)
            if enter <= at < leave:
                at = leave
        return at


def fire(board: Board, shot: Shot) -> Flight:
    """Follow a shot from the board's shooter to its end."""
    flight = Flight(board, shot)
    curve = start_curve(shot.formula, shot.angle)
    if curve is not None:
        flight.follow(curve)
    if flight.end in ("undefined", "exhausted"):
        flight.struck = None
    return flight
