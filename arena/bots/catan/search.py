# compiled: catan
"""Players that look ahead, in one guess at the hidden cards, and judge what they find by a value."""

import operator
from collections.abc import Callable, Mapping
from typing import Final, SupportsIndex, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from arena.bots.catan.evaluation import Evaluation
from arena.bots.catan.weights import Weights, weights_of
from arena.errors import UsageError
from arena.games.catan.engine.board import PIPS
from arena.games.catan.engine.codes import ACCEPT, CONFIRM, END_TURN, REJECT, ROLL
from arena.games.catan.engine.legal import Moves, list_legal
from arena.games.catan.engine.piles import KINDS, count, size
from arena.games.catan.engine.rules import BY_CHANCE, apply, chance_pile, dice_for
from arena.games.catan.engine.state import ANSWERING, OVER, State
from arena.games.catan.library.game import Game, View
from arena.games.catan.library.player import Strategy

ValueFunction = Callable[[Game, int], float]

MAX_DEPTH: Final = 8
_BEYOND: Final = 1e300
# How many moves of a position a pruned search follows.
_BEAM: Final = 4
# A share of the value right after a move. Of two ways to one position, it prefers the better start.
_HASTE: Final = 1e-4
# How much of what the next turn brings is counted. Lines that stay within this turn never get to see it,
# so at full weight a deep search stalls with pointless moves.
_NEXT_TURN: Final = 0.01
# An opponent this near the goal gets no trade.
_TOO_CLOSE: Final = 3


@mypyc_attr(allow_interpreted_subclasses=True)
class AlphaBeta(Strategy):
    """Expectiminimax over `depth` plies, in which every opponent plays against this seat.

    With `prune`, it follows only the few moves that look best at once. `weights` may be a mapping of those
    to change. `value(game, seat)`, as an argument or as a subclass's method, replaces the weights.
    """

    def __init__(
        self,
        depth: SupportsIndex = 2,
        prune: bool = False,
        weights: Weights | Mapping[str, float] | None = None,
        value: ValueFunction | None = None,
    ) -> None:
        self.depth = operator.index(depth)
        if not 1 <= self.depth <= MAX_DEPTH:
            raise UsageError(f"the depth is from 1 to {MAX_DEPTH}, not {depth}")
        self.prune = prune
        self.own_turn_only = False
        self._evaluation = Evaluation(weights_of(weights))
        self._value = value

    def value(self, game: Game, seat: int) -> float:
        """Higher is better for the seat. The game is a guess, and is used again: keep only a copy."""
        if self._value is not None:
            return float(self._value(game, seat))
        return self._evaluation.of(game.state, seat)

    def pick(self, view: View) -> i64:
        return view.moves.codes[0] if view.moves.count == 1 else _Search(self, view).best_move()


@mypyc_attr(allow_interpreted_subclasses=True)
class OwnTurn(AlphaBeta):
    """Stops wherever another seat is to move."""

    def __init__(
        self,
        depth: SupportsIndex = 2,
        prune: bool = False,
        weights: Weights | Mapping[str, float] | None = None,
        value: ValueFunction | None = None,
    ) -> None:
        super().__init__(depth, prune, weights, value)
        self.own_turn_only = True


@mypyc_attr(allow_interpreted_subclasses=True)
class Value(AlphaBeta):
    """Greedy: a search of one ply."""

    def __init__(
        self, weights: Weights | Mapping[str, float] | None = None, value: ValueFunction | None = None
    ) -> None:
        super().__init__(1, False, weights, value)


def promising_moves(view: View) -> Moves:
    """The few moves that look best at once: those that a pruned search follows."""
    search = _Search(AlphaBeta(2, True), view)
    search.list_moves(2)
    return search.levels[2].moves


@final
class _Level:
    """The position with some number of plies left to search."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.game = Game(state)
        self.moves = Moves()


@final
class _Search:
    """The search for one move. `levels[n]` is the position with n plies left."""

    def __init__(self, player: AlphaBeta, view: View) -> None:
        self.player = player
        self.seat = view.seat
        self.depth: i64 = player.depth
        self.prune = player.prune
        self.own_turn_only = player.own_turn_only
        self.levels = vec[_Level]([_Level(view.blank()) for _ in range(player.depth + 1)])
        view.deal_into(self.levels[self.depth].state)

    def best_move(self) -> i64:
        root = self.levels[self.depth]
        if root.state.phase == ANSWERING:
            return self._answer(root.state)
        self.list_moves(self.depth)
        best = root.moves.codes[0]
        most = -_BEYOND
        for index in range(root.moves.count):
            code = root.moves.codes[index]
            value = self._after(code, self.depth, self.depth - 1, -_BEYOND, _BEYOND)
            if self.depth > 1:
                value += _HASTE * self._after(code, self.depth, 0, -_BEYOND, _BEYOND)
            if value > most:
                best, most = code, value
        return best

    def _answer(self, state: State) -> i64:
        """Accept a trade that would raise the value."""
        if state.seats[state.current].points + _TOO_CLOSE >= state.rules.goal:
            return REJECT
        traded = self.levels[0].state
        traded.copy_from(state)
        apply(traded, ACCEPT, BY_CHANCE)
        while traded.phase == ANSWERING:
            apply(traded, REJECT, BY_CHANCE)
        apply(traded, CONFIRM + self.seat, BY_CHANCE)
        return ACCEPT if self._value(0) > self._value(self.depth) else REJECT

    def _value(self, level: i64) -> float:
        return self.player.value(self.levels[level].game, self.seat)

    def _search(self, level: i64, alpha: float, beta: float) -> float:
        state, moves = self.levels[level].state, self.levels[level].moves
        mine = state.actor == self.seat
        if level == 0 or state.phase == OVER or (self.own_turn_only and not mine):
            return self._value(level)
        self.list_moves(level)
        best = -_BEYOND if mine else _BEYOND
        for index in range(moves.count):
            value = self._after(moves.codes[index], level, level - 1, alpha, beta)
            if mine and value > best:
                best = value
                alpha = max(alpha, value)
            elif not mine and value < best:
                best = value
                beta = min(beta, value)
            if alpha >= beta:
                break
        return best

    def _after(self, code: i64, level: i64, below: i64, alpha: float, beta: float) -> float:
        """The expected value of a move from one level, searched on from another."""
        expected = 0.0
        if code == ROLL:
            if below == 0:  # counting this roll's cards would make ending a turn look like a gain
                return self._value(level)
            for total in range(i64(2), 13):
                value = self._branch(code, dice_for(total), level, below, -_BEYOND, _BEYOND)
                expected += float(PIPS[total]) * value
            return expected / 36.0
        if code == END_TURN and below > 0:
            now = self._value(level)
            return now + _NEXT_TURN * (self._branch(code, BY_CHANCE, level, below, -_BEYOND, _BEYOND) - now)
        pile = chance_pile(self.levels[level].state, code)
        if not pile:
            return self._branch(code, BY_CHANCE, level, below, alpha, beta)
        for kind in range(KINDS):
            if count(pile, kind):
                expected += float(count(pile, kind)) * self._branch(
                    code, kind, level, below, -_BEYOND, _BEYOND
                )
        return expected / float(size(pile))

    def _branch(self, code: i64, outcome: i64, level: i64, below: i64, alpha: float, beta: float) -> float:
        state = self.levels[below].state
        state.copy_from(self.levels[level].state)
        apply(state, code, outcome)
        return self._search(below, alpha, beta)

    def list_moves(self, level: i64) -> None:
        state, moves = self.levels[level].state, self.levels[level].moves
        list_legal(state, moves)
        if self.prune and level > 1 and moves.count > _BEAM:
            sign = -1.0 if state.actor == self.seat else 1.0
            codes = moves.codes[: moves.count]
            ranked = sorted([(sign * self._after(code, level, 0, -_BEYOND, _BEYOND), code) for code in codes])
            moves.count = 0
            for _, code in ranked[:_BEAM]:
                moves.add(code)
