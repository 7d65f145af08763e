# compiled: halite
"""Who is near whom: for inspiration, captures and statistics.

The ships are marked on a grid of two by two copies of the map. There, every wrapped offset from a cell is
a plain addition to its index.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.games.halite.state import Ship, State, gap

# A mark has the bit `1 << owner` for a ship, and the same shifted by this for a structure.
_STRUCTURE_SHIFT: Final = 16
_SHIP_BITS: Final = 0xFFFF


def _offsets(state: State, radius: int) -> list[int]:
    """The index offsets of the cells within `radius` moves.

    On a side of `2 * radius` or less, some come twice.
    """
    width, height = state.width, state.height
    span = range(-radius, radius + 1)
    wrapped = [(dx % width, dy % height) for dy in span for dx in span]
    return [dy * 2 * width + dx for dx, dy in wrapped if gap(dx, width) + gap(dy, height) <= radius]


@final
class Proximity:
    """Finds the ships and structures near a ship. Call `refresh` after anything has moved.

    It keeps nothing from one refresh to the next, so copies of a state can share one: set `state` first.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self._marks = vec[i64]([0] * (4 * len(state.halite)))
        self._marked = vec[i64]()
        # The official engine counts an inspiring enemy once for each offset that reaches it.
        self._inspiring = vec[i64](_offsets(state, state.constants.inspiration_radius))
        self._capturing = vec[i64](set(_offsets(state, state.constants.capture_radius)))
        self._interacting = vec[i64](set(_offsets(state, 2)))

    def refresh(self) -> None:
        """Take in the present position."""
        for cell in self._marked:
            self._mark(cell, 0)
        self._marked = vec[i64]()
        for seat in self.state.seats:
            for structure in seat.structures:
                self._add(structure.cell, 1 << (seat.number + _STRUCTURE_SHIFT))
            for ship in seat.ships:
                self._add(ship.cell, 1 << seat.number)

    def inspire(self) -> None:
        """Set every ship's `inspired`."""
        constants = self.state.constants
        if not constants.inspiration:
            return
        marks = self._marks
        for seat in self.state.seats:
            enemies = _SHIP_BITS ^ (1 << seat.number)
            for ship in seat.ships:
                origin = self._index(ship.cell)
                near: i64 = 0
                for offset in self._inspiring:
                    if marks[origin + offset] & enemies:
                        near += 1
                ship.inspired = near >= constants.inspiration_ships

    def meets_enemy(self, ship: Ship) -> bool:
        """Whether an enemy ship or structure is within two moves."""
        marks, origin = self._marks, self._index(ship.cell)
        seen: i64 = 0
        for offset in self._interacting:
            seen |= marks[origin + offset]
        return (seen | seen >> _STRUCTURE_SHIFT) & _SHIP_BITS != 1 << ship.owner

    def captor(self, ship: Ship) -> i64:
        """The seat that takes a ship, or -1. Of two with equal numbers, the higher does."""
        best: i64 = -1
        most: i64 = 1
        for seat in self.state.seats:
            near = self._ships_near(ship.cell, seat.number)
            if seat.number != ship.owner and near >= most:
                best, most = seat.number, near
        lead = most - self._ships_near(ship.cell, ship.owner)
        return best if lead >= self.state.constants.capture_lead else -1

    def _ships_near(self, cell: i64, owner: i64) -> i64:
        origin = self._index(cell)
        near: i64 = 0
        for offset in self._capturing:
            near += self._marks[origin + offset] >> owner & 1
        return near

    def _index(self, cell: i64) -> i64:
        return 2 * cell - cell % self.state.width

    def _add(self, cell: i64, bit: i64) -> None:
        self._mark(cell, self._marks[self._index(cell)] | bit)
        self._marked = append(self._marked, cell)

    def _mark(self, cell: i64, mark: i64) -> None:
        marks, upper = self._marks, self._index(cell)
        lower = upper + len(marks) // 2
        width = self.state.width
        marks[upper] = marks[upper + width] = marks[lower] = marks[lower + width] = mark
