# compiled: catan
"""Events and their outcomes, between the engine's integers and the library's words.

An entry of a state's log has a seat, a code and an outcome, as `State.record` packs them.
"""

from typing import Any

from mypy_extensions import i64

from arena.games.catan.engine.board import PIPS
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
from arena.games.catan.engine.errors import IllegalAction
from arena.games.catan.engine.piles import KINDS, UNSEEN, by_name, count, size
from arena.games.catan.engine.rules import BY_CHANCE, apply, chance_pile, dice_for, eject
from arena.games.catan.engine.state import EVERYONE, NOBODY, State
from arena_protocol.catan import CARDS, RESOURCES, Event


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


def replay_entry(state: State, entry: i64) -> None:
    """Play an entry of another state's log, with its outcome."""
    code = code_in(entry)
    if code == EJECTED:
        eject(state, seat_in(entry))
    elif code != GAIN:  # a gain follows from the ply before it
        apply(state, code, outcome_in(entry, EVERYONE))


def read_log(state: State, since: i64, viewer: i64) -> list[Event]:
    since = max(state.logged + since, i64(0)) if since < 0 else since
    return [read_entry(state, state.log[index], viewer) for index in range(since, state.logged)]


def read_ply(state: State, first: i64) -> list[Event]:
    """The event at an index of the log, and the gains that it brought."""
    end = first + 1
    while end < state.logged and code_in(state.log[end]) == GAIN:
        end += 1
    return [read_entry(state, state.log[index], EVERYONE) for index in range(first, end)]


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


def list_outcomes(state: State, code: i64) -> list[tuple[int | str | None, float]]:
    """What chance can do with an action, and how likely each is."""
    if code == ROLL:
        return [(total, PIPS[total] / 36) for total in range(2, 13)]
    pile = chance_pile(state, code)
    if not pile:
        return [(None, 1.0)]
    names = CARDS if code == BUY_DEV else RESOURCES
    return [
        (names[kind], int(count(pile, kind)) / int(size(pile))) for kind in range(KINDS) if count(pile, kind)
    ]


def forced_outcome(state: State, code: i64, outcome: Any) -> i64:
    """The outcome as `rules.apply` takes it. A roll may be a total or two dice."""
    if outcome is None:
        return BY_CHANCE
    dice = list(outcome) if code == ROLL and isinstance(outcome, tuple | list) else []
    if len(dice) == 2 and all(die in range(1, 7) for die in dice):
        return 8 * int(dice[0]) + int(dice[1])
    possible: list[Any] = [each[0] for each in list_outcomes(state, code)]
    if isinstance(outcome, str):
        outcome = outcome.strip().upper()
    if outcome not in possible:
        known = ", ".join([str(each) for each in possible])
        raise IllegalAction(f"{action_of(code)} cannot have the outcome {outcome!r}; it can have: {known}")
    if code == ROLL:
        return dice_for(int(outcome))
    return (CARDS if code == BUY_DEV else RESOURCES).index(outcome)
