# compiled: halite_champion
"""Prices each ship's five moves in halite: time lost, fuel, collisions, and inspiration given away."""

from typing import Final, final

from mypy_extensions import i64

from arena.bots.halite.champion.board import NOWHERE, Board, Unit
from arena.bots.halite.champion.combat import Combat
from arena.bots.halite.champion.grid import MOVES, STAY
from arena.bots.halite.champion.homeward import Homeward
from arena.bots.halite.champion.matching import FORBIDDEN
from arena.bots.halite.champion.parameters import Parameters
from arena.bots.halite.champion.survey import Survey

_PURSUIT_RADIUS: Final = 3


@final
class Steering:
    """Turns each ship's task into the `costs` of its moves. A ship without a `target` is going home."""

    def __init__(
        self, board: Board, survey: Survey, homeward: Homeward, combat: Combat, tuned: Parameters
    ) -> None:
        self._board = board
        self._survey = survey
        self._homeward = homeward
        self._combat = combat
        self._tuned = tuned

    def price(self, units: list[Unit], spawning: bool, spills: list[int]) -> None:
        """Fill in each ship's `costs`."""
        board, tuned = self._board, self._tuned
        shipyard: i64 = board.homes[0]
        for unit in units:
            if unit.target == NOWHERE:
                self._price_way_home(unit)
            elif unit.target == unit.cell:
                self._price_staying(unit)
            else:
                self._price_way_to_target(unit)
            for move in range(i64(MOVES)):
                cell = board.grid.step(unit.cell, move)
                if move != STAY and (not board.can_move(unit) or cell in spills):
                    unit.costs[move] = FORBIDDEN
                    continue
                unit.costs[move] += self._combat.risk(unit, cell)
                if spawning and cell == shipyard:
                    unit.costs[move] += tuned.spawn_priority * self._survey.turn_value
        self._price_inspiration()
        self._price_pursuit()

    def _turn_value(self, unit: Unit) -> float:
        """A ship that has long been held up takes more risk to get on."""
        return self._survey.turn_value * (1.0 + self._tuned.impatience * float(unit.waited))

    def _price_way_home(self, unit: Unit) -> None:
        board, homeward, tuned = self._board, self._homeward, self._tuned
        distance = homeward.distance[unit.cell]
        turn = self._turn_value(unit)
        cheapest = FORBIDDEN
        for move in range(i64(1), i64(MOVES)):
            cheapest = min(cheapest, homeward.cost[board.grid.step(unit.cell, move)])
        for move in range(i64(MOVES)):
            cell = board.grid.step(unit.cell, move)
            if move == STAY:
                saved = (
                    float(board.move_cost(unit)) * board.mined_share if unit.cargo < board.max_cargo else 0.0
                )
                cost = tuned.homeward_pause * turn - board.gain(unit) - saved
            else:
                cost = homeward.cost[cell] - cheapest
                if homeward.cost[cell] >= homeward.cost[unit.cell]:
                    cost += turn - self._survey.turn_value
            # Near the end, a turn lost may lose the cargo.
            spare = board.turns_left - 1 - homeward.distance[cell]
            if spare < 6 and distance <= board.turns_left:
                cost += float(unit.cargo) * (1.0 if spare < 0 else tuned.lateness / float(1 + spare))
            unit.costs[move] = cost

    def _price_staying(self, unit: Unit) -> None:
        board, survey = self._board, self._survey
        leaving = self._tuned.leaving * (survey.turn_value + board.gain(unit))
        unit.costs[STAY] = 0.0
        for move in range(i64(1), i64(MOVES)):
            worth = min(survey.worth_now[board.grid.step(unit.cell, move)], survey.worth_now[unit.cell])
            unit.costs[move] = leaving - 0.25 * board.mined_share * min(worth, board.room(unit))

    def _price_way_to_target(self, unit: Unit) -> None:
        board, tuned, grid = self._board, self._tuned, self._board.grid
        turn = self._turn_value(unit)
        distance = grid.distance(unit.cell, unit.target)
        if distance == 1 and not unit.returning:
            turn += tuned.eagerness * min(
                board.room(unit), self._survey.worth_now[unit.target] * board.mined_share
            )
        unit.costs[STAY] = max(tuned.least_pause * turn, tuned.pause * turn - board.gain(unit))
        if board.structure_owner[unit.cell] == board.seat:
            unit.costs[STAY] += 2.0 * turn
        for move in range(i64(1), i64(MOVES)):
            cell = grid.step(unit.cell, move)
            cost = 0.0 if grid.distance(cell, unit.target) < distance else tuned.detour * turn
            if cell != unit.target:
                cost += tuned.path_fuel * board.burnt_share * min(float(board.halite[cell]), 0.3 * board.hold)
                # Along the longer axis first, which keeps two ways open.
                slant = grid.across(cell, unit.target) - grid.down(cell, unit.target)
                cost += tuned.long_axis * turn * abs(float(slant)) / float(distance + 1)
                if board.structure_owner[cell] == board.seat:
                    cost += 0.5 * turn
            unit.costs[move] = cost

    def _price_pursuit(self) -> None:
        """Close in on an enemy that is worth ramming, and keep away from one that would gain by ramming."""
        board, grid, tuned = self._board, self._board.grid, self._tuned
        for enemy in board.enemies:
            for offset in range(i64(1), grid.rings[_PURSUIT_RADIUS + 1]):
                unit = board.unit_on[grid.around(enemy.cell, offset)]
                if unit is None or unit.owner != board.seat:
                    continue
                lighter = board.load(enemy) - board.load(unit)
                if lighter > 0.0:
                    pull = (
                        tuned.chase
                        * lighter
                        * max(0.0, self._combat.collision_value(unit, enemy, enemy.cell))
                    )
                else:
                    pull = (
                        tuned.flight
                        * lighter
                        * max(0.0, -self._combat.collision_value(unit, enemy, unit.cell))
                    )
                for move in range(i64(MOVES)):
                    distance = max(i64(1), grid.distance(grid.step(unit.cell, move), enemy.cell))
                    unit.costs[move] -= pull / float(distance * distance)

    def _price_inspiration(self) -> None:
        """Charge the move that would be the one to inspire an enemy in the next turn."""
        board, grid = self._board, self._board.grid
        radius = board.inspiring_radius
        for enemy in board.enemies:
            gift = board.bonus * board.mined_share * float(board.halite[enemy.cell])
            gift = self._tuned.gift * min(gift, board.room(enemy))
            if gift <= 0.0 or (enemy.inspired and self._survey.friends[enemy.cell] > 3.0):
                continue
            inspirers: i64 = 0
            for offset in range(grid.rings[radius + 1]):
                other = board.unit_on[grid.around(enemy.cell, offset)]
                if other is not None and other.owner != enemy.owner:
                    inspirers += 1
            if not 0 <= board.inspiring_ships - inspirers <= 1:
                continue
            # One short: a ship just outside could bring it about. Just enough: one on the rim could end it.
            rim = radius if inspirers == board.inspiring_ships else radius + 1
            for offset in range(grid.rings[rim], grid.rings[rim + 1]):
                unit = board.unit_on[grid.around(enemy.cell, offset)]
                if unit is not None and unit.owner == board.seat:
                    for move in range(i64(MOVES)):
                        if grid.distance(grid.step(unit.cell, move), enemy.cell) <= radius:
                            unit.costs[move] += gift
