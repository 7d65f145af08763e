# compiled: catan
"""What the actor may do. The move that passes, where there is one, is listed first."""

from typing import Final, final

from librt.random import Random
from librt.vecs import vec
from mypy_extensions import i64

from arena.games.catan.engine.codes import (
    ACCEPT,
    BANK_TRADE,
    BUY_DEV,
    CANCEL,
    CITY,
    CONFIRM,
    DISCARD,
    END_TURN,
    KNIGHT,
    MONOPOLY,
    OFFER,
    REJECT,
    ROAD,
    ROAD_BUILDING,
    ROLL,
    SETTLEMENT,
    TAKES,
    YEAR_OF_PLENTY,
    action_of,
    kind_of,
    offer_gets,
    offer_gives,
    robber_code,
)
from arena.games.catan.engine.geometry import HALF, NODE_HIGH, NODE_LOW, lowest, popcount
from arena.games.catan.engine.piles import (
    CARD_COST,
    CITY_COST,
    KINDS,
    KNIGHT_CARD,
    MONOPOLY_CARD,
    PLENTY_CARD,
    ROAD_COST,
    ROADS_CARD,
    SETTLEMENT_COST,
    count,
    covers,
    covers_any,
    size,
)
from arena.games.catan.engine.state import (
    ANSWERING,
    CONFIRMING,
    DISCARDING,
    FREE_ROAD,
    MAX_CITIES,
    MAX_ROADS,
    MAX_SETTLEMENTS,
    NOBODY,
    OVER,
    PLAYING,
    PROMPTS,
    ROBBING,
    ROLLING,
    SETUP_ROAD,
    SETUP_SETTLEMENT,
    SHARES,
    Seat,
    State,
)

# More than the trades, cards, roads and buildings that one seat could have open at once.
_MOST_MOVES: Final = 160
_NO_MOVES: Final = vec[i64]([0] * _MOST_MOVES)
_SPARED_BELOW: Final = 3
_CHEAPEST: Final = 2  # the cards that a road costs, or a trade at the best port


@final
class Moves:
    """A list of codes that is filled again and again: `codes[:count]`."""

    def __init__(self) -> None:
        self.codes = _NO_MOVES[:]
        self.count: i64 = 0
        self._drawn: i64 = -1  # the index of the last random pick

    def add(self, code: i64) -> None:
        self.codes[self.count] = code
        self.count += 1

    def add_each(self, first: i64, mask: i64) -> None:
        codes, index = self.codes, self.count
        while mask:
            codes[index] = first + lowest(mask)
            index += 1
            mask &= mask - 1
        self.count = index

    def at_random(self, rng: Random) -> i64:
        self._drawn = rng.randrange(self.count)
        return self.codes[self._drawn]

    def has(self, code: i64) -> bool:
        if 0 <= self._drawn < self.count and self.codes[self._drawn] == code:
            return True
        index: i64 = 0
        while index < self.count and self.codes[index] != code:
            index += 1
        return index < self.count


def list_legal(state: State, moves: Moves) -> None:
    """Every legal action but offers, which are too many."""
    moves.count = 0
    seat = state.seats[state.actor]
    phase = state.phase
    if phase == PLAYING:
        moves.add(END_TURN)
        if covers_any(seat.hand, seat.rates):
            _bank_trades(state, seat, moves)
        if seat.cards and not state.card_played:
            _cards(state, seat, moves)
        _purchases(state, seat, moves)
    elif phase == ROLLING:
        moves.add(ROLL)
        if seat.cards and not state.card_played:
            _cards(state, seat, moves)
    else:
        _answers(state, seat, moves)


def offers_left(state: State) -> i64:
    """How many offers the actor may make right now."""
    left = state.rules.offers_per_turn - state.offers_made
    return left if left and state.phase == PLAYING and state.seats[state.actor].hand else i64(0)


def is_forced(state: State, moves: Moves) -> bool:
    """Whether the actor has no choice. `moves` are the state's legal ones."""
    return moves.count == 1 and not offers_left(state)


def is_asked(state: State, moves: Moves) -> bool:
    """Whether a match stops for the actor: wherever it may have a choice, as far as the others can tell.

    It reads only the sizes of hidden piles, so that a stop gives nothing away. It may overwrite `moves`.
    """
    if state.ejected >> state.actor & 1:
        return False
    seat, phase = state.seats[state.actor], state.phase
    may_play_card = size(seat.cards) > size(state.bought) and not state.card_played
    if phase == ROLLING:
        return may_play_card
    if phase == PLAYING:
        return may_play_card or size(seat.hand) >= _CHEAPEST or offers_left(state) > 0
    if phase == ANSWERING:
        return size(seat.hand) >= size(offer_gets(state.offer))
    if phase == DISCARDING:
        return True
    list_legal(state, moves)
    return moves.count > 1


def allows(state: State, moves: Moves, code: i64) -> bool:
    """`moves` are the state's legal ones."""
    return moves.has(code) if code < OFFER else not _against_offer(state, code)


def objection(state: State, moves: Moves, code: i64) -> str:
    """Why `allows` says no."""
    if state.phase == OVER:
        return f"{action_of(code)} is not legal: the game is over"
    if code >= OFFER:
        return f"{action_of(code)} is not legal: {_against_offer(state, code)}"
    listed = [str(action_of(move)) for move in moves.codes[: moves.count]]
    choices = ", ".join(listed[:8]) + (f" and {len(listed) - 8} more" if len(listed) > 8 else "")
    return f"{action_of(code)} is not legal at the prompt {PROMPTS[state.phase]}; legal: {choices}"


def can_place_road(state: State, seat: Seat) -> bool:
    open_edges = seat.links_low & state.free_low | seat.links_high & state.free_high
    return open_edges != 0 and seat.road_count < MAX_ROADS


def _against_offer(state: State, code: i64) -> str:
    give, get = offer_gives(code), offer_gets(code)
    if kind_of(code) != OFFER or not state.rules.offers_per_turn:
        return "trades between players are off"
    if state.phase != PLAYING:
        return "offers are made at the prompt PLAY"
    if state.offers_made == state.rules.offers_per_turn:
        return "this turn's offers are used up"
    if not give or not get:
        return "both sides must have a card"
    for kind in range(KINDS):
        if count(give, kind) and count(get, kind):
            return "a resource is on both sides"
    return "" if covers(state.seats[state.actor].hand, give) else "it gives cards that are not in the hand"


def _answers(state: State, seat: Seat, moves: Moves) -> None:
    phase = state.phase
    if phase == ROBBING:
        _robberies(state, moves, _spared(state))
        if moves.count == 0:
            _robberies(state, moves, 0)
    elif phase == DISCARDING:
        for kind in range(KINDS):
            if count(seat.hand, kind):
                moves.add(DISCARD + kind)
    elif phase == SETUP_SETTLEMENT:
        moves.add_each(SETTLEMENT, state.free_nodes)
    elif phase == SETUP_ROAD:
        _roads(state, NODE_LOW[state.last_node], NODE_HIGH[state.last_node], moves)
    elif phase == FREE_ROAD:
        _roads(state, seat.links_low, seat.links_high, moves)
    elif phase == ANSWERING:
        moves.add(REJECT)
        if covers(seat.hand, offer_gets(state.offer)):
            moves.add(ACCEPT)
    elif phase == CONFIRMING:
        moves.add(CANCEL)
        moves.add_each(CONFIRM, state.accepted)


def _roads(state: State, low: i64, high: i64, moves: Moves) -> None:
    moves.add_each(ROAD, low & state.free_low)
    moves.add_each(ROAD + HALF, high & state.free_high)


def _purchases(state: State, seat: Seat, moves: Moves) -> None:
    hand = seat.hand
    if covers(hand, ROAD_COST) and seat.road_count < MAX_ROADS:
        _roads(state, seat.links_low, seat.links_high, moves)
    if covers(hand, CARD_COST) and size(state.deck):
        moves.add(BUY_DEV)
    if covers(hand, SETTLEMENT_COST) and popcount(seat.settlements) < MAX_SETTLEMENTS:
        moves.add_each(SETTLEMENT, seat.reach & state.free_nodes)
    if covers(hand, CITY_COST) and popcount(seat.cities) < MAX_CITIES:
        moves.add_each(CITY, seat.settlements)


def _bank_trades(state: State, seat: Seat, moves: Moves) -> None:
    stocked: i64 = 0
    for get in range(KINDS):
        stocked |= min(count(state.bank, get), i64(1)) << get
    trades: i64 = 0
    for give in range(KINDS):
        rate = count(seat.rates, give)
        others = stocked & (1 << give) - 1 | stocked >> give + 1 << give
        trades |= (others if count(seat.hand, give) >= rate else i64(0)) << 20 * (rate - 2) + 4 * give
    moves.add_each(BANK_TRADE, trades)


def _cards(state: State, seat: Seat, moves: Moves) -> None:
    playable = seat.cards - state.bought
    if count(playable, MONOPOLY_CARD):
        moves.add_each(MONOPOLY, 31)
    if count(playable, PLENTY_CARD):
        wanted: i64 = min(size(state.bank), i64(2))
        for code in range(i64(YEAR_OF_PLENTY), i64(BANK_TRADE)):
            if size(TAKES[code]) == wanted and covers(state.bank, TAKES[code]):
                moves.add(code)
    if count(playable, ROADS_CARD) and can_place_road(state, seat):
        moves.add(ROAD_BUILDING)
    if count(playable, KNIGHT_CARD):
        moves.add(KNIGHT)


def _spared(state: State) -> i64:
    """The opponents that a friendly robber spares, as a mask over a tile's shares."""
    spared: i64 = 0
    if state.rules.friendly_robber:
        for seat in state.seats:
            if seat.index != state.actor and seat.points < _SPARED_BELOW:
                spared |= 255 << 8 * seat.index
    return spared


def _robberies(state: State, moves: Moves, spared: i64) -> None:
    """The codes are gathered in masks, ten tiles at a time, as a branch on each tile is slow."""
    victims: i64 = 0
    for seat in state.seats:
        victims |= min(size(seat.hand), i64(1)) << 8 * seat.index
    victims &= ~(1 << 8 * state.actor)
    claims, tiles = state.claims, state.board.tile_count
    for first in range(i64(0), tiles, 10):
        codes: i64 = 0
        for tile in range(first, min(first + 10, tiles)):
            shares = claims[SHARES + tile]
            # A share is at most 6. This leaves a bit for each victim that has one, and packs the four.
            here = ((shares | shares >> 1 | shares >> 2) & victims) * 0x01020408 >> 24 & 15
            if tile != state.robber and not shares & spared:
                codes |= max(here << 1, i64(1)) << 5 * (tile - first)
        moves.add_each(robber_code(first, NOBODY), codes)


def passive_move(state: State, moves: Moves) -> i64:
    """An ejected seat's move: it passes, starts at the coast, and keeps the robber off buildings."""
    if state.phase == SETUP_SETTLEMENT:
        return moves.codes[moves.count - 1]
    if state.phase == ROBBING:
        for tile in range(state.board.tile_count):
            if not state.claims[SHARES + tile] and tile != state.robber:
                return robber_code(tile, NOBODY)
    return moves.codes[0]
