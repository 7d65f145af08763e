# compiled: halite
"""The typed position. A cell is the index `y * width + x`.

To step it, fill each seat's `orders` and call `Rules.play_turn`.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.games.halite.options import Options
from arena.games.halite.snapshot import Holdings, Snapshot

# What an order can ask for.
STILL: Final = 0
NORTH: Final = 1
SOUTH: Final = 2
EAST: Final = 3
WEST: Final = 4
BUILD: Final = 5
SPAWN: Final = 6
LETTERS: Final = b"onsewcg"

# What can happen in a turn. An unpaid move is only ever a warning.
BUILT: Final = 0
COLLIDED: Final = 1
SPAWNED: Final = 2
CAPTURED: Final = 3
UNPAID: Final = 4


@final
class Constants:
    """The options that the rules read, as native values."""

    def __init__(self, options: Options) -> None:
        self.ship_cost: i64 = options.new_entity_energy_cost
        self.dropoff_cost: i64 = options.dropoff_cost
        self.max_cargo: i64 = options.max_energy
        self.extract_ratio: i64 = options.extract_ratio
        self.move_cost_ratio: i64 = options.move_cost_ratio
        self.strict: bool = options.strict_errors
        self.inspiration: bool = options.inspiration_enabled
        self.inspiration_radius: i64 = options.inspiration_radius
        self.inspiration_ships: i64 = options.inspiration_ship_count
        self.inspired_bonus: float = options.inspired_bonus_multiplier
        self.inspired_extract_ratio: i64 = options.inspired_extract_ratio
        self.inspired_move_cost_ratio: i64 = options.inspired_move_cost_ratio
        self.capture: bool = options.capture_enabled
        self.capture_radius: i64 = options.capture_radius
        self.capture_lead: i64 = options.ships_above_for_capture


@final
class Ship:
    """A ship on the map. `inspired` holds for the next turn. A ship does not mine in the turn `busy_on`."""

    def __init__(self, id: i64, owner: i64, cell: i64, cargo: i64) -> None:
        self.id = id
        self.owner = owner
        self.cell = cell
        self.cargo = cargo
        self.inspired = False
        self.last_check: i64 = 0  # `State.checks` when an order for it was last seen
        self.busy_on: i64 = 0


@final
class Structure:
    """A dropoff or, with the id -1, a shipyard."""

    def __init__(self, id: i64, owner: i64, cell: i64) -> None:
        self.id = id
        self.owner = owner
        self.cell = cell
        self.deposited: i64 = 0


@final
class Event:
    """Something that happened on a cell, such as a collision. `ships` are ids, and `seats` their owners."""

    def __init__(self, kind: i64, turn: i64, cell: i64, ships: list[int], seats: list[int]) -> None:
        self.kind = kind
        self.turn = turn
        self.cell = cell
        self.ships = ships
        self.seats = seats


@final
class Orders:
    """One seat's commands for a turn, in the order given."""

    def __init__(self) -> None:
        self.actions = vec[i64]()
        self.ships = vec[i64]()

    def give(self, ship: i64, action: i64) -> None:
        if not STILL <= action <= SPAWN:
            raise ValueError(f"{action} is not an action: use STILL, NORTH, SOUTH, EAST, WEST or BUILD")
        self.actions = append(self.actions, action)
        self.ships = append(self.ships, ship)

    def spawn(self) -> None:
        self.give(-1, SPAWN)


@final
class SeatStatistics:
    """One seat's statistics. `banks` has an entry for the start, each turn and the end."""

    def __init__(self) -> None:
        self.banks = vec[i64]()
        self.last_turn_alive: i64 = 0
        self.last_spawn: i64 = 0
        self.spawned: i64 = 0
        self.peak: i64 = 0
        self.mined: i64 = 0
        self.bonus: i64 = 0
        self.dropped: i64 = 0
        self.carried: i64 = 0
        self.collisions: i64 = 0
        self.self_collisions: i64 = 0
        self.dropoff_collisions: i64 = 0
        self.interactions: i64 = 0
        self.samples: i64 = 0
        self.total_distance: i64 = 0
        self.max_distance: i64 = 0
        self.deposits: list[int] = []


@final
class Seat:
    """One player, with all that it owns.

    `structures` starts with the shipyard. `orders` are for the next turn, and `obeyed` were the last's.
    """

    def __init__(self, number: i64, bank: i64) -> None:
        self.number = number
        self.bank = bank
        self.deposited: i64 = 0
        self.ships: list[Ship] = []
        self.structures: list[Structure] = []
        self.orders = Orders()
        self.obeyed = Orders()
        self.ejected = False
        self.out = False
        self.stats = SeatStatistics()
        self.warnings: list[Event] = []
        self.warning_count: i64 = 0


@final
class State:
    """The whole position, which the rules change in place.

    `turn` counts the turns played. `events`, `touched` (cells) and `lost` (ship ids) tell of the last.
    """

    def __init__(self, options: Options, start: Snapshot, max_turns: i64) -> None:
        self.constants = Constants(options)
        self.width: i64 = start.width
        self.height: i64 = start.height
        self.seed: i64 = start.seed
        self.max_turns = max_turns
        self.turn: i64 = 0
        self.over = False
        self.aborted = False
        self.halite = vec[i64](start.halite)
        self.halite_left: i64 = sum(start.halite)
        self.ship_on: list[Ship | None] = [None] * len(start.halite)
        self.structure_on: list[Structure | None] = [None] * len(start.halite)
        self.ships: dict[int, Ship] = {}
        self.seats: list[Seat] = []
        self.events: list[Event] = []
        self.touched = vec[i64]()
        self.lost: list[int] = []
        self.checks: i64 = 0
        self._leaving: list[int] = []
        self._touched_on = vec[i64]([0] * len(start.halite))
        self._ship_ids = vec[i64](options.ship_ids)
        self._ships_made: i64 = 0
        self._dropoffs_made: i64 = 0
        for holdings in start.holdings:
            self._seat(holdings)

    def _seat(self, holdings: Holdings) -> None:
        seat = Seat(len(self.seats), holdings.bank)
        self.seats.append(seat)
        shipyard = self.cell(holdings.shipyard[0], holdings.shipyard[1])
        self.set_halite(shipyard, 0)
        self.add_structure(seat, shipyard)
        for _, x, y in holdings.dropoffs:
            self.add_structure(seat, self.cell(x, y))
        for _, x, y, cargo in holdings.ships:
            self.add_ship(Ship(self.next_ship_id(), seat.number, self.cell(x, y), cargo))

    def cell(self, x: i64, y: i64) -> i64:
        return y % self.height * self.width + x % self.width

    def neighbour(self, cell: i64, direction: i64) -> i64:
        width = self.width
        if direction == NORTH:
            return cell - width if cell >= width else cell - width + len(self.halite)
        if direction == SOUTH:
            return cell + width if cell + width < len(self.halite) else cell + width - len(self.halite)
        if direction == EAST:
            return cell + 1 if (cell + 1) % width else cell + 1 - width
        if direction == WEST:
            return cell - 1 if cell % width else cell - 1 + width
        return cell

    def distance(self, start: i64, end: i64) -> i64:
        width = self.width
        return gap(start % width - end % width, width) + gap(start // width - end // width, self.height)

    def move_cost(self, ship: Ship) -> i64:
        constants = self.constants
        ratio = constants.inspired_move_cost_ratio if ship.inspired else constants.move_cost_ratio
        return self.halite[ship.cell] // ratio

    def dropoff_cost(self, ship: Ship) -> i64:
        """What the bank must hold for a ship to build."""
        cost = self.constants.dropoff_cost - ship.cargo - self.halite[ship.cell]
        return cost if cost > 0 else 0

    def can_play(self, seat: Seat) -> bool:
        return not seat.ejected and (len(seat.ships) > 0 or seat.bank >= self.constants.ship_cost)

    def begin_turn(self) -> None:
        self.turn += 1
        self.events = []
        self.touched = vec[i64]()

    def end_turn(self) -> None:
        """Ships of a seat that was ejected between two turns count as lost in the second."""
        self.lost, self._leaving = self._leaving, []

    def set_halite(self, cell: i64, amount: i64) -> None:
        self.halite_left += amount - self.halite[cell]
        self.halite[cell] = amount

    def touch(self, cell: i64) -> None:
        if self._touched_on[cell] != self.turn:
            self._touched_on[cell] = self.turn
            self.touched = append(self.touched, cell)

    def next_ship_id(self) -> i64:
        made = self._ships_made
        self._ships_made += 1
        return self._ship_ids[made] if made < len(self._ship_ids) else made

    def add_ship(self, ship: Ship) -> None:
        self.ships[ship.id] = ship
        self.seats[ship.owner].ships.append(ship)
        self.ship_on[ship.cell] = ship

    def remove_ship(self, ship: Ship) -> None:
        del self.ships[ship.id]
        self.seats[ship.owner].ships.remove(ship)
        self._leaving.append(ship.id)
        if self.ship_on[ship.cell] is ship:
            self.ship_on[ship.cell] = None

    def replace_ships(self, ships: list[Ship]) -> None:
        """For a state that follows frames or a replay instead of the rules."""
        for seat in self.seats:
            for ship in seat.ships:
                self.ship_on[ship.cell] = None
            seat.ships = []
        self.ships = {}
        for ship in ships:
            self.add_ship(ship)

    def add_structure(self, seat: Seat, cell: i64) -> None:
        structure = Structure(self._dropoffs_made if seat.structures else -1, seat.number, cell)
        if seat.structures:
            self._dropoffs_made += 1
        seat.structures.append(structure)
        self.structure_on[cell] = structure

    def eject(self, seat: Seat) -> None:
        """Its ships and bank vanish; its structures stay."""
        seat.ejected = True
        seat.bank = 0
        for ship in seat.ships.copy():
            self.remove_ship(ship)

    def holdings(self, seat: Seat) -> Holdings:
        width = self.width
        places = [(place.id, place.cell % width, place.cell // width) for place in seat.structures]
        ships = [(ship.id, ship.cell % width, ship.cell // width, ship.cargo) for ship in seat.ships]
        return Holdings(seat.bank, places[0][1:], list(places[1:]), list(ships))


def gap(difference: i64, side: i64) -> i64:
    """The length of the shorter way round, for a difference of less than `side`."""
    direct = difference if difference >= 0 else -difference
    return direct if 2 * direct <= side else side - direct
