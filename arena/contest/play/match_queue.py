"""The queue of matches that are not over yet."""

import json
from collections.abc import Sequence

from arena.contest import limits
from arena.contest.entries import bots
from arena.contest.entries.people import Caller
from arena.contest.limits import Refusal
from arena.contest.models import MatchKind, NewMatch, Options
from arena.contest.state.contest import Contest
from arena.games.seeds import draw_seed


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


def enqueue(
    contest: Contest,
    kind: MatchKind,
    first: int,
    lineups: Sequence[Sequence[int]],
    options: Options,
    *,
    tournament: int | None = None,
    asker: int | None = None,
) -> None:
    """Queue matches on one fresh seed, which is a secret until the last of them has left the queue."""
    seed = draw_seed(contest.game.seed_bits)
    for number, lineup in enumerate(lineups, first):
        row = (number, kind, tournament, asker, seed, json.dumps(lineup), json.dumps(options))
        contest.db.execute("INSERT INTO queue VALUES (?, ?, ?, ?, ?, ?, ?)", *row)


def is_secret(contest: Contest, seed: int) -> bool:
    return contest.db.row("SELECT 1 FROM queue WHERE seed = ? LIMIT 1", seed) is not None


def request_match(contest: Contest, caller: Caller, wanted: NewMatch) -> int:
    versions = [bots.playable(contest, pick) for pick in wanted.bots]
    settings = contest.settings
    if not caller.organiser:
        if not any(caller.owns(version["owner"]) for version in versions):
            raise Refusal(403, "one of the bots must be yours")
        if wanted.options or len(versions) > settings.seats:
            raise Refusal(
                403, f"an entrant's match has the contest's options, and up to {settings.seats} bots"
            )
        query = "SELECT count(*) FROM queue WHERE kind = 'friendly' AND asker = ?"
        if contest.db.value(query, caller.person) >= limits.QUEUED_AN_ENTRANT:
            raise Refusal(429, f"you have {limits.QUEUED_AN_ENTRANT} matches in the queue: wait for one")
    options = {**settings.options, **wanted.options}
    contest.config_with(options).start(len(versions), 0)  # refuses what cannot be played
    require_room(contest, 1)
    number, lineup = reserve_numbers(contest, 1), [version["id"] for version in versions]
    enqueue(contest, "friendly", number, [lineup], options, asker=caller.person)
    return number


def cancel_match(contest: Contest, caller: Caller, number: int) -> None:
    row = contest.db.row("SELECT * FROM queue WHERE number = ?", number)
    if row is None:
        over = contest.db.store.entry(number) is not None
        raise Refusal(409, f"match {number} is over") if over else Refusal(404, f"there is no match {number}")
    if not caller.owns(row["asker"]):
        raise Refusal(403, "only the organiser, or the entrant who queued a match, may cancel it")
    if row["tournament"] is not None:
        raise Refusal(409, f"match {number} is part of tournament {row['tournament']}: cancel that")
    withdraw(contest, "number = ?", number)


def cancel_disqualified(contest: Contest) -> None:
    """Withdraw the matches of the disqualified, except in a tournament, which keeps its pairings."""
    barred = "SELECT id FROM roster WHERE disqualified"
    withdraw(
        contest, f"tournament IS NULL AND EXISTS (SELECT 1 FROM json_each(lineup) WHERE value IN ({barred}))"
    )


def withdraw(contest: Contest, condition: str, *values: object) -> None:
    """Take matches off the queue unplayed. One that is being played stops once its live log is gone."""
    numbers = contest.db.column(f"DELETE FROM queue WHERE {condition} RETURNING number", *values)
    shared = contest.shared

    def stop() -> None:
        for number in shared.playing.intersection(numbers):
            shared.live_log(number).unlink(missing_ok=True)

    if numbers:
        contest.db.after_commit(stop)
        contest.announce("cancelled", {"matches": numbers})
