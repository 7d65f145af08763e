# compiled: catan
"""Games of @champion's policy against itself, as positions with TD(lambda) targets.

Most of a return's noise is the dice. So before each roll its outcomes are judged, and how much better than
their mean the real one was is taken off the target. That luck averages zero: it adds no bias.
"""

from typing import Final, final

from librt.random import Random
from librt.vecs import append, vec
from mypy_extensions import i64

from arena.bots.catan.champion.evaluator import Evaluator
from arena.bots.catan.champion.lockstep import Lockstep, LockstepGame
from arena.bots.catan.champion.network import Network
from arena.bots.catan.champion.plans import TurnPlanner
from arena.games.catan.engine.board import PIPS
from arena.games.catan.engine.codes import ROLL
from arena.games.catan.engine.rules import apply, dice_for
from arena.games.catan.engine.state import OVER, ROLLING, State

# What a 7 brings depends on the moves after it, so its luck stays in.
_TOTALS: Final = vec[i64]([2, 3, 4, 5, 6, 8, 9, 10, 11, 12])


@final
class SelfPlay:
    """After `play`, `record` has the position at the start of every turn, and each game's last."""

    def __init__(self, network: Network, noise: float, seed: i64) -> None:
        self.record = Evaluator(network)
        self._rolls = Evaluator(network)
        self._lockstep = Lockstep(TurnPlanner(Evaluator(network)), noise, Random(seed))
        self._games = vec[i64]()  # by position
        self._luck = vec[float]()  # by position and seat

    def play(self, games: list[State]) -> None:
        """The games must have the same number of seats."""
        going = list(range(len(games)))
        scratch = State(games[0].rules, games[0].board, games[0].copy_rng)
        turn: i64 = 0
        while going:
            turn += 1
            states = vec[State]([games[game] for game in going])
            self._rolls.clear()
            rolls = vec[i64]()
            for index in range(len(states)):
                self.record.add(states[index])
                self._games = append(self._games, going[index])
                rolls = append(rolls, self._add_rolls(states[index], scratch))
            going = [game for game in going if games[game].phase != OVER]
            self._rolls.weigh()
            self._lockstep.play(
                vec[LockstepGame]([LockstepGame(state, 0, vec[i64]()) for state in states]), turn
            )
            for index in range(len(states)):
                for seat in range(i64(4)):
                    self._luck = append(self._luck, self._luck_of(states[index], rolls[index], seat))

    def targets(self, trace: float) -> vec[float]:
        """By position and seat. `trace` is lambda, for a step of one turn."""
        record = self.record
        record.weigh()
        targets = vec[float]([0.0] * (4 * record.count))
        following: dict[int, int] = {}
        for position in range(record.count - 1, -1, -1):
            after: i64 = following.get(self._games[position], position)
            following[self._games[position]] = position
            for seat in range(i64(4)):
                target = record.chance(after, seat)
                if after != position:
                    target += trace * (targets[4 * after + seat] - target) - self._luck[4 * position + seat]
                targets[4 * position + seat] = target
        return targets

    def _add_rolls(self, state: State, scratch: State) -> i64:
        """The first of the positions after each total, or -1 where nobody is about to roll."""
        if state.phase != ROLLING:
            return -1
        first = self._rolls.count
        self._rolls.rows.pieces.forget()
        scratch.rules, scratch.board = state.rules, state.board
        for total in _TOTALS:
            scratch.copy_from(state)
            apply(scratch, ROLL, dice_for(total))
            self._rolls.add_sibling(scratch)
        return first

    def _luck_of(self, state: State, first: i64, seat: i64) -> float:
        rolled = (state.dice >> 3) + (state.dice & 7)
        if first < 0 or rolled == 7 or (state.phase == OVER and not state.rolled):
            return 0.0
        luck = 0.0
        for index in range(len(_TOTALS)):
            total = _TOTALS[index]
            weight = (1.0 if total == rolled else 0.0) - float(PIPS[total]) / 30.0
            luck += weight * self._rolls.chance(first + index, seat)
        return luck
