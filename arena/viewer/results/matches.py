"""Matches as the rows of a list."""

from collections.abc import Callable
from datetime import UTC, datetime

from arena.games.interface import Fault
from arena.games.record import PlayerResult
from arena.store.database import Entry
from arena.viewer.results.query import Query
from arena.web.rows import Link, MatchRow, SeatRow

PAGE_ROWS = 50


def fault_label(fault: Fault) -> str:
    # Turn 0 is the start-up, or unknown under an outside referee.
    return f"{fault.kind}, turn {fault.turn}" if fault.turn else fault.kind


def seat_row(player: PlayerResult, bot: Link, reply_at: Callable[[int, int], str]) -> SeatRow:
    """`reply_at(turn, seat)` is the address of a seat's reply."""
    fault = (
        Link(fault_label(player.fault), reply_at(player.fault.turn, player.seat)) if player.fault else None
    )
    return SeatRow(seat=player.seat, bot=bot, rank=player.rank, score=player.score, fault=fault)


def match_link(query: Query, entry: Entry, turn: int | None = None, seat: int | None = None) -> str:
    """The address of a stored match, or nothing if it has no record."""
    return query.match(entry.number, turn, seat) if entry.result.replay else ""


def match_row(query: Query, entry: Entry, note: str, turn: int | None = None) -> MatchRow:
    result = entry.result
    seats = [
        seat_row(player, query.bot_link(entry.lineup[player.seat]), lambda *at: match_link(query, entry, *at))
        for player in sorted(result.players, key=lambda player: player.rank)
    ]
    return MatchRow(
        match=Link(str(entry.number), match_link(query, entry, turn)),
        seats=seats or [SeatRow(seat=seat, bot=query.bot_link(id)) for seat, id in enumerate(entry.lineup)],
        note=note,
        turns=result.turns or None,
        finished=datetime.fromtimestamp(entry.finished, UTC),
        remark=f"Unscored: {entry.unscored}" if entry.unscored else "",
        links=[] if result.replay or entry.unscored else [Link("no record kept")],
    )
