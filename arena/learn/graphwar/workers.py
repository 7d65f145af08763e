"""Spreads maps over processes. The pieces are the same however many there are, and so is the result."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from time import process_time
from typing import TypeVar

T = TypeVar("T")


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _timed(job: Callable[[range], T], numbers: range) -> tuple[T, float]:
    before = process_time()
    return job(numbers), process_time() - before


class Workers:
    def __init__(self, pool: ProcessPoolExecutor | None) -> None:
        self._pool = pool
        self._their_seconds = 0.0

    def cpu_seconds(self) -> float:
        return process_time() + self._their_seconds

    def spread(self, job: Callable[[range], T], numbers: range, piece: int) -> list[T]:
        pieces = [numbers[start : start + piece] for start in range(0, len(numbers), piece)]
        if self._pool is None:
            return [job(each) for each in pieces]
        done = list(self._pool.map(partial(_timed, job), pieces))
        self._their_seconds += sum(seconds for _, seconds in done)
        return [result for result, _ in done]


@contextmanager
def hire(jobs: int) -> Iterator[Workers]:
    if jobs == 1:
        yield Workers(None)
        return
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker) as pool:
        yield Workers(pool)
