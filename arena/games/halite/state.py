# compiled: halite
"""The typed position. A cell is the index `y * width + x`.

To step it, fill each seat's `orders` and call `Rules.play_turn`; `forward.ForwardModel` does both.
"""

import copyreg
from typing import Any, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr, u8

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


def _vec_of(numbers: list[int] | bytes) -> Any:
    if isinstance(numbers, bytes):
        return vec[u8](numbers)
    return vec[i64](numbers)


# A vec has no way of its own to be pickled or deep-copied.
copyreg.pickle(type(_vec_of([])), lambda numbers: (_vec_of, (list(numbers),)))
copyreg.pickle(type(_vec_of(b"")), lambda numbers: (_vec_of, (bytes(numbers),)))


@final
class Constants:
    """The options that the rules read, as native values."""

    def __init__(self, options: Options) -> None:
        self.options = options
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
        self.ship_ids = vec[i64](options.ship_ids)

    def __reduce__(self) -> tuple[Any, ...]:
        return Constants, (self.options,)


@final
@mypyc_attr(acyclic=True)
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

    def __reduce__(self) -> tuple[Any, ...]:
        return Ship, (0, 0, 0, 0), self.__getstate__()


@final
@mypyc_attr(acyclic=True)
class Structure:
    """A dropoff or, with the id -1, a shipyard. It never changes. `place` is its index among its seat's."""

    def __init__(self, id: i64, owner: i64, cell: i64, place: i64) -> None:
        self.id = id
        self.owner = owner
        self.cell = cell
        self.place = place

    def __reduce__(self) -> tuple[Any, ...]:
        return Structure, (0, 0, 0, 0), self.__getstate__()


@final
class Event:
    """Something that happened on a cell, such as a collision. `ships` are ids, and `seats` their owners."""

    def __init__(self, kind: i64, turn: i64, cell: i64, ships: list[int], seats: list[int]) -> None:
        self.kind = kind
        self.turn = turn
        self.cell = cell
        self.ships = ships
        self.seats = seats

    def __reduce__(self) -> tuple[Any, ...]:
        return Event, (0, 0, 0, [], []), self.__getstate__()


@final
@mypyc_attr(acyclic=True)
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

    def copy(self) -> "Orders":
        twin = Orders()
        twin.actions, twin.ships = self.actions[:], self.ships[:]
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return Orders, (), self.__getstate__()


@final
@mypyc_attr(acyclic=True)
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

    def take_from(self, other: "SeatStatistics") -> None:
        self.banks, self.deposits = other.banks[:], other.deposits
        self.last_turn_alive, self.last_spawn = other.last_turn_alive, other.last_spawn
        self.spawned, self.peak, self.samples = other.spawned, other.peak, other.samples
        self.mined, self.bonus, self.dropped = other.mined, other.bonus, other.dropped
        self.carried, self.interactions = other.carried, other.interactions
        self.collisions, self.self_collisions = other.collisions, other.self_collisions
        self.dropoff_collisions = other.dropoff_collisions
        self.total_distance, self.max_distance = other.total_distance, other.max_distance

    def __reduce__(self) -> tuple[Any, ...]:
        return SeatStatistics, (), self.__getstate__()


@final
@mypyc_attr(acyclic=True)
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
        self.deposits = vec[i64]()  # by structure
        self.orders = Orders()
        self.obeyed = Orders()
        self.ejected = False
        self.out = False
        self.stats = SeatStatistics()
        self.warnings: list[Event] = []
        self.warning_count: i64 = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Seat, (0, 0), self.__getstate__()


@final
class State:
    """The whole position, which the rules change in place.

    `turn` counts the turns played. `events`, `touched` (cells) and `lost` (ship ids) tell of the last.
    """

    def __init__(self, constants: Constants, width: i64, height: i64, seed: i64, max_turns: i64) -> None:
        """A map without cells or seats, for `new_state` and `copy` to fill."""
        self.constants = constants
        self.width = width
        self.height = height
        self.seed = seed
        self.max_turns = max_turns
        self.turn: i64 = 0
        self.over = False
        self.aborted = False
        self.halite = vec[i64]()
        self.halite_left: i64 = 0
        self.ship_on: list[Ship | None] = [None] * (width * height)
        self.structure_on: list[Structure | None] = []
        self._shares_structures = False  # with a copy, until either builds
        self.ships: dict[int, Ship] = {}
        self.seats: list[Seat] = []
        self.events: list[Event] = []
        self.touched = vec[i64]()
        self.lost: list[int] = []
        self.checks: i64 = 0
        self.ships_made: i64 = 0
        self._leaving: list[int] = []
        self._is_touched = vec[u8]()  # all zeros between turns, so copies share it
        self._dropoffs_made: i64 = 0

    def copy(self) -> "State":
        """The same position, with nothing in common that a turn could change."""
        twin = State(self.constants, self.width, self.height, self.seed, self.max_turns)
        twin.turn, twin.over, twin.aborted = self.turn, self.over, self.aborted
        twin.halite, twin.halite_left = self.halite[:], self.halite_left
        twin.events, twin.touched, twin.lost = self.events, self.touched, self.lost
        twin.ships_made, twin._dropoffs_made = self.ships_made, self._dropoffs_made
        twin._leaving, twin._is_touched = self._leaving.copy(), self._is_touched
        twin.structure_on = self.structure_on
        twin._shares_structures = self._shares_structures = True
        twin.ships = self.ships.copy()  # at its full size and in its order; each entry is then replaced
        for seat in self.seats:
            twin._copy_seat(seat)
        return twin

    def _copy_seat(self, source: Seat) -> None:
        seat = Seat(source.number, source.bank)
        self.seats.append(seat)
        seat.deposited, seat.ejected, seat.out = source.deposited, source.ejected, source.out
        seat.obeyed, seat.warnings, seat.warning_count = source.obeyed, source.warnings, source.warning_count
        if len(source.orders.actions):
            seat.orders = source.orders.copy()
        seat.stats.take_from(source.stats)
        seat.structures, seat.deposits = source.structures, source.deposits[:]
        for original in source.ships:
            ship = Ship(original.id, original.owner, original.cell, original.cargo)
            ship.inspired = original.inspired
            self.add_ship(ship)

    def __copy__(self) -> "State":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "State":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self.constants, 0, 0, 0, 0), self.__getstate__()

    def fill_map(self, halite: list[int]) -> None:
        self.halite, self.halite_left = vec[i64](halite), sum(halite)
        self.structure_on, self._is_touched = [None] * len(halite), vec[u8](bytes(len(halite)))

    def add_seat(self, holdings: Holdings) -> None:
        """Its ships get the next ids, whatever ids the holdings give them."""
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

    def position(self, cell: i64) -> tuple[i64, i64]:
        """A cell's x and y."""
        return cell % self.width, cell // self.width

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
        for cell in self.touched:
            self._is_touched[cell] = 0

    def set_halite(self, cell: i64, amount: i64) -> None:
        self.halite_left += amount - self.halite[cell]
        self.halite[cell] = amount

    def touch(self, cell: i64) -> None:
        if not self._is_touched[cell]:
            self._is_touched[cell] = 1
            self.touched = append(self.touched, cell)

    def next_ship_id(self) -> i64:
        made, ids = self.ships_made, self.constants.ship_ids
        self.ships_made += 1
        return ids[made] if made < len(ids) else made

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
        if self._shares_structures:
            self.structure_on, self._shares_structures = self.structure_on.copy(), False
        id = self._dropoffs_made if seat.structures else -1
        structure = Structure(id, seat.number, cell, len(seat.structures))
        if seat.structures:
            self._dropoffs_made += 1
        seat.structures = [*seat.structures, structure]
        seat.deposits = append(seat.deposits, 0)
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


def new_state(options: Options, start: Snapshot, max_turns: i64) -> State:
    state = State(Constants(options), start.width, start.height, start.seed, max_turns)
    state.fill_map(start.halite)
    for holdings in start.holdings:
        state.add_seat(holdings)
    return state


def gap(difference: i64, side: i64) -> i64:
    """The length of the shorter way round, for a difference of less than `side`."""
    direct = difference if difference >= 0 else -difference
    return direct if 2 * direct <= side else side - direct
