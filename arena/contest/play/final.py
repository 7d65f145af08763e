"""The final: one tournament of one version from each entrant, which ends uploads and the ladder."""

from collections.abc import Collection

from arena.contest.entries import bots, people
from arena.contest.limits import Refusal
from arena.contest.models import FinalField, LadderRow, LeftOut, NewFinal
from arena.contest.play import match_queue, tournaments
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row


def _finalists(contest: Contest) -> list[Row]:
    """Seeded by the ladder."""
    chosen = (people.finalist(contest, id) for id in contest.db.column("SELECT id FROM people"))
    return sorted(filter(None, chosen), key=lambda version: -(bots.rating(version).low or 0))


def _pending(contest: Contest) -> list[Row]:
    return [version for version in bots.pending(contest) if version["owner"] is not None]


def field(contest: Contest) -> FinalField:
    """Who would play a final that began now."""
    finalists = _finalists(contest)
    return FinalField(
        [LadderRow(place, row["entrant"], bots.version_of(row)) for place, row in enumerate(finalists, 1)],
        left_out(contest, [version["id"] for version in finalists]),
        list(map(bots.version_of, _pending(contest))),
    )


def left_out(contest: Contest, versions: Collection[int]) -> list[LeftOut]:
    """The entrants who own none of these versions."""
    playing = {version["owner"] for version in bots.roster(contest, versions).values()}
    everyone = contest.db.rows("SELECT * FROM people ORDER BY name")
    return [LeftOut(row["name"], _reason(contest, row)) for row in everyone if row["id"] not in playing]


def _reason(contest: Contest, person: Row) -> str:
    versions = contest.db.rows(
        "SELECT status, retired, disqualified FROM roster WHERE owner = ?", person["id"]
    )
    ready = [version for version in versions if version["status"] == "ready"]
    if person["disqualified"]:
        return "disqualified"
    if ready:
        return "bot disqualified" if all(version["disqualified"] for version in ready) else "bot retired"
    if any(version["status"] == "pending" for version in versions):
        return "not built yet"
    return "no upload passed" if versions else "no upload"


def start(contest: Contest, wanted: NewFinal) -> int:
    if contest.final:
        raise Refusal(409, "there is a final already: cancel it to run another")
    if (pending := _pending(contest)) and not wanted.cancel_builds:
        names = ", ".join(map(people.pick_of, pending[:10]))
        raise Refusal(409, f"some uploads are still to be built ({names}): wait for them, or cancel them")
    for version in pending:
        bots.cancel_build(contest, version, "because the final began")
    match_queue.withdraw(contest, "kind = 'ladder'")
    return tournaments.open_tournament(contest, "Final", _finalists(contest), wanted, final=True)
