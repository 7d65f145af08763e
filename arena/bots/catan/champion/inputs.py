# compiled: catan
"""The network's inputs: a seat's position as a row of bytes. The same network reads every seat's row.

A position is valued between turns: whoever has rolled is taken to end its turn now. The bytes are worked out
eight at a time, in one integer, and NumPy reads the integers as bytes.
"""

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from arena.games.catan.engine.board import ANY, NO_PORT, PIPS
from arena.games.catan.engine.geometry import (
    NODE_AND_NEIGHBORS,
    NODE_HIGH,
    NODE_LOW,
    ends_of,
    lowest,
    popcount,
)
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
    WHEAT,
    count,
    covers_any,
    size,
)
from arena.games.catan.engine.state import MAX_CITIES, MAX_ROADS, MAX_SETTLEMENTS, SHARES, Seat, State

_ONES: Final = 0x01_01_01_01_01_01_01_01
_TOP_BITS: Final = 0x80_80_80_80_80
_HASH_MASK: Final = (1 << 62) - 1
_ODD: Final = 0x1E3779B97F4A7C15

PIECE_WORDS: Final = 11
_EACH: Final = 0x01_01_01_01_01
# A ring is the nodes that a seat can reach with so many more roads.
_RINGS: Final = 3

# What each group of bytes holds, with its number of words. Weights are only good for the same layout.
LAYOUT: Final = (
    "table 1, points 2, awards 3, cards 1, robber 1, hand 4, shortfalls 2, production 4, roads 2, sites 5"
)
_OWN_WORDS: Final = 14
WORDS: Final[i64] = _OWN_WORDS + PIECE_WORDS
INPUTS: Final = 8 * WORDS

# A goal further than this from the leader's points looks no further.
_FARTHEST: Final = 12
_BUCKETS: Final = 1 << 13
# The rolls until a card comes, by the pips that bring it. Trades put a cap on it.
_ROLLS_FOR: Final = vec[i64]([72 // (2 * pips + 5) for pips in range(256)])


def four(first: i64, second: i64, third: i64, fourth: i64) -> i64:
    return first | second << 8 | third << 16 | fourth << 24


def steps(number: i64, width: i64) -> i64:
    """`width` bytes, at most 7, of which the first `number` are 1."""
    return _ONES & (1 << 8 * max(i64(0), min(number, width))) - 1


def flag(condition: bool) -> i64:
    return i64(condition)


def excess(counts: i64, others: i64) -> i64:
    """For each of five bytes below 128, how far one is above the other, or 0."""
    difference = (counts | _TOP_BITS) - others
    return difference & (difference >> 7 & _ONES) * 127


def total(counts: i64) -> i64:
    """The sum of five bytes."""
    return counts * 0x01_01_01_01_01 >> 32 & 255


def mix(digest: i64, word: i64) -> i64:
    """One step of a hash. The mask makes it the same whether or not the product wraps."""
    digest = (digest ^ word) * _ODD & _HASH_MASK
    return digest ^ digest >> 29


@final
class PieceInputs:
    """The inputs that depend only on the pieces on the board: production, ports, roads and room to settle.

    Most moves in a search leave the pieces alone, so these are worked out again only when they have changed.
    `words` has PIECE_WORDS for each seat, and `digests` their hash.
    """

    def __init__(self) -> None:
        self.words = vec[i64]([0] * (4 * PIECE_WORDS))
        self.digests = vec[i64]([0] * 4)
        self._within = vec[i64]([0] * (4 * _RINGS))
        self._free_low: i64 = -1
        self._free_high: i64 = -1
        self._pieces: i64 = -1

    def forget(self) -> None:
        """Call it before a position that does not follow from the last one's turn."""
        self._pieces = -1

    def update(self, state: State) -> None:
        pieces: i64 = 0
        for seat in state.seats:
            pieces = mix(mix(pieces, seat.settlements), seat.cities)
        built = pieces != self._pieces
        if not built and state.free_low == self._free_low and state.free_high == self._free_high:
            return
        self._pieces, self._free_low, self._free_high = pieces, state.free_low, state.free_high
        for seat in state.seats:
            self._explore(state, seat)
        for seat in state.seats:
            first = PIECE_WORDS * seat.index
            if built:
                self._production(state, seat, first)
            self._network(state, seat, first + 4)
            self._sites(state, seat, first + 6)
            digest: i64 = 0
            for index in range(first, first + PIECE_WORDS):
                digest = mix(digest, self.words[index])
            self.digests[seat.index] = digest

    def _explore(self, state: State, seat: Seat) -> None:
        reached = seat.reach
        self._within[_RINGS * seat.index] = reached
        low, high = seat.links_low, seat.links_high
        for ring in range(i64(1), i64(_RINGS)):
            if seat.road_count + ring <= MAX_ROADS:
                new = ends_of(low & state.free_low, high & state.free_high) & ~reached & ~state.buildings
                reached |= new
                low, high = 0, 0
                while new and ring + 1 < _RINGS:
                    node = lowest(new)
                    new &= new - 1
                    low |= NODE_LOW[node]
                    high |= NODE_HIGH[node]
            self._within[_RINGS * seat.index + ring] = reached

    def _production(self, state: State, seat: Seat, first: i64) -> None:
        """Each resource's pips, whole and capped, and what ports add to them."""
        pips = seat.production >> 8
        has = pips - excess(pips, _EACH)
        traded: i64 = 0
        for kind in range(KINDS):
            traded |= count(seat.production, kind) * (4 - count(seat.rates, kind)) >> 1 << 8 * kind
        rolls: i64 = 0
        for number in range(i64(2), i64(13)):
            rolls += PIPS[number] * flag(state.claims[4 * number + seat.index] != 0)
        exposed: i64 = 0
        for tile in range(state.board.tile_count):
            shares = state.claims[SHARES + tile] >> 8 * seat.index & 255
            exposed = max(exposed, shares * PIPS[state.board.numbers[tile]])
        rates = 4 * _EACH - (seat.rates >> 8)
        self.words[first] = seat.production | rolls << 48 | exposed << 56
        self.words[first + 1] = pips - excess(pips, 3 * _EACH) | steps(total(has) - 2, 3) << 40
        self.words[first + 2] = pips - excess(pips, 7 * _EACH) | _city_sites(state, seat) << 40
        self.words[first + 3] = traded | total(traded) << 40 | total(rates) << 48 | flag(rates != 0) << 56

    def _network(self, state: State, seat: Seat, first: i64) -> None:
        """The pieces in stock, and what tells whether the longest road can grow: open ends, and gaps."""
        tips: i64 = 0
        gaps: i64 = 0
        nodes: i64 = 0
        left = seat.reach
        while left:
            node = lowest(left)
            left &= left - 1
            nodes += 1
            low, high = NODE_LOW[node] & seat.roads_low, NODE_HIGH[node] & seat.roads_high
            if (low == 0 or high == 0) and (low | high) & (low | high) - 1 == 0:
                low = NODE_LOW[node] & seat.links_low & state.free_low
                high = NODE_HIGH[node] & seat.links_high & state.free_high
                tips += flag(low | high != 0)
                gaps += flag(ends_of(low, high) & seat.reach & ~(1 << node) != 0)
        settlements, cities = popcount(seat.settlements), popcount(seat.cities)
        room = popcount(self._within[_RINGS * seat.index + _RINGS - 1]) - nodes
        shape = four(min(tips, 3), min(gaps, 2), flag(nodes - seat.road_count > 1), min(room, 12))
        self.words[first] = shape | four(seat.road_count, settlements, cities, seat.road_length) << 32
        stock = four(
            flag(settlements == 0),
            flag(settlements == MAX_SETTLEMENTS),
            flag(settlements >= MAX_SETTLEMENTS - 1),
            flag(cities == MAX_CITIES),
        )
        self.words[first + 1] = stock | steps(seat.road_count - MAX_ROADS + 4, 4) << 32

    def _sites(self, state: State, seat: Seat, first: i64) -> None:
        """Each ring's sites: how many, how good, and whether a rival is as near."""
        wants = _wants(seat)
        inner: i64 = 0
        rivals_nearer: i64 = 0
        apart: i64 = 0
        best_node: i64 = -1
        best_worth: i64 = 0
        for ring in range(i64(_RINGS)):
            rivals_as_near: i64 = 0
            for other in state.seats:
                if other is not seat:
                    rivals_as_near |= self._within[_RINGS * other.index + ring]
            within = self._within[_RINGS * seat.index + ring] & state.free_nodes
            sites = within & ~inner
            most: i64 = 0
            safe: i64 = 0
            open_to: i64 = 0
            pips: i64 = 0
            port: i64 = 0
            left = sites
            while left:
                node = lowest(left)
                left &= left - 1
                yields, gain = state.board.node_yield[node], _port_gain(state, seat, node)
                worth = ((yields >> 8) * wants >> 32 & 255) + gain + 4 >> 2
                most, pips, port = max(most, worth), max(pips, size(yields)), max(port, gain)
                if not rivals_as_near & NODE_AND_NEIGHBORS[node]:
                    safe = max(safe, worth)
                if not rivals_nearer >> node & 1:
                    open_to = max(open_to, worth)
                if worth * (_RINGS + 1 - ring) > best_worth:
                    best_node, best_worth = node, worth * (_RINGS + 1 - ring)
            fitting = _fitting(within)
            apart |= steps(fitting, 2) << 16 * ring
            self.words[first + ring] = four(flag(sites != 0), most, safe, open_to) | (
                four(pips, min(port, 60), flag(safe != 0), min(fitting, 5)) << 32
            )
            inner, rivals_nearer = within, rivals_as_near
        self.words[first + 3] = apart | best_worth << 48
        self.words[first + 4] = i64(0) if best_node < 0 else state.board.node_yield[best_node]


def _fitting(sites: i64) -> i64:
    """About how many settlements the distance rule lets these sites hold."""
    fitting: i64 = 0
    while sites:
        sites &= ~NODE_AND_NEIGHBORS[lowest(sites)]
        fitting += 1
    return fitting


def _wants(seat: Seat) -> i64:
    """A weight for each resource, in reverse order, so that one product weighs a node's yield."""
    wants: i64 = 0
    for kind in range(KINDS):
        pips = count(seat.production, kind)
        wants = wants << 8 | 3 + flag(pips < 5) + flag(pips < 2) + flag(count(seat.rates, kind) == 2)
    return wants


def _port_gain(state: State, seat: Seat, node: i64) -> i64:
    port = state.board.node_port[node]
    if port == NO_PORT:
        return 0
    production = seat.production + state.board.node_yield[node]
    if port != ANY:
        return count(production, port) * (count(seat.rates, port) - 2)
    return size(production) >> 1 if seat.rates & 0x04_04_04_04_04_00 else i64(0)


def _city_sites(state: State, seat: Seat) -> i64:
    """Three bytes: the pips of the best settlement and of the next best, and the lesser of ore and wheat."""
    best: i64 = 0
    second: i64 = 0
    left = seat.settlements
    while left:
        pips = size(state.board.node_yield[lowest(left)])
        left &= left - 1
        best, second = max(best, pips), max(second, min(best, pips))
    return best | second << 8 | min(min(count(seat.production, WHEAT), count(seat.production, ORE)), 60) << 16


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
