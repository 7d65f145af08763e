"""Decides which upload is built next, and stores the verdict. No entrant can hold up the others."""

import shutil
import sys
from collections import defaultdict
from math import inf
from subprocess import PIPE
from typing import NamedTuple, NoReturn

import cloudpickle  # type: ignore[import-untyped]
import msgspec
import trio

from arena.contest import limits
from arena.contest.entries import bots, trial
from arena.contest.state.contest import Contest
from arena.contest.state.database import Row
from arena.contest.state.health import RETRY_SECONDS
from arena.errors import ArenaError

_LOOK_SECONDS = 0.1


class _Build(NamedTuple):
    """A build that is running. Cancelling its scope stops it."""

    version: int
    started: float
    scope: trio.CancelScope


class Builder:
    """Runs a few builds at once, at most one for an entrant, and first for whoever has waited longest.

    So that builds which hang cannot fill every place, a slow one is set aside if another upload is waiting.
    That happens to it only once, and those that were set aside share some of the places.

    A build that is cut short, or that fails through the machine, stays pending and later starts afresh.
    """

    def __init__(self, reader: Contest, writer: Contest) -> None:
        self._reader = reader
        self._writer = writer
        self._health = writer.shared.health
        self._running: dict[int | None, _Build] = {}
        self._set_aside: set[int] = set()
        self._last_turn: dict[int | None, float] = defaultdict(lambda: -inf)
        self._retry_at: dict[int, float] = {}

    async def run(self) -> NoReturn:
        async with trio.open_nursery() as nursery:
            while True:
                with self._health.watching("looking for uploads"):
                    self._step(nursery)
                await trio.sleep(_LOOK_SECONDS)

    def _step(self, nursery: trio.Nursery) -> None:
        rows = bots.pending(self._reader)
        pending = {version["id"] for version in rows}
        for build in self._running.values():
            if build.version not in pending:
                build.scope.cancel()
        self._set_aside &= pending
        for id in self._retry_at.keys() - pending:
            del self._retry_at[id]
            self._health.clear(_activity(id))
        for version in sorted(rows, key=lambda version: self._last_turn[version["owner"]]):
            id, owner, now = version["id"], version["owner"], trio.current_time()
            if owner in self._running or now < self._retry_at.get(id, -inf):
                continue
            slow = sum(build.version in self._set_aside for build in self._running.values())
            if id in self._set_aside and slow >= limits.SLOW_BUILDS_AT_ONCE:
                continue
            if len(self._running) < limits.BUILDS_AT_ONCE:
                self._running[owner] = _Build(id, now, scope := trio.CancelScope())
                nursery.start_soon(self._build, version, scope)
            elif id not in self._set_aside:
                self._make_room()

    def _make_room(self) -> None:
        """Set aside the slow build that has the least to lose, unless a place is about to be free."""
        builds, long_ago = self._running.values(), trio.current_time() - limits.SLOW_BUILD_SECONDS
        slow = [each for each in builds if each.started < long_ago and each.version not in self._set_aside]
        if slow and not any(each.scope.cancel_called for each in builds):
            latest = max(slow, key=lambda build: build.started)
            self._set_aside.add(latest.version)
            latest.scope.cancel()

    async def _build(self, version: Row, scope: trio.CancelScope) -> None:
        id, contest = version["id"], self._reader
        with self._health.watching(_activity(id)):
            bot, folder = bots.as_bot(contest, version), contest.shared.build_folder(id)
            job = trial.UploadTrial(
                contest.shared.upload(id),
                folder / bot.command,
                bot,
                contest.config,
                contest.settings.table_sizes[0],
            )
            with scope:
                verdict = await _in_own_process(job)
            if scope.cancelled_caught:
                await trio.to_thread.run_sync(shutil.rmtree, folder, True)
            else:
                await trio.to_thread.run_sync(
                    bots.conclude_build, self._writer, id, verdict.passed, verdict.log
                )
        self._retry_at[id] = trio.current_time() + RETRY_SECONDS
        self._last_turn[version["owner"]] = trio.current_time()
        del self._running[version["owner"]]


def _activity(id: int) -> str:
    return f"building upload {id}"


async def _in_own_process(job: trial.UploadTrial) -> trial.TrialResult:
    command = [sys.executable, "-P", "-m", trial.__name__]
    process = await trio.lowlevel.open_process(command, stdin=PIPE, stdout=PIPE, start_new_session=True)
    assert process.stdin is not None and process.stdout is not None
    try:
        async with process.stdin, process.stdout:
            await process.stdin.send_all(cloudpickle.dumps(job))
            output = b"".join([chunk async for chunk in process.stdout])
    finally:
        process.kill()
        with trio.CancelScope(shield=True):
            await process.wait()
    answer = msgspec.json.decode(output, type=trial.TrialResult | str) if output else "its process died"
    if not isinstance(answer, trial.TrialResult):
        raise ArenaError(answer)
    return answer
