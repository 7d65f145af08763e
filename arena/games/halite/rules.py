# compiled: halite
"""A turn: check, build, move, deposit, spawn, mine, capture. Within a phase the highest seat goes first."""

from typing import Any, Final, final

from mypy_extensions import i64

from arena.games.halite import statistics
from arena.games.halite.proximity import Proximity
from arena.games.halite.state import (
    BUILD,
    BUILT,
    CAPTURED,
    COLLIDED,
    SPAWN,
    SPAWNED,
    STILL,
    UNPAID,
    Event,
    Orders,
    Seat,
    Ship,
    State,
)

_WARNINGS_KEPT: Final = 200


@final
class Rules:
    """Plays turns on a state. Call `survey` once before the first turn of a new one."""

    def __init__(self, state: State, proximity: Proximity | None = None) -> None:
        self.state = state
        self._proximity = Proximity(state) if proximity is None else proximity

    def copy(self) -> "Rules":
        """The rules of a copy of the state."""
        return Rules(self.state.copy(), self._proximity)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self.state,)

    def play_turn(self) -> dict[int, str]:
        """Carry out every seat's `orders`. Returns the seats ejected for illegal ones, with the reasons."""
        state = self._proximity.state = self.state
        ejected: dict[int, str] = {}
        for seat in state.seats:
            reason = None if seat.ejected else objection(state, seat, seat.orders)
            if reason is not None:
                ejected[seat.number] = reason
                state.eject(seat)
            seat.obeyed = Orders() if seat.ejected else seat.orders
            seat.orders = Orders()
        state.begin_turn()
        _build(state)
        _move(state)
        _deposit(state)
        _spawn(state)
        state.aborted = state.constants.strict and any(seat.warning_count for seat in state.seats)
        if not state.aborted:
            _mine(state)
            if state.constants.capture:
                self._capture()
        state.end_turn()
        self.survey()
        retire_players(state)
        if state.aborted or state.turn >= state.max_turns or _is_decided(state):
            state.over = True
            statistics.sample(state, self._proximity, state.turn + 1)
        return ejected

    def survey(self) -> None:
        """Find the inspired ships, and add the position to the statistics."""
        self._proximity.state = self.state
        self._proximity.refresh()
        self._proximity.inspire()
        if not self.state.aborted:
            statistics.sample(self.state, self._proximity, self.state.turn)

    def _capture(self) -> None:
        state = self.state
        self._proximity.refresh()
        captors = {ship.cell: self._proximity.captor(ship) for ship in state.ships.values()}
        for cell in sorted([cell for cell, captor in captors.items() if captor >= 0]):
            old = state.ship_on[cell]
            assert old is not None
            new = Ship(state.next_ship_id(), captors[cell], cell, old.cargo)
            state.remove_ship(old)
            state.add_ship(new)
            state.events.append(_event(state, CAPTURED, cell, [old, new]))


def objection(state: State, seat: Seat, orders: Orders) -> str | None:
    """Why these orders would get a seat ejected."""
    state.checks += 1
    spawning = False
    cost: i64 = 0
    for index in range(len(orders.actions)):
        action, id = orders.actions[index], orders.ships[index]
        if action == SPAWN:
            if spawning:
                return "two spawns in one turn"
            spawning = True
            cost += state.constants.ship_cost
            continue
        ship = state.ships.get(id)
        if ship is None or ship.owner != seat.number:
            return f"it has no ship {id}"
        if ship.last_check == state.checks:
            return f"two commands for ship {id}"
        ship.last_check = state.checks
        if action == BUILD:
            if state.structure_on[ship.cell] is not None:
                return f"ship {id} cannot build on a structure"
            cost += state.dropoff_cost(ship)
    return f"its commands cost {cost}, and its bank holds {seat.bank}" if cost > seat.bank else None


def retire_players(state: State) -> None:
    """A seat that can do nothing more is out. The official engine stops looking once the map is empty."""
    if state.halite_left == 0:
        return
    for seat in state.seats:
        if not (seat.ejected or seat.out or state.can_play(seat)):
            seat.out = True
            seat.stats.last_turn_alive = state.turn


def _is_decided(state: State) -> bool:
    if state.halite_left == 0:
        return all(ship.cargo == 0 for ship in state.ships.values())
    return sum(state.can_play(seat) for seat in state.seats) < min(2, len(state.seats))


def _event(state: State, kind: i64, cell: i64, ships: list[Ship]) -> Event:
    return Event(kind, state.turn, cell, [ship.id for ship in ships], [ship.owner for ship in ships])


def _warn(state: State, seat: Seat, kind: i64, ships: list[Ship]) -> None:
    seat.warning_count += 1
    if seat.warning_count <= _WARNINGS_KEPT:
        seat.warnings = [*seat.warnings, _event(state, kind, ships[0].cell, ships)]  # copies share the list


def _unload(state: State, cell: i64, amount: i64) -> None:
    """Halite falls on a cell, or goes to the owner of the structure there."""
    structure = state.structure_on[cell]
    if structure is None:
        state.set_halite(cell, state.halite[cell] + amount)
    else:
        seat = state.seats[structure.owner]
        seat.deposits[structure.place] += amount
        seat.deposited += amount
        seat.bank += amount


def _build(state: State) -> None:
    for seat in reversed(state.seats):
        orders = seat.obeyed
        for index in range(len(orders.actions)):
            if orders.actions[index] == BUILD:
                ship = state.ships[orders.ships[index]]
                state.add_structure(seat, ship.cell)
                _unload(state, ship.cell, ship.cargo + state.halite[ship.cell])
                seat.bank -= state.constants.dropoff_cost
                state.set_halite(ship.cell, 0)
                state.touch(ship.cell)
                state.remove_ship(ship)
                state.events.append(_event(state, BUILT, ship.cell, [ship]))


def _move(state: State) -> None:
    """All leave before any arrives, so that ships can swap and follow one another."""
    pileups: dict[int, list[Ship]] = {}
    for ship in _depart(state):
        present = state.ship_on[ship.cell]
        if present is None:
            state.ship_on[ship.cell] = ship
        else:
            pileups.setdefault(ship.cell, [present]).append(ship)
    for cell, ships in pileups.items():
        _collide(state, cell, ships)
        state.touch(cell)


def _depart(state: State) -> list[Ship]:
    moving: list[Ship] = []
    for seat in reversed(state.seats):
        orders = seat.obeyed
        for index in range(len(orders.actions)):
            direction = orders.actions[index]
            if not STILL < direction < BUILD:
                continue
            ship = state.ships[orders.ships[index]]
            cost = state.move_cost(ship)
            if ship.cargo < cost:
                _warn(state, seat, UNPAID, [ship])
                continue
            ship.cargo -= cost
            ship.busy_on = state.turn
            state.ship_on[ship.cell] = None
            ship.cell = state.neighbour(ship.cell, direction)
            moving.append(ship)
    return moving


def _collide(state: State, cell: i64, ships: list[Ship]) -> None:
    structure = state.structure_on[cell]
    for ship in ships:
        seat = state.seats[ship.owner]
        seat.stats.collisions += 1
        own = [other for other in ships if other.owner == ship.owner]
        if len(own) > 1:
            seat.stats.self_collisions += 1
            if ship is own[0]:
                _warn(state, seat, COLLIDED, own)
        if structure is not None and structure.owner == ship.owner:
            seat.stats.dropoff_collisions += 1
        else:
            seat.stats.dropped += ship.cargo
        _unload(state, cell, ship.cargo)
        state.remove_ship(ship)
    state.events.append(_event(state, COLLIDED, cell, ships))


def _deposit(state: State) -> None:
    for seat in state.seats:
        for structure in seat.structures:
            ship = state.ship_on[structure.cell]
            if ship is not None and ship.owner == seat.number:
                _unload(state, ship.cell, ship.cargo)
                ship.cargo = 0
                ship.busy_on = state.turn
                state.touch(ship.cell)


def _spawn(state: State) -> None:
    for seat in reversed(state.seats):
        if SPAWN not in seat.obeyed.actions:
            continue
        seat.bank -= state.constants.ship_cost
        seat.stats.spawned += 1
        seat.stats.last_spawn = state.turn
        ship = Ship(state.next_ship_id(), seat.number, seat.structures[0].cell, 0)
        ship.busy_on = state.turn
        present = state.ship_on[ship.cell]
        state.add_ship(ship)
        state.events.append(_event(state, SPAWNED, ship.cell, [ship]))
        if present is not None:
            _collide(state, ship.cell, [present, ship])


def _mine(state: State) -> None:
    constants = state.constants
    for seat in state.seats:
        for ship in seat.ships:
            room = constants.max_cargo - ship.cargo
            if ship.busy_on == state.turn or room <= 0:
                continue
            ratio = constants.inspired_extract_ratio if ship.inspired else constants.extract_ratio
            taken = (state.halite[ship.cell] + ratio - 1) // ratio
            gained = i64(float(taken) + constants.inspired_bonus * float(taken)) if ship.inspired else taken
            taken, gained = min(taken, room), min(gained, room)
            ship.cargo += gained
            seat.stats.mined += taken
            seat.stats.bonus += gained - taken
            state.set_halite(ship.cell, state.halite[ship.cell] - taken)
            state.touch(ship.cell)
