# compiled: catan
"""A search of all that the actor can do in a row.

A plan is a sequence of moves. It ends where the actor would stop, or at a move that draws a card, whose
outcomes are weighed by their odds. Orders of moves that lead to the same position are one plan.
"""

from typing import Final, final

from librt.random import Random
from librt.vecs import append, extend, vec
from mypy_extensions import i64

from arena.bots.catan.champion.evaluator import Evaluator
from arena.bots.catan.champion.inputs import flag, mix
from arena.games.catan.engine.board import PIPS
from arena.games.catan.engine.codes import BUY_DEV, END_TURN, ROBBER, SETTLEMENT, robber_tile, robber_victim
from arena.games.catan.engine.legal import Moves, list_legal
from arena.games.catan.engine.piles import KINDS, count, size
from arena.games.catan.engine.rules import BY_CHANCE, apply, card_played_by, chance_pile
from arena.games.catan.engine.state import (
    DISCARDING,
    FREE_ROAD,
    PLAYING,
    ROBBING,
    SETUP_ROAD,
    SETUP_SETTLEMENT,
    State,
)

_NO_STEP: Final = -1
_BUCKETS: Final = 1 << 12


@final
class TurnPlanner:
    """Lists the plans of positions, and values them in one batch.

    Each `search` adds plans, numbered on from `count`. Once the evaluator has weighed them, each has a
    `value`. All states must have the same number of seats.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.count: i64 = 0
        self._plans = vec[i64]([0] * 192)  # each one's last step, first position, and the pile it draws from
        self._steps = vec[i64]([0] * 128)  # each one's step before, and its code
        self._step_count: i64 = 0
        self._moves = Moves()
        # The positions of the search under way, breadth first.
        self._nodes = vec[State]()
        self._node_steps = vec[i64]()
        self._node_keys = vec[i64]()
        self._node_count: i64 = 0
        self._buckets = vec[i64]([0] * _BUCKETS)

    def clear(self) -> None:
        self.count = 0
        self._step_count = 0
        self.evaluator.clear()

    def search(self, root: State, limit: i64) -> None:
        """Past `limit` positions, those that wait are judged as they are. The root is not ROLLING."""
        self.evaluator.rows.pieces.forget()
        self._node_count = 0
        self._spare(root)
        self._keep(_NO_STEP, position_key(root))
        index: i64 = 0
        while index < self._node_count:
            node, step = self._nodes[index], self._node_steps[index]
            robbing = node.phase == ROBBING and root.phase != DISCARDING
            expands = index == 0 or robbing or (_goes_on(root, node) and self._node_count < limit)
            if node.phase == PLAYING or not expands:
                self._add_plan(step, self.evaluator.add_sibling(node), 0)
            if expands:
                self._expand(node, step)
            index += 1

    def add_line(self, root: State, codes: list[int]) -> None:
        """Add one plan, given by its moves."""
        self._node_count = 0
        node = self._spare(root)
        self._keep(_NO_STEP, 0)
        step: i64 = _NO_STEP
        for code in codes:
            step = self._add_step(step, code)
            if chance_pile(node, code):
                self.evaluator.rows.pieces.forget()
                self._add_draw(node, step, code)
                return
            apply(node, code, BY_CHANCE)
        self._add_plan(step, self.evaluator.add(node), 0)

    def luck(self, plan: i64, drawn: i64, seat: i64) -> float:
        """How much better than its mean a plan turns out with this kind of card."""
        position, pile = self._plans[3 * plan + 1], self._plans[3 * plan + 2]
        for kind in range(drawn):
            position += flag(count(pile, kind) > 0)
        return self.evaluator.chance(position, seat) - self.value(plan, seat)

    def value(self, plan: i64, seat: i64) -> float:
        position, pile = self._plans[3 * plan + 1], self._plans[3 * plan + 2]
        if not pile:
            return self.evaluator.chance(position, seat)
        expected = 0.0
        for kind in range(KINDS):
            if count(pile, kind):
                expected += float(count(pile, kind)) * self.evaluator.chance(position, seat)
                position += 1
        return expected / float(size(pile))

    def best(self, first: i64, end: i64, seat: i64) -> i64:
        """Of equal plans, the shortest."""
        best, most = first, -1.0
        for plan in range(first, end):
            value = self.value(plan, seat)
            if value > most:
                best, most = plan, value
        return best

    def roughly_best(self, first: i64, end: i64, seat: i64, noise: float, rng: Random) -> i64:
        """`noise` is the width of an even error in each plan's log odds."""
        best, most = first, -1.0
        for plan in range(first, end):
            value = self.value(plan, seat)
            value += noise * value * (1.0 - value) * (rng.random() - 0.5)
            if value > most:
                best, most = plan, value
        return best

    def codes(self, plan: i64) -> list[int]:
        """Empty for the plan to end the turn."""
        codes: list[int] = []
        step = self._plans[3 * plan]
        while step != _NO_STEP:
            codes.append(self._steps[2 * step + 1])
            step = self._steps[2 * step]
        codes.reverse()
        return codes

    def _expand(self, node: State, step: i64) -> None:
        moves = self._moves
        list_legal(node, moves)
        if node.phase == ROBBING:
            _drop_weak_robberies(node, moves)
        elif node.phase == SETUP_SETTLEMENT:
            _drop_poor_sites(node, moves)
        for index in range(moves.count):
            code = moves.codes[index]
            if code == BUY_DEV or code >= ROBBER:
                self._add_draw(node, self._add_step(step, code), code)
            elif code != END_TURN and (step == _NO_STEP or card_played_by(code) < 0):  # a card goes first
                child = self._spare(node)
                apply(child, code, BY_CHANCE)
                key = position_key(child)
                known = self._buckets[key & _BUCKETS - 1]
                if known >= self._node_count or self._node_keys[known] != key:
                    self._keep(self._add_step(step, code), key)

    def _add_draw(self, node: State, step: i64, code: i64) -> None:
        pile = chance_pile(node, code)
        self._add_plan(step, self.evaluator.count, pile)
        for kind in range(KINDS):
            if count(pile, kind) or (not pile and kind == 0):
                child = self._spare(node)
                apply(child, code, kind)
                self.evaluator.add_sibling(child)

    def _spare(self, original: State) -> State:
        """A copy in the first unused node."""
        if self._node_count == len(self._nodes):
            self._nodes = append(self._nodes, State(original.rules, original.board, original.copy_rng))
            self._node_steps = append(self._node_steps, 0)
            self._node_keys = append(self._node_keys, 0)
        state = self._nodes[self._node_count]
        state.rules, state.board = original.rules, original.board
        state.copy_from(original)
        return state

    def _keep(self, step: i64, key: i64) -> None:
        self._node_steps[self._node_count] = step
        self._node_keys[self._node_count] = key
        self._buckets[key & _BUCKETS - 1] = self._node_count
        self._node_count += 1

    def _add_step(self, before: i64, code: i64) -> i64:
        if 2 * self._step_count == len(self._steps):
            self._steps = extend(self._steps, self._steps[:])
        self._steps[2 * self._step_count] = before
        self._steps[2 * self._step_count + 1] = code
        self._step_count += 1
        return self._step_count - 1

    def _add_plan(self, step: i64, position: i64, pile: i64) -> None:
        if 3 * self.count == len(self._plans):
            self._plans = extend(self._plans, self._plans[:])
        self._plans[3 * self.count] = step
        self._plans[3 * self.count + 1] = position
        self._plans[3 * self.count + 2] = pile
        self.count += 1


def position_key(state: State) -> i64:
    """Tells apart the positions of one turn, by what the actor can see."""
    seat = state.seats[state.actor]
    key = mix(mix(state.turn << 8 | state.phase << 4 | state.free_roads << 2 | seat.index, 0), seat.hand)
    key = mix(mix(mix(key, state.free_low), state.free_high), seat.cards)
    return mix(mix(key, state.buildings), seat.cities)


def _goes_on(root: State, node: State) -> bool:
    if root.phase == DISCARDING:
        return node.phase == DISCARDING and node.actor == root.actor
    return node.phase in (PLAYING, FREE_ROAD, SETUP_ROAD)


def _drop_weak_robberies(state: State, moves: Moves) -> None:
    """Those that do under half the harm of the best one with the same victim."""
    most = vec[i64]([1, 0, 0, 0, 0])  # with no victim, a move must at least do harm
    for index in range(moves.count):
        code = moves.codes[index]
        most[robber_victim(code) + 1] = max(most[robber_victim(code) + 1], _harm(state, code))
    kept: i64 = 0
    for index in range(moves.count):
        code = moves.codes[index]
        if 2 * _harm(state, code) >= most[robber_victim(code) + 1]:
            moves.codes[kept] = code
            kept += 1
    if kept:
        moves.count = kept


def _harm(state: State, code: i64) -> i64:
    """The pips blocked: the victim's count twice, and the actor's own three times against it."""
    tile, victim = robber_tile(code), robber_victim(code)
    shares: i64 = 0
    for seat in state.seats:
        weight = 1 + flag(seat.index == victim) - 4 * flag(seat.index == state.actor)
        shares += weight * state.shares(tile, seat.index)
    return max(shares, i64(0)) * PIPS[state.board.numbers[tile]]


def _drop_poor_sites(state: State, moves: Moves) -> None:
    """Those with under three fifths of the best one's pips."""
    most: i64 = 0
    for index in range(moves.count):
        most = max(most, size(state.board.node_yield[moves.codes[index] - SETTLEMENT]))
    kept: i64 = 0
    for index in range(moves.count):
        code = moves.codes[index]
        if 5 * size(state.board.node_yield[code - SETTLEMENT]) >= 3 * most:
            moves.codes[kept] = code
            kept += 1
    moves.count = kept
