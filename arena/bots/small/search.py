"""`@mcts`: Monte Carlo tree search for any state that hides nothing.

Each simulation plays a copy of the state, with fresh chance. The tree is keyed by the moves made, so one node
stands for all that chance can bring. Seats that move at once each pick by their own figures.
"""

import copy
from collections.abc import Sequence
from math import inf, log, sqrt
from random import Random
from typing import Any

from arena.bots.arguments import at_most
from arena.errors import UsageError
from arena.games.small.match import Searcher, moves_of, scores_of, seats_to_move
from arena.games.small.state import State

SIMULATIONS = 200
MAX_SIMULATIONS = 1_000_000
MAX_DEPTH = 300  # a game that is longer is judged by its scores so far
EXPLORATION = 1.0


class _Node:
    """A line of moves. `results` has, by seat and next move, the visits and the total score."""

    def __init__(self) -> None:
        self.visits = 0
        self.results: dict[tuple[int, str], list[float]] = {}
        self.children: dict[tuple[tuple[int, str], ...], _Node] = {}


class TreeSearch(Searcher):
    """Plays the move that its simulations visited most."""

    def __init__(self, simulations: int) -> None:
        self._simulations = simulations

    def start(self, seat: int, seed: int) -> None:
        self._rng = Random(seed)

    def search(self, state: State, rng: Random, seat: int) -> Any:
        moves = moves_of(state, seat)
        if len(moves) == 1:
            return moves[0]
        if (move := state.search(seat, self._simulations, self._rng.getrandbits(31))) is not None:
            return move
        root, self._lowest, self._highest = _Node(), inf, -inf
        for _ in range(self._simulations):
            self._simulate(root, copy.deepcopy(state, {id(rng): self._rng}))
        return max(moves, key=lambda move: root.results.get((seat, repr(move)), [0.0, 0.0]))

    def _simulate(self, root: _Node, state: State) -> None:
        node: _Node | None = root
        path: list[tuple[int, list[float]]] = []
        for _ in range(MAX_DEPTH):
            seats, together = seats_to_move(state)
            if not seats:
                break
            if node is None:
                moves = {seat: self._rng.choice(moves_of(state, seat)) for seat in seats}
            else:
                moves = {seat: self._select(node, seat, moves_of(state, seat)) for seat in seats}
                keys = tuple((seat, repr(move)) for seat, move in moves.items())
                path += [(key[0], node.results.setdefault(key, [0.0, 0.0])) for key in keys]
                node.visits += 1
                # The tree grows by one node a simulation. Past that, the moves are random.
                parent, node = node, node.children.get(keys)
                if node is None:
                    parent.children[keys] = _Node()
            state.apply(moves if together else moves[seats[0]])
        scores = scores_of(state)
        for seat, result in path:
            # Its lead over the best of the others is what wins a seat the game.
            lead = scores[seat] - max(scores[:seat] + scores[seat + 1 :], default=0.0)
            self._lowest, self._highest = min(self._lowest, lead), max(self._highest, lead)
            result[0] += 1
            result[1] += lead

    def _select(self, node: _Node, seat: int, moves: list[Any]) -> Any:
        """A move not tried yet, or else the one with the highest upper confidence bound."""
        results = [node.results.get((seat, repr(move))) for move in moves]
        if untried := [move for move, result in zip(moves, results, strict=True) if result is None]:
            return self._rng.choice(untried)
        reach = EXPLORATION * (self._highest - self._lowest or 1.0) * sqrt(log(node.visits))
        bounds = [total / visits + reach / sqrt(visits) for visits, total in filter(None, results)]
        return moves[bounds.index(max(bounds))]


def mcts(arguments: Sequence[str]) -> TreeSearch:
    at_most(1, "mcts", arguments)
    text = arguments[0].strip() if arguments else str(SIMULATIONS)
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MAX_SIMULATIONS):
        raise UsageError(f"@mcts takes from 1 to {MAX_SIMULATIONS} simulations, not {text!r}")
    return TreeSearch(int(text))
