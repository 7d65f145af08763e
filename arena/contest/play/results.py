"""Storing how a match ended. Records make way for newer ones; a result stays for good."""

import json

from arena.contest.entries import bots
from arena.contest.entries.people import VISITOR
from arena.contest.play import ladder, reports, tournaments
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.files import write_atomic
from arena.games.record import Result
from arena.runner.settings import DISK_BUDGET_MB
from arena.runner.tasks import Outcome
from arena.store.database import Entry
from arena.store.record_budget import Priority, RecordBudget

_ABOVE_ALL = (2,)


def queued(contest: Contest, outcome: Outcome) -> Row | None:
    """The match in the queue that this is the outcome of. One that was queued anew has another seed."""
    query = "SELECT * FROM queue WHERE number = ? AND seed = ?"
    return contest.db.row(query, outcome.number, outcome.result.seed)


def give_up(contest: Contest, number: int) -> bool:
    """Store as unscored a tournament's match that keeps failing, so that the tournament can go on."""
    row = contest.db.row("SELECT * FROM queue WHERE number = ?", number)
    if row is None or not (reason := contest.shared.spoilt.get(number)):
        return False
    keep(contest, Outcome(number, Result(contest.settings.game, row["seed"], 0, None, []), unscored=reason))
    return True


def keep(contest: Contest, outcome: Outcome) -> None:
    """One transaction takes the match off the queue, stores it and rates it. A cancelled one is dropped."""
    db, number = contest.db, outcome.number
    with db.transaction():
        if (row := queued(contest, outcome)) is None:
            return
        db.execute("DELETE FROM queue WHERE number = ?", number)
        contest.shared.spoilt.pop(number, None)
        contest.shared.health.note_match(number, outcome.unscored)
        lineup = tuple(json.loads(row["lineup"]))
        entry = Entry(number, lineup, json.loads(row["options"]), outcome.result, outcome.unscored)
        entry.attempts, entry.fingerprint = outcome.attempts, outcome.fingerprint
        if outcome.record:
            _write_record(contest, entry, outcome.record, _priority(row["kind"], number))
        db.store.add(entry)
        db.execute("INSERT INTO origins VALUES (?, ?, ?)", number, row["kind"], row["tournament"])
        db.execute("UPDATE contest SET finished_matches = finished_matches + 1")
        _note_appearances(contest, entry)
        contest.announce("finished", reports.match(contest, VISITOR, number))
        if row["kind"] == "ladder":
            ladder.rate(contest, entry)
        if row["tournament"] is not None:
            tournaments.count_result(contest, row["tournament"], bool(outcome.unscored))


def _write_record(contest: Contest, entry: Entry, record: bytes, priority: Priority) -> None:
    """The result may still fit on a disk where its record does not."""
    path, budget = contest.shared.record(entry.number), _budget(contest)
    if budget.make_room(len(record), priority):
        with contest.shared.health.watching("writing a record"):
            write_atomic(path, record)
            entry.result.replay, entry.size = str(path), len(record)
            budget.add(entry.number, entry.size, priority)


def _note_appearances(contest: Contest, entry: Entry) -> None:
    versions = bots.roster(contest, entry.lineup)
    for bot in {version["bot"] for version in versions.values()}:
        own = [each for each in entry.result.players if versions[entry.lineup[each.seat]]["bot"] == bot]
        faulted, lost = any(each.fault for each in own), min((each.rank for each in own), default=1) > 1
        contest.db.execute("INSERT INTO appearances VALUES (?, ?, ?, ?)", bot, entry.number, faulted, lost)


def set_budget(contest: Contest, size: int) -> None:
    """Set the bytes that records may take. It is stored, since a start with the default could delete some."""
    contest.db.store.put_settings(record_budget=size)
    contest.shared.budget = None
    _budget(contest).make_room(0, _ABOVE_ALL)


def _priority(kind: str, number: int) -> Priority:
    """The oldest records go first, and a final's last of all."""
    return (kind == "final", number)


def _budget(contest: Contest) -> RecordBudget:
    """The count of the stored records. It is made once, and again after a transaction that failed."""
    db, shared = contest.db, contest.shared

    def delete(number: int) -> None:
        db.store.forget_files(number)
        shared.record(number).unlink(missing_ok=True)

    if shared.budget is None:
        budget = RecordBudget(db.store.settings().get("record_budget", DISK_BUDGET_MB << 20), delete)
        kept = "SELECT number, bytes, kind FROM matches JOIN origins ON match = number WHERE bytes"
        for number, size, kind in db.rows(kept):
            budget.add(number, size, _priority(kind, number))
        shared.budget = budget
    return shared.budget
