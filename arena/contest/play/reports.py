"""Matches as each caller may see them."""

import json
from collections.abc import Sequence

from arena.contest.entries import bots
from arena.contest.entries.people import Caller
from arena.contest.limits import Refusal
from arena.contest.models import MatchPage, MatchReport, Player, SeatFault, moment
from arena.contest.play import match_queue, tournaments
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.store.database import Entry

_NO_END = 2**62


def match(contest: Contest, caller: Caller, number: int) -> MatchReport:
    if row := contest.db.row("SELECT * FROM queue WHERE number = ?", number):
        return _waiting(contest, caller, [row])[0]
    if reports := _finished(contest, caller, [number]):
        return reports[0]
    raise Refusal(404, f"there is no match {number}, or it was cancelled")


def results(
    contest: Contest,
    caller: Caller,
    limit: int,
    before: int | None = None,
    *,
    bot: str | None = None,
    faults: bool = False,
    losses: bool = False,
    tournament: int | None = None,
) -> MatchPage:
    """A page of results, highest number first. It is one short walk of an index, however many there are."""
    span = (
        range(_NO_END) if tournament is None else tournaments.numbers(tournaments.find(contest, tournament))
    )
    source = "origins WHERE"
    if bot is not None:
        index = "faulty_appearances" if faults else "lost_appearances"
        wanted = [name for name, is_wanted in (("faulted", faults), ("lost", losses)) if is_wanted]
        conditions = " AND ".join([*wanted, f"bot = {bots.find_bot(contest, bot)['id']}"])
        source = f"appearances {f'INDEXED BY {index}' if wanted else ''} WHERE {conditions} AND"
    elif faults or losses:
        raise Refusal(400, "`faults` and `losses` list one bot's: give `bot` too")
    numbers = contest.db.column(
        f"SELECT match FROM {source} match >= ? AND match < ? ORDER BY match DESC LIMIT ?",
        *(span.start, span.stop if before is None else min(before, span.stop), limit + 1),
    )
    return MatchPage(
        _finished(contest, caller, numbers[:limit]), numbers[limit - 1] if numbers[limit:] else None
    )


def queue(contest: Contest, caller: Caller, limit: int, after: int = 0) -> MatchPage:
    rows = contest.db.rows("SELECT * FROM queue WHERE number > ? ORDER BY number LIMIT ?", after, limit + 1)
    return MatchPage(
        _waiting(contest, caller, rows[:limit]), rows[limit - 1]["number"] if rows[limit:] else None
    )


def unfinished(contest: Contest, caller: Caller, waiting: int, tournament: int | None) -> list[MatchReport]:
    """The matches that are being played or have failed, the caller's own, and the next few that wait."""
    db, shared = contest.db, contest.shared
    listed = ",".join(map(str, [*shared.playing, *list(shared.spoilt)[:waiting]]))
    rows = db.rows(
        f"SELECT * FROM queue WHERE number IN ({listed}) AND (?1 IS NULL OR tournament = ?1)", tournament
    )
    if tournament is not None:
        rows += db.rows(
            "SELECT * FROM queue WHERE tournament = ? ORDER BY number LIMIT ?", tournament, waiting
        )
    else:
        if caller.is_known:
            own = "kind = 'friendly' AND (?1 OR asker = ?2)"
            rows += db.rows(
                f"SELECT * FROM queue WHERE {own} ORDER BY number LIMIT 100", caller.organiser, caller.person
            )
        rows += db.rows("SELECT * FROM queue ORDER BY number LIMIT ?", waiting)
    return _waiting(contest, caller, list({row["number"]: row for row in rows}.values()))


def _players(lineup: Sequence[int], versions: dict[int, Row]) -> list[Player]:
    seated = (versions[id] for id in lineup)
    return [Player(seat, row["name"], row["number"], row["entrant"]) for seat, row in enumerate(seated)]


def _waiting(contest: Contest, caller: Caller, rows: list[Row]) -> list[MatchReport]:
    lineups = [json.loads(row["lineup"]) for row in rows]
    versions = bots.roster(contest, (id for lineup in lineups for id in lineup))
    return [
        MatchReport(
            row["number"],
            row["kind"],
            "playing" if row["number"] in contest.shared.playing else "queued",
            row["tournament"],
            json.loads(row["options"]),
            _players(lineup, versions),
            unscored=contest.shared.spoilt.get(row["number"]) if caller.organiser else None,
        )
        for row, lineup in zip(rows, lineups, strict=True)
    ]


def _finished(contest: Contest, caller: Caller, numbers: list[int]) -> list[MatchReport]:
    entries = list(filter(None, map(contest.db.store.entry, numbers)))
    versions = bots.roster(contest, (id for entry in entries for id in entry.lineup))
    return [_report(contest, caller, entry, versions) for entry in entries]


def _report(contest: Contest, caller: Caller, entry: Entry, versions: dict[int, Row]) -> MatchReport:
    result, players = entry.result, _players(entry.lineup, versions)
    # A bot can put its seed or its cards in a fault's text, and its times tell when it had a choice.
    revealed = not match_queue.is_secret(contest, result.seed)
    for id, player, played in zip(entry.lineup, players, result.players, strict=False):
        player.rank, player.score = played.rank, played.score
        player.time_ms = played.time_ms if revealed else None
        if fault := played.fault:
            detail = fault.detail if revealed and caller.owns(versions[id]["owner"]) else None
            player.fault = SeatFault(fault.kind, fault.turn, detail)
    query = "SELECT kind, tournament FROM origins WHERE match = ?"
    kind, tournament = contest.db.rows(query, entry.number)[0]
    return MatchReport(
        entry.number,
        kind,
        "unscored" if entry.unscored else "finished",
        tournament,
        entry.options,
        players,
        seed=result.seed if revealed else None,
        turns=result.turns,
        finished=moment(entry.finished),
        has_record=result.replay is not None,
        unscored=entry.unscored if caller.organiser else None,
    )
