# compiled: catan
"""What a learner sees of a game. Environments, datasets and trained players all look through an `Encoder`.

Every value is a byte. `names` has their order, which the code here follows.
"""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64, u8

from arena.games.catan.engine.board import NO_PORT, PIPS
from arena.games.catan.engine.codes import OFFER, offer_gets, offer_gives
from arena.games.catan.engine.errors import IllegalAction
from arena.games.catan.engine.geometry import (
    EDGE_FROM,
    EDGE_TO,
    HALF,
    NODE_POINTS,
    NODES,
    TILE_MASK,
    TILES,
    lowest,
    popcount,
)
from arena.games.catan.engine.legal import Moves, offers_left
from arena.games.catan.engine.piles import KINDS, count, covers, size
from arena.games.catan.engine.state import MAX_CITIES, MAX_ROADS, MAX_SETTLEMENTS, OVER, Seat, State
from arena.games.catan.features import names

ACTION_COUNT: Final[i64] = len(names.ACTION_NAMES)
NO_ACTION: Final = -1
_NUMBERS: Final[list[object]] = list(range(ACTION_COUNT))  # made once, since a list of them is made a step
_FIRST_OFFER: Final[i64] = [name.startswith("OFFER") for name in names.ACTION_NAMES].index(True)
_OFFER_GIVES: Final = vec[i64]([offer_gives(code) for code in names.action_codes(2, 0)[_FIRST_OFFER:]])

_PER_TILE: Final = 8
_PER_PORT: Final = 6
_PORT_BYTES: Final = 54
_PER_SEAT: Final = 180
_NO_PILES: Final = vec[i64]([0] * len(names.numeric_features(4)))
# A node's place in the tensor, counted in cells. An edge lies halfway between its nodes.
_CELLS: Final = vec[i64]([2 * (p[0] + 5) * names.TENSOR_HEIGHT + 2 * ((p[1] + 8) // 3) for p in NODE_POINTS])


@final
class ObservationLayout:
    """Where each part lies in an observation's bytes: the vector, the tensor if wanted, then the mask."""

    def __init__(self, players: i64, tensor: bool) -> None:
        self.players = players
        self.channels: i64 = len(names.tensor_channels(players)) if tensor else 0
        self.tiles: i64 = len(names.numeric_features(players))
        self.ports: i64 = self.tiles + _PER_TILE * TILES
        self.pieces: i64 = self.ports + _PORT_BYTES
        self.tensor: i64 = self.pieces + _PER_SEAT * players
        self.mask: i64 = self.tensor + self.channels * i64(names.TENSOR_WIDTH * names.TENSOR_HEIGHT)
        self.size: i64 = self.mask + ACTION_COUNT
        # By viewer: the code of each action, and the action of each code below OFFER.
        self.codes = vec[i64]([code for seat in range(players) for code in names.action_codes(players, seat)])
        self.actions = vec[i64]([NO_ACTION] * (OFFER * players))
        for seat in range(players):
            for action in range(_FIRST_OFFER):
                code = self.codes[seat * ACTION_COUNT + action]
                if code >= 0:
                    self.actions[seat * OFFER + code] = action


@final
class Encoder:
    """Writes what one seat sees as bytes, and translates between its action numbers and codes.

    The observation lies in `buffer`, from `start` on. Only changes on the board are written again.
    """

    def __init__(self, layout: ObservationLayout, buffer: Any, start: i64) -> None:
        self.layout = layout
        self.buffer: vec[u8] = buffer  # mypyc never frees an argument from Python that is declared a vec
        self.start = start
        self.seat: i64 = 0
        self.shows_offers = True
        self.valid = vec[i64]([0] * ACTION_COUNT)
        self.valid_count: i64 = 0
        self._drawn = vec[i64]()  # four masks a seat
        self._piles = vec[i64]()  # by their place among the features
        self._phase: i64 = 0
        self._robber: i64 = -1

    def begin(self, state: State, seat: i64) -> None:
        """Turn to a new game."""
        layout, board, start = self.layout, state.board, self.start
        buffer = self.buffer
        for index in range(start, start + layout.size):
            buffer[index] = 0
        self.seat = seat
        self.valid_count = 0
        self._drawn = _NO_PILES[:16]
        self._piles = _NO_PILES[:]
        self._robber = -1
        for tile in range(board.tile_count):
            self.buffer[start + layout.tiles + _PER_TILE * tile + board.terrain[tile]] = 1
            self.buffer[start + layout.tiles + _PER_TILE * tile + 6] = u8(PIPS[board.numbers[tile]])
        for port in range(len(board.harbors)):
            self.buffer[start + layout.ports + _PER_PORT * port + board.harbors[port]] = 1
        for node in range(board.node_count if layout.channels else 0):
            at = start + layout.tensor + _CELLS[node] * layout.channels + 2 * layout.players
            for kind in range(KINDS):
                self.buffer[at + kind] = u8(count(board.node_yield[node], kind))
            if board.node_port[node] != NO_PORT:
                self.buffer[at + KINDS + 1 + board.node_port[node]] = 1

    def update(self, state: State, moves: Moves) -> None:
        """`moves` are the actor's legal ones."""
        asked = state.actor == self.seat and state.phase != OVER
        at = self._put_own(state, self._put_turn(state, asked))
        index = self.seat
        for place in range(self.layout.players):
            seat = state.seats[index]
            at = self._put_seat(at, state, seat)
            self._draw_pieces(seat, place)
            index = index + 1 if index + 1 < self.layout.players else 0
        if state.robber != self._robber:
            if self._robber >= 0:
                self._draw_robber(self._robber, 0)
            self._robber = state.robber
            self._draw_robber(state.robber, 1)
        self._clear_mask()
        if asked:
            self._fill_mask(state, moves)

    def valid_actions(self) -> list[int]:
        actions: list[Any] = [None] * self.valid_count
        for index in range(self.valid_count):
            actions[index] = _NUMBERS[self.valid[index]]
        return actions

    def marks(self, action: i64) -> bool:
        return 0 <= action < ACTION_COUNT and self.buffer[self.start + self.layout.mask + action] == 1

    def code(self, action: i64) -> i64:
        if not 0 <= action < ACTION_COUNT:
            raise IllegalAction(f"an action is a number from 0 to {ACTION_COUNT - 1}, not {action}")
        code = self.layout.codes[self.seat * ACTION_COUNT + action]
        if code < 0:
            raise IllegalAction(f"{names.ACTION_NAMES[action]} names a seat that is not at the table")
        return code

    def action(self, code: i64) -> i64:
        """`NO_ACTION` for an offer that the action space lacks."""
        if code < OFFER:
            return self.layout.actions[self.seat * OFFER + code]
        for action in range(_FIRST_OFFER, ACTION_COUNT):
            if self.layout.codes[action] == code:
                return action
        return NO_ACTION

    def _put_turn(self, state: State, asked: bool) -> i64:
        buffer, at = self.buffer, self.start
        buffer[at + self._phase] = 0
        if asked:
            self._phase = state.phase
            buffer[at + state.phase] = 1
        at += OVER
        buffer[at] = 1 if state.rolled else 0
        buffer[at + 1] = 1 if state.card_played else 0
        buffer[at + 2] = u8(state.free_roads)
        buffer[at + 3] = u8(offers_left(state) if asked and self.shows_offers else 0)
        at = self._put_pile(at + 4, offer_gives(state.offer) if state.offer else 0, KINDS)
        at = self._put_pile(at, offer_gets(state.offer) if state.offer else 0, KINDS)
        at = self._put_pile(at, state.bank, KINDS)
        buffer[at] = u8(size(state.deck))
        return at + 1

    def _put_own(self, state: State, at: i64) -> i64:
        """The only secrets that are read: the viewer's own."""
        buffer, seat = self.buffer, state.seats[self.seat]
        buffer[at] = u8(seat.score())
        at = self._put_pile(at + 1, seat.hand, KINDS)
        at = self._put_pile(at, seat.cards, KINDS)
        return self._put_pile(at, state.bought if state.current == self.seat else 0, KINDS)

    def _put_seat(self, at: i64, state: State, seat: Seat) -> i64:
        buffer = self.buffer
        buffer[at] = 1 if state.current == seat.index else 0
        buffer[at + 1] = u8(seat.points)
        buffer[at + 2] = 1 if state.road_holder == seat.index else 0
        buffer[at + 3] = 1 if state.army_holder == seat.index else 0
        buffer[at + 4] = u8(MAX_ROADS - seat.road_count)
        buffer[at + 5] = u8(MAX_SETTLEMENTS - popcount(seat.settlements))
        buffer[at + 6] = u8(MAX_CITIES - popcount(seat.cities))
        buffer[at + 7] = u8(seat.road_length)
        buffer[at + 8] = u8(size(seat.hand))
        buffer[at + 9] = u8(size(seat.cards))
        buffer[at + 10] = u8(seat.discards)
        buffer[at + 11] = u8(state.accepted >> seat.index & 1)
        at = self._put_pile(at + 12, seat.played, KINDS - 1)
        at = self._put_pile(at, state.production(seat), KINDS)
        return self._put_pile(at, seat.rates, KINDS)

    def _put_pile(self, at: i64, pile: i64, kinds: i64) -> i64:
        if pile != self._piles[at - self.start]:
            self._piles[at - self.start] = pile
            buffer = self.buffer
            for kind in range(kinds):
                buffer[at + kind] = u8(count(pile, kind))
        return at + kinds

    def _draw_pieces(self, seat: Seat, place: i64) -> None:
        drawn, first = self._drawn, 4 * place
        nodes = seat.settlements ^ drawn[first] | seat.cities ^ drawn[first + 1]
        low, high = seat.roads_low ^ drawn[first + 2], seat.roads_high ^ drawn[first + 3]
        if not nodes | low | high:
            return
        drawn[first], drawn[first + 1] = seat.settlements, seat.cities
        drawn[first + 2], drawn[first + 3] = seat.roads_low, seat.roads_high
        at = self.start + self.layout.pieces + _PER_SEAT * place
        while nodes:
            node = lowest(nodes)
            nodes &= nodes - 1
            settlement, city = seat.settlements >> node & 1, seat.cities >> node & 1
            self.buffer[at + node] = u8(settlement)
            self.buffer[at + NODES + node] = u8(city)
            self._paint(_CELLS[node], 2 * place, settlement + 2 * city)
        self._draw_roads(place, 0, low)
        self._draw_roads(place, HALF, high)

    def _draw_roads(self, place: i64, first: i64, edges: i64) -> None:
        while edges:
            edge = first + lowest(edges)
            edges &= edges - 1
            self.buffer[self.start + self.layout.pieces + _PER_SEAT * place + 2 * NODES + edge] = 1
            self._paint(_CELLS[EDGE_FROM[edge]] + _CELLS[EDGE_TO[edge]] >> 1, 2 * place + 1, 1)

    def _draw_robber(self, tile: i64, value: i64) -> None:
        self.buffer[self.start + self.layout.tiles + _PER_TILE * tile + 7] = u8(value)
        nodes = TILE_MASK[tile]
        while nodes:
            self._paint(_CELLS[lowest(nodes)], 2 * self.layout.players + KINDS, value)
            nodes &= nodes - 1

    def _paint(self, cell: i64, channel: i64, value: i64) -> None:
        if self.layout.channels:
            self.buffer[self.start + self.layout.tensor + cell * self.layout.channels + channel] = u8(value)

    def _clear_mask(self) -> None:
        buffer, valid, mask = self.buffer, self.valid, self.start + self.layout.mask
        for index in range(self.valid_count):
            buffer[mask + valid[index]] = 0
        self.valid_count = 0

    def _fill_mask(self, state: State, moves: Moves) -> None:
        for index in range(moves.count):
            self._allow(self.action(moves.codes[index]))
        if self.shows_offers and offers_left(state):
            for index in range(len(_OFFER_GIVES)):
                if covers(state.seats[self.seat].hand, _OFFER_GIVES[index]):
                    self._allow(_FIRST_OFFER + index)

    def _allow(self, action: i64) -> None:
        self.buffer[self.start + self.layout.mask + action] = 1
        valid, at = self.valid, self.valid_count
        while at and valid[at - 1] > action:  # they come nearly in order
            valid[at] = valid[at - 1]
            at -= 1
        valid[at] = action
        self.valid_count += 1
