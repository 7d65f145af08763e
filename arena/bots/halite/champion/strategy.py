# compiled: halite_champion
"""One turn of `@champion`, from the position to the orders."""

from typing import final

from mypy_extensions import i64

from arena.bots.halite.champion.board import NOWHERE, Board, Unit
from arena.bots.halite.champion.combat import Combat
from arena.bots.halite.champion.dropoffs import Dropoffs
from arena.bots.halite.champion.forecast import Forecast
from arena.bots.halite.champion.grid import MOVES, STAY
from arena.bots.halite.champion.homeward import Homeward
from arena.bots.halite.champion.matching import Matching
from arena.bots.halite.champion.parameters import Parameters
from arena.bots.halite.champion.spills import Spills
from arena.bots.halite.champion.steering import Steering
from arena.bots.halite.champion.survey import Survey
from arena.bots.halite.champion.targets import Targets
from arena.games.halite.state import BUILD, Orders, State


@final
class Strategy:
    """Plays one seat of one match."""

    def __init__(self, state: State, seat: i64, tuned: Parameters, budget: i64) -> None:
        self._tuned = tuned
        self.board = board = Board(state, seat)
        self.survey = survey = Survey(board, tuned)
        self.homeward = homeward = Homeward(board, survey, tuned)
        self.forecast = Forecast(board, survey, tuned)
        self.dropoffs = Dropoffs(board, survey, homeward, tuned)
        self.combat = Combat(board, survey, homeward, tuned)
        self.targets = Targets(board, survey, homeward, tuned, budget)
        self.steering = Steering(board, survey, homeward, self.combat, tuned)
        self.spills = Spills(board, survey, homeward, self.combat, tuned)
        self.matching = Matching(board.grid)

    def play(self, state: State) -> Orders:
        board = self.board
        board.update(state)
        self.survey.update()
        self.forecast.update()
        self.dropoffs.plan()
        self.homeward.price()

        for unit in board.fleet:
            unit.settled = False
        builder = self.dropoffs.builder()
        if builder is not None:
            board.bank -= board.building_cost(builder, builder.cell)
            builder.settled, builder.move = True, BUILD
        self._give_tasks([unit for unit in board.fleet if not unit.settled])
        self.spills.arrange()
        spawning = self._wants_ship(builder is not None)
        moving = [unit for unit in board.fleet if not unit.settled]
        self.steering.price(moving, spawning, self.spills.cells)
        self.matching.solve(moving)
        return self._orders(spawning)

    def _give_tasks(self, units: list[Unit]) -> None:
        """A ship mines until it is full, or more would take too long, or the game is ending."""
        board, tuned = self.board, self._tuned
        for unit in units:
            if self.homeward.distance[unit.cell] == 0 or board.load(unit) < 0.25:
                unit.returning = False
            if board.load(unit) >= tuned.full or board.room(unit) <= 0.0 or self._is_called_in(unit):
                unit.returning = True
        self.targets.assign([unit for unit in units if not unit.returning])
        for unit in units:
            if not unit.returning and self._has_enough(unit):
                unit.returning = True
        for unit in units:
            if unit.returning:
                self._send_home(unit)
            elif unit.target == NOWHERE:
                unit.target = self._ambush(unit)

    def _is_called_in(self, unit: Unit) -> bool:
        board, tuned = self.board, self._tuned
        queue = tuned.last_call + tuned.last_queue * len(board.fleet) / len(board.homes)
        distance = self.homeward.distance[unit.cell]
        if board.load(unit) <= tuned.worthless or distance > board.turns_left:
            return False
        return float(board.turns_left - distance) <= queue

    def _has_enough(self, unit: Unit) -> bool:
        """Whether the rest of the hold would fill more slowly than a new trip earns."""
        board, tuned = self.board, self._tuned
        if unit.target == NOWHERE:
            return unit.cargo > 0 and 0 < self.homeward.distance[unit.cell] <= board.turns_left
        haste = 1.0 + tuned.opening_haste * self.survey.opening
        slow = board.room(unit) < tuned.early_return * haste * self.survey.turn_value * unit.filling_turns
        time_for_more = float(board.turns_left - self.homeward.distance[unit.cell]) > tuned.last_trip
        return slow and time_for_more and board.load(unit) > tuned.least_load

    def _send_home(self, unit: Unit) -> None:
        board, dropoffs = self.board, self.dropoffs
        unit.target = NOWHERE
        if dropoffs.is_nearer(unit):
            turns = float(board.grid.distance(unit.cell, dropoffs.site))
            if dropoffs.shortfall(unit, turns + self._tuned.site_wait) <= 0:
                unit.target = dropoffs.site
        elif self._is_called_in(unit) and board.can_move(unit) and not board.strict:
            # Ships that collide on their own home still deliver, and are needed no more.
            for move in range(i64(1), i64(MOVES)):
                if board.structure_owner[board.grid.step(unit.cell, move)] == board.seat:
                    unit.settled, unit.move = True, move

    def _ambush(self, unit: Unit) -> i64:
        """With nothing left to mine, a ship heads for the nearest loaded enemy."""
        board = self.board
        best, target = 0.0, unit.cell
        for enemy in board.enemies:
            appeal = float(enemy.cargo) / float(1 + board.grid.distance(unit.cell, enemy.cell))
            if appeal > best:
                best, target = appeal, enemy.cell
        return target

    def _wants_ship(self, building: bool) -> bool:
        board = self.board
        if board.bank < board.ship_cost or 4 * len(board.fleet) >= board.grid.cells:
            return False
        tuned, survey = self._tuned, self.survey
        if survey.ship_value * (1.0 + tuned.scarce_spawn * (survey.scarcity - 1.0)) <= float(board.ship_cost):
            return False
        return building or self.dropoffs.can_spare(board.ship_cost)

    def _orders(self, spawning: bool) -> Orders:
        board, grid = self.board, self.board.grid
        orders = Orders()
        for unit in board.fleet:
            if unit.move != STAY:
                orders.give(unit.id, unit.move)
            if unit.move == BUILD:
                continue
            cell = grid.step(unit.cell, unit.move)
            spawning = spawning and cell != board.homes[0]
            if unit.target == NOWHERE:
                on_course = self.homeward.cost[cell] < self.homeward.cost[unit.cell]
            else:
                on_course = grid.distance(cell, unit.target) < max(
                    i64(1), grid.distance(unit.cell, unit.target)
                )
            unit.waited = max(i64(0), unit.waited - 1) if on_course else unit.waited + 2
        if spawning:
            orders.spawn()
        return orders
