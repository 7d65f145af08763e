# compiled: halite_champion
"""What a collision with an enemy is worth, in halite, and so what it is worth to risk one."""

import math
from typing import final

from mypy_extensions import i64

from arena.bots.halite.champion.board import NOBODY, Board, Unit
from arena.bots.halite.champion.grid import clamp
from arena.bots.halite.champion.homeward import Homeward
from arena.bots.halite.champion.parameters import Parameters
from arena.bots.halite.champion.survey import Survey


@final
class Combat:
    """Values collisions as the own gain, less a part of the enemy's: the whole of it in a game of two."""

    def __init__(self, board: Board, survey: Survey, homeward: Homeward, tuned: Parameters) -> None:
        self._board = board
        self._survey = survey
        self._homeward = homeward
        self._tuned = tuned

    def risk(self, unit: Unit, cell: i64) -> float:
        """The expected loss from ending the turn on a cell. It is negative where a collision is welcome."""
        board, tuned = self._board, self._tuned
        loss = 0.0
        for offset in range(board.grid.rings[2]):
            enemy = board.unit_on[board.grid.around(cell, offset)]
            if enemy is not None and enemy.owner != board.seat:
                value = self.collision_value(unit, enemy, cell)
                chance = enemy.odds[board.move_between(enemy.cell, cell)]
                loss -= chance * value * (tuned.aggression if value > 0.0 else tuned.caution)
        return loss

    def collision_value(self, unit: Unit, enemy: Unit, cell: i64) -> float:
        """Both sides lose a ship and its cargo, and whoever has the ships nearby picks up both cargoes."""
        board, survey, tuned = self._board, self._survey, self._tuned
        spilt = float(unit.cargo + enemy.cargo)
        owner = board.structure_owner[cell]
        if owner != NOBODY:
            ours = 1.0 if owner == board.seat else 0.0
        else:
            friends = survey.friends[cell] - survey.presence(unit, cell)
            ours = self.share(friends, survey.foes[cell] - survey.presence(enemy, cell))
            spilt *= tuned.spill_worth * clamp(
                float(board.turns_left - self._homeward.distance[cell]) / 8.0, 0.0, 1.0
            )
        ship = tuned.ship_loss * survey.ship_value
        imbalance = tuned.scarce_loss * (survey.scarcity - 1.0)
        own_loss = tuned.cargo_loss * float(unit.cargo) + ship * (1.0 + imbalance) - ours * spilt
        their_loss = tuned.cargo_loss * float(enemy.cargo) + ship * (1.0 - imbalance) - (1.0 - ours) * spilt
        if board.is_nearly_out():
            own_loss += 10.0 * board.hold
        margin = tuned.collision_margin * board.hold * min(1.0, float(board.turns_left) / 50.0)
        return tuned.rivalry * their_loss - own_loss - margin

    def share(self, friends: float, foes: float) -> float:
        """How much of a spill the own fleet can expect to collect."""
        ours = math.pow(max(friends, 0.0) + 0.05, self._tuned.control_power)
        return ours / (ours + math.pow(max(foes, 0.0) + 0.05, self._tuned.control_power))
