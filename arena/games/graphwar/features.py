# compiled: graphwar
"""What a learner is shown: five numbers about its target, and grids laid along the line to it.

A grid has 8 columns from the shooter to the target, each of 7 rows centred on the line, column after column.
The picture is turned upside down where that puts the freer side on top, so that only one side has to be
learnt. `Features.side` is then -1, and a curve's bends must be turned over too.
"""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.graphwar.board import HALF_HEIGHT, Board, Cylinder

COLUMNS: Final = 8
ROWS: Final = 7
CELLS: Final = 56
ROW_HEIGHT: Final = 1.2
TARGET_INPUTS: Final = ("dx", "dy", "target_y", "line_blocked", "line_clear")
GRIDS: Final = ("blocked", "height", "allies", "enemies")
INPUTS: Final = 229

# A column is sampled on a few upright lines. A line is a bit mask, with a byte for each row.
_LINES: Final = 3
_BITS: Final = 56
_ALLY_IN_THE_WAY: Final = 1000.0


def blocked_length(board: Board, target: Cylinder) -> float:
    """How much obstacle lies on the straight line to a target, less its craters. An ally outweighs it all."""
    shooter = board.team[0]
    spans = _spans(shooter, target, board.obstacles)
    holes = _spans(shooter, target, board.craters)
    both = _covered(spans + holes) - _covered(holes)
    return both + _ALLY_IN_THE_WAY * len(_spans(shooter, target, board.allies))


def _spans(shooter: Cylinder, target: Cylinder, circles: list[Cylinder]) -> list[tuple[float, float]]:
    dx, dy = target.x - shooter.x, target.y - shooter.y
    length = math.sqrt(dx * dx + dy * dy)
    spans = []
    for circle in circles:
        aside = ((circle.x - shooter.x) * dy - (circle.y - shooter.y) * dx) / length
        if abs(aside) < circle.radius:
            along = ((circle.x - shooter.x) * dx + (circle.y - shooter.y) * dy) / length
            half = math.sqrt(circle.radius * circle.radius - aside * aside)
            if along + half > 0.0 and along - half < length:
                spans.append((max(0.0, along - half), min(length, along + half)))
    return spans


def _covered(spans: list[tuple[float, float]]) -> float:
    total = reached = 0.0
    for enter, leave in sorted(spans):
        total += max(0.0, leave - max(enter, reached))
        reached = max(reached, leave)
    return total


def clearest_target(board: Board) -> Cylinder:
    """The enemy with the least in the way; of equals, the one that fires soonest."""
    best, least = board.enemies[0], math.inf
    for enemy in board.enemies:
        blocked = blocked_length(board, enemy)
        if blocked < least - 1e-9:
            best, least = enemy, blocked
    return best


def _bits(low: float, high: float) -> i64:
    """The samples of a line that lie between two offsets from its middle."""
    scale = _BITS / (ROWS * ROW_HEIGHT)
    first: i64 = int(min(max(low * scale + _BITS * 0.5 + 0.5, 0.0), float(_BITS)))
    last: i64 = int(min(max(high * scale + _BITS * 0.5 + 0.5, 0.0), float(_BITS)))
    one: i64 = 1
    return (one << last) - (one << first)


def _cut(circle: Cylinder, x: float, y: float) -> i64:
    """The samples inside a circle, of the line whose middle is at (x, y)."""
    dx = circle.x - x
    if abs(dx) >= circle.radius:
        return 0
    half = math.sqrt(circle.radius * circle.radius - dx * dx)
    return _bits(circle.y - y - half, circle.y - y + half)


def _share(mask: i64, row: i64) -> float:
    byte = (mask >> (row * 8)) & 0xFF
    byte = (byte & 0x55) + ((byte >> 1) & 0x55)
    byte = (byte & 0x33) + ((byte >> 2) & 0x33)
    return float((byte & 0x0F) + (byte >> 4)) / 8.0


@final
class Features:
    """The clearest target, and `inputs`: `TARGET_INPUTS`, then each of `GRIDS`."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.shooter = board.team[0]
        self.target = clearest_target(board)
        self.dx = self.target.x - self.shooter.x
        self.dy = self.target.y - self.shooter.y
        self.side = 1.0
        self.inputs = vec[float]([0.0] * INPUTS)
        for line in range(COLUMNS * _LINES):
            self._sample(line)
        self._mark(2, board.allies)
        self._mark(3, board.enemies)
        if self._lean() > 0.0:
            self._turn_over()
        blocked = blocked_length(board, self.target)
        self.inputs[0] = self.dx
        self.inputs[1] = self.dy * self.side
        self.inputs[2] = self.target.y * self.side
        self.inputs[3] = min(1.0, max(0.0, blocked) / math.sqrt(self.dx * self.dx + self.dy * self.dy))
        self.inputs[4] = 1.0 if blocked < 1e-9 else 0.0

    def _sample(self, line: i64) -> None:
        along = (float(line) + 0.5) / (COLUMNS * _LINES)
        x, y = self.shooter.x + self.dx * along, self.shooter.y + self.dy * along
        cell = _cell(0, line // _LINES, 0)
        dug: i64 = 0
        for hole in self.board.craters:
            dug |= _cut(hole, x, y)
        blocked = ~_bits(-HALF_HEIGHT - y, HALF_HEIGHT - y)
        for obstacle in self.board.obstacles:
            mask = _cut(obstacle, x, y) & ~dug
            blocked |= mask
            index = cell + CELLS
            while mask:
                if mask & 0xFF:
                    self.inputs[index] = max(self.inputs[index], obstacle.height)
                mask >>= 8
                index += 1
        for row in range(i64(ROWS)):
            self.inputs[cell + row] += _share(blocked, row) / _LINES

    def _mark(self, grid: i64, soldiers: list[Cylinder]) -> None:
        for each in soldiers:
            along = (each.x - self.shooter.x) / self.dx
            if 0.0 < along < 1.0:
                row = (each.y - self.shooter.y - self.dy * along) / ROW_HEIGHT + ROWS * 0.5
                if 0.0 <= row < ROWS:
                    self.inputs[_cell(grid, int(along * COLUMNS), int(row))] = 1.0

    def _lean(self) -> float:
        """How much more is blocked above the line than below it; near rows count most."""
        lean = 0.0
        for column in range(i64(COLUMNS)):
            middle = _cell(0, column, ROWS // 2)
            for offset in range(i64(1), i64(ROWS // 2 + 1)):
                lean += (self.inputs[middle + offset] - self.inputs[middle - offset]) / float(offset * offset)
        return lean

    def _turn_over(self) -> None:
        self.side = -1.0
        for column in range(i64(COLUMNS * len(GRIDS))):
            bottom = _cell(0, column, 0)
            for row in range(i64(ROWS // 2)):
                low, high = bottom + row, bottom + ROWS - 1 - row
                self.inputs[low], self.inputs[high] = self.inputs[high], self.inputs[low]


def _cell(grid: i64, column: i64, row: i64) -> i64:
    return len(TARGET_INPUTS) + grid * CELLS + column * ROWS + row


def input_indices(grids: tuple[str, ...]) -> list[int]:
    """Where the target's numbers and these grids are in `Features.inputs`."""
    starts = [_cell(GRIDS.index(grid), 0, 0) for grid in grids]
    return [*range(len(TARGET_INPUTS)), *[start + cell for start in starts for cell in range(CELLS)]]
