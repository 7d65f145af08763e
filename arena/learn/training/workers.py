"""The worker processes of a training run.

Work is cut into the same pieces however many workers there are, so the result is the same too.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from time import process_time
from typing import TypeVar

from arena.errors import ArenaError
from arena.stats.blas import one_thread

T = TypeVar("T")


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _start_worker() -> None:
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _timed(job: Callable[[range], T], numbers: range) -> tuple[T, float]:
    before = process_time()
    with one_thread():  # as in the main process: more threads add in another order
        return job(numbers), process_time() - before


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers start when work is handed out, and keep this mask from their first instruction on."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Workers:
    """Runs the pieces of an iteration: in a pool of processes, or in this one where there is no pool."""

    def __init__(self, pool: ProcessPoolExecutor | None) -> None:
        self._pool = pool
        self._their_seconds = 0.0

    def cpu_seconds(self) -> float:
        return process_time() + self._their_seconds

    def spread(self, job: Callable[[range], T], numbers: range, piece: int) -> list[T]:
        pieces = [numbers[start : start + piece] for start in range(0, len(numbers), piece)]
        if self._pool is None:
            return [job(each) for each in pieces]
        try:
            with _deaf_to_ctrl_c():
                results = self._pool.map(partial(_timed, job), pieces)
            done = list(results)
        except BrokenExecutor:
            raise ArenaError("a worker was killed; --resume goes on from the last iteration") from None
        self._their_seconds += sum(seconds for _, seconds in done)
        return [result for result, _ in done]


@contextmanager
def worker_pool(jobs: int) -> Iterator[Workers]:
    if jobs == 1:
        yield Workers(None)
        return
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker) as pool:
        yield Workers(pool)
