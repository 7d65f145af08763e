# compiled: halite_champion
"""Which cell each ship mines: the one from which it would be home soonest with a full hold.

A cell's score is a number of turns: the way there, the time to fill up if the ship goes on mining at the
rate of that first visit, and the way home.
"""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.bots.halite.champion.board import NOWHERE, Board, Unit
from arena.bots.halite.champion.grid import FARTHEST
from arena.bots.halite.champion.homeward import Homeward
from arena.bots.halite.champion.parameters import Parameters
from arena.bots.halite.champion.survey import Survey

NEVER: Final = 1e18
_LONGEST_STAY: Final = 8


@final
class Targets:
    """Ships claim cells. A nearer ship takes a claim over, and the one that loses it looks again."""

    def __init__(
        self, board: Board, survey: Survey, homeward: Homeward, tuned: Parameters, budget: i64
    ) -> None:
        self._board = board
        self._survey = survey
        self._homeward = homeward
        self._tuned = tuned
        grid = board.grid
        self._claimant: list[Unit | None] = [None] * grid.cells
        self._claim_distance = vec[i64]([0] * grid.cells)
        self._claimed = grid.field()  # how much of the cell's worth is spoken for
        self._sight: i64 = 1
        while self._sight < FARTHEST and grid.rings[self._sight + 2] <= budget:
            self._sight += 1
        # By the distance to a cell: the turns of a visit, the share that it takes, and how much of
        # today's inspiration is likely to remain.
        self._visit_turns = vec[float]()
        self._visit_share = vec[float]()
        self._lasting = vec[float]()
        for distance in range(self._sight + 1):
            self._plan_visit(distance)

    def _plan_visit(self, distance: i64) -> None:
        """Stay as long as gives the most halite a turn, the way there included."""
        tuned = self._tuned
        way = tuned.first_step + tuned.further_step * float(distance - 1) if distance else 0.0
        best_turns, best_share = 1.0, 0.0
        for stay in range(1, _LONGEST_STAY + 1):
            share = 1.0 - math.pow(1.0 - self._board.mined_share, stay)
            if share / (way + stay) > best_share / best_turns:
                best_turns, best_share = way + stay, share
        self._visit_turns = append(self._visit_turns, best_turns)
        self._visit_share = append(self._visit_share, best_share)
        self._lasting = append(
            self._lasting, tuned.inspired_now * math.pow(tuned.inspired_decay, float(distance))
        )

    def assign(self, miners: list[Unit]) -> None:
        """Set each ship's `target`, or `NOWHERE` if no cell is worth the way, and its `trip_turns`."""
        grid = self._board.grid
        for cell in range(grid.cells):
            self._claimed[cell] = 0.0
        # Those that were nearest to their targets choose first, so that few claims change hands.
        order = [
            (grid.distance(unit.cell, unit.target) if unit.target != NOWHERE else FARTHEST) * len(miners)
            + index
            for index, unit in enumerate(miners)
        ]
        for key in sorted(order):
            seeker: Unit | None = miners[key % len(miners)]
            while seeker is not None:
                self._search(seeker)
                seeker = self._claim(seeker) if seeker.target != NOWHERE else None

    def _claim(self, unit: Unit) -> Unit | None:
        """Returns the ship that loses its claim. A cell that would fill several ships has room for them."""
        cell = unit.target
        distance = self._board.grid.distance(unit.cell, cell)
        share = self._board.room(unit) * self._tuned.claim
        if self._claimed[cell] > 0.0 and distance >= self._claim_distance[cell]:
            self._claimed[cell] += share
            return None
        loser = self._claimant[cell] if self._claimed[cell] > 0.0 else None
        self._claimant[cell], self._claim_distance[cell], self._claimed[cell] = unit, distance, share
        return loser

    def _search(self, unit: Unit) -> None:
        """Score the cells ring by ring, until not even the map's richest could win from further out."""
        board, survey, tuned, grid = self._board, self._survey, self._tuned, self._board.grid
        rows, columns, offset_x, offset_y = grid.rows, grid.columns, grid.offset_x, grid.offset_y
        now, later, claimed = survey.worth_now, survey.worth_later, self._claimed
        home_distance = self._homeward.planned_distance
        x, y = grid.x[unit.cell], grid.y[unit.cell]
        room = board.room(unit)
        turns_left = float(board.turns_left)
        way_back = tuned.way_back * math.exp(
            tuned.opening_way_back * survey.opening + tuned.loaded_way_back * board.load(unit)
        )
        step = tuned.travel * math.exp(
            tuned.opening_travel * survey.opening + tuned.loaded_travel * board.load(unit)
        )
        fear = tuned.target_risk * board.load(unit)
        fuel = board.burnt_share * tuned.fuel * board.halite_left / float(grid.cells)
        first_fuel = tuned.first_fuel * float(board.move_cost(unit))
        best, unit.target = NEVER, NOWHERE
        for distance in range((self._sight if board.can_move(unit) else i64(0)) + 1):
            steps = float(distance)
            travel = step * steps
            effort, share = room * self._visit_turns[distance], self._visit_share[distance]
            burnt = first_fuel + fuel * (steps - 1.0) if distance else 0.0
            spare = best - travel - way_back * max(0.0, home_distance[unit.cell] - steps)
            if spare <= 0.0:
                break
            least = (effort / spare + burnt) / share
            if least >= survey.best_worth:
                break
            lasting = self._lasting[distance] if distance else 1.0
            for offset in range(grid.rings[distance], grid.rings[distance + 1]):
                cell = rows[y + offset_y[offset]] + columns[x + offset_x[offset]]
                worth = later[cell] + lasting * (now[cell] - later[cell])
                if worth <= least:
                    continue
                if claimed[cell] > 0.0 and distance >= self._claim_distance[cell]:
                    worth -= claimed[cell]
                other = board.unit_on[cell]
                if other is not None and other.owner != board.seat:
                    worth *= tuned.enemy_cell
                if worth <= least or distance + self._homeward.distance[cell] >= board.turns_left:
                    continue
                filling = max(effort / max(worth * share - burnt, 1e-9), tuned.least_step * steps + 1.0)
                turns = filling + travel + way_back * home_distance[cell] + fear * survey.threat(cell)
                if worth * board.mined_share > room and survey.inspirers[cell] >= float(
                    board.inspiring_ships
                ):
                    # The cell loses what the ship cannot hold of the bonus.
                    mined = float(board.halite[cell]) * board.mined_share
                    wasted = min(mined, room) * (1.0 + board.bonus) - room
                    turns += tuned.waste * max(0.0, wasted) / board.hold
                if turns > turns_left:
                    # No time to fill up: what counts is how much of the rest is spent mining.
                    turns = turns_left * filling / max(turns_left - (turns - filling), 0.5)
                if turns < best:
                    best, unit.target = turns, cell
        unit.trip_turns = best
        unit.filling_turns = best - way_back * home_distance[unit.cell]
