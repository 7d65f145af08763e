"""Storing how a match ended. Records make way for newer ones; a result stays for good."""

import json

from arena.contest import limits
from arena.contest.entries import bots
from arena.contest.entries.people import VISITOR
from arena.contest.play import ladder, reports, tournaments
from arena.contest.state.contest import Contest
from arena.files import write_atomic
from arena.runner.tasks import Outcome
from arena.store.database import Entry


def keep(contest: Contest, outcome: Outcome) -> None:
    """One transaction takes the match off the queue, stores it and rates it. A cancelled one is dropped."""
    db, number, players = contest.db, outcome.number, outcome.result.players
    with db.transaction():
        row = db.row("DELETE FROM queue WHERE number = ? RETURNING *", number)
        if row is None:
            return
        contest.shared.health.note_match(number, outcome.unscored)
        lineup = tuple(json.loads(row["lineup"]))
        entry = Entry(number, lineup, json.loads(row["options"]), outcome.result, outcome.unscored)
        entry.attempts, entry.metrics = outcome.attempts, [outcome.metrics.get(p.seat, {}) for p in players]
        if outcome.record:
            _write_record(contest, entry, outcome.record)
        db.store.add(entry)
        db.execute("INSERT INTO origins VALUES (?, ?, ?)", number, row["kind"], row["tournament"])
        db.execute(
            "UPDATE contest SET finished_matches = finished_matches + 1, record_bytes = record_bytes + ?",
            entry.size,
        )
        if entry.size:
            db.execute(
                "INSERT INTO kept_records VALUES (?, ?, ?)", row["kind"] == "final", number, entry.size
            )
            _hold_to_budget(contest)
        _note_appearances(contest, entry)
        contest.announce("finished", reports.match(contest, VISITOR, number))
        if row["kind"] == "ladder":
            ladder.rate(contest, entry)
        if row["tournament"] is not None:
            tournaments.count_result(contest, row["tournament"], bool(outcome.unscored))


def _write_record(contest: Contest, entry: Entry, record: bytes) -> None:
    """The result may still fit on a disk where its record does not."""
    path = contest.shared.record(entry.number)
    with contest.shared.health.watching("writing a record"):
        write_atomic(path, record)
        entry.result.replay, entry.size = str(path), len(record)


def _note_appearances(contest: Contest, entry: Entry) -> None:
    versions = bots.roster(contest, entry.lineup)
    faulted = {versions[entry.lineup[player.seat]]["bot"] for player in entry.result.players if player.fault}
    for bot in {version["bot"] for version in versions.values()}:
        contest.db.execute("INSERT INTO appearances VALUES (?, ?, ?)", bot, entry.number, bot in faulted)


def set_budget(contest: Contest, size: int) -> None:
    """In bytes. It is stored, since a start that fell back on the default would delete records."""
    contest.db.store.put_settings(record_budget=size)
    _hold_to_budget(contest)


def _hold_to_budget(contest: Contest) -> None:
    """Delete the oldest records, and a final's last of all."""
    db = contest.db
    budget = db.store.settings().get("record_budget", limits.RECORDS_MB << 20)
    while db.value("SELECT record_bytes FROM contest") > budget:
        final, number, size = db.rows("SELECT * FROM kept_records ORDER BY final, match LIMIT 1")[0]
        db.execute("DELETE FROM kept_records WHERE final = ? AND match = ?", final, number)
        db.execute("UPDATE contest SET record_bytes = record_bytes - ?", size)
        db.store.forget_files(number)
        contest.shared.record(number).unlink(missing_ok=True)
