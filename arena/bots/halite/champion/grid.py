# compiled: halite_champion
"""The geometry of a wrapping map. A field is a `vec` with one number for each cell."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

# The five moves, numbered as the game numbers them.
STAY: Final = 0
MOVES: Final = 5
# No search looks further than this.
FARTHEST: Final = 48


@final
class Grid:
    """Distances, neighbours, and the cells around a cell, nearest first."""

    def __init__(self, width: i64, height: i64) -> None:
        self.width = width
        self.height = height
        self.cells: i64 = width * height
        self.x = vec[i64]([cell % width for cell in range(self.cells)])
        self.y = vec[i64]([cell // width for cell in range(self.cells)])
        # Three laps of each axis, so that wrapping is a look-up and not a division.
        self.columns = vec[i64]([x % width for x in range(3 * width)])
        self.rows = vec[i64]([y % height * width for y in range(3 * height)])
        self._step_x = vec[i64]([width + dx for dx in (0, 0, 0, 1, -1)])
        self._step_y = vec[i64]([height + dy for dy in (0, -1, 1, 0, 0)])
        # The offsets at distance d are those from rings[d] up to rings[d + 1]. Each cell comes once.
        self.offset_x = vec[i64]()
        self.offset_y = vec[i64]()
        self.rings = vec[i64]([0])
        for distance in range(i64(FARTHEST + 1)):
            for dx in range(-distance, distance + 1):
                dy = distance - absolute(dx)
                self._add_offset(dx, dy)
                if dy:
                    self._add_offset(dx, -dy)
            self.rings = append(self.rings, len(self.offset_x))

    def _add_offset(self, dx: i64, dy: i64) -> None:
        if -self.width < 2 * dx <= self.width and -self.height < 2 * dy <= self.height:
            self.offset_x = append(self.offset_x, self.width + dx)
            self.offset_y = append(self.offset_y, self.height + dy)

    def field(self) -> vec[float]:
        return vec[float]([0.0] * self.cells)

    def step(self, cell: i64, move: i64) -> i64:
        return self.rows[self.y[cell] + self._step_y[move]] + self.columns[self.x[cell] + self._step_x[move]]

    def around(self, cell: i64, offset: i64) -> i64:
        """The cell at one of the numbered offsets; `range(rings[d + 1])` covers all within distance d."""
        row = self.rows[self.y[cell] + self.offset_y[offset]]
        return row + self.columns[self.x[cell] + self.offset_x[offset]]

    def across(self, start: i64, end: i64) -> i64:
        direct = absolute(self.x[start] - self.x[end])
        return min(direct, self.width - direct)

    def down(self, start: i64, end: i64) -> i64:
        direct = absolute(self.y[start] - self.y[end])
        return min(direct, self.height - direct)

    def distance(self, start: i64, end: i64) -> i64:
        return self.across(start, end) + self.down(start, end)

    def stamp(self, field: vec[float], centre: i64, by_distance: vec[float], weight: float) -> None:
        """Add `weight * by_distance[d]` to every cell at distance d from the centre."""
        rows, columns, offset_x, offset_y = self.rows, self.columns, self.offset_x, self.offset_y
        x, y = self.x[centre], self.y[centre]
        for distance in range(len(by_distance)):
            amount = weight * by_distance[distance]
            for offset in range(self.rings[distance], self.rings[distance + 1]):
                field[rows[y + offset_y[offset]] + columns[x + offset_x[offset]]] += amount

    def blur(self, field: vec[float], decay: float) -> None:
        """Replace each cell by an average of all, in which one at distance d counts `decay ** d`."""
        line = vec[float]([0.0] * max(self.width, self.height))
        for y in range(self.height):
            _blur_line(field, y * self.width, 1, self.width, decay, line)
        for x in range(self.width):
            _blur_line(field, x, self.width, self.height, decay, line)


def _blur_line(
    field: vec[float], first: i64, stride: i64, count: i64, decay: float, line: vec[float]
) -> None:
    """A running sum each way. A first lap primes the sums, because the line is a loop."""
    forward = backward = 0.0
    for index in range(count):
        forward = decay * forward + field[first + index * stride]
        backward = decay * (backward + field[first + (count - 1 - index) * stride])
    for index in range(count):
        forward = decay * forward + field[first + index * stride]
        line[index] = forward
    scale = (1.0 - decay) / (1.0 + decay)
    for index in range(count):
        cell = first + (count - 1 - index) * stride
        own = field[cell]
        field[cell] = scale * (line[count - 1 - index] + backward)
        backward = decay * (backward + own)


def clear(field: vec[float]) -> None:
    for cell in range(len(field)):
        field[cell] = 0.0


def absolute(number: i64) -> i64:
    return number if number >= 0 else -number


def clamp(number: float, low: float, high: float) -> float:
    return low if number < low else high if number > high else number
