"""A task as a Dask worker runs it.

The worker's threads share a lock with its event loop, and would disturb each other's clocks. So each
hands its task to a process of its own, which is kept for a while for the next task.
"""

import threading
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct, structs

from arena.errors import ArenaError
from arena.match.bots import BotLike, build
from arena.match.referee import Referee
from arena.runner.pool import ProcessPool
from arena.runner.settings import command_of
from arena.runner.tasks import Outcome, Task, Venue, refuse
from arena.store.bundles import Shipped, unpack

IDLE_SECONDS = 15.0
_CANCEL_CHECK_SECONDS = 0.25

_installing = threading.Lock()
_installed: set[tuple[Shipped, Path, Venue]] = set()
_idle: dict[ProcessPool, threading.Timer] = {}


class Missing(Struct):
    """A worker's answer where it lacks bundles."""

    worker: str
    digests: list[str]


class Visit:
    """A callable object, because Dask would look inside a function's arguments."""

    def __init__(self, task: Task, bundles: dict[str, bytes]) -> None:
        self.task = task
        self.bundles = bundles

    def __call__(self) -> list[Outcome] | Missing:
        from distributed import get_worker

        worker, task = get_worker(), self.task
        cache = Path(worker.local_directory, "arena-bots")
        shipped = {bot for each in task.fixtures for bot in each.bots if isinstance(bot, Shipped)}
        absent = {bot.digest for bot in shipped if not (cache / bot.digest).exists()}
        if absent - self.bundles.keys():
            return Missing(worker.address, sorted(absent))
        try:
            for bot in shipped:
                self._install(bot, cache / bot.digest)
        except (OSError, ArenaError) as error:
            return refuse(task, ArenaError(f"on the worker {worker.address}: {error}"))

        def local(bot: BotLike) -> BotLike:
            return bot.at(cache / bot.digest) if isinstance(bot, Shipped) else bot

        fixtures = [structs.replace(each, bots=list(map(local, each.bots))) for each in task.fixtures]
        # Dask does not stop a task that is cancelled; it only marks it.
        state = worker.state.tasks[worker.get_current_task()]
        outcomes = _play(structs.replace(task, fixtures=fixtures), lambda: state.state == "cancelled")
        for fixture, outcome in zip(task.fixtures, outcomes, strict=True):
            for typed, player in zip(fixture.bots, outcome.result.players, strict=False):
                if isinstance(typed, Shipped):
                    player.command = command_of(typed.bot)
        return outcomes

    def _install(self, shipped: Shipped, root: Path) -> None:
        """Unpack and build a bot, and start it once: a runtime missing here must not cost it games."""
        venue = self.task.venue
        if (shipped, root, venue) in _installed:
            return
        with _installing:
            if (shipped, root, venue) in _installed:
                return
            if not root.exists():
                unpack(self.bundles[shipped.digest], root)
            bot = shipped.at(root)
            build(bot, venue.limits)
            with Referee(venue.rules(), venue.clock, venue.limits) as referee:
                referee.try_start(bot, self.task.fixtures[0].options)
            _installed.add((shipped, root, venue))


def _play(task: Task, cancelled: Callable[[], bool]) -> list[Outcome]:
    try:
        pool, timer = _idle.popitem()
        timer.cancel()
    except KeyError:
        pool = ProcessPool(1)
    outcomes: dict[int, Outcome] = {}
    try:
        pool.submit(task)
        while pool.unfinished and not cancelled():
            outcomes |= {outcome.number: outcome for outcome in pool.collect(_CANCEL_CHECK_SECONDS)}
    finally:
        if pool.unfinished:
            pool.close()
    if pool.unfinished:
        return refuse(task, ArenaError("the match was cancelled"))
    timer = threading.Timer(IDLE_SECONDS, _retire, [pool])
    timer.daemon = True
    _idle[pool] = timer
    timer.start()
    return [outcomes[fixture.number] for fixture in task.fixtures]


def _retire(pool: ProcessPool) -> None:
    if timer := _idle.pop(pool, None):
        timer.cancel()
        pool.close()


def retire_idle_pools() -> None:
    for pool in list(_idle):
        _retire(pool)
