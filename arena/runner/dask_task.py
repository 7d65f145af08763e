"""A task as a Dask worker runs it.

The worker's threads share a lock with its event loop, and would disturb each other's clocks. So each
hands its task to a process of its own, which is kept for a while for the next task.
"""

import io
import pickle
import threading
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct, structs

from arena.errors import ArenaError
from arena.match.bots import BotSpec
from arena.match.building import built
from arena.process.limits import Limits
from arena.runner.executor import Report
from arena.runner.pool import ProcessPool
from arena.runner.tasks import MatchRequest, Outcome, Task, open_referee, refuse
from arena.store.bundles import Shipped, unpack
from arena.version import __version__

IDLE_SECONDS = 15.0
_CANCEL_CHECK_SECONDS = 0.25

_installing = threading.Lock()
_installed: set[tuple[Shipped, Path, str, int, Limits]] = set()
_idle: dict[ProcessPool, threading.Timer] = {}


class Missing(Struct):
    """A worker's answer where it lacks bundles."""

    worker: str
    digests: list[str]


class DaskTask:
    """A task with what its bots need. Calling it plays it."""

    def __init__(self, task: Task, shipped: dict[BotSpec, Shipped], bundles: dict[str, bytes]) -> None:
        self.task = task
        self.shipped = shipped
        self.bundles = bundles

    def __call__(self) -> list[Outcome] | Missing | None:
        """None where the process that played the task died."""
        from distributed import get_worker

        worker, task = get_worker(), self.task
        cache = Path(worker.local_directory, "arena-bots")
        absent = {each.digest for each in self.shipped.values() if not (cache / each.digest).exists()}
        if absent - self.bundles.keys():
            return Missing(worker.address, sorted(absent))
        try:
            local = {bot: self._install(each, cache / each.digest) for bot, each in self.shipped.items()}
        except (OSError, ArenaError) as error:
            return refuse(task, ArenaError(f"on the worker {worker.address}: {error}"))
        requests = [_moved(request, local) for request in task.requests]
        # Dask does not stop a task that is cancelled; it only marks it.
        state = worker.state.tasks[worker.get_current_task()]
        outcomes = _play(structs.replace(task, requests=requests), lambda: state.state == "cancelled")
        for request, outcome in zip(task.requests, outcomes or (), strict=False):
            for bot, player in zip(request.bots, outcome.result.players, strict=False):
                player.command = bot.text
        return outcomes

    def _install(self, shipped: Shipped, root: Path) -> BotSpec:
        """Unpack and build a bot, and start it once: a runtime missing here must not cost it games."""
        config, bot = self.task.requests[0].config, shipped.at(root)
        key = shipped, root, config.game.name, config.game.rules_version, config.limits
        if key in _installed:
            return bot
        with _installing:
            if key not in _installed:
                if not root.exists():
                    unpack(io.BytesIO(self.bundles[shipped.digest]), root)
                built(bot, config.limits)
                with open_referee(config) as referee:
                    referee.try_start(bot, config.options)
                _installed.add(key)
        return bot


def _moved(request: MatchRequest, local: dict[BotSpec, BotSpec]) -> MatchRequest:
    """The request, with each program where it is on this worker."""
    config = request.config
    if config.referee:
        config = structs.replace(config, referee=local[config.referee])
    return structs.replace(request, config=config, bots=[local.get(bot, bot) for bot in request.bots])


def run_pickled(version: str, data: bytes) -> list[Outcome] | Missing | None:
    """What Dask calls. Its signature must never change, so that any two releases can tell they differ."""
    if version != __version__:
        raise RuntimeError(f"a worker has Arena {__version__}, and this machine has {version}")
    task: DaskTask = pickle.loads(data)
    return task()


def _play(task: Task, cancelled: Callable[[], bool]) -> list[Outcome] | None:
    try:
        pool, timer = _idle.popitem()
        timer.cancel()
    except KeyError:
        pool = ProcessPool(1)
    reports: list[Report] = []
    try:
        pool.start(task)
        while not reports and not cancelled():
            reports = pool.wait(_CANCEL_CHECK_SECONDS)
    finally:
        if not reports:
            pool.close()
    if not reports:
        return refuse(task, ArenaError("the match was cancelled"))
    timer = threading.Timer(IDLE_SECONDS, _retire, [pool])
    timer.daemon = True
    _idle[pool] = timer
    timer.start()
    return reports[0][1]


def _retire(pool: ProcessPool) -> None:
    if timer := _idle.pop(pool, None):
        timer.cancel()
        pool.close()


def retire_idle_pools() -> None:
    for pool in list(_idle):
        _retire(pool)
