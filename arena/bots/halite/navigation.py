# compiled: halite
"""How `@miner` moves: each ship in turn claims a cell, so that no two of the fleet end on the same one."""

from typing import Final, final

from mypy_extensions import i64

from arena.games.halite.state import BUILD, NORTH, STILL, Ship, State

# Costs of a move, in hundredths of a step.
_STEP: Final = 100
_EACH_TURN_WAITED: Final = 45
_BESIDE_ENEMY: Final = 130
_BLOCKING_HOME: Final = 400
_NEVER: Final = 1 << 40


@final
class ShipPlan:
    """Where one ship is going.

    `direction` is this turn's move, and `waited` counts the turns in a row that the ship was blocked.
    """

    def __init__(self, ship: Ship) -> None:
        self.ship = ship
        self.target: i64 = ship.cell
        self.returning = False
        self.direction: i64 = STILL
        self.waited: i64 = 0


@final
class Navigator:
    """Chooses one turn's moves, a ship at a time. `claims` tells which ship will end on each cell.

    When the game is `ending`, ships may collide on their own structures, which still banks their cargo.
    """

    def __init__(self, state: State, ending: bool) -> None:
        self._state = state
        self._ending = ending
        self.claims: dict[int, ShipPlan] = {}

    def steer(self, first: ShipPlan) -> None:
        """Claim the best free cell. A ship with none left stays, and whoever wanted its cell thinks again."""
        plan: ShipPlan | None = first
        while plan is not None:
            plan.direction = self._best_direction(plan)
            cell = self._state.neighbour(plan.ship.cell, plan.direction)
            displaced = None if self._may_pile_up(plan.ship, cell) else self.claims.get(cell)
            self.claims[cell] = plan
            plan = displaced

    def _best_direction(self, plan: ShipPlan) -> i64:
        state, ship = self._state, plan.ship
        best: i64 = STILL
        if ship.cargo < state.move_cost(ship) or (plan.target == ship.cell and ship.cell not in self.claims):
            return best
        lowest: i64 = _NEVER
        for direction in range(i64(BUILD)):
            cell = state.neighbour(ship.cell, direction)
            if cell in self.claims and not self._may_pile_up(ship, cell):
                continue
            cost = _STEP * state.distance(cell, plan.target)
            if direction == STILL:
                cost += _EACH_TURN_WAITED * plan.waited
            else:
                cost += self._danger(plan, cell) + min(state.halite[cell] // 25, i64(_STEP // 2))
            if cost < lowest:
                best, lowest = direction, cost
        return best

    def _danger(self, plan: ShipPlan, cell: i64) -> i64:
        """The extra cost of a cell. An enemy on an own structure adds none: both cargoes would be banked."""
        ship = plan.ship
        if self._is_home(ship, cell):
            return 0 if plan.returning else _BLOCKING_HOME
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
        return self._ending and self._is_home(ship, cell)
