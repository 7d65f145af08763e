"""A contest without a daemon, fed with made-up outcomes."""

import json

from arena.contest.entries import bots, people
from arena.contest.entries.people import Caller
from arena.contest.play import results
from arena.games.record import PlayerResult, Result
from arena.runner.tasks import Outcome


def enter(contest, name, person=None):
    """A version that is ready. Each is stronger than all before it."""
    caller = Caller(person=person or people.enrol(contest, name).entrant.id)
    version = bots.add_upload(contest, caller, name.strip("=+"), b"")
    return bots.conclude_build(
        contest, bots.find_version(contest, version.bot, version.number)["id"], True, ""
    )


def outcome_of(row):
    lineup = json.loads(row["lineup"])
    players = [
        PlayerResult(seat, "", "", 1 + sum(other > id for other in lineup), id)
        for seat, id in enumerate(lineup)
    ]
    return Outcome(row["number"], Result("halite", row["seed"], 9, None, players), record=bytes(100))


def play_queue(contest, unscorable=None, most=None, fingerprint=None):
    """Returns the lineups that were played."""
    lineups = []
    while len(lineups) != most and (row := contest.db.row("SELECT * FROM queue ORDER BY number LIMIT 1")):
        lineups.append(json.loads(row["lineup"]))
        outcome = outcome_of(row)
        if unscorable in lineups[-1]:
            outcome = Outcome(row["number"], Result("halite", row["seed"], 0, None, []), unscored="why")
        outcome.fingerprint = fingerprint
        results.keep(contest, outcome)
    return lineups
