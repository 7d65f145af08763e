# compiled: halite_champion
"""The position as one seat sees it: only what the wire gives, and what it remembers of earlier turns."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from arena.bots.halite.champion.grid import MOVES, STAY, Grid
from arena.games.halite.state import State

NOBODY: Final = -1
NOWHERE: Final = -1


@final
class Unit:
    """A ship of any seat, followed from turn to turn."""

    def __init__(self, id: i64, owner: i64, cell: i64) -> None:
        self.id = id
        self.owner = owner
        self.cell = cell
        self.cargo: i64 = 0
        self.inspired = False
        self.last_move: i64 = STAY
        self.seen_on: i64 = 0
        # For an enemy: the chance of each move in this turn.
        self.odds = vec[float]([0.0] * MOVES)
        # For an own ship: its plan.
        self.returning = False
        self.target: i64 = NOWHERE
        self.trip_turns = 0.0  # until it is expected home, full
        self.filling_turns = 0.0  # how much longer that is than going home now
        self.waited: i64 = 0  # turns in a row that it has come no nearer to its target
        self.costs = vec[float]([0.0] * MOVES)  # of each move, in halite
        self.settled = False  # its order is fixed, and it will not be there to block a cell
        self.move: i64 = STAY


@final
class Board:
    """The map, the rules' constants and every ship. `homes` are the own shipyard and dropoffs."""

    def __init__(self, state: State, seat: i64) -> None:
        rules = state.constants
        self.grid = Grid(state.width, state.height)
        self.seat = seat
        self.seats: i64 = len(state.seats)
        self.max_turns: i64 = state.max_turns
        self.ship_cost: i64 = rules.ship_cost
        self.dropoff_cost: i64 = rules.dropoff_cost
        self.max_cargo: i64 = rules.max_cargo
        self.hold = float(max(1, rules.max_cargo))  # the same, safe to divide by
        self.mined_share: float = 1.0 / float(rules.extract_ratio)
        self.burnt_share: float = 1.0 / float(rules.move_cost_ratio)
        self.inspiring_radius: i64 = rules.inspiration_radius
        self.inspiring_ships: i64 = rules.inspiration_ships
        # What inspiration adds to a turn's mining, as a multiple of it.
        inspired = (1.0 + rules.inspired_bonus) / float(rules.inspired_extract_ratio) / self.mined_share
        self.bonus: float = inspired - 1.0 if rules.inspiration else 0.0
        self.strict: bool = rules.strict
        self._move_ratio: i64 = rules.move_cost_ratio
        self._inspired_move_ratio: i64 = rules.inspired_move_cost_ratio

        self.turn: i64 = 0
        self.turns_left: i64 = 0  # this one included
        self.bank: i64 = 0
        self.halite: vec[i64] = state.halite
        self.halite_left = 0.0
        self.gathered: i64 = 0  # by the own fleet in the last turn
        self.fleet: list[Unit] = []
        self.enemies: list[Unit] = []
        self.unit_on: list[Unit | None] = [None] * self.grid.cells
        self.structure_owner = vec[i64]([NOBODY] * self.grid.cells)
        self.structures: list[list[int]] = [[] for _ in state.seats]
        self.homes = self.structures[seat]
        self._units: dict[int, Unit] = {}

    def update(self, state: State) -> None:
        self.turn = state.turn
        self.turns_left = self.max_turns - self.turn
        self.bank = state.seats[self.seat].bank
        self.halite = state.halite
        self.halite_left = float(state.halite_left)
        for seat in state.seats:
            known = self.structures[seat.number]
            for structure in seat.structures[len(known) :]:
                known.append(structure.cell)
                self.structure_owner[structure.cell] = seat.number
        self._follow_ships(state)

    def _follow_ships(self, state: State) -> None:
        earlier, ships = self._units, state.ships
        for gone in earlier.values():
            self.unit_on[gone.cell] = None
        self._units, self.fleet, self.enemies = {}, [], []
        self.gathered = 0
        # By id, because the wire promises no order.
        for id in sorted(ships):
            ship = ships[id]
            cell: i64 = ship.cell
            cargo: i64 = ship.cargo
            unit = earlier.get(id) or Unit(id, ship.owner, cell)
            if unit.owner == self.seat:
                self.fleet.append(unit)
                self.gathered += max(i64(0), cargo - unit.cargo)
            else:
                self.enemies.append(unit)
            unit.last_move = self.move_between(unit.cell, cell)
            unit.cell, unit.cargo, unit.inspired, unit.seen_on = cell, cargo, ship.inspired, self.turn
            self._units[id] = self.unit_on[cell] = unit

    def move_between(self, start: i64, end: i64) -> i64:
        """The move that leads from one cell to the other, or `NOWHERE`."""
        for move in range(i64(MOVES)):
            if self.grid.step(start, move) == end:
                return move
        return NOWHERE

    def move_cost(self, unit: Unit) -> i64:
        return self.halite[unit.cell] // (self._inspired_move_ratio if unit.inspired else self._move_ratio)

    def can_move(self, unit: Unit) -> bool:
        return unit.cargo >= self.move_cost(unit)

    def room(self, unit: Unit) -> float:
        return float(self.max_cargo - unit.cargo)

    def load(self, unit: Unit) -> float:
        """How full a ship is, from 0 to 1."""
        return min(1.0, float(unit.cargo) / self.hold)

    def gain(self, unit: Unit) -> float:
        """What a ship mines if it stays."""
        mined = float(self.halite[unit.cell]) * self.mined_share
        return max(0.0, min(self.room(unit), mined * (1.0 + self.bonus) if unit.inspired else mined))

    def is_nearly_out(self) -> bool:
        """A seat with no ship, and no price of one, scores nothing."""
        return len(self.fleet) <= 3 and self.bank < 2 * self.ship_cost

    def building_cost(self, unit: Unit, cell: i64) -> i64:
        return max(i64(0), self.dropoff_cost - unit.cargo - self.halite[cell])

    def nearest_structure(self, seat: i64, cell: i64) -> i64:
        nearest: i64 = self.structures[seat][0]
        for structure in self.structures[seat]:
            if self.grid.distance(cell, structure) < self.grid.distance(cell, nearest):
                nearest = structure
        return nearest
