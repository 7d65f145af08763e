"""Decides which upload is built next, and stores the verdict. No entrant can hold up the others."""

import shutil
import sys
from collections import defaultdict
from math import inf
from subprocess import PIPE
from typing import NoReturn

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


class Builder:
    """Runs a few builds at once, at most one for an entrant, and first for whoever has waited longest.

    A build that is cut short, or that fails through the machine, stays pending and later starts afresh.
    """

    def __init__(self, reader: Contest, writer: Contest) -> None:
        self._reader = reader
        self._writer = writer
        self._health = writer.shared.health
        self._running: dict[int | None, tuple[int, trio.CancelScope]] = {}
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
        for id, scope in self._running.values():
            if id not in pending:
                scope.cancel()
        for id in self._retry_at.keys() - pending:
            del self._retry_at[id]
            self._health.clear(_activity(id))
        for version in sorted(rows, key=lambda version: self._last_turn[version["owner"]]):
            is_due = trio.current_time() >= self._retry_at.get(version["id"], -inf)
            if (
                is_due
                and version["owner"] not in self._running
                and len(self._running) < limits.BUILDS_AT_ONCE
            ):
                self._running[version["owner"]] = (version["id"], scope := trio.CancelScope())
                nursery.start_soon(self._build, version, scope)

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
