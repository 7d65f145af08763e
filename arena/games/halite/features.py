# compiled: halite
"""What a learner sees of Halite and what its actions mean, in environments and in datasets alike.

All rivals count as one enemy. Arrays are filled through memoryviews, which is several times quicker than
NumPy's indexing for the few cells that hold anything.
"""

from typing import Any, Final

import numpy as np
from mypy_extensions import i64

from arena.errors import IllegalAction
from arena.games.halite.state import BUILD, STILL, Orders, Seat, Ship, State

PLANES: Final = (
    "HALITE",
    "OWN_SHIPS",
    "OWN_CARGO",
    "OWN_STRUCTURES",
    "ENEMY_SHIPS",
    "ENEMY_CARGO",
    "ENEMY_STRUCTURES",
    "INSPIRED",
)
NUMBERS: Final = ("TURNS_LEFT", "PLAYERS", "BANK", "SHIPS", "DROPOFFS", "BEST_ENEMY_BANK", "ENEMY_SHIPS")
MOVES: Final = ("STILL", "NORTH", "SOUTH", "EAST", "WEST", "BUILD")
SHIP_FIELDS: Final = ("PRESENT", "X", "Y", "CARGO")

_OWN: Final = 1
_ENEMY: Final = 4
_INSPIRED: Final = 7
_MOVES: Final = 6
_MOST_HALITE: Final = 2**31 - 1
# By what the bank can buy: the mask of not spawning, and of spawning.
_SPAWN_MASKS: Final[list[Any]] = [np.array([1, 0], np.int8), np.array([1, 1], np.int8)]


def planes(state: State, seat: i64, dtype: Any) -> Any:
    """By plane, y and x."""
    array: Any = np.zeros(len(PLANES) * len(state.halite), dtype)
    fill_planes(state, seat, array)
    return array.reshape(-1, state.height, state.width)


def fill_planes(state: State, seat: i64, array: Any) -> None:
    """`array` is flat, and all zeros."""
    size: i64 = len(state.halite)
    halite: Any = np.frombuffer(memoryview(state.halite), np.int64)
    array[:size] = halite if state.halite_left <= _MOST_HALITE else halite.clip(0, _MOST_HALITE)
    cells: Any = array.data
    for owner in state.seats:
        first = size * (i64(_OWN) if owner.number == seat else i64(_ENEMY))
        for ship in owner.ships:
            cells[first + ship.cell] = 1
            if ship.cargo:
                cells[first + size + ship.cell] = ship.cargo
            if ship.inspired:
                cells[_INSPIRED * size + ship.cell] = 1
        for structure in owner.structures:
            cells[first + 2 * size + structure.cell] = 1


def numbers(state: State, seat: i64) -> list[int]:
    own = state.seats[seat]
    best: i64 = 0
    for other in state.seats:
        if other is not own and other.bank > best:
            best = other.bank
    ships = len(own.ships)
    left = state.max_turns - state.turn
    return [left, len(state.seats), own.bank, ships, len(own.structures) - 1, best, len(state.ships) - ships]


def ship_list(state: State, seat: i64, most: int) -> Any:
    """The `SHIP_FIELDS` of the seat's ships, oldest first, and then rows of zeros."""
    array: Any = np.zeros(most * len(SHIP_FIELDS), np.float32)
    cells: Any = array.data
    at = 0
    for ship in state.seats[seat].ships[:most]:
        cells[at], cells[at + 3] = 1, ship.cargo
        cells[at + 1], cells[at + 2] = state.position(ship.cell)
        at += len(SHIP_FIELDS)
    return array.reshape(most, -1)


def no_moves(places: int) -> Any:
    """A flat mask for this many places without a ship: each may only stay."""
    mask = np.zeros(places * _MOVES, np.int8)
    mask[STILL::_MOVES] = 1
    return mask


def fill_grid_mask(state: State, seat: i64, mask: Any) -> Any:
    """`mask` is from `no_moves`, for every cell. Returns the mask of spawning, which must not be changed."""
    own, cells = state.seats[seat], mask.data
    for ship in own.ships:
        _allow(cells, ship.cell * _MOVES, state, own, ship)
    return _SPAWN_MASKS[own.bank >= state.constants.ship_cost]


def list_mask(state: State, seat: i64, most: int) -> Any:
    """The moves of each place in the list, and then not spawning and spawning, end to end."""
    own, mask = state.seats[seat], no_moves(most + 1)[: most * _MOVES + 2]
    cells = mask.data
    for place, ship in enumerate(own.ships[:most]):
        _allow(cells, place * _MOVES, state, own, ship)
    cells[-1] = own.bank >= state.constants.ship_cost and len(own.ships) < most
    return mask


def _allow(cells: Any, at: i64, state: State, seat: Seat, ship: Ship) -> None:
    if ship.cargo >= state.move_cost(ship):
        for direction in range(i64(STILL + 1), i64(BUILD)):
            cells[at + direction] = 1
    if _can_build(state, ship, seat.bank):
        cells[at + BUILD] = 1


def _can_build(state: State, ship: Ship, bank: i64) -> bool:
    return state.structure_on[ship.cell] is None and state.dropoff_cost(ship) <= bank


def grid_orders(state: State, seat: i64, grid: Any, spawn: int) -> tuple[Orders, int]:
    own, move_on = state.seats[seat], grid.item
    return _orders(state, own, [move_on(ship.cell) for ship in own.ships], spawn, True)


def list_orders(state: State, seat: i64, action: list[int]) -> tuple[Orders, int]:
    own, most = state.seats[seat], len(action) - 1
    return _orders(state, own, action[: min(most, len(own.ships))], action[most], len(own.ships) < most)


def _orders(state: State, seat: Seat, moves: list[int], spawn: int, has_room: bool) -> tuple[Orders, int]:
    """The orders, and how many purchases were left out. No mask can say which the bank covers together."""
    orders, bank, dropped = Orders(), seat.bank, 0
    for place, move in enumerate(moves):
        ship = seat.ships[place]
        if not STILL <= move <= BUILD:
            raise IllegalAction(f"a move is from {STILL} to {BUILD}, not {move}")
        if move == BUILD:
            if not _can_build(state, ship, bank):
                dropped += 1
                continue
            bank -= state.dropoff_cost(ship)
        if move != STILL:
            orders.give(ship.id, move)
    if spawn not in (0, 1):
        raise IllegalAction(f"spawn is 0 or 1, not {spawn}")
    if spawn and has_room and bank >= state.constants.ship_cost:
        orders.spawn()
    elif spawn:
        dropped += 1
    return orders, dropped
