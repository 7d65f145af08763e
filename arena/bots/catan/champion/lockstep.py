# compiled: catan
"""Plays many games side by side, each seat by its best plan, so that they share the network's batches.

It is the policy of the rollouts and of self-play. Its seats see all the cards of the games it is given.
"""

from typing import Final, final

from librt.random import Random
from librt.vecs import append, vec
from mypy_extensions import i64

from arena.bots.catan.champion.plans import Planner
from arena.games.catan.codes import END_TURN, KNIGHT, ROLL
from arena.games.catan.legal import Moves, list_legal
from arena.games.catan.rules import BY_CHANCE, apply
from arena.games.catan.state import OVER, ROLLING, State

_POSITIONS_A_SEARCH: Final = 100
# Few enough rows to stay in the processor's cache.
_ROWS_A_BATCH: Final = 600


@final
class Lockstep:
    def __init__(self, planner: Planner, noise: float, rng: Random) -> None:
        self._planner = planner
        self._noise = noise
        self._rng = rng
        self._moves = Moves()

    def play(self, states: vec[State], last_turn: i64) -> None:
        """Until each game is over or past that turn."""
        planner = self._planner
        while len(states):
            unfinished, waiting, firsts = vec[State](), vec[State](), vec[i64]()
            planner.clear()
            for state in states:
                if self._skip_to_choice(state, last_turn):
                    unfinished = append(unfinished, state)
                    waiting = append(waiting, state)
                    firsts = append(firsts, planner.count)
                    planner.search(state, _POSITIONS_A_SEARCH)
                    if planner.judge.rows.count >= _ROWS_A_BATCH:
                        self._choose(waiting, firsts)
                        waiting, firsts = vec[State](), vec[i64]()
            if len(waiting):
                self._choose(waiting, firsts)
            states = unfinished

    def _skip_to_choice(self, state: State, last_turn: i64) -> bool:
        moves = self._moves
        while state.phase != OVER and state.turn <= last_turn:
            list_legal(state, moves)
            if state.phase == ROLLING:
                apply(state, before_the_roll(state, moves), BY_CHANCE)
            elif moves.count == 1 or state.ejected >> state.actor & 1:
                apply(state, moves.codes[0], BY_CHANCE)
            else:
                return True
        return False

    def _choose(self, states: vec[State], firsts: vec[i64]) -> None:
        planner = self._planner
        planner.judge.weigh()
        for index in range(len(states)):
            state = states[index]
            end = firsts[index + 1] if index + 1 < len(firsts) else planner.count
            if self._noise:
                plan = planner.roughly_best(firsts[index], end, state.actor, self._noise, self._rng)
            else:
                plan = planner.best(firsts[index], end, state.actor)
            for code in planner.codes(plan) or [END_TURN]:
                apply(state, code, BY_CHANCE)
        planner.clear()


def before_the_roll(state: State, moves: Moves) -> i64:
    """A knight, to free a blocked tile in time. Any other use of a card gains from seeing the roll."""
    seat = state.seats[state.actor]
    return KNIGHT if moves.has(KNIGHT) and state.production(seat) != seat.production else ROLL
