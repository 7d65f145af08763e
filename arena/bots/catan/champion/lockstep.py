# compiled: catan
"""Plays many games side by side, each seat by its best plan, so that they share the network's batches.

It is the policy of the rollouts and of self-play. Its seats see all the cards of the games it is given.
"""

from typing import Final, final

from librt.random import Random
from librt.vecs import append, vec
from mypy_extensions import i64

from arena.bots.catan.champion.plans import TurnPlanner
from arena.games.catan.engine.codes import END_TURN, KNIGHT, ROLL
from arena.games.catan.engine.legal import Moves, list_legal
from arena.games.catan.engine.piles import draw
from arena.games.catan.engine.rules import BY_CHANCE, apply, chance_pile
from arena.games.catan.engine.state import OVER, ROLLING, State

_POSITIONS_A_SEARCH: Final = 100
# Few enough rows to stay in the processor's cache.
_ROWS_A_BATCH: Final = 600


@final
class LockstepGame:
    """A game, with its next rolls as far as they are fixed.

    `luck` adds up how much better than their mean the cards drawn and stolen were for `seat`.
    """

    def __init__(self, state: State, seat: i64, dice: vec[i64]) -> None:
        self.state = state
        self.seat = seat
        self.luck = 0.0
        self._dice = dice
        self._rolls: i64 = 0

    def next_dice(self) -> i64:
        self._rolls += 1
        return self._dice[self._rolls - 1] if self._rolls <= len(self._dice) else i64(BY_CHANCE)

    def follow(self, planner: TurnPlanner, plan: i64) -> None:
        state = self.state
        for code in planner.codes(plan) or [END_TURN]:
            outcome: i64 = BY_CHANCE
            pile = chance_pile(state, code)
            if pile:
                outcome = draw(pile, state.card_rng)
                self.luck += planner.luck(plan, outcome, self.seat)
            apply(state, code, outcome)


@final
class Lockstep:
    """Moves all its games on by one plan at a time. `noise` is as in `TurnPlanner.roughly_best`."""

    def __init__(self, planner: TurnPlanner, noise: float, rng: Random) -> None:
        self._planner = planner
        self._noise = noise
        self._rng = rng
        self._moves = Moves()

    def play(self, games: vec[LockstepGame], last_turn: i64) -> None:
        """Until each game is over or past that turn."""
        planner = self._planner
        planner.clear()
        while len(games):
            unfinished, waiting, firsts = vec[LockstepGame](), vec[LockstepGame](), vec[i64]()
            for game in games:
                if self._skip_to_choice(game, last_turn):
                    unfinished = append(unfinished, game)
                    waiting = append(waiting, game)
                    firsts = append(firsts, planner.count)
                    planner.search(game.state, _POSITIONS_A_SEARCH)
                    if planner.evaluator.rows.count >= _ROWS_A_BATCH:
                        self._choose(waiting, firsts)
                        waiting, firsts = vec[LockstepGame](), vec[i64]()
            if len(waiting):
                self._choose(waiting, firsts)
            games = unfinished

    def _skip_to_choice(self, game: LockstepGame, last_turn: i64) -> bool:
        state, moves = game.state, self._moves
        while state.phase != OVER and state.turn <= last_turn:
            list_legal(state, moves)
            if state.phase == ROLLING:
                code = before_the_roll(state, moves)
                apply(state, code, game.next_dice() if code == ROLL else i64(BY_CHANCE))
            elif moves.count == 1 or state.ejected >> state.actor & 1:
                apply(state, moves.codes[0], BY_CHANCE)
            else:
                return True
        return False

    def _choose(self, games: vec[LockstepGame], firsts: vec[i64]) -> None:
        planner = self._planner
        planner.evaluator.weigh()
        for index in range(len(games)):
            actor = games[index].state.actor
            end = firsts[index + 1] if index + 1 < len(firsts) else planner.count
            if self._noise:
                plan = planner.roughly_best(firsts[index], end, actor, self._noise, self._rng)
            else:
                plan = planner.best(firsts[index], end, actor)
            games[index].follow(planner, plan)
        planner.clear()


def before_the_roll(state: State, moves: Moves) -> i64:
    """A knight, to free a blocked tile in time. Any other use of a card gains from seeing the roll."""
    seat = state.seats[state.actor]
    return KNIGHT if moves.has(KNIGHT) and state.production(seat) != seat.production else ROLL
