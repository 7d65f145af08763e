# compiled: catan
"""Players that judge a move by random games. Each game starts from a new guess at the hidden cards."""

import operator
from math import log, sqrt
from typing import Final, SupportsIndex, final

from librt.random import Random
from mypy_extensions import i64, mypyc_attr

from arena.bots.catan.search import promising_moves
from arena.errors import UsageError
from arena.games.catan.engine.legal import Moves, list_legal
from arena.games.catan.engine.rules import BY_CHANCE, apply
from arena.games.catan.engine.state import NOBODY, OVER, State
from arena.games.catan.library.game import View
from arena.games.catan.library.player import Strategy

_EXPLORATION: Final = 0.7
# A game that cannot be won must not make each playout as long as the turn limit.
_PLAYOUT_TURNS: Final = 1000


def play_randomly(state: State, moves: Moves, rng: Random) -> None:
    last_turn = state.turn + _PLAYOUT_TURNS
    while state.phase != OVER and state.turn < last_turn:
        list_legal(state, moves)
        apply(state, moves.codes[0] if moves.count == 1 else moves.at_random(rng), BY_CHANCE)


def _positive(name: str, count: SupportsIndex) -> int:
    number = operator.index(count)
    if number < 1:
        raise UsageError(f"{name} must be 1 or more, not {number}")
    return number


def _reward(state: State, seat: i64) -> float:
    if state.winner == NOBODY:
        return 1.0 / float(state.rules.players)
    return 1.0 if state.winner == seat else 0.0


@mypyc_attr(allow_interpreted_subclasses=True)
class Playouts(Strategy):
    """Picks the move that wins most often when `playouts` random games are played after it."""

    def __init__(self, playouts: SupportsIndex = 25) -> None:
        self.playouts = _positive("playouts", playouts)

    def pick(self, view: View) -> i64:
        best = view.moves.codes[0]
        if view.moves.count == 1:
            return best
        state, moves = view.blank(), Moves()
        most = -1.0
        for code in view.moves.codes[: view.moves.count]:
            wins = view.rng.random() / 100  # breaks ties
            for _ in range(self.playouts):
                view.deal_into(state)
                apply(state, code, BY_CHANCE)
                play_randomly(state, moves, view.rng)
                wins += _reward(state, view.seat)
            if wins > most:
                best, most = code, wins
        return best


@final
class _Node:
    """A move by `seat`. Chance has no nodes: the luck of all visits is pooled."""

    def __init__(self, seat: i64) -> None:
        self.seat = seat
        self.visits = 0.0
        self.offered = 1.0  # the simulations in which the move was legal
        self.wins = 0.0
        self.children: dict[int, _Node] = {}

    def promise(self) -> float:
        return self.wins / self.visits + _EXPLORATION * sqrt(log(self.offered) / self.visits)


@mypyc_attr(allow_interpreted_subclasses=True)
class MonteCarlo(Strategy):
    """Monte Carlo tree search (UCT) over what the seat knows, with `simulations` games a move.

    With `prune`, it chooses among the few moves that look best at once.
    """

    def __init__(self, simulations: SupportsIndex = 100, prune: bool = False) -> None:
        self.prune = prune
        self.simulations = _positive("simulations", simulations)

    def pick(self, view: View) -> i64:
        best = view.moves.codes[0]
        if view.moves.count == 1:
            return best
        state, moves, root = view.blank(), Moves(), _Node(NOBODY)
        first = promising_moves(view) if self.prune else None
        for _ in range(self.simulations):
            view.deal_into(state)
            path = _descend(root, state, moves, view.rng, first)
            play_randomly(state, moves, view.rng)
            for node in path:
                node.visits += 1.0
                node.wins += _reward(state, node.seat)
        most = -1.0
        for key, node in root.children.items():
            if node.visits + node.wins > most:
                best, most = key >> 2, node.visits + node.wins
        return best


def _descend(node: _Node, state: State, moves: Moves, rng: Random, first: Moves | None) -> list[_Node]:
    """Follow the most promising moves until one is new. The first is one of `first`, if that is given."""
    path: list[_Node] = []
    while state.phase != OVER and (not path or node.visits > 0.0):
        list_legal(state, moves)
        code = moves.codes[0]
        if moves.count > 1:
            code = _select(node, state.actor, moves if path or first is None else first, rng)
            node = node.children.setdefault(code << 2 | state.actor, _Node(state.actor))
            path.append(node)
        apply(state, code, BY_CHANCE)
    return path


def _select(node: _Node, actor: i64, moves: Moves, rng: Random) -> i64:
    best: i64 = 0
    most = -1.0
    for index in range(moves.count):
        child = node.children.get(moves.codes[index] << 2 | actor)
        if child is not None:
            child.offered += 1.0
        promise = 100.0 + rng.random() if child is None else child.promise()
        if promise > most:
            best, most = moves.codes[index], promise
    return best
