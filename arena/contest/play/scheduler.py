"""Keeps the workers busy with what is queued, and the queue with ladder tables. It runs in a thread."""

import json
import shutil
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path

from arena.contest.entries import bots
from arena.contest.entries.people import VISITOR
from arena.contest.play import ladder, match_queue, reports, results, tournaments
from arena.contest.play.live_log import LiveLog
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.contest.state.health import RETRY_SECONDS
from arena.match.bots import BotSpec
from arena.runner.cluster import Cluster
from arena.runner.executor import Executor
from arena.runner.runner import Runner
from arena.runner.tasks import MatchRequest, Outcome, Wanted

_LOOK_SECONDS = 0.1
_PAUSE_AFTER_UNSCORED = 1.0
_POSTPONE_SECONDS = 10.0
_STANDINGS_SECONDS = 2.0
_FORGET_SECONDS = 3600


def _live_log(folder: Path, request: MatchRequest) -> list[LiveLog]:
    return [LiveLog(folder / str(request.number))]


class Scheduler:
    """Hands the queue's matches to the runner, and stores what comes back.

    A match leaves the queue only with its result, so one that is cut short is played again. So is a
    tournament's that could not be scored, since its points would be lost through no fault of its bots.
    """

    def __init__(self, contest: Contest, connect: Callable[[], Executor]) -> None:
        self._contest = contest
        self._shared = contest.shared
        self._connect = connect
        self._runner: Runner | None = self._open_runner()
        self._stopping = threading.Event()
        # The kinds take turns, so that none can starve another.
        self._kinds = deque(("final", "tournament", "friendly", "ladder"))
        self._postponed: dict[int, float] = {}
        self._last_sent: dict[BotSpec, float] = {}
        self._next_start = self._next_standings = self._last_table = -inf

    def stop(self) -> None:
        self._stopping.set()

    def run(self) -> None:
        try:
            while not self._stopping.is_set():
                with self._shared.health.watching("playing"):
                    self._runner = self._runner or self._open_runner()
                    self._step(self._runner)
                    continue
                self.close()
                self._shared.budget = None
                self._stopping.wait(RETRY_SECONDS)
        finally:
            self.close()

    def close(self) -> None:
        if self._runner:
            self._runner.close()
        self._runner, self._shared.playing = None, frozenset()
        shutil.rmtree(self._shared.live_logs, ignore_errors=True)

    def _open_runner(self) -> Runner:
        executor = self._connect()
        watchers = None if isinstance(executor, Cluster) else partial(_live_log, self._shared.live_logs)
        return Runner(executor, Wanted(send_records=True, watchers=watchers))

    def _step(self, runner: Runner) -> None:
        while runner.unfinished < runner.executor.capacity and (
            request := self._next_request(runner.executor)
        ):
            runner.submit(request)
        if not runner.unfinished:
            self._stopping.wait(_LOOK_SECONDS)
        for outcome in runner.collect(_LOOK_SECONDS):
            self._conclude(outcome)
        if time.monotonic() >= self._next_standings:
            self._refresh_standings()

    def _next_request(self, executor: Executor) -> MatchRequest | None:
        contest = self._contest
        with contest.db.transaction():
            if (
                time.monotonic() < self._next_start
                or contest.settings.paused
                or not (row := self._next_row())
            ):
                return None
            number, lineup = row["number"], json.loads(row["lineup"])
            versions = bots.roster(contest, lineup)
            table = [bots.as_bot(contest, versions[id]) for id in lineup]
            config = match_queue.config_of(contest, row)
            if isinstance(executor, Cluster):
                self._note_use(executor, table)
            else:
                self._shared.live_logs.mkdir(exist_ok=True)
                self._shared.live_log(number).touch()
            self._shared.playing |= {number}
            contest.announce("started", reports.match(contest, VISITOR, number))
            return MatchRequest(number, config, table, row["seed"])

    def _note_use(self, cluster: Cluster, table: list[BotSpec]) -> None:
        """A cluster keeps the files of each bot in memory, and old versions would pile up."""
        now = time.monotonic()
        self._last_sent |= dict.fromkeys(table, now)
        for bot in [bot for bot, sent in self._last_sent.items() if sent < now - _FORGET_SECONDS]:
            cluster.forget(bot)
            del self._last_sent[bot]

    def _next_row(self) -> Row | None:
        for _ in range(len(self._kinds)):
            kind = self._kinds[0]
            self._kinds.rotate(-1)
            row = self._first_waiting(kind)
            if not row and kind == "ladder" and self._ladder_is_due() and ladder.queue_table(self._contest):
                row, self._last_table = self._first_waiting(kind), time.monotonic()
            if row:
                return row
        return None

    def _ladder_is_due(self) -> bool:
        return time.monotonic() >= self._last_table + self._contest.settings.ladder_interval

    def _first_waiting(self, kind: str) -> Row | None:
        self._postponed = {number: end for number, end in self._postponed.items() if end > time.monotonic()}
        skipped = ",".join(map(str, [*self._shared.playing, *self._postponed]))
        query = f"SELECT * FROM queue WHERE kind = ? AND number NOT IN ({skipped}) ORDER BY number LIMIT 1"
        return self._contest.db.row(query, kind)

    def _conclude(self, outcome: Outcome) -> None:
        number = outcome.number
        row = results.queued(self._contest, outcome)
        if row and outcome.unscored:
            self._next_start = time.monotonic() + _PAUSE_AFTER_UNSCORED
        if row and outcome.unscored and row["tournament"] is not None:
            self._shared.health.note_match(number, outcome.unscored)
            self._shared.spoilt[number] = outcome.unscored
            self._postponed[number] = time.monotonic() + _POSTPONE_SECONDS
        else:
            results.keep(self._contest, outcome)
        self._shared.playing -= {number}
        self._shared.live_log(number).unlink(missing_ok=True)

    def _refresh_standings(self) -> None:
        db, started = self._contest.db, time.monotonic()
        with db.transaction():
            for id in db.column("SELECT id FROM tournaments WHERE state = 'running'"):
                tournaments.update_standings(self._contest, id, [])
        self._next_standings = started + max(_STANDINGS_SECONDS, 50 * (time.monotonic() - started))
