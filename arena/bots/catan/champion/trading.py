# compiled: catan
"""Offers and answers. A trade is judged by where the offerer's best plan leads with it and without it."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from arena.bots.catan.champion.plans import TurnPlanner
from arena.games.catan.engine.codes import ACCEPT, CANCEL, CONFIRM, REJECT, offer_code, offer_gets
from arena.games.catan.engine.piles import KINDS, covers, one
from arena.games.catan.engine.rules import BY_CHANCE, apply
from arena.games.catan.engine.state import ANSWERING, CONFIRMING, NOBODY, State
from arena.games.catan.library.game import View

NO_OFFER: Final = -1
_POSITIONS_A_SEARCH: Final = 60
_WORLDS: Final = 4
# Gains in log odds. Below the first, a gain may be the network's error.
_WORTH_IT: Final = 0.02
_PERSUASIVE: Final = 0.05


@final
class Trader:
    """Makes one decision about a trade: an offer, an answer or a confirmation."""

    def __init__(self, view: View, planner: TurnPlanner) -> None:
        self._view = view
        self._planner = planner
        self._guesses = vec[State]()

    def answer(self) -> i64:
        seat = self._view.seat
        return ACCEPT if _gain(self._chance(NOBODY), self._chance(seat)) > _WORTH_IT else REJECT

    def confirm(self, accepted: i64) -> i64:
        """With the partner who gains least from it, unless the trade no longer pays."""
        best: i64 = CANCEL
        most = self._chance(NOBODY)
        for partner in range(i64(4)):
            if accepted >> partner & 1:
                chance = self._chance(partner)
                if chance > most:
                    best, most = CONFIRM + partner, chance
        return best

    def offer(self, world: State, made: set[int]) -> i64:
        """The offer, but those already made, with the best gain times its odds of being taken."""
        seat = self._view.seat
        codes, partners, states = self._tempting(world, made)
        if not len(codes):
            return NO_OFFER
        plans = self._best_plans(append(states, world))
        planner, without = self._planner, plans[len(codes)]
        best: i64 = NO_OFFER
        most = 0.0
        for index in range(len(codes)):
            partner = partners[index]
            mine = _gain(planner.value(without, seat), planner.value(plans[index], seat))
            theirs = _gain(planner.value(without, partner), planner.value(plans[index], partner))
            worth = mine / (1.0 + math.exp(-theirs / _PERSUASIVE))
            if mine > _WORTH_IT and worth > most:
                best, most = codes[index], worth
        return best

    def _tempting(self, world: State, made: set[int]) -> tuple[vec[i64], vec[i64], vec[State]]:
        """Each offer that would better a partner's hand, with that partner and the position after it."""
        evaluator = self._planner.evaluator
        evaluator.clear()
        evaluator.add(world)
        trades: list[tuple[int, int, State]] = []
        for code in _offers(world.seats[world.actor].hand):
            for other in world.seats:
                if code not in made and other.index != world.actor and covers(other.hand, offer_gets(code)):
                    state = world.copy()
                    apply(state, code, BY_CHANCE)
                    _close(state, other.index)
                    evaluator.add_sibling(state)
                    trades.append((code, other.index, state))
        evaluator.weigh()
        codes, partners, states = vec[i64](), vec[i64](), vec[State]()
        for position, (offer, partner, after) in enumerate(trades):
            if evaluator.strength(position + 1, partner) > evaluator.strength(0, partner):
                codes, partners, states = (
                    append(codes, offer),
                    append(partners, partner),
                    append(states, after),
                )
        return codes, partners, states

    def _chance(self, partner: i64) -> float:
        """This seat's chance if the open offer ends in a trade with the partner, who may be NOBODY."""
        states = vec[State]()
        for world in self._worlds():
            state = world.copy()
            _close(state, partner)
            states = append(states, state)
        total = 0.0
        for plan in self._best_plans(states):
            total += self._planner.value(plan, self._view.seat)
        return total / float(len(states))

    def _worlds(self) -> vec[State]:
        """The same guesses for each side of a comparison."""
        while len(self._guesses) < _WORLDS:
            self._guesses = append(self._guesses, self._view.deal())
        return self._guesses

    def _best_plans(self, states: vec[State]) -> vec[i64]:
        planner = self._planner
        planner.clear()
        starts = vec[i64]([0])
        for state in states:
            planner.search(state, _POSITIONS_A_SEARCH)
            starts = append(starts, planner.count)
        planner.evaluator.weigh()
        plans = vec[i64]()
        for index in range(len(states)):
            plans = append(plans, planner.best(starts[index], starts[index + 1], states[index].actor))
        return plans


def _offers(hand: i64) -> list[int]:
    """One card, for one or two alike of the hand's: the offers that a learner's action space has."""
    codes: list[int] = []
    for wanted in range(KINDS):
        for kind in range(KINDS):
            for give in (2 * one(kind), one(kind)):
                if wanted != kind and covers(hand, give):
                    codes.append(offer_code(give, one(wanted)))
    return codes


def _close(state: State, partner: i64) -> None:
    while state.phase == ANSWERING:
        apply(state, ACCEPT if state.actor == partner else REJECT, BY_CHANCE)
    if state.phase == CONFIRMING:
        apply(state, CANCEL if partner == NOBODY else CONFIRM + partner, BY_CHANCE)


def _gain(before: float, after: float) -> float:
    """In log odds, with both chances kept off 0 and 1."""
    return math.log((after + 1e-6) / (1.0 + 1e-6 - after) * (1.0 + 1e-6 - before) / (before + 1e-6))
