"""Tournaments: the formats of `arena tournament`, played through the daemon's queue."""

import json
from collections.abc import Collection, Iterator, Sequence

import msgspec
from msgspec import structs

from arena.contest.entries import bots
from arena.contest.limits import Refusal
from arena.contest.models import (
    MatchLimits,
    NewTournament,
    Pairings,
    Standing,
    Tournament,
    TournamentDetail,
    clean_name,
)
from arena.contest.play import ladder, match_queue
from arena.contest.play.driver import TournamentDriver
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.errors import UsageError
from arena.games.seeds import draw_seed
from arena.stats.intervals import Estimate
from arena.store.selection import Selection
from arena.tournament.formats import Places, arrange
from arena.tournament.leaderboard import Rating, leaderboard

_LISTED = ", ".join(Tournament.__struct_fields__)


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
    if eligible and row["format"] == "knockout" and row["state"] == "finished":
        eligible[0].note = "winner"  # even where the bot that won has been disqualified since
    return TournamentDetail(
        **structs.asdict(_listed(row)),
        seats=json.loads(row["seats"]),
        options=json.loads(row["options"]),
        limits=msgspec.json.decode(row["limits"], type=MatchLimits),
        standings=placed(eligible),
    )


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
    return open_tournament(contest, clean_name(wanted.name), field, wanted, final=False)


def open_tournament(contest: Contest, name: str, field: list[Row], wanted: Pairings, *, final: bool) -> int:
    """Queue a tournament of these versions, best seeded first, under the rules as they are now."""
    settings = contest.settings
    allowed = settings.table_sizes if wanted.seats is None else [wanted.seats]
    if not (sizes := [seats for seats in allowed if seats <= len(field)]):
        raise Refusal(409, f"a table has {allowed[0]} seats, and only {len(field)} can play")
    contest.config.start(sizes[0], 0)  # refuses a size that the game does not have
    plan = arrange(wanted.format, len(field), sizes, [contest.config], wanted.rounds)
    matches = plan.matches
    match_queue.require_room(contest, matches)
    id: int = contest.db.value(
        "INSERT INTO tournaments (name, final, state, format, rounds, seats, options, limits, field, draw, "
        "first_match, matches) VALUES (?, ?, 'running', ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        *(name, final, wanted.format, plan.rounds, json.dumps(plan.seats), json.dumps(settings.options)),
        *(match_queue.present_limits(contest), json.dumps([version["id"] for version in field])),
        *(draw_seed(), match_queue.reserve_numbers(contest, matches), matches),
    )
    advance(contest, id)
    return id


def advance(contest: Contest, id: int) -> None:
    """Queue the matches that can be played next, or conclude the tournament if there are none."""
    db, driver = contest.db, TournamentDriver(contest, find(contest, id))
    places = driver.follow()
    queued = db.value("SELECT count(*) FROM queue WHERE tournament = ?", id)
    db.execute(
        "UPDATE tournaments SET issued = ?1, forfeited = ?1 - played - ?2, state = ?3 WHERE id = ?4",
        *(driver.asked, queued, "running" if queued else "finished", id),
    )
    update_standings(contest, id, [] if queued else places)
    contest.announce("tournament", _listed(find(contest, id)))


def forfeit(contest: Contest, barred: Collection[int]) -> None:
    """In each running tournament, these versions lose the present stage and all later ones, unplayed."""
    for row in contest.db.rows("SELECT * FROM tournaments WHERE state = 'running'"):
        driver = TournamentDriver(contest, row)
        going = {at: id for at, id in enumerate(driver.field) if id in barred and at not in driver.forfeits}
        if not going:
            continue
        driver.follow()
        forfeits = driver.forfeits | dict.fromkeys(going, driver.stage_start)
        contest.db.execute(
            "UPDATE tournaments SET forfeits = ? WHERE id = ?", json.dumps(forfeits), row["id"]
        )
        match_queue.withdraw(contest, f"tournament = ? AND {match_queue.seating(going.values())}", row["id"])
        advance(contest, row["id"])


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
    standings = {rating.id: _standing(versions[rating.id], rating) for rating in ratings}
    if row["state"] == "finished":  # a bot can get through without a match, by walkovers
        standings |= {id: _standing(versions[id], None) for id in field if id not in standings}
    order = [(id, structs.replace(standings[id], note=notes.get(id, ""))) for id in notes or standings]
    meetings = {
        each.name: {name: structs.astuple(met) for name, met in each.against.items()} for each in ratings
    }
    contest.db.execute(
        "UPDATE tournaments SET standings = ?, meetings = ? WHERE id = ?",
        *(msgspec.json.encode(order).decode(), json.dumps(meetings), id),
    )


def _standing(version: Row, rating: Rating | None) -> Standing:
    """Its place is given when it is read, since that depends on who is disqualified by then."""
    who = (0, version["entrant"], version["name"], version["number"])
    if rating is None:
        return Standing(*who, Estimate(0.0, None, None), 0, 0, 0.0, 0.0, 0, "")
    total = rating.total
    return Standing(
        *who,
        elo=Estimate(*(round(figure, 1) + 0.0 for figure in structs.astuple(rating.elo))),  # never -0.0
        matches=total.matches,
        wins=total.wins,
        mean_rank=round(total.mean_rank, 3),
        mean_score=round(total.mean_score, 3),
        faults=sum(rating.faults.values()),
        note="",
        repeats=rating.repeats,
    )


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
