# compiled: halite_champion
"""How far every cell is from home, and what the cheapest way there costs a loaded ship."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from arena.bots.halite.champion.board import NOWHERE, Board
from arena.bots.halite.champion.grid import MOVES
from arena.bots.halite.champion.parameters import Parameters
from arena.bots.halite.champion.survey import Survey

_UNREACHED: Final = 1e18


@final
class Homeward:
    """The ways home, shared by the whole fleet. A ship goes home by stepping down `cost`."""

    def __init__(self, board: Board, survey: Survey, tuned: Parameters) -> None:
        self._board = board
        self._survey = survey
        self._tuned = tuned
        grid = board.grid
        self.distance = vec[i64]([0] * grid.cells)  # to the nearest home
        self.planned_distance = grid.field()  # the same, with the planned dropoff as a home
        self.cost = grid.field()  # in halite: time, fuel and risk
        self._toll = grid.field()
        self._nearest_first = vec[i64]([0] * grid.cells)
        self._homes: i64 = 0
        self._site: i64 = NOWHERE

    def measure(self, site: i64) -> None:
        """Bring the distances up to date with the homes and the planned `site`."""
        board, grid = self._board, self._board.grid
        built = len(board.homes) != self._homes
        if built:
            self._homes = len(board.homes)
            self._spread()
        if built or site != self._site:
            self._site = site
            for cell in range(grid.cells):
                distance = self.distance[cell]
                if site != NOWHERE:
                    distance = min(distance, grid.distance(cell, site))
                self.planned_distance[cell] = float(distance)

    def _spread(self) -> None:
        """Breadth first from all the homes at once."""
        grid, distance, queue = self._board.grid, self.distance, self._nearest_first
        for cell in range(grid.cells):
            distance[cell] = NOWHERE
        queued: i64 = 0
        for home in self._board.homes:
            if distance[home] == NOWHERE:
                distance[home] = 0
                queue[queued] = home
                queued += 1
        for index in range(grid.cells):
            for move in range(i64(1), i64(MOVES)):
                cell = grid.step(queue[index], move)
                if distance[cell] == NOWHERE:
                    distance[cell] = distance[queue[index]] + 1
                    queue[queued] = cell
                    queued += 1

    def price(self) -> None:
        """Sweep out from the homes, which finds the direct ways, then in and out again for detours."""
        board, survey, tuned = self._board, self._survey, self._tuned
        cost, toll, halite = self.cost, self._toll, board.halite
        turn = tuned.homeward_turn * survey.turn_value + 0.005 * board.hold
        risk = tuned.homeward_risk * board.hold
        for cell in range(len(cost)):
            cost[cell] = _UNREACHED
            toll[cell] = turn + float(halite[cell]) * board.burnt_share + risk * survey.threat(cell)
        for unit in board.enemies:
            toll[unit.cell] += turn
        for seat in range(board.seats):
            for cell in board.structures[seat]:
                toll[cell] += 2.0 * turn
        # A home in a poor district makes the next trip longer.
        richest = max([survey.district[home] for home in board.homes]) + 1.0
        for home in board.homes:
            poverty = 1.0 - survey.district[home] / richest if board.turns_left > 40 else 0.0
            cost[home] = tuned.poor_home * turn * poverty
        self._sweep(True)
        self._sweep(False)
        self._sweep(True)

    def _sweep(self, outward: bool) -> None:
        grid, cost, toll = self._board.grid, self.cost, self._toll
        rows, columns, xs, ys = grid.rows, grid.columns, grid.x, grid.y
        order = self._nearest_first
        for index in range(len(order)):
            cell = order[index if outward else len(order) - 1 - index]
            x, y = xs[cell], ys[cell] + grid.height
            row, column = cell - x, x + grid.width
            upright = min(cost[rows[y - 1] + x], cost[rows[y + 1] + x])
            level = min(cost[row + columns[column - 1]], cost[row + columns[column + 1]])
            cost[cell] = min(cost[cell], min(upright, level) + toll[cell])
