# compiled: catan
"""A seat's position as a row of bytes. The same network reads every seat's row.

A position is judged between turns: whoever has rolled is taken to end its turn now.
"""

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from arena.bots.catan.champion.packing import excess, flag, four, mix, steps, total
from arena.bots.catan.champion.piece_inputs import PIECE_WORDS, PieceInputs
from arena.games.catan.engine.piles import (
    CARD_COST,
    CITY_COST,
    KINDS,
    KNIGHT_CARD,
    MONOPOLY_CARD,
    ORE,
    PLENTY_CARD,
    ROAD_COST,
    SETTLEMENT_COST,
    count,
    covers_any,
    size,
)
from arena.games.catan.engine.state import Seat, State

# What each group of bytes holds, with its number of words. Weights are only good for the same layout.
LAYOUT: Final = (
    "table 1, points 2, awards 3, cards 1, robber 1, hand 4, shortfalls 2, production 4, roads 2, sites 5"
)
_OWN_WORDS: Final = 14
WORDS: Final[i64] = _OWN_WORDS + PIECE_WORDS
INPUTS: Final = 8 * WORDS

_EACH: Final = 0x01_01_01_01_01
# A goal further than this from the leader's points looks no further.
_FARTHEST: Final = 12
_BUCKETS: Final = 1 << 13
# The rolls until a card comes, by the pips that bring it. Trades put a cap on it.
_ROLLS_FOR: Final = vec[i64]([72 // (2 * pips + 5) for pips in range(256)])


@final
class InputRows:
    """A batch of the network's inputs: `count` rows in `words`. A row is never added twice."""

    def __init__(self) -> None:
        self.words = vec[i64]([0] * (64 * WORDS))
        self.count: i64 = 0
        self.pieces = PieceInputs()
        self._digests = vec[i64]([0] * 64)
        self._buckets = vec[i64]([0] * _BUCKETS)

    def add(self, state: State, seat: Seat) -> i64:
        """The index of the seat's row. `pieces` must be up to date."""
        if self.count == len(self._digests):
            self.words = extend(self.words, self.words[:])
            self._digests = extend(self._digests, self._digests[:])
        words, first = self.words, WORDS * self.count
        words[first] = _table(state, seat)
        self._race(state, seat, first + 1)
        words[first + 6] = _cards(state, seat)
        words[first + 7] = _robber(state, seat)
        self._hand(state, seat, first + 8)
        digest = self.pieces.digests[seat.index]
        for index in range(first, first + _OWN_WORDS):
            digest = mix(digest, words[index])
        known = self._buckets[digest & _BUCKETS - 1]
        if known < self.count and self._digests[known] == digest:
            return known
        pieces = self.pieces.words
        for index in range(i64(PIECE_WORDS)):
            words[first + _OWN_WORDS + index] = pieces[PIECE_WORDS * seat.index + index]
        self._buckets[digest & _BUCKETS - 1] = self.count
        self._digests[self.count] = digest
        self.count += 1
        return self.count - 1

    def _race(self, state: State, seat: Seat, first: i64) -> None:
        """Points, Largest Army and Longest Road, against the best of the others."""
        points: i64 = 0
        army: i64 = 0
        knights: i64 = 0
        road: i64 = 0
        for other in state.seats:
            if other is not seat:
                points = max(points, other.score())
                army = max(army, count(other.played, KNIGHT_CARD))
                knights = max(knights, count(other.played + other.cards, KNIGHT_CARD))
                road = max(road, other.road_length)
        score, words = seat.score(), self.words
        goal = min(state.rules.goal, max(score, points) + _FARTHEST)
        needed, rival_needs = max(goal - score, 0), max(goal - points, 0)
        words[first] = steps(8 - needed, 7) | needed << 56
        words[first + 1] = steps(5 - rival_needs, 4) | (
            four(rival_needs, flag(score > points), flag(score >= points), flag(needed <= 0)) << 32
        )
        played, all_knights = count(seat.played, KNIGHT_CARD), count(seat.played + seat.cards, KNIGHT_CARD)
        has_army, has_road = state.army_holder == seat.index, state.road_holder == seat.index
        words[first + 2] = steps(played - max(army, 2) + 3, 5) | (
            four(flag(has_army), min(played, 6), min(all_knights, 7), 0) << 40
        )
        words[first + 3] = steps(all_knights - max(knights, 2) + 3, 6) | (
            four(flag(has_road), flag(road >= 5), 0, 0) << 48
        )
        words[first + 4] = steps(seat.road_length - max(road, 4) + 4, 7) | min(road, 12) << 56

    def _hand(self, state: State, seat: Seat, first: i64) -> None:
        """The cards of each kind in steps, the risk of a 7, and how near each purchase is."""
        words, hand = self.words, seat.hand >> 8
        some, several, many = excess(hand, _EACH), excess(hand, 2 * _EACH), excess(hand, 3 * _EACH)
        over = size(seat.hand) - state.rules.discard_limit
        lacking = _EACH - (seat.production >> 8) + excess(seat.production >> 8, _EACH)
        words[first] = hand - some | steps(over + 3, 3) << 40
        words[first + 1] = some - several | (
            four(min(size(seat.hand), 20), max(0, min(over, 12)), total(hand - several & lacking * 3), 0)
            << 40
        )
        ore = count(seat.hand, ORE)
        words[first + 2] = many - excess(many, 4 * _EACH) | (
            four(flag(ore >= 3), flag(over >= -3), min(_trades(seat, hand), 5), 0) << 40
        )
        words[first + 3] = 4 * _EACH - (seat.rates >> 8) | _shortfall(seat, ROAD_COST) << 40
        both = _shortfall(seat, SETTLEMENT_COST + ROAD_COST)
        words[first + 4] = (
            _shortfall(seat, SETTLEMENT_COST)
            | both << 24
            | (_wait(seat, SETTLEMENT_COST) << 48 | _wait(seat, SETTLEMENT_COST + ROAD_COST) << 56)
        )
        words[first + 5] = (
            _shortfall(seat, CITY_COST)
            | _shortfall(seat, CARD_COST) << 24
            | (_wait(seat, CITY_COST) << 48 | _wait(seat, CARD_COST) << 56)
        )


def _table(state: State, seat: Seat) -> i64:
    """A constant 1, the number of seats, the turns until this one rolls, and what is left of the setup."""
    players = state.rules.players
    wait = seat.index - state.current - flag(state.rolled)
    placements: i64 = 0
    picks: i64 = 0
    if state.turn <= 2 * players:
        wait = seat.index
        placements = flag(state.turn <= seat.index + 1) + flag(state.turn <= 2 * players - seat.index)
        if placements:
            picks = 2 * players - seat.index - state.turn
    wait += players * flag(wait < 0)
    return 1 | steps(players - 2, 2) << 8 | steps(wait, 3) << 24 | placements << 48 | picks << 56


def _cards(state: State, seat: Seat) -> i64:
    """Development cards, how many can still be bought, and what a monopoly would take."""
    haul: i64 = 0
    if count(seat.cards, MONOPOLY_CARD):
        others: i64 = 0
        for other in state.seats:
            others += other.hand * flag(other is not seat)
        for kind in range(KINDS):
            haul = max(haul, count(others, kind))
    knights = count(seat.cards, KNIGHT_CARD)
    return seat.cards >> 8 | four(flag(knights > 0), min(size(state.deck) + 2, 14) // 3, haul, 0) << 40


def _robber(state: State, seat: Seat) -> i64:
    """The pips that it blocks, and whether the seat can move it."""
    blocked = seat.production - state.production(seat)
    stuck = size(blocked) * flag(count(seat.cards, KNIGHT_CARD) == 0)
    return blocked | stuck << 48 | flag(blocked != 0) << 56


def _trades(seat: Seat, spare: i64) -> i64:
    """The cards that the bank would give for five counts."""
    cards: i64 = 0
    if covers_any(spare << 8, seat.rates):
        for kind in range(KINDS):
            held, rate = spare >> 8 * kind & 255, count(seat.rates, kind)
            cards += held // 3 if rate == 3 else held >> (rate >> 1)
    return cards


def _shortfall(seat: Seat, cost: i64) -> i64:
    """Three bytes: whether at most 2, 1 and 0 cards are missing, after trades and a Year of Plenty."""
    hand = seat.hand >> 8
    missing = total(excess(cost >> 8, hand)) - _trades(seat, excess(hand, cost >> 8))
    return steps(3 - missing + 2 * flag(count(seat.cards, PLENTY_CARD) > 0), 3)


def _wait(seat: Seat, cost: i64) -> i64:
    """About how many rolls it takes to collect what is missing."""
    missing = excess(cost >> 8, seat.hand >> 8)
    rolls: i64 = 0
    for kind in range(KINDS):
        rolls += (missing >> 8 * kind & 255) * _ROLLS_FOR[count(seat.production, kind)]
    return min(rolls, 60)
