# compiled: catan
"""The value of a position to a seat. `Weights` describes each feature."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from arena.bots.catan.weights import Weights
from arena.games.catan.engine.geometry import ends_of, lowest, popcount
from arena.games.catan.engine.piles import (
    BRICK,
    KINDS,
    KNIGHT_CARD,
    ORE,
    POINT_CARD,
    SHEEP,
    WHEAT,
    WOOD,
    count,
    size,
)
from arena.games.catan.engine.state import MAX_CITIES, MAX_ROADS, MAX_SETTLEMENTS, NOBODY, Seat, State

WIN: Final = 1e6


@final
@mypyc_attr(serializable=True)
class Evaluation:
    """A weighted sum of a position's features. It keeps the weights as native numbers."""

    def __init__(self, weights: Weights) -> None:
        self.points = float(weights.points)
        self.production = float(weights.production)
        self.ore_and_wheat = float(weights.ore_and_wheat)
        self.variety = float(weights.variety)
        self.ports = float(weights.ports)
        self.site = float(weights.site)
        self.next_site = float(weights.next_site)
        self.room = float(weights.room)
        self.hand = float(weights.hand)
        self.overflow = float(weights.overflow)
        self.city_progress = float(weights.city_progress)
        self.settlement_progress = float(weights.settlement_progress)
        self.cards = float(weights.cards)
        self.knights = float(weights.knights)
        self.road_length = float(weights.road_length)
        self.enemy_points = float(weights.enemy_points)
        self.enemy_production = float(weights.enemy_production)

    def of(self, state: State, index: i64) -> float:
        if state.winner != NOBODY:
            return WIN if state.winner == index else -WIN
        seat = state.seats[index]
        return (
            self.points * float(seat.score())
            + self.cards * float(size(seat.cards) - count(seat.cards, POINT_CARD))
            + self.knights * float(count(seat.played, KNIGHT_CARD))
            + self.road_length * float(seat.road_length)
            + self._income(state, seat)
            + self._expansion(state, seat)
            + self._hand(state, seat)
            + self._enemies(state, seat)
        )

    def _income(self, state: State, seat: Seat) -> float:
        pips = state.production(seat)
        kinds: i64 = 0
        saved: i64 = 0
        for kind in range(KINDS):
            kinds += min(count(seat.production, kind), i64(1))
            saved += count(seat.production, kind) * (4 - count(seat.rates, kind))
        return (
            self.production * float(size(pips))
            + self.ore_and_wheat * float(count(pips, ORE) + count(pips, WHEAT))
            + self.variety * float(kinds)
            + self.ports * float(saved)
        )

    def _expansion(self, state: State, seat: Seat) -> float:
        sites = seat.reach & state.free_nodes
        further: i64 = 0
        if seat.road_count < MAX_ROADS:
            further = ends_of(seat.links_low & state.free_low, seat.links_high & state.free_high)
        further &= state.free_nodes & ~sites
        return (
            self.site * float(_best_pips(state, sites))
            + self.next_site * float(_best_pips(state, further))
            + self.room * float(popcount(sites | further))
        )

    def _hand(self, state: State, seat: Seat) -> float:
        hand = seat.hand
        value = self.hand * float(size(hand))
        value += self.overflow * float(max(size(hand) - state.rules.discard_limit, i64(0)))
        if seat.settlements and popcount(seat.cities) < MAX_CITIES:
            value += self.city_progress * float(
                min(count(hand, ORE), i64(3)) + min(count(hand, WHEAT), i64(2))
            )
        if seat.reach & state.free_nodes and popcount(seat.settlements) < MAX_SETTLEMENTS:
            held = min(count(hand, WOOD), i64(1)) + min(count(hand, BRICK), i64(1))
            held += min(count(hand, SHEEP), i64(1)) + min(count(hand, WHEAT), i64(1))
            value += self.settlement_progress * float(held)
        return value

    def _enemies(self, state: State, seat: Seat) -> float:
        points: i64 = 0
        pips: i64 = 0
        for other in state.seats:
            if other is not seat:
                points = max(points, other.points)
                pips += size(state.production(other))
        mean_pips = float(pips) / float(len(state.seats) - 1)
        return self.enemy_points * float(points) + self.enemy_production * mean_pips


def _best_pips(state: State, nodes: i64) -> i64:
    best: i64 = 0
    while nodes:
        best = max(best, size(state.board.node_yield[lowest(nodes)]))
        nodes &= nodes - 1
    return best
