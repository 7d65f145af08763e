"""The queue of matches that are not over yet."""

import json
from collections.abc import Iterable, Sequence

import msgspec

from arena.contest import limits
from arena.contest.entries import bots
from arena.contest.entries.people import Caller
from arena.contest.limits import Refusal
from arena.contest.models import MatchKind, MatchLimits, NewMatch, Options
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.games.seeds import draw_seed
from arena.match.config import MatchConfig


def reserve_numbers(contest: Contest, count: int) -> int:
    """The first of so many match numbers in a row. None is ever used twice."""
    first: int = contest.db.value(
        "UPDATE contest SET next_match = next_match + ?1 RETURNING next_match - ?1", count
    )
    return first


def require_room(contest: Contest, count: int) -> None:
    promised = contest.db.value("SELECT total(matches - issued) FROM tournaments WHERE state = 'running'")
    waiting = contest.db.value("SELECT count(*) FROM queue") + int(promised)
    if waiting + count > limits.QUEUE_LENGTH:
        raise Refusal(
            409,
            f"the queue takes {limits.QUEUE_LENGTH:,} matches; it has {waiting:,}, and this needs {count:,}",
        )


def present_limits(contest: Contest) -> str:
    return msgspec.json.encode(contest.settings.limits).decode()


def enqueue(
    contest: Contest,
    kind: MatchKind,
    first: int,
    lineups: Sequence[Sequence[int]],
    options: Options,
    *,
    tournament: int | None = None,
    asker: int | None = None,
    match_limits: str | None = None,
) -> None:
    """Queue matches on one fresh seed, which is a secret until the last of them has left the queue.

    They keep the present clock and memory limit, or `match_limits`, whatever is set later.
    """
    seed, match_limits = draw_seed(contest.game.seed_bits), match_limits or present_limits(contest)
    for number, lineup in enumerate(lineups, first):
        row = (number, kind, tournament, asker, seed, json.dumps(lineup), json.dumps(options), match_limits)
        contest.db.execute("INSERT INTO queue VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row)


def config_of(contest: Contest, row: Row) -> MatchConfig:
    """The conditions that a match was queued under."""
    return contest.config_with(
        json.loads(row["options"]), msgspec.json.decode(row["limits"], type=MatchLimits)
    )


def is_secret(contest: Contest, seed: int) -> bool:
    return contest.db.row("SELECT 1 FROM queue WHERE seed = ? LIMIT 1", seed) is not None


def request_match(contest: Contest, caller: Caller, wanted: NewMatch) -> int:
    versions = [bots.playable(contest, pick) for pick in wanted.bots]
    settings = contest.settings
    if not caller.organiser:
        if not any(caller.owns(version["owner"]) for version in versions):
            raise Refusal(403, "one of the bots must be yours")
        if len(versions) > (most := settings.table_sizes[-1]) or wanted.options:
            raise Refusal(403, f"an entrant's match has the contest's options, and up to {most} bots")
        query = "SELECT count(*) FROM queue WHERE kind = 'friendly' AND asker = ?"
        if contest.db.value(query, caller.person) >= limits.QUEUED_AN_ENTRANT:
            raise Refusal(429, f"you have {limits.QUEUED_AN_ENTRANT} matches in the queue: wait for one")
    options = {**settings.options, **wanted.options}
    contest.config_with(options).start(len(versions), 0)  # refuses what cannot be played
    require_room(contest, 1)
    number, lineup = reserve_numbers(contest, 1), [version["id"] for version in versions]
    enqueue(contest, "friendly", number, [lineup], options, asker=caller.person)
    return number


def cancellable(contest: Contest, caller: Caller, numbers: Iterable[int]) -> set[int]:
    """Those of these matches that the caller may cancel, or give up on."""
    rows = contest.db.rows(f"SELECT * FROM queue WHERE number IN ({','.join(map(str, numbers))})")
    return {
        row["number"]
        for row in rows
        if caller.owns(row["asker"]) and (row["tournament"] is None or row["number"] in contest.shared.spoilt)
    }


def is_known(contest: Contest, numbers: range) -> bool:
    """Whether one of these matches is queued or stored."""
    within = "WHERE number >= ?1 AND number < ?2"
    query = f"SELECT 1 FROM queue {within} UNION ALL SELECT 1 FROM matches {within} LIMIT 1"
    return contest.db.row(query, numbers.start, numbers.stop) is not None


def is_withdrawn(contest: Contest, number: int) -> bool:
    """Whether the number was given out, and has no match."""
    was_given = 0 < number < contest.db.value("SELECT next_match FROM contest")
    return was_given and not is_known(contest, range(number, number + 1))


def cancel_match(contest: Contest, caller: Caller, number: int) -> None:
    row = contest.db.row("SELECT * FROM queue WHERE number = ?", number)
    if row is None:
        over = contest.db.store.entry(number) is not None
        raise Refusal(409, f"match {number} is over") if over else Refusal(404, f"there is no match {number}")
    if not caller.owns(row["asker"]):
        raise Refusal(403, "only the organiser, or the entrant who queued a match, may cancel it")
    if row["tournament"] is not None:
        raise Refusal(409, f"match {number} is part of a tournament, which can only be cancelled whole")
    withdraw(contest, "number = ?", number)


def seating(versions: Iterable[int]) -> str:
    """The condition on the queue that a match seats one of these versions."""
    return f"EXISTS (SELECT 1 FROM json_each(lineup) WHERE value IN ({','.join(map(str, versions))}))"


def withdraw(contest: Contest, condition: str, *values: object) -> None:
    """Take matches off the queue unplayed. One that is being played stops once its live log is gone."""
    numbers = contest.db.column(f"DELETE FROM queue WHERE {condition} RETURNING number", *values)
    shared = contest.shared

    def stop() -> None:
        for number in numbers:
            shared.spoilt.pop(number, None)
        for number in shared.playing.intersection(numbers):
            shared.live_log(number).unlink(missing_ok=True)

    if numbers:
        contest.db.after_commit(stop)
        contest.announce("cancelled", {"matches": numbers})
