"""The ladder: the current version of every bot, rated as each match ends, so that a read costs no sums."""

import json
import random
import time
from collections.abc import Iterable

from arena.contest.entries import bots
from arena.contest.models import LadderRow, RatingPoint, moment
from arena.contest.play import match_queue
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.stats.openskill import Skills
from arena.store.database import Entry
from arena.tournament.ladder import next_table

# A version's history has this many points for each doubling of its matches.
POINTS_A_DOUBLING = 16
MAX_HISTORY = 1000

_chance = random.Random()


def contenders(contest: Contest) -> list[Row]:
    """The versions that are on the ladder, best first."""
    rows = contest.db.rows(
        "SELECT * FROM roster WHERE id IN (SELECT current FROM bots) AND NOT retired AND NOT disqualified"
    )
    return sorted(rows, key=lambda row: (-(bots.rating(row).low or 0), row["id"]))


def leaderboard(contest: Contest) -> list[LadderRow]:
    return [
        LadderRow(place, row["entrant"], bots.version_of(row))
        for place, row in enumerate(contenders(contest), 1)
    ]


def history(contest: Contest, name: str, version: int | None = None) -> list[RatingPoint]:
    rows = contest.db.rows(
        "SELECT number, history.* FROM versions JOIN rating_history AS history ON version = id "
        "WHERE bot = ?1 AND (?2 IS NULL OR number = ?2) ORDER BY number DESC, history.matches DESC LIMIT ?3",
        *(bots.find_bot(contest, name)["id"], version, MAX_HISTORY),
    )
    return [
        RatingPoint(row["number"], row["matches"], moment(row["time"]), bots.rating(row))
        for row in rows[::-1]
    ]


def _skills(versions: Iterable[Row]) -> Skills:
    skills = Skills()
    for version in versions:
        skills.mu[version["id"]], skills.variance[version["id"]] = version["mu"], version["variance"]
    return skills


def queue_table(contest: Contest) -> bool:
    """Queue the table that should teach the most, if the ladder is on and there are bots enough."""
    settings = contest.settings
    if not settings.ladder or contest.final:
        return False
    versions = contenders(contest)
    pending = contest.db.column("SELECT value FROM queue, json_each(lineup) WHERE kind = 'ladder'")
    fruitless = {row["id"]: row["fruitless"] for row in versions}
    lineups = next_table(
        _skills(versions), list(fruitless), settings.table_sizes, _chance, pending, fruitless
    )
    if not lineups:
        return False
    match_queue.enqueue(
        contest, "ladder", match_queue.reserve_numbers(contest, len(lineups)), lineups, settings.options
    )
    return True


def _is_repeat(contest: Contest, entry: Entry) -> bool:
    query = (
        "SELECT 1 FROM matches INDEXED BY fingerprints CROSS JOIN origins ON match = number "
        "WHERE fingerprint = ? AND lineup = ? AND kind = 'ladder' AND number != ? LIMIT 1"
    )
    return contest.db.row(query, entry.fingerprint, json.dumps(entry.lineup), entry.number) is not None


def rate(contest: Contest, entry: Entry) -> None:
    """Update the ratings with one stored match. A game that the ladder has seen before moves none."""
    db, lineup, players = contest.db, entry.lineup, entry.result.players
    if not players:
        for id in lineup:
            db.execute("UPDATE versions SET fruitless = fruitless + 1 WHERE id = ?", id)
        return
    skills, ranks = _skills(bots.roster(contest, lineup).values()), [player.rank for player in players]
    if not (is_repeat := _is_repeat(contest, entry)):
        skills.rate(lineup, ranks)
    for id, player in zip(lineup, players, strict=True):
        rating = (skills.mu[id], skills.variance[id])
        matches = db.value(
            "UPDATE versions SET mu = ?, variance = ?, matches = matches + 1, wins = wins + ?, "
            "faults = faults + ?, fruitless = iif(?, fruitless + 1, 0) WHERE id = ? RETURNING matches",
            *(*rating, player.rank == 1 and ranks.count(1) == 1, player.fault is not None, is_repeat, id),
        )
        if matches % (1 << (matches // (2 * POINTS_A_DOUBLING)).bit_length()) == 0:
            db.execute("INSERT INTO rating_history VALUES (?, ?, ?, ?, ?)", id, matches, time.time(), *rating)
