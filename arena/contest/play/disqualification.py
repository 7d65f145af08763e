"""What follows from a disqualification: the bot is built no further, and plays no further match."""

from arena.contest.entries import bots
from arena.contest.play import match_queue, tournaments
from arena.contest.state.contest import Contest


def enforce(contest: Contest) -> None:
    """Act on every disqualification that has not been acted on."""
    for version in bots.pending(contest):
        if version["disqualified"]:
            bots.cancel_build(contest, version, "by a disqualification")
    barred = set(contest.db.column("SELECT id FROM roster WHERE disqualified"))
    match_queue.withdraw(contest, f"tournament IS NULL AND {match_queue.seating(barred)}")
    tournaments.forfeit(contest, barred)
