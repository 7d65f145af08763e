"""Matches on the workers of a Dask scheduler, one for each of their threads."""

import importlib
import logging
import queue
import time
from contextlib import suppress
from typing import Any

from msgspec import structs

from arena.errors import ArenaError, UsageError, require_extra
from arena.match.bots import Bot, BotLike
from arena.runner.dask_task import Missing, Visit, retire_idle_pools
from arena.runner.executor import MAX_ATTEMPTS, Executor, Report
from arena.runner.tasks import WORKER_DIED, Task, refuse, unscored
from arena.store.bundles import Shipped, pack
from arena.store.identity import as_bot

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 60
_RECOUNT_SECONDS = 2.0


class Cluster(Executor):
    """A bot's files are read when it first plays, and go to a worker only if it asks for them."""

    def __init__(self, address: str) -> None:
        super().__init__()
        require_extra("cluster", "distributed")
        distributed: Any = importlib.import_module("distributed")  # its client has no annotations
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # failures are raised here
        self._address = address
        self._shipped: dict[Bot, Shipped] = {}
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

    def close(self) -> None:
        with suppress(Exception):  # idle pools retire by themselves too
            self._client.run(retire_idle_pools, on_error="ignore", callback_timeout=CONNECT_SECONDS)
        self._client.close()

    def forget(self, bot: Bot) -> None:
        """Free the memory of a bot that has no match unfinished."""
        self._shipped.pop(bot, None)
        wanted = {shipped.digest for shipped in self._shipped.values()}
        self._bundles = {digest: data for digest, data in self._bundles.items() if digest in wanted}

    def _ship(self, bot: BotLike) -> BotLike:
        typed = as_bot(bot)
        if typed is None:
            return bot
        if typed not in self._shipped:
            shipped, self._bundles[shipped.digest] = pack(typed)
            self._shipped[typed] = shipped
        return self._shipped[typed]

    def _dispatch(self) -> None:
        while self._queue:
            self._start(self._queue.popleft())

    def _start(self, task: Task, missing: Missing | None = None) -> None:
        try:
            fixtures = [
                structs.replace(each, bots=list(map(self._ship, each.bots))) for each in task.fixtures
            ]
        except (OSError, ArenaError) as error:
            self._refused.append((task, refuse(task, UsageError(f"cannot send a bot: {error}"))))
            return
        bundles = {digest: self._bundles[digest] for digest in missing.digests} if missing else {}
        place = {"workers": [missing.worker], "allow_other_workers": True} if missing else {}
        try:
            future = self._client.submit(
                Visit(structs.replace(task, fixtures=fixtures), bundles), pure=False, **place
            )
        except Exception as error:
            raise ArenaError(f"cannot send a match to {self._address}: {error}") from None
        self._running[future] = task
        future.add_done_callback(self._done.put)

    def _wait(self, timeout: float | None) -> list[Report]:
        from distributed import KilledWorker

        if self._refused:
            return [self._refused.pop()]
        try:
            future = self._done.get(timeout=timeout)
        except queue.Empty:
            return []
        task = self._running.pop(future)
        try:
            answer = future.result()
        except KilledWorker:  # Dask has tried it on several workers already
            spent = [structs.replace(fixture, attempt=MAX_ATTEMPTS) for fixture in task.fixtures]
            return [(task, [unscored(task, fixture, WORKER_DIED) for fixture in spent])]
        except Exception as error:
            cause = "the scheduler is gone" if future.cancelled() else repr(error)
            raise ArenaError(f"the cluster at {self._address} failed: {cause}") from None
        if isinstance(answer, Missing):
            self._start(task, answer)
            return []
        return [(task, answer)]
