"""Matches on the workers of a Dask scheduler, one for each of their threads."""

import importlib
import logging
import queue
import time
from contextlib import suppress
from typing import Any

from msgspec import structs

from arena.errors import ArenaError, UsageError, require_extra
from arena.match.bots import BotSpec
from arena.runner.dask_task import DaskTask, Missing, retire_idle_pools, run_pickled
from arena.runner.executor import Executor, Report
from arena.runner.pool import pickled
from arena.runner.runner import MAX_ATTEMPTS, WORKER_DIED
from arena.runner.tasks import Task, refuse, unscored
from arena.store.bundles import Shipped, pack
from arena.version import __version__

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
_RECOUNT_SECONDS = 2.0
_FETCH_SECONDS = 30


class Cluster(Executor):
    """A bot's files are read when it first plays, and go to a worker only if it asks for them."""

    def __init__(self, address: str) -> None:
        require_extra("cluster", "distributed")
        distributed: Any = importlib.import_module("distributed")  # its client has no annotations
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # failures are raised here
        self._address = address
        self._shipped: dict[BotSpec, Shipped] = {}
        self._bundles: dict[str, bytes] = {}
        self._running: dict[Any, Task] = {}
        self._refused: list[Report] = []
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads, self._counted = 1, -_RECOUNT_SECONDS
        try:
            distributed.comm.get_address_host_port(address)
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, FIRST_WORKER_SECONDS)
        except TimeoutError:
            self._client.close()
            raise UsageError(
                f"no worker has joined {address}: start one with `dask worker {address}`"
            ) from None

    @property
    def capacity(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            with suppress(Exception):  # a scheduler that is gone shows in the tasks
                self._threads = max(1, sum(self._client.nthreads().values()))
            self._counted = time.monotonic()
        return self._threads

    @property
    def depth(self) -> int:
        """A task waits beside each thread, so that none is idle while an answer crosses the network."""
        return 2 * self.capacity

    def close(self) -> None:
        with suppress(Exception):  # idle pools retire by themselves too
            self._client.run(retire_idle_pools, on_error="ignore", callback_timeout=CONNECT_SECONDS)
        self._client.close()

    def forget(self, bot: BotSpec) -> None:
        """Free the memory of a bot that has no match unfinished."""
        self._shipped.pop(bot, None)
        wanted = {shipped.digest for shipped in self._shipped.values()}
        self._bundles = {digest: data for digest, data in self._bundles.items() if digest in wanted}

    def _ship(self, bot: BotSpec) -> Shipped:
        if bot not in self._shipped:
            shipped, self._bundles[shipped.digest] = pack(bot)
            self._shipped[bot] = shipped
        return self._shipped[bot]

    def start(self, task: Task, missing: Missing | None = None) -> None:
        try:
            shipped = {bot: self._ship(bot) for each in task.requests for bot in each.programs()}
        except (OSError, ArenaError) as error:
            self._refused.append((task, refuse(task, UsageError(f"cannot send a bot: {error}"))))
            return
        bundles = {digest: self._bundles[digest] for digest in missing.digests} if missing else {}
        place = {"workers": [missing.worker], "allow_other_workers": True} if missing else {}
        data = pickled(DaskTask(task, shipped, bundles))
        try:
            future = self._client.submit(run_pickled, __version__, data, pure=False, **place)
        except Exception as error:
            raise ArenaError(f"cannot send a match to {self._address}: {error}") from None
        self._follow(future, task)

    def _follow(self, future: Any, task: Task) -> None:
        """Have `wait` take up this task once its future is done."""
        self._running[future] = task
        future.add_done_callback(self._done.put)

    def wait(self, timeout: float | None) -> list[Report]:
        from distributed import KilledWorker

        if self._refused:
            return [self._refused.pop()]
        try:
            future = self._done.get(timeout=timeout)
        except queue.Empty:
            return []
        task = self._running.pop(future)
        try:
            answer = future.result(_FETCH_SECONDS)
        except KilledWorker:  # Dask has tried it on several workers already
            spent = [structs.replace(request, attempt=MAX_ATTEMPTS) for request in task.requests]
            return [(task, [unscored(request, WORKER_DIED) for request in spent])]
        except Exception as error:
            # Its worker died with the answer, which comes again only once there is another worker.
            if isinstance(error, TimeoutError) and future.status != "error":
                self._follow(future, task)
                return []
            cause = "the scheduler is gone" if future.cancelled() else repr(error)
            advice = "" if future.cancelled() else f". Every machine needs Arena {__version__}"
            raise ArenaError(f"the cluster at {self._address} failed: {cause}{advice}") from None
        if isinstance(answer, Missing):
            self.start(task, answer)
            return []
        return [(task, answer)]
