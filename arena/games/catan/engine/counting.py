# compiled: catan
"""Counting cards: what one seat can work out about the others' from the events that it saw.

Only a theft between two other seats hides a resource. So the counter keeps every *world*, a set of hands
that fits the events, with its probability: such a theft splits each world, and a payment rules some out.
"""

from typing import Final, final

from librt.random import Random
from librt.vecs import append, vec
from mypy_extensions import i64

from arena.games.catan.engine.codes import (
    ACCEPT,
    BUY_DEV,
    CITY,
    CONFIRM,
    GAIN,
    GIVES,
    MONOPOLY,
    OFFER,
    ROAD,
    SETTLEMENT,
    TAKES,
    kind_of,
    offer_gets,
    offer_gives,
    robber_victim,
)
from arena.games.catan.engine.events import code_in, is_theft, outcome_in, seat_in
from arena.games.catan.engine.piles import (
    CARD_COST,
    CITY_COST,
    FULL_DECK,
    KINDS,
    POINT_CARD,
    ROAD_COST,
    SETTLEMENT_COST,
    UNSEEN,
    count,
    covers,
    draw,
    one,
    size,
    squeezed,
)
from arena.games.catan.engine.rules import FREE
from arena.games.catan.engine.state import Seat, State

MOST_WORLDS: Final = 2000


@final
class CardCounter:
    """One seat's knowledge of all the hands.

    `hands` has four piles a world. Past `limit` worlds, the least likely are dropped.
    """

    def __init__(self, seat: i64, limit: i64 = MOST_WORLDS) -> None:
        self.seat = seat
        self.limit = limit
        self.hands = vec[i64]([0, 0, 0, 0])
        self.weights = vec[float]([1.0])
        self._read: i64 = 0
        self._offer: i64 = 0

    def catch_up(self, state: State) -> None:
        while self._read < state.logged:
            entry = state.log[self._read]
            self._read += 1
            self._see(seat_in(entry), code_in(entry), outcome_in(entry, self.seat))

    def expected(self, seat: i64, kind: i64) -> float:
        cards = 0.0
        total = 0.0
        for world in range(len(self.weights)):
            cards += self.weights[world] * float(count(self.hands[4 * world + seat], kind))
            total += self.weights[world]
        return cards / total

    def deal(self, state: State, rng: Random) -> None:
        """Replace all that this seat cannot see with a guess."""
        total = 0.0
        for weight in self.weights:
            total += weight
        left = rng.random() * total
        world: i64 = 0
        while world < len(self.weights) - 1 and left >= self.weights[world]:
            left -= self.weights[world]
            world += 1
        for seat in state.seats:
            if seat.index != self.seat:
                seat.hand = self.hands[4 * world + seat.index]
        _deal_development_cards(state, self.seat, rng)

    def _see(self, seat: i64, code: i64, outcome: i64) -> None:
        kind = kind_of(code)
        if kind == GAIN:
            self._add(seat, outcome)
        elif is_theft(code):
            self._steal(seat, robber_victim(code), outcome)
        elif kind == MONOPOLY:
            self._monopolize(seat, code - MONOPOLY, outcome)
        elif kind == OFFER:
            self._offer = code
            self._require(seat, offer_gives(code))
        elif kind == ACCEPT:
            self._require(seat, offer_gets(self._offer))
        elif kind == CONFIRM:
            self._move(seat, code - CONFIRM, offer_gives(self._offer))
            self._move(code - CONFIRM, seat, offer_gets(self._offer))
        elif code < OFFER:
            cost = _cost(code, outcome)
            if cost or TAKES[code]:
                self._require(seat, cost)
                self._add(seat, TAKES[code] - cost)

    def _add(self, seat: i64, pile: i64) -> None:
        for world in range(len(self.weights)):
            self.hands[4 * world + seat] += pile

    def _move(self, giver: i64, taker: i64, pile: i64) -> None:
        self._require(giver, pile)
        self._add(giver, -pile)
        self._add(taker, pile)

    def _require(self, seat: i64, pile: i64) -> None:
        """The seat has shown that it holds these cards."""
        fitting: i64 = 0
        for world in range(len(self.weights)):
            if covers(self.hands[4 * world + seat], pile):
                self._keep(world, fitting)
                fitting += 1
        if fitting:
            self._truncate(fitting)
        else:  # the true world was among those dropped
            for world in range(len(self.weights)):
                self._repair(4 * world, seat, pile)

    def _repair(self, first: i64, seat: i64, pile: i64) -> None:
        """Swap cards between the other seats until this one holds the pile."""
        for lacking in range(KINDS):
            for spare in range(KINDS):
                for other in range(first, first + 4):
                    while (
                        other - first not in (seat, self.seat)
                        and count(self.hands[first + seat], lacking) < count(pile, lacking)
                        and count(self.hands[first + seat], spare) > count(pile, spare)
                        and count(self.hands[other], lacking)
                    ):
                        self.hands[first + seat] += one(lacking) - one(spare)
                        self.hands[other] -= one(lacking) - one(spare)

    def _keep(self, world: i64, position: i64) -> None:
        if position != world:
            self.weights[position] = self.weights[world]
            for seat in range(i64(4)):
                self.hands[4 * position + seat] = self.hands[4 * world + seat]

    def _truncate(self, worlds: i64) -> None:
        if worlds < len(self.weights):
            self.weights = self.weights[:worlds]
            self.hands = self.hands[: 4 * worlds]

    def _monopolize(self, thief: i64, kind: i64, taken: i64) -> None:
        everything: i64 = 0
        for seat in range(i64(4)):
            pile = (taken >> 8 * seat & 255) * one(kind)
            self._require(seat, pile)
            self._add(seat, -pile)
            everything += pile
        # Nobody else has any left, so the thief already held all the rest that are out of the bank.
        rest: i64 = 0
        for seat in range(i64(4)):
            rest += count(self.hands[seat], kind)
        self._require(thief, rest * one(kind))
        self._add(thief, everything)

    def _steal(self, thief: i64, victim: i64, kind: i64) -> None:
        if kind != UNSEEN:
            self._require(victim, one(kind))
        hands, weights = vec[i64](), vec[float]()
        positions: dict[int, int] = {}
        total = 0.0
        for world in range(len(self.weights)):
            robbed = self.hands[4 * world + victim]
            for stolen in range(KINDS):
                if not count(robbed, stolen) or kind not in (UNSEEN, stolen):
                    continue
                weight = self.weights[world] * float(count(robbed, stolen))
                total += weight
                position: i64 = len(weights)
                if kind == UNSEEN:  # two hands decide a world: the viewer's is known, and so is the sum
                    key = squeezed(robbed - one(stolen)) << 25
                    key |= squeezed(self.hands[4 * world + thief] + one(stolen))
                    position = positions.setdefault(key, position)
                if position < len(weights):
                    weights[position] += weight
                    continue
                weights = append(weights, weight)
                for seat in range(i64(4)):
                    hands = append(hands, self.hands[4 * world + seat])
                hands[4 * position + victim] -= one(stolen)
                hands[4 * position + thief] += one(stolen)
        self.hands = hands
        self.weights = vec[float]([weight / total for weight in weights])
        if len(weights) > self.limit:
            self._drop_unlikely()

    def _drop_unlikely(self) -> None:
        least = sorted(self.weights)[-self.limit]
        kept: i64 = 0
        for world in range(len(self.weights)):
            if self.weights[world] >= least and kept < 2 * self.limit:  # many may tie
                self._keep(world, kept)
                kept += 1
        self._truncate(kept)


def _cost(code: i64, outcome: i64) -> i64:
    kind = kind_of(code)
    if kind == BUY_DEV:
        return CARD_COST
    if kind == CITY:
        return CITY_COST
    if kind in (ROAD, SETTLEMENT) and outcome != FREE:
        return ROAD_COST if kind == ROAD else SETTLEMENT_COST
    return GIVES[code]


def _deal_development_cards(state: State, viewer: i64, rng: Random) -> None:
    """Deal the unseen ones again. Each pile first shrinks to its size, which is all that is known of it."""
    unseen: i64 = FULL_DECK - state.seats[viewer].cards
    for seat in state.seats:
        unseen -= seat.played
        if seat.index != viewer:
            seat.cards = size(seat.cards)
    state.deck = size(state.deck)
    for _ in range(count(unseen, POINT_CARD)):
        unseen -= one(POINT_CARD)
        _deal_point_card(state, rng)
    for seat in state.seats:
        for _ in range(_blanks(seat.cards)):
            card = one(draw(unseen, rng))
            unseen -= card
            seat.cards += card - 1
    state.deck += unseen - size(unseen)
    if state.current != viewer:
        held, bought = state.seats[state.current].cards, size(state.bought)
        state.bought = 0
        for _ in range(bought):
            state.bought += one(draw(held - state.bought, rng))


def _deal_point_card(state: State, rng: Random) -> None:
    """Into a random blank, but not one that would have ended the game, while there is another."""
    for cautious in (True, False):
        blanks = _blanks(state.deck)
        for seat in state.seats:
            blanks += _room_for_point(state, seat, cautious)
        if blanks:
            position = rng.randrange(blanks)
            for seat in state.seats:
                position -= _room_for_point(state, seat, cautious)
                if position < 0:
                    seat.cards += one(POINT_CARD) - 1
                    return
            state.deck += one(POINT_CARD) - 1
            return


def _room_for_point(state: State, seat: Seat, cautious: bool) -> i64:
    return i64(0) if cautious and seat.score() + 1 >= state.rules.goal else _blanks(seat.cards)


def _blanks(pile: i64) -> i64:
    """The cards of a pile that have no kind yet."""
    blanks = size(pile)
    for kind in range(KINDS):
        blanks -= count(pile, kind)
    return blanks
