# compiled: catan
"""The inputs that depend only on the pieces on the board: production, ports, roads and room to settle.

Most moves in a search leave the pieces alone, so these are worked out again only when they have changed.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from arena.bots.catan.champion.packing import excess, flag, four, mix, steps, total
from arena.games.catan.engine.bits import lowest, popcount
from arena.games.catan.engine.board import ANY, NO_PORT, PIPS
from arena.games.catan.engine.geometry import EDGE_MASK, HALF, NODE_AND_NEIGHBORS, NODE_HIGH, NODE_LOW
from arena.games.catan.engine.piles import KINDS, ORE, WHEAT, count, size
from arena.games.catan.engine.state import MAX_CITIES, MAX_ROADS, MAX_SETTLEMENTS, SHARES, Seat, State

PIECE_WORDS: Final = 11
_EACH: Final = 0x01_01_01_01_01
# A ring is the nodes that a seat can reach with so many more roads.
_RINGS: Final = 3


@final
class PieceInputs:
    """These inputs for the latest position: PIECE_WORDS of `words` a seat, and their hash in `digests`."""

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
                new = _ends(low & state.free_low, high & state.free_high) & ~reached & ~state.buildings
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
                gaps += flag(_ends(low, high) & seat.reach & ~(1 << node) != 0)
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


def _ends(low: i64, high: i64) -> i64:
    nodes: i64 = 0
    while low:
        nodes |= EDGE_MASK[lowest(low)]
        low &= low - 1
    while high:
        nodes |= EDGE_MASK[HALF + lowest(high)]
        high &= high - 1
    return nodes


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
