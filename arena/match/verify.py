"""Holding a record against the rules."""

import os
from collections.abc import Iterable
from itertools import chain
from reprlib import Repr
from typing import Any

import msgspec

from arena.errors import UsageError
from arena.games.interface import Match
from arena.games.record import Record, Step, eject_silent, replay_step, restart
from arena.games.registry import open_game


def is_finished(record: Record) -> bool:
    """False for a match that was stopped before its end. Its ranks are all 0."""
    return any(player.rank for player in record.result.players)


def verify(record: Record, game: str | os.PathLike[str] | None = None) -> str | None:
    """Play a record again, and say where it first differs from the rules; None if it does not.

    `game` is the file of a game that is not installed.
    """
    if not isinstance(record, Record):
        raise UsageError(f"verify takes a record, as arena.load(path) gives, not {_brief(record)}")
    if game is not None:
        open_game(game)
    match = restart(record)
    eject_silent(match, record.greetings)
    if difference := _json_difference("scene", record.scene, match.scene()):
        return f"at the start: {difference}"
    for step in record.steps:
        if difference := _step_difference(match, step):
            return f"on turn {step.turn}: {difference}"
    if not is_finished(record):
        return None
    if match.to_move():
        return f"on turn {match.turn()}: the record ends, but the game goes on"
    return _result_difference(match, record)


def _step_difference(match: Match, step: Step) -> str | None:
    seats = [reply.seat for reply in step.replies]
    if difference := _difference("step", {"seats": seats, "turn": step.turn}, _due(match)):
        return difference
    faults = replay_step(match, step)
    for reply in step.replies:
        recorded, found = reply.fault and reply.fault.kind, faults.get(reply.seat)
        if reply.text is not None and recorded != (found and found.kind):
            return f"seat {reply.seat}'s fault is {recorded} in the record, but {found and found.detail} now"
    return _json_difference("changes", step.changes, match.changes())


def _due(match: Match) -> dict[str, Any]:
    return {"seats": list(match.to_move()), "turn": match.turn()}


def _result_difference(match: Match, record: Record) -> str | None:
    replies = chain(record.greetings, *(step.replies for step in record.steps))
    faults = {reply.seat: reply.fault for reply in replies if reply.fault}
    recorded = [{"rank": p.rank, "score": p.score, "fault": p.fault} for p in record.result.players]
    found = [
        {"rank": s.rank, "score": s.score, "fault": faults.get(n)} for n, s in enumerate(match.standings())
    ]
    difference = _difference(
        "result",
        {"turns": record.result.turns, "players": recorded},
        {"turns": match.turn(), "players": found},
    )
    return difference and f"at the end: {difference}"


def _json_difference(path: str, recorded: msgspec.Raw, found: bytes) -> str | None:
    if recorded == msgspec.Raw(found):
        return None
    try:
        return _difference(path, msgspec.json.decode(recorded), msgspec.json.decode(found))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        return f"{path} is unreadable: {error}"


def _difference(path: str, recorded: Any, found: Any) -> str | None:
    if recorded == found:
        return None
    parts: Iterable[tuple[str, Any, Any]] = ()  # made one at a time, as a scene may have millions
    if isinstance(recorded, dict) and isinstance(found, dict):
        keys = chain(recorded, (key for key in found if key not in recorded))
        parts = ((f"{path}.{key:.120}", recorded.get(key), found.get(key)) for key in keys)
    elif isinstance(recorded, list) and isinstance(found, list) and len(recorded) == len(found):
        parts = ((f"{path}[{index}]", each, found[index]) for index, each in enumerate(recorded))
    inner = next(filter(None, (_difference(*part) for part in parts)), None)
    return inner or f"{path} is {_brief(recorded)} in the record, but {_brief(found)} by the rules"


def _brief(value: Any) -> str:
    """A plain `repr` would first spell out all of a swollen value."""
    brief = Repr()
    brief.maxlevel, brief.maxstring, brief.maxother = 3, 120, 120
    return brief.repr(value)[:120]
