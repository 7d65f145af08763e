"""Whose upload is built when. The builds are stand-ins, and the test moves the clock."""

import trio
from trio.testing import MockClock

from arena.contest import limits
from arena.contest.daemon import open_contest
from arena.contest.entries import bots, builder, people
from arena.contest.entries.trial import TrialResult
from arena.contest.state.contest import Shared
from arena.contest.state.health import RETRY_SECONDS


def test_builds_that_hang_make_way_once_and_then_leave_places_free(tmp_path, monkeypatch):
    clock, started, running = MockClock(rate=1), [], set()

    async def build(job):
        started.append(name := job.bot.command)
        if name.startswith("stuck"):
            running.add(name)
            try:
                await trio.sleep_forever()
            finally:
                running.remove(name)
        return TrialResult(True, "")

    def upload(name):
        with writer.db.transaction():
            caller = people.Caller(person=people.enrol(writer, name).entrant.id)
            bots.add_upload(writer, caller, name, b"")

    async def until(condition):
        with trio.fail_after(120):
            while not condition():
                await trio.sleep(0.02)

    async def is_built(name):
        upload(name)
        await until(lambda: bots.find_bot(reader, name)["current"])

    async def story():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(builder.Builder(reader, writer).run)
            for number in range(7):
                upload(f"stuck{number}")
            await until(lambda: len(running) == 4)
            clock.jump(limits.SLOW_BUILD_SECONDS)
            await until(lambda: "stuck6" in running)
            await is_built("ada")
            clock.jump(limits.SLOW_BUILD_SECONDS + RETRY_SECONDS)
            await until(lambda: len(running) == 4)
            for name in ("bob", "cy", "di"):
                await is_built(name)
                clock.jump(RETRY_SECONDS)
                await until(lambda: len(running) == 4 or len(started) - len(set(started)) == 2)
            second_tries = {name for name in started if started.count(name) > 1}
            assert len(second_tries) == limits.SLOW_BUILDS_AT_ONCE and second_tries <= running
            assert len(bots.pending(reader)) == 7
            nursery.cancel_scope.cancel()

    monkeypatch.setattr(builder, "_in_own_process", build)
    with open_contest(Shared(tmp_path / "data")) as (reader, writer):
        trio.run(story, clock=clock)
