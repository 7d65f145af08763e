"""Tournaments and the final: the formats of `arena tournament`, played through the daemon's queue."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import structs

from arena.contest.entries import bots, people
from arena.contest.limits import Refusal
from arena.contest.models import MatchKind, NewFinal, NewTournament, Standing, Tournament, TournamentDetail
from arena.contest.play import ladder, match_queue
from arena.contest.state.contest import Contest, clean_name
from arena.contest.state.database import Row
from arena.errors import UsageError
from arena.games.seeds import draw_seed
from arena.stats.intervals import Estimate
from arena.store.database import Entry
from arena.store.selection import Selection
from arena.tournament.formats import FORMATS, Field, Places
from arena.tournament.leaderboard import leaderboard

_LISTED = ", ".join(Tournament.__struct_fields__)


class _NotPlayedYet(Exception):
    pass


class _Retrace:
    """Takes a format through its tournament from the start, and queues what it asks for the first time.

    So a tournament keeps no state but its results, and a restart cannot lose its place.
    """

    def __init__(self, contest: Contest, row: Row) -> None:
        self.seed: int = row["draw"]
        self.asked = 0
        self._contest = contest
        self._row = row
        self._field: list[int] = json.loads(row["field"])

    def play(self, lineups: Sequence[Sequence[int]], options: Any) -> range:
        row, first = self._row, self._row["first_match"] + self.asked
        if self.asked >= row["issued"]:
            seated = [[self._field[index] for index in lineup] for lineup in lineups]
            kind: MatchKind = "final" if row["final"] else "tournament"
            match_queue.enqueue(self._contest, kind, first, seated, options, tournament=row["id"])
        self.asked += len(lineups)
        return range(first, first + len(lineups))

    def results(self, numbers: Sequence[int]) -> list[Entry]:
        entries = []
        for number in numbers:
            if (entry := self._contest.db.store.entry(number)) is None:
                raise _NotPlayedYet
            entries.append(structs.replace(entry, lineup=tuple(map(self._field.index, entry.lineup))))
        return entries


def find(contest: Contest, id: int) -> Row:
    row = contest.db.row("SELECT * FROM tournaments WHERE id = ?", id)
    if row is None:
        raise Refusal(404, f"there is no tournament {id}")
    return row


def numbers(row: Row) -> range:
    return range(row["first_match"], row["first_match"] + row["matches"])


def _listed(row: Row) -> Tournament:
    return msgspec.convert({**row}, Tournament, strict=False)


def listing(contest: Contest) -> list[Tournament]:
    return list(map(_listed, contest.db.rows(f"SELECT {_LISTED} FROM tournaments ORDER BY id DESC")))


def detail(contest: Contest, id: int) -> TournamentDetail:
    row = find(contest, id)
    stored = msgspec.json.decode(row["standings"], type=list[tuple[int, Standing]])
    versions = bots.roster(contest, (version for version, _ in stored))
    eligible = [standing for version, standing in stored if not versions[version]["disqualified"]]
    return TournamentDetail(**structs.asdict(_listed(row)), standings=placed(eligible))


def placed(standings: Sequence[Standing]) -> list[Standing]:
    """Numbered in their order. Those that nothing tells apart share a place."""
    merits = [(standing.elo.value, standing.note) for standing in standings]
    return [
        structs.replace(standing, place=merits.index(merit) + 1)
        for standing, merit in zip(standings, merits, strict=True)
    ]


def csv_rows(tournament: TournamentDetail) -> Iterator[Sequence[object]]:
    names = Standing.__struct_fields__
    at = names.index("elo")
    yield [*names[: at + 1], "elo_low", "elo_high", *names[at + 1 :]]
    for standing in tournament.standings:
        cells = structs.astuple(standing)
        yield [*cells[:at], *structs.astuple(standing.elo), *cells[at + 1 :]]


def start(contest: Contest, wanted: NewTournament) -> int:
    field = (
        ladder.contenders(contest)
        if wanted.bots is None
        else [bots.playable(contest, p) for p in wanted.bots]
    )
    if len({version["id"] for version in field}) < len(field):
        raise UsageError("a version is named twice")
    return _start(contest, clean_name(wanted.name), False, field, wanted)


def start_final(contest: Contest, wanted: NewFinal) -> int:
    """One version an entrant, seeded by the ladder. Uploads and the ladder stop."""
    if contest.final:
        raise Refusal(409, "there is a final already: cancel it to run another")
    if pending := contest.db.value("SELECT count(*) FROM versions WHERE status = 'pending'"):
        raise Refusal(409, f"{pending} uploads are still to be built: try again when they are")
    finalists = (people.finalist(contest, id) for id in contest.db.column("SELECT id FROM people"))
    field = sorted(filter(None, finalists), key=lambda version: -(bots.rating(version).low or 0))
    match_queue.withdraw(contest, "kind = 'ladder'")
    return _start(contest, "Final", True, field, wanted)


def _start(contest: Contest, name: str, final: bool, field: list[Row], wanted: NewFinal) -> int:
    settings, format = contest.settings, FORMATS[wanted.format]
    size, seats = len(field), settings.seats
    if size < seats:
        raise Refusal(409, f"a table has {seats} seats, and only {size} can play")
    rounds = wanted.rounds or format.default_rounds(size, seats)
    matches = format.tables_a_round(size, seats) * rounds * seats
    match_queue.require_room(contest, matches)
    id: int = contest.db.value(
        "INSERT INTO tournaments (name, final, state, format, rounds, seats, options, field, draw, "
        "first_match, matches) VALUES (?, ?, 'running', ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        *(name, final, wanted.format, rounds, seats, json.dumps(settings.options)),
        *(json.dumps([version["id"] for version in field]), draw_seed()),
        *(match_queue.reserve_numbers(contest, matches), matches),
    )
    advance(contest, id)
    return id


def advance(contest: Contest, id: int) -> None:
    """Call this whenever none of its matches is in the queue: it queues the next stage, or concludes."""
    row = find(contest, id)
    retrace = _Retrace(contest, row)
    size = len(json.loads(row["field"]))
    field = Field(row["format"], size, (row["seats"],), row["rounds"], [json.loads(row["options"])])
    try:
        places = field.play(retrace)
    except _NotPlayedYet:
        places = []
    state = "running" if retrace.asked > row["issued"] else "finished"
    contest.db.execute("UPDATE tournaments SET issued = ?, state = ? WHERE id = ?", retrace.asked, state, id)
    update_standings(contest, id, places if state == "finished" else [])
    contest.announce("tournament", _listed(find(contest, id)))


def count_result(contest: Contest, id: int, unscored: bool) -> None:
    db = contest.db
    db.execute(
        "UPDATE tournaments SET played = played + 1, unscored = unscored + ? WHERE id = ?", unscored, id
    )
    if not db.row("SELECT 1 FROM queue WHERE tournament = ? LIMIT 1", id):
        advance(contest, id)


def update_standings(contest: Contest, id: int, places: Places) -> None:
    """In the order of `places`, where the format has given some, and otherwise by Elo."""
    row = find(contest, id)
    field = json.loads(row["field"])
    versions, notes = bots.roster(contest, field), {field[index]: note for index, note in places}
    ratings = leaderboard(contest.db.store, Selection(numbers(row)), metrics=False).ratings
    if notes:
        ratings.sort(key=lambda rating: list(notes).index(rating.id))
    standings = []
    for place, rating in enumerate(ratings, 1):
        version, total = versions[rating.id], rating.total
        standing = Standing(
            place=place,
            entrant=version["entrant"],
            bot=version["name"],
            version=version["number"],
            elo=Estimate(*(round(figure, 1) for figure in structs.astuple(rating.elo))),
            matches=total.matches,
            wins=total.wins,
            mean_rank=round(total.mean_rank, 3),
            mean_score=round(total.mean_score, 3),
            faults=sum(rating.faults.values()),
            note=notes.get(rating.id, ""),
            repeats=rating.repeats,
        )
        standings.append((rating.id, standing))
    text = msgspec.json.encode(standings).decode()
    contest.db.execute("UPDATE tournaments SET standings = ? WHERE id = ?", text, id)


def cancel(contest: Contest, id: int) -> None:
    """Its results stay. A final may be cancelled after its end too, which opens the contest again."""
    row = find(contest, id)
    if row["state"] == "cancelled" or (row["state"] == "finished" and not row["final"]):
        raise Refusal(409, f"tournament {id} is {row['state']}")
    match_queue.withdraw(contest, "tournament = ?", id)
    contest.db.execute("UPDATE tournaments SET state = 'cancelled' WHERE id = ?", id)
    if row["state"] == "running":
        update_standings(contest, id, [])
    contest.announce("tournament", _listed(find(contest, id)))
