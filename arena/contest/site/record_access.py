"""Records and live matches, cut down to what a caller may see. Every such answer passes through here."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
import trio
from msgspec import structs

from arena.contest.entries import bots
from arena.contest.entries.people import Caller
from arena.contest.limits import Refusal
from arena.contest.play import match_queue, reports, tournaments
from arena.contest.site.listings import KINDS
from arena.contest.state.contest import Contest
from arena.games.record import Record
from arena.match import records
from arena.store.database import Store
from arena.store.selection import Selection
from arena.text import printable
from arena.viewer.feed import Feed
from arena.viewer.redaction import redacted
from arena.viewer.results import bot
from arena.viewer.results.query import Query
from arena.viewer.step_log import LONGEST_WAIT, read_feed
from arena.web.rows import Link

T = TypeVar("T")
REPORTED_MATCHES = 200
_LOOK_SECONDS = 0.15


class Access(NamedTuple):
    """`own` are the caller's seats. `attempts` is 0 for a match that is not over."""

    own: set[int]
    revealed: bool
    attempts: int
    record: Path


class RecordAccess:
    """Answers each request for a record, a bot's stderr, a version's report or a live feed."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        # Unpacking a record takes a core for a while, so one at a time, and off the thread that serves.
        self._turn = trio.CapacityLimiter(1)

    async def _in_turn(self, work: Callable[[], T]) -> T:
        return await trio.to_thread.run_sync(work, limiter=self._turn)

    def _access(self, caller: Caller, number: int) -> Access:
        contest = self._contest
        with contest.db.transaction():
            row = contest.db.row(
                "SELECT lineup, seed, 0 AS attempts FROM queue WHERE number = ?1 "
                "UNION ALL SELECT lineup, seed, attempts FROM matches WHERE number = ?1",
                number,
            )
            if row is None:
                raise Refusal(404, f"there is no match {number}, or it was cancelled")
            lineup = json.loads(row["lineup"])
            versions, revealed = bots.roster(contest, lineup), not match_queue.is_secret(contest, row["seed"])
        # A seat's own cards and output are secrets too, which another bot will be dealt on this seed.
        own = {seat for seat, id in enumerate(lineup) if revealed and caller.owns(versions[id]["owner"])}
        return Access(own, revealed, row["attempts"], contest.shared.record(number))

    async def download(self, caller: Caller, number: int) -> bytes:
        access = self._access(caller, number)
        return await self._in_turn(lambda: records.encode(_stored(access)))

    async def stderr(self, caller: Caller, number: int, seat: int) -> str:
        access = self._access(caller, number)
        if not access.revealed:
            raise Refusal(409, "output is held back until every match on this seed is over")
        if seat not in access.own:
            raise Refusal(403, f"seat {seat} of match {number} is not yours to read")
        return printable(await self._in_turn(lambda: _stored(access).stderr[seat]), keep="\n\t")

    async def report(self, version: int, lengths: Mapping[str, str]) -> dict[str, Any]:
        """Why a version lost, for its owner. Times, faults and metrics of a secret seed are left out."""
        return await self._in_turn(lambda: _report(self._contest.db.store.path, version, lengths))

    def _heading(self, caller: Caller, number: int) -> dict[str, Any]:
        """What a match's page calls it, and where it leads back to."""
        contest = self._contest
        with contest.db.transaction():
            match = reports.match(contest, caller, number)
            if match.tournament is None:
                return {"title": f"{KINDS[match.kind]} match {number}", "back": Link("Matches", "/matches")}
            name = tournaments.find(contest, match.tournament)["name"]
        return {"title": f"Match {number}", "back": Link(name, f"/tournaments/{match.tournament}")}

    async def feed(self, caller: Caller, number: int, after: str) -> bytes:
        """What the viewer's page lacks, as JSON. For a match that is not over, this waits for news.

        Once it is over, the answer is the whole record, with what the caller may now see as well.
        """
        patience, log = trio.current_time() + LONGEST_WAIT, self._contest.shared.live_log(number)
        heading = self._heading(caller, number)
        while not (access := self._access(caller, number)).attempts:
            is_late = trio.current_time() > patience
            feed = await self._in_turn(lambda: _live(log, after))
            if feed and (feed.cursor != after or is_late):
                return await self._in_turn(partial(msgspec.json.encode, structs.replace(feed, **heading)))
            if is_late:
                raise Refusal(409, f"match {number} has not begun, or is on a cluster: look again later")
            await trio.sleep(_LOOK_SECONDS)
        return await self._in_turn(lambda: msgspec.json.encode(Feed(_stored(access), **heading)))


def _stored(access: Access) -> Record:
    if not access.attempts:
        raise Refusal(409, "the match is not over")
    try:
        data = access.record.read_bytes()
    except FileNotFoundError:
        raise Refusal(
            410, "this match has no record: it went unscored, or made room for newer ones"
        ) from None
    return redacted(records.decode(data), access.own, revealed=access.revealed)


class _VersionQuery(Query):
    """Asks the viewer's report for one version's latest matches, with links into the contest's site."""

    def __init__(self, store: Store, version: int, parameters: Mapping[str, str]) -> None:
        super().__init__(store, parameters)
        is_open = "NOT EXISTS (SELECT 1 FROM matches JOIN queue USING (seed) WHERE matches.number = match)"
        rest = f"AND {is_open} ORDER BY match DESC LIMIT {REPORTED_MATCHES}"
        numbers = [number for (number,) in store.seat_rows("DISTINCT match", Selection(bot=version), rest)]
        span = range(min(numbers, default=0), max(numbers, default=0) + 1)
        self.selection = Selection(span, bot=version, among=numbers)

    def page(self, **changes: object) -> str:
        return super().page(**changes).removeprefix("./")

    def match(self, number: int, turn: int | None = None, seat: int | None = None) -> str:
        return f"/{super().match(number, turn, seat)}"


def _report(database: Path, version: int, parameters: Mapping[str, str]) -> dict[str, Any]:
    # On a connection of its own, since the reads of every other request would wait for the shared one.
    with Store(database) as store, store.transaction(write=False):
        return bot.report(store, _VersionQuery(store, version, parameters))


def _live(path: Path, after: str) -> Feed | None:
    try:
        with path.open("rb") as log:
            return read_feed(log, after)
    except FileNotFoundError:  # the match has not begun, or has just ended
        return None
