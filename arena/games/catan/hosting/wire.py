# compiled: catan
"""Writing the frames of spec/catan.md."""

from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

from arena.games.catan.engine.codes import (
    ACTIONS,
    BUY_DEV,
    EJECTED,
    GAIN,
    MONOPOLY,
    OFFER,
    ROLL,
    kind_of,
    offer_gets,
    offer_gives,
)
from arena.games.catan.engine.events import code_in, is_theft, outcome_in, seat_in
from arena.games.catan.engine.legal import Moves, offers_left
from arena.games.catan.engine.piles import KINDS, KNIGHT_CARD, count, size
from arena.games.catan.engine.state import PROMPTS, State
from arena_protocol.catan import CARDS, RESOURCES

_WORDS: Final = [text.encode() for text in [*ACTIONS, "OFFER", "GAIN", "EJECTED"]]
_PROMPTS: Final = [f" {prompt}".encode() for prompt in PROMPTS]
_CARDS: Final = [f" {card}".encode() for card in [*CARDS, "?"]]
_RESOURCES: Final = [f" {resource}".encode() for resource in [*RESOURCES, "?"]]
_FIXED_LINES: Final = 8
_NEWLINE: Final = 10
_SPACE: Final = 32
_ZERO: Final = 48


def frame(state: State, seat: i64, since: i64, moves: Moves) -> bytes:
    """The block for a seat that has been sent the first `since` events."""
    out = BytesWriter()
    _digits(out, _FIXED_LINES + state.rules.players + state.logged - since + moves.count)
    _position(out, state, seat)
    out.write(b"\nevents")
    _number(out, state.logged - since)
    for index in range(since, state.logged):
        _event(out, state, state.log[index], seat)
    out.write(b"\nlegal")
    _number(out, moves.count)
    for index in range(moves.count):
        out.append(_NEWLINE)
        out.write(_WORDS[moves.codes[index]])
    out.append(_NEWLINE)
    return out.getvalue()


def _position(out: BytesWriter, state: State, seat: i64) -> None:
    own = state.seats[seat]
    out.write(b"\nturn")
    _number(out, state.turn)
    _number(out, state.current)
    out.write(_PROMPTS[state.phase])
    _number(out, offers_left(state))
    _number(out, own.discards)
    out.write(b"\nhand")
    _pile(out, own.hand)
    out.write(b"\ncards")
    _pile(out, own.cards)
    out.write(b"\nbank")
    _pile(out, state.bank)
    _number(out, size(state.deck))
    out.write(b"\ntable")
    _number(out, state.robber)
    _number(out, state.road_holder)
    _number(out, state.army_holder)
    out.write(b"\noffer")
    _offer(out, state.offer)
    for other in state.seats:
        out.write(b"\nplayer")
        _number(out, other.index)
        _number(out, other.points)
        _number(out, size(other.hand))
        _number(out, size(other.cards))
        _number(out, count(other.played, KNIGHT_CARD))
        _number(out, other.road_length)


def _event(out: BytesWriter, state: State, entry: i64, viewer: i64) -> None:
    code, outcome = code_in(entry), outcome_in(entry, viewer)
    out.append(_NEWLINE)
    _digits(out, seat_in(entry))
    out.append(_SPACE)
    out.write(_WORDS[code if code <= EJECTED else i64(OFFER)])
    if code == ROLL:
        _number(out, outcome >> 3)
        _number(out, outcome & 7)
    elif code == GAIN:
        _pile(out, outcome)
    elif code == BUY_DEV:
        out.write(_CARDS[outcome])
    elif is_theft(code):
        out.write(_RESOURCES[outcome])
    elif kind_of(code) == OFFER:
        _offer(out, code)
    elif kind_of(code) == MONOPOLY:
        for seat in range(state.rules.players):
            _number(out, outcome >> 8 * seat & 255)


def _offer(out: BytesWriter, code: i64) -> None:
    _pile(out, offer_gives(code))
    _pile(out, offer_gets(code))


def _pile(out: BytesWriter, pile: i64) -> None:
    for kind in range(KINDS):
        _number(out, count(pile, kind))


def _number(out: BytesWriter, number: i64) -> None:
    """With a space before it."""
    out.append(_SPACE)
    if number < 0:
        out.write(b"-")
    _digits(out, -number if number < 0 else number)


def _digits(out: BytesWriter, number: i64) -> None:
    if number > 9:
        _digits(out, number // 10)
    out.append(u8(_ZERO + number % 10))
