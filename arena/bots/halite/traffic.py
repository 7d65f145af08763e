# compiled: halite
"""Moves for one fleet in which no two ships end on the same cell."""

from typing import Final, final

from mypy_extensions import i64

from arena.games.halite.state import BUILD, NORTH, STILL, Ship, State

# Costs of a move, in hundredths of a step.
_STEP: Final = 100
_IMPATIENCE: Final = 45
_BESIDE_ENEMY: Final = 130
_BLOCKING_HOME: Final = 400
_NEVER: Final = 1 << 40


@final
class Voyage:
    """A ship's plan. `direction` is this turn's move, and `waited` counts the turns that it was blocked."""

    def __init__(self, ship: Ship) -> None:
        self.ship = ship
        self.target: i64 = ship.cell
        self.homeward = False
        self.direction: i64 = STILL
        self.waited: i64 = 0


@final
class Traffic:
    """One turn's claims. With `ramming`, ships may pile up on their own structures."""

    def __init__(self, state: State, ramming: bool) -> None:
        self._state = state
        self._ramming = ramming
        self.claims: dict[int, Voyage] = {}

    def steer(self, first: Voyage) -> None:
        """Claim the best free cell. A ship with none left stays, and whoever wanted its cell thinks again."""
        voyage: Voyage | None = first
        while voyage is not None:
            voyage.direction = self._best_direction(voyage)
            cell = self._state.neighbour(voyage.ship.cell, voyage.direction)
            displaced = None if self._may_pile_up(voyage.ship, cell) else self.claims.get(cell)
            self.claims[cell] = voyage
            voyage = displaced

    def _best_direction(self, voyage: Voyage) -> i64:
        state, ship = self._state, voyage.ship
        best: i64 = STILL
        if ship.cargo < state.move_cost(ship) or (
            voyage.target == ship.cell and ship.cell not in self.claims
        ):
            return best
        lowest: i64 = _NEVER
        for direction in range(i64(BUILD)):
            cell = state.neighbour(ship.cell, direction)
            if cell in self.claims and not self._may_pile_up(ship, cell):
                continue
            cost = _STEP * state.distance(cell, voyage.target)
            if direction == STILL:
                cost += _IMPATIENCE * voyage.waited
            else:
                cost += self._danger(voyage, cell) + min(state.halite[cell] // 25, i64(_STEP // 2))
            if cost < lowest:
                best, lowest = direction, cost
        return best

    def _danger(self, voyage: Voyage, cell: i64) -> i64:
        """An enemy on one's own structure is rammed: both cargoes go to the bank."""
        ship = voyage.ship
        if self._is_home(ship, cell):
            return 0 if voyage.homeward else _BLOCKING_HOME
        if self._has_enemy(ship, cell):
            return _NEVER
        if 3 * ship.cargo > self._state.constants.max_cargo or len(self._state.seats) > 2:
            for direction in range(i64(NORTH), i64(BUILD)):
                if self._has_enemy(ship, self._state.neighbour(cell, direction)):
                    return _BESIDE_ENEMY
        return 0

    def _has_enemy(self, ship: Ship, cell: i64) -> bool:
        other = self._state.ship_on[cell]
        return other is not None and other.owner != ship.owner

    def _is_home(self, ship: Ship, cell: i64) -> bool:
        structure = self._state.structure_on[cell]
        return structure is not None and structure.owner == ship.owner

    def _may_pile_up(self, ship: Ship, cell: i64) -> bool:
        return self._ramming and self._is_home(ship, cell)
