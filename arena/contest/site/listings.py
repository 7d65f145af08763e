"""Turns what the API gives a caller into the rows and charts that the shared page parts draw."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from arena.contest.models import Identity, LadderRow, MatchReport, Player, RatingPoint, Standing
from arena.games.interface import Fault
from arena.viewer.results.matches import fault_label
from arena.web import charts
from arena.web.rows import BotRow, Link, MatchRow, SeatRow

HOUSE = "House"
KINDS = {"ladder": "Ladder", "friendly": "Practice", "tournament": "Tournament", "final": "Final"}


def bot_link(name: str, version: int | str) -> Link:
    return Link(name, f"/bots/{name}", f"v{version}")


def _is_own(me: Identity, entrant: str | None) -> bool:
    return me.entrant is not None and me.entrant.name == entrant


def ladder_rows(rows: Sequence[LadderRow], me: Identity) -> list[BotRow]:
    return [
        BotRow(
            place=row.place,
            bot=bot_link(row.version.bot, row.version.number),
            rating=row.version.rating,
            matches=row.version.matches,
            wins=row.version.wins,
            faults=row.version.faults,
            owner=row.entrant or HOUSE,
            is_mine=_is_own(me, row.entrant),
        )
        for row in rows
    ]


def standing_rows(standings: Sequence[Standing], me: Identity) -> list[BotRow]:
    return [
        BotRow(
            place=row.place,
            bot=bot_link(row.bot, row.version),
            rating=row.elo,
            matches=row.matches,
            wins=row.wins,
            faults=row.faults,
            owner=row.entrant or HOUSE,
            note=row.note,
            is_mine=_is_own(me, row.entrant),
        )
        for row in standings
    ]


def match_rows(matches: Sequence[MatchReport], me: Identity, bot: str | None = None) -> list[MatchRow]:
    """An entrant gets a link to the stderr of their seats; the organiser, to that of `bot` and of faults."""
    return [_match_row(match, me, bot) for match in matches]


def _match_row(match: MatchReport, me: Identity, bot: str | None) -> MatchRow:
    can_be_watched = match.has_record or match.state in ("queued", "playing")
    players = sorted(match.players, key=lambda player: player.rank or 0)
    remark = f"Not scored: {match.unscored}" if match.unscored else "Not scored" * (match.state == "unscored")
    return MatchRow(
        match=Link(str(match.number), f"/matches/{match.number}/" if can_be_watched else ""),
        seats=[_seat_row(match, player, me, bot) for player in players],
        note=KINDS[match.kind],
        turns=match.turns,
        finished=match.finished,
        is_live=match.state == "playing",
        remark=remark,
        links=[Link("Record", f"/api/matches/{match.number}/record")] if match.has_record else [],
    )


def _seat_row(match: MatchReport, player: Player, me: Identity, bot: str | None) -> SeatRow:
    row = SeatRow(
        seat=player.seat, bot=bot_link(player.bot, player.version), rank=player.rank, score=player.score
    )
    if fault := player.fault:
        there = f"/matches/{match.number}/#turn={fault.turn}&seat={player.seat}" if match.has_record else ""
        row.fault, row.detail = (
            Link(fault_label(Fault(fault.kind, fault.turn, "")), there),
            fault.detail or "",
        )
    is_wanted = _is_own(me, player.entrant) or (me.role == "organiser" and (fault or player.bot == bot))
    if is_wanted and match.has_record and match.seed is not None:
        row.links = [Link("stderr", f"/matches/{match.number}/stderr/{player.seat}")]
    return row


def history_chart(series: Mapping[str, Sequence[RatingPoint]], *, bands: bool) -> charts.Chart | None:
    """Ratings over time. The moments are evenly spaced, so that a pause or a night takes no room."""
    times = sorted({point.time for points in series.values() for point in points})
    places = {time: place for place, time in enumerate(times)}

    def drawn(point: RatingPoint) -> charts.Point:
        rating = point.rating
        low, high = (rating.low, rating.high) if bands else (None, None)
        return charts.Point(places[point.time], rating.value, low, high)

    ends: dict[float, str | datetime] = {places[time]: time for time in times[:1] + times[-1:]}
    return charts.chart({label: list(map(drawn, points)) for label, points in series.items()}, x_labels=ends)
