# compiled: halite_champion
"""Where and when to build the next dropoff. Ships treat the planned site as a home before it is one."""

import math
from typing import final

from mypy_extensions import i64

from arena.bots.halite.champion.board import NOBODY, NOWHERE, Board, Unit
from arena.bots.halite.champion.grid import clear
from arena.bots.halite.champion.homeward import Homeward
from arena.bots.halite.champion.parameters import Parameters
from arena.bots.halite.champion.survey import SLOW_TURNS, Survey


@final
class Dropoffs:
    """The plan for the next dropoff. `site` is its cell, or `NOWHERE` while none would pay."""

    def __init__(self, board: Board, survey: Survey, homeward: Homeward, tuned: Parameters) -> None:
        self._board = board
        self._survey = survey
        self._homeward = homeward
        self._tuned = tuned
        self.site: i64 = NOWHERE
        self._richness = board.grid.field()
        self._friends = board.grid.field()
        self._foes = board.grid.field()

    def plan(self) -> None:
        board, tuned = self._board, self._tuned
        if self.site != NOWHERE and board.structure_owner[self.site] != NOBODY:
            self.site = NOWHERE
        self._homeward.measure(self.site)
        needed = tuned.first_dropoff_ships + tuned.dropoff_ships * (len(board.homes) - 1)
        if len(board.fleet) < needed or float(board.turns_left) < tuned.dropoff_turns:
            self.site = NOWHERE
        elif board.turn % SLOW_TURNS == 1:
            self.site = self._best_site()
        self._homeward.measure(self.site)

    def _best_site(self) -> i64:
        """Rich ground, far enough from the homes to save turns, that the fleet can reach and hold."""
        board, tuned, grid = self._board, self._tuned, self._board.grid
        richness, friends, foes = self._richness, self._friends, self._foes
        clear(friends)
        clear(foes)
        for cell in range(grid.cells):
            # Halite beside a home gains nothing from another.
            unserved = min(1.0, float(self._homeward.distance[cell]) / tuned.served_distance)
            richness[cell] = float(board.halite[cell]) * unserved
        for unit in board.fleet:
            friends[unit.cell] = 100.0
        for unit in board.enemies:
            foes[unit.cell] = 100.0
        grid.blur(richness, tuned.site_decay)
        grid.blur(friends, 0.8)
        grid.blur(foes, 0.8)
        best_site: i64 = NOWHERE
        best = (
            tuned.site_least * float(board.dropoff_cost) * (1.0 + tuned.site_late / float(board.turns_left))
        )
        best *= math.pow(len(board.fleet) / len(board.homes) / 20.0, -tuned.site_fleet)
        for cell in range(grid.cells):
            distance = float(self._homeward.distance[cell])
            if distance < tuned.site_spacing or board.structure_owner[cell] != NOBODY:
                continue
            ours, theirs = friends[cell], foes[cell]
            score = richness[cell] + tuned.site_cell * float(board.halite[cell])
            score *= 1.0 - tuned.site_alone / (1.0 + ours)
            score *= (
                1.0
                + tuned.site_company * theirs / (1.0 + theirs)
                - tuned.site_lost * theirs / (1.0 + ours + theirs)
            )
            score *= 1.0 + tuned.site_remote * min(distance, 20.0) / 20.0
            score /= 1.0 + tuned.site_far * max(0.0, distance - tuned.served_distance)
            if cell == self.site:
                score *= tuned.site_loyalty
            if score > best:
                best_site, best = cell, score
        return best_site

    def builder(self) -> Unit | None:
        """The ship on the site, if the bank can pay."""
        board = self._board
        unit = board.unit_on[self.site] if self.site != NOWHERE else None
        if unit is None or unit.owner != board.seat or board.building_cost(unit, self.site) > board.bank:
            return None
        return unit

    def is_nearer(self, unit: Unit) -> bool:
        """Whether the site is nearer to a ship than any home."""
        if self.site == NOWHERE:
            return False
        return self._board.grid.distance(unit.cell, self.site) < self._homeward.distance[unit.cell]

    def shortfall(self, unit: Unit, turns: float) -> i64:
        """What the bank would lack if this ship were to build in so many turns. Negative if it has more."""
        board = self._board
        lacking = board.building_cost(unit, self.site) - board.bank
        for other in board.fleet:
            if (
                other.returning
                and not self.is_nearer(other)
                and float(self._homeward.distance[other.cell]) <= turns
            ):
                lacking -= other.cargo
        return lacking

    def can_spare(self, amount: i64) -> bool:
        """Whether spending this now leaves enough for the first ship that will want to build."""
        board = self._board
        for unit in board.fleet:
            if self.is_nearer(unit):
                turns = float(board.grid.distance(unit.cell, self.site))
                if not unit.returning:
                    turns = max(turns, unit.trip_turns)
                if turns <= self._tuned.saving_turns and self.shortfall(unit, turns) + amount > 0:
                    return False
        return True
