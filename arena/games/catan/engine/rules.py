# compiled: catan
"""What each action does. `apply` trusts that the action is legal: `legal` decides that.

A turn goes ROLLING, PLAYING. A 7 puts DISCARDING and ROBBING between them. A knight adds ROBBING, Road
Building adds FREE_ROAD, and an offer adds ANSWERING and CONFIRMING; each returns to where it came from.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.catan.engine.board import DESERT
from arena.games.catan.engine.building import pass_award, place_city, place_road, place_settlement
from arena.games.catan.engine.codes import (
    ACCEPT,
    BANK_TRADE,
    BUY_DEV,
    CANCEL,
    CITY,
    CONFIRM,
    DISCARD,
    EJECTED,
    END_TURN,
    GAIN,
    GIVES,
    KNIGHT,
    MONOPOLY,
    OFFER,
    REJECT,
    ROAD,
    ROAD_BUILDING,
    ROBBER,
    ROLL,
    SETTLEMENT,
    TAKES,
    YEAR_OF_PLENTY,
    kind_of,
    offer_gets,
    offer_gives,
    robber_tile,
    robber_victim,
)
from arena.games.catan.engine.geometry import TILE_MASK
from arena.games.catan.engine.legal import can_place_road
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
    draw,
    one,
    size,
)
from arena.games.catan.engine.state import (
    ANSWERING,
    CONFIRMING,
    DISCARDING,
    FREE_ROAD,
    NOBODY,
    OVER,
    PLAYING,
    ROBBING,
    ROLLING,
    SETUP_ROAD,
    SETUP_SETTLEMENT,
    Seat,
    State,
)

# An outcome that is left to chance. A forced one is two dice (8 times one, plus the other), the kind of
# the card bought or stolen, or what a monopoly takes (a byte a seat).
BY_CHANCE: Final = -1
# The logged outcome of a piece that was not paid for.
FREE: Final = 1

_ARMY_SIZE: Final = 3
_ROLLS: Final = vec[i64]([8 * first + second for first in range(1, 7) for second in range(1, 7)])


def apply(state: State, code: i64, outcome: i64) -> None:
    if code == ROLL:
        _roll(state, _ROLLS[state.dice_rng.randrange(36)] if outcome == BY_CHANCE else outcome)
    elif code == END_TURN:
        state.record(state.actor, END_TURN, 0)
        _next_turn(state)
    else:
        _act(state, state.seats[state.actor], code, outcome)


def eject(state: State, seat: i64) -> None:
    """From now on the seat cannot win. With no seat left, the game is over."""
    state.ejected |= 1 << seat
    state.record(seat, EJECTED, 0)
    if state.ejected == (1 << state.rules.players) - 1:
        state.phase = OVER


def card_played_by(code: i64) -> i64:
    """The development card that an action plays, or -1."""
    kind = kind_of(code)
    if kind == KNIGHT:
        return KNIGHT_CARD
    if kind == YEAR_OF_PLENTY:
        return PLENTY_CARD
    if kind == MONOPOLY:
        return MONOPOLY_CARD
    return ROADS_CARD if kind == ROAD_BUILDING else -1


def chance_pile(state: State, code: i64) -> i64:
    """The pile that an action draws a card from, or 0."""
    if code == BUY_DEV:
        return state.deck
    if ROBBER <= code < OFFER and robber_victim(code) != NOBODY:
        return state.seats[robber_victim(code)].hand
    return 0


def dice_for(total: i64) -> i64:
    return 8 * (total >> 1) + (total + 1 >> 1)


def _act(state: State, seat: Seat, code: i64, outcome: i64) -> None:
    kind = kind_of(code)
    if kind == BANK_TRADE:
        _pay(state, seat, GIVES[code] - TAKES[code])
        state.record(seat.index, code, 0)
    elif kind == DISCARD:
        _discard(state, seat, code)
    elif kind == ROBBER:
        _rob(state, seat, code, outcome)
    elif kind in (OFFER, ACCEPT, REJECT, CONFIRM, CANCEL):
        _trade(state, seat, code)
    else:
        if kind == ROAD:
            _build_road(state, seat, code)
        elif kind == SETTLEMENT:
            _settle(state, seat, code)
        elif kind == CITY:
            _pay(state, seat, CITY_COST)
            place_city(state, seat, code - CITY)
            state.record(seat.index, code, 0)
        elif kind == BUY_DEV:
            _buy_card(state, seat, draw(state.deck, state.card_rng) if outcome == BY_CHANCE else outcome)
        else:
            _play_card(state, seat, code, outcome)
        _check_win(state)


def _pay(state: State, seat: Seat, pile: i64) -> None:
    seat.hand -= pile
    state.bank += pile


def _gain(state: State, seat: Seat, pile: i64) -> None:
    _pay(state, seat, -pile)
    state.record(seat.index, GAIN, pile)


def _check_win(state: State) -> None:
    """Only the seat whose turn it is can win."""
    if state.seats[state.current].score() >= state.rules.goal and not state.ejected >> state.current & 1:
        state.winner = state.current
        state.phase = OVER


def _resume(state: State) -> None:
    state.actor = state.current
    state.phase = PLAYING if state.rolled else ROLLING


def _next_turn(state: State) -> None:
    players = state.rules.players
    if state.turn >= state.rules.turn_limit:
        state.phase = OVER
        return
    state.turn += 1
    if state.turn <= 2 * players:
        state.current = state.actor = min(state.turn - 1, 2 * players - state.turn)
        state.phase = SETUP_SETTLEMENT
        if not state.free_nodes:  # four players can fill MINI
            _next_turn(state)
        return
    if state.turn > 2 * players + 1:
        state.current = state.current + 1 if state.current + 1 < players else i64(0)
    state.rolled = False
    state.card_played = False
    state.bought = 0
    state.offers_made = 0
    _resume(state)
    _check_win(state)


def _roll(state: State, dice: i64) -> None:
    state.record(state.actor, ROLL, dice)
    state.dice = dice
    state.rolled = True
    state.phase = PLAYING
    number = (dice >> 3) + (dice & 7)
    if number != 7:
        _produce(state, number)
        return
    for seat in state.seats:
        if size(seat.hand) > state.rules.discard_limit:
            seat.discards = size(seat.hand) >> 1
    _next_discard(state)


def _produce(state: State, number: i64) -> None:
    claims, first = state.claims, 4 * number
    total = claims[first] + claims[first + 1] + claims[first + 2] + claims[first + 3]
    if state.board.numbers[state.robber] != number and covers(state.bank, total):
        for seat in state.seats:
            _gain(state, seat, claims[first + seat.index])
        return
    for seat in state.seats:
        total -= _robbed(state, seat, number)
    bank = state.bank
    for seat in state.seats:
        claim = claims[first + seat.index] - _robbed(state, seat, number)
        _gain(state, seat, claim if covers(bank, total) else _rationed(claim, total, bank))


def _robbed(state: State, seat: Seat, number: i64) -> i64:
    """The part of a seat's claim on a number that the robber blocks."""
    if state.board.numbers[state.robber] != number:
        return 0
    return state.shares(state.robber, seat.index) * one(state.board.terrain[state.robber])


def _rationed(claim: i64, total: i64, bank: i64) -> i64:
    """Of a resource that runs short, a sole claimant gets what is left, and several get nothing."""
    pile: i64 = 0
    for kind in range(KINDS):
        if count(total, kind) <= count(bank, kind):
            pile += count(claim, kind) * one(kind)
        elif count(claim, kind) == count(total, kind):
            pile += count(bank, kind) * one(kind)
    return pile


def _discard(state: State, seat: Seat, code: i64) -> None:
    _pay(state, seat, GIVES[code])
    state.record(seat.index, code, 0)
    seat.discards -= 1
    if not seat.discards:
        _next_discard(state)


def _next_discard(state: State) -> None:
    for seat in state.seats:
        if seat.discards:
            state.actor = seat.index
            state.phase = DISCARDING
            return
    state.actor = state.current
    state.phase = ROBBING


def _rob(state: State, seat: Seat, code: i64, stolen: i64) -> None:
    state.robber = robber_tile(code)
    if robber_victim(code) == NOBODY:
        stolen = 0
    else:
        victim = state.seats[robber_victim(code)]
        if stolen == BY_CHANCE:
            stolen = draw(victim.hand, state.card_rng)
        victim.hand -= one(stolen)
        seat.hand += one(stolen)
    state.record(seat.index, code, stolen)
    _resume(state)


def _settle(state: State, seat: Seat, code: i64) -> None:
    node = code - SETTLEMENT
    place_settlement(state, seat, node)
    if state.phase == PLAYING:
        _pay(state, seat, SETTLEMENT_COST)
        state.record(seat.index, code, 0)
        return
    state.record(seat.index, code, FREE)
    state.last_node = node
    state.phase = SETUP_ROAD
    if state.turn > state.rules.players:
        pile: i64 = 0
        for tile in range(state.board.tile_count):
            if TILE_MASK[tile] >> node & 1 and state.board.terrain[tile] != DESERT:
                pile += one(state.board.terrain[tile])
        _gain(state, seat, pile)


def _build_road(state: State, seat: Seat, code: i64) -> None:
    place_road(state, seat, code - ROAD)
    state.record(seat.index, code, 0 if state.phase == PLAYING else FREE)
    if state.phase == PLAYING:
        _pay(state, seat, ROAD_COST)
    elif state.phase == SETUP_ROAD:
        _next_turn(state)
    else:
        state.free_roads = state.free_roads - 1 if can_place_road(state, seat) else i64(0)
        if not state.free_roads:
            _resume(state)


def _buy_card(state: State, seat: Seat, card: i64) -> None:
    _pay(state, seat, CARD_COST)
    state.deck -= one(card)
    seat.cards += one(card)
    state.bought += one(card)
    state.record(seat.index, BUY_DEV, card)


def _play_card(state: State, seat: Seat, code: i64, outcome: i64) -> None:
    card = card_played_by(code)
    seat.cards -= one(card)
    seat.played += one(card)
    state.card_played = True
    taken: i64 = 0
    if card == KNIGHT_CARD:
        _award_army(state, seat)
        state.phase = ROBBING
    elif card == ROADS_CARD:
        state.free_roads = 2
        state.phase = FREE_ROAD
    elif card == PLENTY_CARD:
        _pay(state, seat, -TAKES[code])
    else:
        taken = _monopolize(state, seat, code - MONOPOLY, outcome)
    state.record(seat.index, code, taken)


def _award_army(state: State, seat: Seat) -> None:
    holder = state.army_holder
    to_beat: i64 = _ARMY_SIZE - 1 if holder == NOBODY else count(state.seats[holder].played, KNIGHT_CARD)
    if count(seat.played, KNIGHT_CARD) > to_beat:
        pass_award(state, holder, seat.index)
        state.army_holder = seat.index


def _monopolize(state: State, seat: Seat, kind: i64, outcome: i64) -> i64:
    taken: i64 = 0
    for other in state.seats:
        if other is not seat:
            cards = count(other.hand, kind) if outcome == BY_CHANCE else outcome >> 8 * other.index & 255
            other.hand -= cards * one(kind)
            seat.hand += cards * one(kind)
            taken |= cards << 8 * other.index
    return taken


def _trade(state: State, seat: Seat, code: i64) -> None:
    state.record(seat.index, code, 0)
    kind = kind_of(code)
    if kind == OFFER:
        state.offer = code
        state.offers_made += 1
        state.phase = ANSWERING
    elif kind == ACCEPT:
        state.accepted |= 1 << seat.index
    elif kind == CONFIRM:
        swap = offer_gets(state.offer) - offer_gives(state.offer)
        seat.hand += swap
        state.seats[code - CONFIRM].hand -= swap
    if state.phase == ANSWERING:
        state.actor = (seat.index + 1) % state.rules.players
        if state.actor != state.current:
            return
        if state.accepted:
            state.phase = CONFIRMING
            return
    state.offer = 0
    state.accepted = 0
    _resume(state)
