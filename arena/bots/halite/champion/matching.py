# compiled: halite_champion
"""Gives every ship a move, no two to one cell, at the least total cost.

This is the Hungarian method. Ships join one at a time. Each pushes others aside along the cheapest chain
that ends on a free cell, and the cells on the way grow dearer.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.bots.halite.champion.board import NOBODY, Unit
from arena.bots.halite.champion.grid import MOVES, Grid

FORBIDDEN: Final = 1e30


@final
class Matching:
    """The solver. It keeps its tables between turns, so that its work follows the ships, not the map."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._holder = vec[i64]([NOBODY] * grid.cells)  # an index into the ships
        self._price = grid.field()
        # One search: the cheapest chain to each cell, and its last link.
        self._chain_cost = grid.field()
        self._last_ship = vec[i64]([0] * grid.cells)
        self._last_move = vec[i64]([0] * grid.cells)
        self._reached_in = vec[i64]([0] * grid.cells)
        self._searches: i64 = 0

    def solve(self, units: list[Unit]) -> None:
        """Set each ship's `move` from its `costs`. Staying must not be `FORBIDDEN`."""
        for index in range(len(units)):
            self._add(units, index)
        for unit in units:
            cell = self._grid.step(unit.cell, unit.move)
            self._holder[cell], self._price[cell] = NOBODY, 0.0

    def _add(self, units: list[Unit], newcomer: i64) -> None:
        cost, holder, price = self._chain_cost, self._holder, self._price
        self._searches += 1
        search = self._searches
        cells = vec[i64]()  # those before `done` have their final cost
        done: i64 = 0
        ship, so_far = newcomer, 0.0
        while True:
            unit = units[ship]
            for move in range(i64(MOVES)):
                cell = self._grid.step(unit.cell, move)
                if unit.costs[move] >= FORBIDDEN or self._reached_in[cell] == -search:
                    continue
                total = so_far + unit.costs[move] + price[cell]
                if self._reached_in[cell] != search:
                    self._reached_in[cell] = search
                    cells = append(cells, cell)
                elif total >= cost[cell]:
                    continue
                cost[cell], self._last_ship[cell], self._last_move[cell] = total, ship, move
            for index in range(done + 1, len(cells)):
                if cost[cells[index]] < cost[cells[done]]:
                    cells[index], cells[done] = cells[done], cells[index]
            end = cells[done]
            done += 1
            self._reached_in[end] = -search
            ship = holder[end]
            if ship == NOBODY:
                break
            so_far = cost[end] - price[end] - units[ship].costs[units[ship].move]
        for index in range(done):
            price[cells[index]] += cost[end] - cost[cells[index]]
        while ship != newcomer:
            ship = holder[end] = self._last_ship[end]
            unit = units[ship]
            left = self._grid.step(unit.cell, unit.move) if ship != newcomer else end
            unit.move, end = self._last_move[end], left
