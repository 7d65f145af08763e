# compiled: halite_champion
"""Predicts the moves of enemy ships near the fleet, and learns each opponent's habits during the match.

A move's chance is a softmax of weighted features. Every opponent starts with the same weights, and each
move that it is seen to make is one step of gradient descent.
"""

import math
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from arena.bots.halite.champion.board import NOWHERE, Board, Unit
from arena.bots.halite.champion.grid import MOVES, STAY, clamp
from arena.bots.halite.champion.parameters import FIRST_HABITS, Parameters
from arena.bots.halite.champion.survey import Survey

# The features of staying,
_STAYS: Final = 0
_STAYS_ON_RICH: Final = 1
_STAYS_FULL: Final = 2
_STAYS_AGAIN: Final = 3
_STAYS_ON_HOME: Final = 4
# of going,
_TO_RICHER: Final = 5
_HOMEWARD_FULL: Final = 6
_HOMEWARD_LATE: Final = 7
_STRAIGHT_ON: Final = 8
_BACK: Final = 9
_ONTO_OTHER_SHIP: Final = 10
_ONTO_OUR_HOME: Final = 11
# and of three ways to meet our ships. Each has five: itself, both loads, our control and the time.
_STAYS_BESIDE_US: Final = 12
_GOES_BESIDE_US: Final = 17
_GOES_ONTO_US: Final = 22
_FEATURES: Final = 27

_OPPOSITE: Final = (0, 2, 1, 4, 3)


@final
class Prediction:
    """One ship's features, kept until its move is known."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.cell = unit.cell
        self.features = vec[float]([0.0] * (MOVES * _FEATURES))


@final
class Forecast:
    """The model of the opponents. `habits` holds each seat's weights."""

    def __init__(self, board: Board, survey: Survey, tuned: Parameters) -> None:
        self._board = board
        self._survey = survey
        self._tuned = tuned
        self.habits = [vec[float](FIRST_HABITS) for _ in range(board.seats)]
        self._pending: list[Prediction] = []
        self._fleet: list[Unit] = []

    def update(self) -> None:
        """Learn from the last turn, and set the `odds` of every enemy that could meet an own ship in this."""
        board = self._board
        for prediction in self._pending:
            move = self._move_made(prediction)
            if move != NOWHERE:
                self._learn(prediction, move)
        self._pending, self._fleet = [], board.fleet
        for unit in board.enemies:
            if not board.can_move(unit):
                for move in range(i64(MOVES)):
                    unit.odds[move] = 1.0 if move == STAY else 0.0
            elif self._lightest_of_ours(unit.cell, 2) is not None:
                prediction = self._describe(unit)
                self._predict(prediction)
                self._pending.append(prediction)

    def _move_made(self, prediction: Prediction) -> i64:
        """A ship that is gone is taken to have met an own ship that is gone too."""
        board = self._board
        if prediction.unit.seen_on == board.turn:
            return prediction.unit.last_move
        for own in self._fleet:
            if own.seen_on != board.turn and own.move < MOVES:
                move = board.move_between(prediction.cell, board.grid.step(own.cell, own.move))
                if move != NOWHERE:
                    return move
        return NOWHERE

    def _learn(self, prediction: Prediction, made: i64) -> None:
        weights, features = self.habits[prediction.unit.owner], prediction.features
        for move in range(i64(MOVES)):
            step = self._tuned.learning_rate * ((1.0 if move == made else 0.0) - prediction.unit.odds[move])
            for feature in range(i64(_FEATURES)):
                weights[feature] += step * features[move * _FEATURES + feature]

    def _predict(self, prediction: Prediction) -> None:
        weights, features, odds = (
            self.habits[prediction.unit.owner],
            prediction.features,
            prediction.unit.odds,
        )
        total = 0.0
        for move in range(i64(MOVES)):
            score = 0.0
            for feature in range(i64(_FEATURES)):
                score += weights[feature] * features[move * _FEATURES + feature]
            odds[move] = math.exp(clamp(score, -30.0, 30.0))
            total += odds[move]
        for move in range(i64(MOVES)):
            odds[move] /= total

    def _describe(self, unit: Unit) -> Prediction:
        board, grid = self._board, self._board.grid
        prediction = Prediction(unit)
        features = prediction.features
        home = board.nearest_structure(unit.owner, unit.cell)
        distance = grid.distance(unit.cell, home)
        full = clamp(5.0 * board.load(unit) - 3.75, 0.0, 1.0)
        little = 0.01 * board.hold
        here = float(board.halite[unit.cell]) + little
        usual = self._survey.turn_value + little * board.mined_share
        features[_STAYS] = 1.0
        features[_STAYS_ON_RICH] = clamp(math.log((board.gain(unit) + 1.0) / usual), -2.0, 2.0)
        features[_STAYS_FULL] = full
        features[_STAYS_AGAIN] = 1.0 if unit.last_move == STAY else 0.0
        features[_STAYS_ON_HOME] = 1.0 if distance == 0 else 0.0
        self._describe_meeting(prediction, _STAYS_BESIDE_US, unit.cell, self._lightest_of_ours(unit.cell, 1))
        for move in range(i64(1), i64(MOVES)):
            cell, first = grid.step(unit.cell, move), move * _FEATURES
            richer = math.log((float(board.halite[cell]) + little) / here)
            features[first + _TO_RICHER] = clamp(richer, -2.0, 2.0) * (1.0 - full)
            if grid.distance(cell, home) < distance:
                features[first + _HOMEWARD_FULL] = full
                features[first + _HOMEWARD_LATE] = 1.0 if board.turns_left < distance + 8 else 0.0
            features[first + _STRAIGHT_ON] = 1.0 if unit.last_move == move else 0.0
            features[first + _BACK] = 1.0 if unit.last_move == _OPPOSITE[move] else 0.0
            features[first + _ONTO_OUR_HOME] = 1.0 if board.structure_owner[cell] == board.seat else 0.0
            other = board.unit_on[cell]
            if other is not None and other.owner == board.seat:
                self._describe_meeting(prediction, first + _GOES_ONTO_US, cell, other)
            else:
                features[first + _ONTO_OTHER_SHIP] = 0.0 if other is None else 1.0
                self._describe_meeting(
                    prediction, first + _GOES_BESIDE_US, cell, self._lightest_of_ours(cell, 1)
                )
        return prediction

    def _describe_meeting(self, prediction: Prediction, first: i64, cell: i64, ours: Unit | None) -> None:
        if ours is None:
            return
        board, features = self._board, prediction.features
        friends, foes = self._survey.friends[cell], self._survey.foes[cell]
        features[first] = 1.0
        features[first + 1] = 2.0 * board.load(prediction.unit) - 1.0
        features[first + 2] = 2.0 * board.load(ours) - 1.0
        features[first + 3] = 3.0 * (friends - foes) / (friends + foes + 0.1)
        features[first + 4] = 1.0 - min(2.0, 2.0 * self._survey.ship_value / board.hold)

    def _lightest_of_ours(self, cell: i64, radius: i64) -> Unit | None:
        board = self._board
        lightest: Unit | None = None
        for offset in range(board.grid.rings[radius + 1]):
            unit = board.unit_on[board.grid.around(cell, offset)]
            if (
                unit is not None
                and unit.owner == board.seat
                and (lightest is None or unit.cargo < lightest.cargo)
            ):
                lightest = unit
        return lightest
