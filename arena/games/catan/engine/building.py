# compiled: catan
"""Putting pieces on the board, and what follows from it: production, ports and Longest Road."""

from typing import Final

from mypy_extensions import i64

from arena.games.catan.engine.board import ANY, DESERT, NO_PORT
from arena.games.catan.engine.geometry import (
    EDGE_FROM,
    EDGE_MASK,
    EDGE_TO,
    EDGES,
    HALF,
    HIGH_BIT,
    LOW_BIT,
    NODE_AND_NEIGHBORS,
    NODE_HIGH,
    NODE_LOW,
    NODE_TILES,
    lowest,
)
from arena.games.catan.engine.piles import KINDS, count, one
from arena.games.catan.engine.state import NOBODY, SHARES, Seat, State

_AWARD_LENGTH: Final = 5


def place_settlement(state: State, seat: Seat, node: i64) -> None:
    seat.settlements |= 1 << node
    seat.reach |= 1 << node
    state.buildings |= 1 << node
    state.free_nodes &= ~NODE_AND_NEIGHBORS[node]
    _link(seat, 1 << node)
    _add_share(state, seat, node)
    _open_port(seat, state.board.node_port[node])
    for other in state.seats:
        if other is not seat and other.reach >> node & 1:
            _cut(state, other)


def place_city(state: State, seat: Seat, node: i64) -> None:
    seat.settlements ^= 1 << node
    seat.cities |= 1 << node
    _add_share(state, seat, node)


def place_road(state: State, seat: Seat, edge: i64) -> None:
    walls = _walls(state, seat)
    _link(seat, EDGE_MASK[edge] & ~seat.reach & ~walls)
    seat.reach |= EDGE_MASK[edge]
    seat.roads_low |= LOW_BIT[edge]
    seat.roads_high |= HIGH_BIT[edge]
    seat.road_count += 1
    state.free_low ^= LOW_BIT[edge]
    state.free_high ^= HIGH_BIT[edge]
    length = _longest_through(seat, edge, walls)
    if length > seat.road_length:
        seat.road_length = length
        if length >= _AWARD_LENGTH:
            _award_road(state)


def pass_award(state: State, old: i64, new: i64) -> None:
    if old != NOBODY:
        state.seats[old].points -= 2
    if new != NOBODY:
        state.seats[new].points += 2


def _add_share(state: State, seat: Seat, node: i64) -> None:
    board = state.board
    claims = state.claims[:]
    tiles = NODE_TILES[node] & (1 << board.tile_count) - 1
    while tiles:
        tile = lowest(tiles)
        tiles &= tiles - 1
        claims[SHARES + tile] += 1 << 8 * seat.index
        if board.terrain[tile] != DESERT:
            claims[4 * board.numbers[tile] + seat.index] += one(board.terrain[tile])
    state.claims = claims
    seat.production += board.node_yield[node]
    seat.points += 1


def _open_port(seat: Seat, port: i64) -> None:
    if port == NO_PORT:
        return
    rate: i64 = 3 if port == ANY else 2
    for kind in range(KINDS):
        saving = count(seat.rates, kind) - rate
        if saving > 0 and port in (ANY, kind):
            seat.rates -= saving * (one(kind) - 1)


def _walls(state: State, seat: Seat) -> i64:
    """The nodes where this seat's roads stop: opponents' buildings."""
    return state.buildings & ~(seat.settlements | seat.cities)


def _link(seat: Seat, nodes: i64) -> None:
    while nodes:
        node = lowest(nodes)
        nodes &= nodes - 1
        seat.links_low |= NODE_LOW[node]
        seat.links_high |= NODE_HIGH[node]


def _cut(state: State, seat: Seat) -> None:
    """An opponent has settled on this seat's road."""
    walls = _walls(state, seat)
    seat.links_low = 0
    seat.links_high = 0
    _link(seat, seat.reach & ~walls)
    seat.road_length = 0
    for edge in range(EDGES):
        if seat.roads_low & LOW_BIT[edge] or seat.roads_high & HIGH_BIT[edge]:
            seat.road_length = max(seat.road_length, _longest_through(seat, edge, walls))
    _award_road(state)


def _longest_through(seat: Seat, edge: i64, walls: i64) -> i64:
    low, high = seat.roads_low ^ LOW_BIT[edge], seat.roads_high ^ HIGH_BIT[edge]
    start, end = EDGE_FROM[edge], EDGE_TO[edge]
    if low & NODE_LOW[start] or high & NODE_HIGH[start]:
        # Each way from the first end costs a search from the second, so a dead end goes first.
        start, end = end, start
    return 1 + _trail(start, end, low, high, walls)


def _trail(node: i64, other_end: i64, low: i64, high: i64, walls: i64) -> i64:
    """The most roads that can be walked from `node` and then, unless it is -1, from `other_end`."""
    best: i64 = i64(0) if other_end < 0 else _trail(other_end, -1, low, high, walls)
    if walls >> node & 1:
        return best
    low_ways, high_ways = low & NODE_LOW[node], high & NODE_HIGH[node]
    while low_ways | high_ways:
        edge = lowest(low_ways or high_ways) + (i64(0) if low_ways else HALF)
        low_ways ^= LOW_BIT[edge]
        high_ways ^= HIGH_BIT[edge]
        beyond = EDGE_FROM[edge] + EDGE_TO[edge] - node
        best = max(best, 1 + _trail(beyond, other_end, low ^ LOW_BIT[edge], high ^ HIGH_BIT[edge], walls))
    return best


def _award_road(state: State) -> None:
    """A tied holder keeps Longest Road. Otherwise a tie, or no road of five, leaves it unowned."""
    best: i64 = _AWARD_LENGTH - 1
    holder: i64 = NOBODY
    for seat in state.seats:
        if seat.road_length > best:
            best = seat.road_length
            holder = seat.index
        elif seat.road_length == best:
            holder = NOBODY
    old = state.road_holder
    if old == NOBODY or best < _AWARD_LENGTH or state.seats[old].road_length < best:
        pass_award(state, old, holder)
        state.road_holder = holder
