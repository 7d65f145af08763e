# compiled: halite_champion
"""What each cell offers this turn: halite, inspiration, and who has the ships around it."""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from arena.bots.halite.champion.board import Board, Unit
from arena.bots.halite.champion.grid import clamp, clear
from arena.bots.halite.champion.parameters import Parameters

CONTROL_RADIUS: Final = 7
# What changes slowly is worked out once in this many turns.
SLOW_TURNS: Final = 4


@final
class Survey:
    """The fields that the other parts read, and the prices that turn time and ships into halite."""

    def __init__(self, board: Board, tuned: Parameters) -> None:
        self._board = board
        self._tuned = tuned
        grid = board.grid
        self.inspirers = grid.field()  # the enemies within the radius of inspiration
        self.inspired_later = grid.field()  # the chance of being inspired here in some turns
        self.worth_now = grid.field()  # halite, with the bonus if the cell is inspired
        self.worth_later = grid.field()  # halite, with the bonus to be expected
        self.region = grid.field()  # the average of `worth_later` nearby
        self.district = grid.field()  # its average over a wider area
        self.friends = grid.field()  # own ships nearby, the near and the empty counting most
        self.foes = grid.field()
        self.best_worth = 0.0
        self.opening = 1.0  # fades to 0 as the game goes on
        self.turn_value = 0.0  # what an own ship has lately mined in a turn
        self.ship_value = 0.0  # what one more ship would bring in by the end
        self.scarcity = (
            1.0  # above 1 when the own fleet is the smaller, so that each of its ships counts more
        )

        radius = board.inspiring_radius
        self._inspiring = vec[float]([1.0] * (radius + 1))
        fading = [
            clamp((tuned.drift + float(radius - d)) / (2.0 * tuned.drift), 0.0, 1.0)
            for d in range(radius + 5)
        ]
        self._drifting = vec[float](fading)
        self._control = vec[float]([math.pow(tuned.control_decay, d) for d in range(CONTROL_RADIUS + 1)])

    def update(self) -> None:
        self._mark_ships()
        self._set_prices()
        self._value_cells()

    def _mark_ships(self) -> None:
        board, grid = self._board, self._board.grid
        clear(self.friends)
        clear(self.foes)
        clear(self.inspirers)
        for unit in board.fleet:
            grid.stamp(self.friends, unit.cell, self._control, self._strength(unit))
        for unit in board.enemies:
            grid.stamp(self.foes, unit.cell, self._control, self._strength(unit))
            grid.stamp(self.inspirers, unit.cell, self._inspiring, 1.0)
        if board.turn % 2 == 0:
            self._forecast_inspiration()

    def _forecast_inspiration(self) -> None:
        board, tuned, later = self._board, self._tuned, self.inspired_later
        clear(later)
        for unit in board.enemies:
            board.grid.stamp(later, unit.cell, self._drifting, 1.0 - tuned.drift_load * board.load(unit))
        half = tuned.inspiring_crowd * float(board.inspiring_ships) + 1e-9
        for cell in range(len(later)):
            crowd = later[cell] * later[cell]
            later[cell] = tuned.inspired_later * crowd / (crowd + half * half)

    def _value_cells(self) -> None:
        board, tuned = self._board, self._tuned
        halite, inspirers, chance = board.halite, self.inspirers, self.inspired_later
        now, later, region, district = self.worth_now, self.worth_later, self.region, self.district
        friends, foes = self.friends, self.foes
        bonus, needed = tuned.bonus_weight * board.bonus, float(board.inspiring_ships)
        if board.turn % SLOW_TURNS == 0:
            for cell in range(len(halite)):
                region[cell] = district[cell] = float(halite[cell]) * (1.0 + bonus * chance[cell])
            board.grid.blur(district, tuned.district_decay)
            board.grid.blur(region, tuned.region_decay)
        region_weight = tuned.region_weight * math.exp(tuned.opening_region * self.opening)
        best = 0.0
        for cell in range(len(halite)):
            amount = float(halite[cell])
            nearby = min(
                region_weight * region[cell] + tuned.district_weight * district[cell],
                tuned.region_cap * amount,
            )
            nearby /= 1.0 + tuned.crowding * friends[cell]
            # What the enemy would otherwise mine is worth more than what can wait.
            amount *= 1.0 + tuned.contested * foes[cell] / (1.0 + foes[cell])
            now[cell] = nearby + (amount * (1.0 + bonus) if inspirers[cell] >= needed else amount)
            later[cell] = nearby + amount * (1.0 + bonus * chance[cell])
            best = max(best, max(now[cell], later[cell]))
        self.best_worth = best

    def _set_prices(self) -> None:
        board, tuned = self._board, self._tuned
        cells = float(board.grid.cells)
        if self.turn_value == 0.0:
            self.turn_value = 0.4 * board.mined_share * board.halite_left / cells
        if board.fleet:
            self.turn_value += 0.05 * (float(board.gathered) / len(board.fleet) - self.turn_value)
        self.turn_value = max(self.turn_value, 0.001 * board.hold)
        self.opening = math.exp(-float(board.turn) / tuned.opening_turns)
        theirs = len(board.enemies) / max(1.0, float(board.seats - 1)) + 3.0
        self.scarcity = 2.0 * theirs / (theirs + len(board.fleet) + 3.0) if board.enemies else 1.0
        # All ships together wear the map down exponentially, and share what they take.
        ships = float(len(board.fleet) + len(board.enemies) + 1)
        turns = max(0.0, float(board.turns_left) - tuned.idle_turns)
        taken = 1.0 - math.exp(-tuned.mining_pace * board.mined_share * ships * turns / cells)
        self.ship_value = (
            tuned.ship_yield
            * math.pow(cells / 2304.0, tuned.large_map_yield)
            * (1.0 + 0.25 * board.bonus)
            * board.halite_left
            * taken
            / ships
        )

    def _strength(self, unit: Unit) -> float:
        """A full ship can pick up nothing, so it counts for less."""
        return 1.0 - self._tuned.control_load * self._board.load(unit)

    def presence(self, unit: Unit, cell: i64) -> float:
        """One ship's part of `friends` or `foes` on a cell near it."""
        return self._strength(unit) * self._control[self._board.grid.distance(unit.cell, cell)]

    def threat(self, cell: i64) -> float:
        """From 0 where a loaded ship is safe, toward 1 where enemies are close and in the majority."""
        foes = self.foes[cell] * self.foes[cell]
        return foes / (foes + self.friends[cell] * self.friends[cell] + 1.0)
