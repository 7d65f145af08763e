# compiled: catan
"""Reading a state's log. An entry has a seat, a code and an outcome, as `State.record` packs them."""

from typing import Final

from mypy_extensions import i64

from arena.games.catan.engine.codes import (
    BUY_DEV,
    CODE_BITS,
    CODE_MASK,
    EJECTED,
    GAIN,
    MONOPOLY,
    OFFER,
    ROBBER,
    ROLL,
    action_of,
    kind_of,
    robber_victim,
)
from arena.games.catan.engine.piles import UNSEEN, by_name
from arena.games.catan.engine.state import NOBODY, State
from arena_protocol.catan import CARDS, RESOURCES, Event

# A viewer who sees every card. NOBODY sees only what is public.
EVERYONE: Final = 4


def seat_in(entry: i64) -> i64:
    return entry & 3


def code_in(entry: i64) -> i64:
    code = entry >> 2 & CODE_MASK
    return entry >> 2 if code == OFFER else code


def outcome_in(entry: i64, viewer: i64) -> i64:
    """The outcome as the viewer saw it. This is the one place that hides an event's secret."""
    if viewer != EVERYONE and viewer != seat_in(entry):
        code = code_in(entry)
        if code == BUY_DEV or (is_theft(code) and robber_victim(code) != viewer):
            return UNSEEN
    return entry >> CODE_BITS + 2


def is_theft(code: i64) -> bool:
    return ROBBER <= code < OFFER and robber_victim(code) != NOBODY


def read_log(state: State, since: i64, viewer: i64) -> list[Event]:
    since = max(state.logged + since, i64(0)) if since < 0 else since
    return [read_entry(state, state.log[index], viewer) for index in range(since, state.logged)]


def read_entry(state: State, entry: i64, viewer: i64) -> Event:
    seat, code, outcome = seat_in(entry), code_in(entry), outcome_in(entry, viewer)
    if code == GAIN:
        return Event(seat, "GAIN", None, by_name(outcome, RESOURCES))
    if code == EJECTED:
        return Event(seat, "EJECTED")
    action = action_of(code)
    event = Event(seat, action.kind, action)
    if code == ROLL:
        event.outcome = (outcome >> 3, outcome & 7)
    elif kind_of(code) == MONOPOLY:
        event.outcome = tuple([outcome >> 8 * other & 255 for other in range(state.rules.players)])
    elif outcome != UNSEEN and (code == BUY_DEV or is_theft(code)):
        event.outcome = CARDS[outcome] if code == BUY_DEV else RESOURCES[outcome]
    return event
