# compiled: halite_champion
"""Sinks two own ships on purpose, so that others mine their cargo again with the inspiration bonus.

Under the standard rules, spilt halite that is picked up inspired counts three times. Late in a game that
is more than two ships could still earn, provided that enemies are near enough to inspire, and too few to
take the pile.
"""

from typing import Final, final

from mypy_extensions import i64

from arena.bots.halite.champion.board import NOBODY, NOWHERE, Board, Unit
from arena.bots.halite.champion.combat import Combat
from arena.bots.halite.champion.grid import MOVES, STAY, clamp
from arena.bots.halite.champion.homeward import Homeward
from arena.bots.halite.champion.parameters import Parameters
from arena.bots.halite.champion.survey import CONTROL_RADIUS, Survey

_PARTNER_RADIUS: Final = 5


@final
class Spills:
    """Finds the pairs of own ships that are worth more sunk than afloat."""

    def __init__(
        self, board: Board, survey: Survey, homeward: Homeward, combat: Combat, tuned: Parameters
    ) -> None:
        self._board = board
        self._survey = survey
        self._homeward = homeward
        self._combat = combat
        self._tuned = tuned
        self.cells: list[int] = []  # where ships are sunk in this turn

    def arrange(self) -> None:
        """Order the collisions that pay, and send loaded ships to meet where one would."""
        board = self._board
        self.cells = []
        if board.strict or board.is_nearly_out() or self._price_of_ships() > board.hold * board.bonus * 2.0:
            return
        for unit in board.fleet:
            if not unit.settled and board.load(unit) > 0.5 and self._survey.inspirers[unit.cell] > 0.0:
                self._find_partner(unit)

    def _price_of_ships(self) -> float:
        return (
            self._tuned.sinking_loss * self._survey.ship_value + self._tuned.sinking_margin * self._board.hold
        )

    def _find_partner(self, unit: Unit) -> None:
        board, grid = self._board, self._board.grid
        best = 0.0
        partner: Unit | None = None
        place: i64 = NOWHERE
        for offset in range(i64(1), grid.rings[_PARTNER_RADIUS + 1]):
            other = board.unit_on[grid.around(unit.cell, offset)]
            if other is None or other.owner != board.seat or other.settled or other.cargo > unit.cargo:
                continue
            for move in range(i64(MOVES)):
                cell = grid.step(unit.cell, move)
                steps = grid.distance(other.cell, cell)
                if steps > grid.distance(other.cell, unit.cell) or not self._is_free(cell, unit, other):
                    continue
                if (move != STAY and not board.can_move(unit)) or (steps > 0 and not board.can_move(other)):
                    continue
                delay = float(max(i64(0), steps - 1))
                gain = self._gain(unit, other, cell) - self._tuned.sinking_delay * board.hold * delay
                if gain > best:
                    best, partner, place = gain, other, cell
        if partner is None:
            return
        if grid.distance(partner.cell, place) > 1:
            unit.target = partner.target = place
            return
        unit.settled, unit.move = True, board.move_between(unit.cell, place)
        partner.settled, partner.move = True, board.move_between(partner.cell, place)
        self.cells.append(place)

    def _is_free(self, cell: i64, first: Unit, second: Unit) -> bool:
        other = self._board.unit_on[cell]
        return self._board.structure_owner[cell] == NOBODY and (
            other is None or other is first or other is second
        )

    def _gain(self, first: Unit, second: Unit, cell: i64) -> float:
        board, survey, tuned = self._board, self._survey, self._tuned
        distance = float(self._homeward.distance[cell])
        cargo = float(first.cargo + second.cargo)
        now = 1.0 if survey.inspirers[cell] >= float(board.inspiring_ships) else 0.0
        inspired = survey.inspired_later[cell] + tuned.sinking_now * (now - survey.inspired_later[cell])
        pile = tuned.sinking_yield * cargo * (1.0 + board.bonus * inspired)
        friends = survey.friends[cell] - survey.presence(first, cell) - survey.presence(second, cell)
        ours = self._combat.share(friends * tuned.sinking_control, survey.foes[cell])
        in_time = clamp((float(board.turns_left) - distance - 4.0) / tuned.sinking_turns, 0.0, 1.0)
        carriage = max(0.0, 1.0 - tuned.sinking_carriage * distance * survey.turn_value / board.hold)
        loss = tuned.sinking_rivalry * (1.0 - ours) * pile + cargo * carriage + self._price_of_ships()
        collected = ours * pile * in_time
        if collected * carriage > loss:
            collected = min(collected, self._spare_room(first, second, cell))
        return collected * carriage - loss

    def _spare_room(self, first: Unit, second: Unit, cell: i64) -> float:
        """The room in the other ships nearby, less what earlier piles will fill."""
        board, grid = self._board, self._board.grid
        room = 0.0
        for offset in range(grid.rings[CONTROL_RADIUS + 1]):
            near = grid.around(cell, offset)
            unit = board.unit_on[near]
            if unit is not None and unit.owner == board.seat and unit is not first and unit is not second:
                room += self._tuned.sinking_room * board.room(unit)
            room -= max(0.0, self._survey.worth_later[near] - 0.7 * board.hold)
        for made in self.cells:
            if grid.distance(cell, made) <= CONTROL_RADIUS:
                room -= board.hold * (1.0 + board.bonus)
        return room
