"""Keeps the arena and very quick bots on one core while they play.

The kernel wakes a process on an idle core if there is one, and that costs more than such a bot's whole turn.
A bot qualifies by its last match, so one that thinks, or that has threads or children, is never held back.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from arena.match.seat import Seat
from arena.process import tree
from arena.process.meter import Meter

QUICK_CPU_SECONDS, QUICK_LONGEST_SECONDS = 0.0002, 0.02
# A match that takes this many times its CPU time has had to share its core with other work.
_CROWDED = 1.5
_PROCESSOR = 36  # in `tree.stat`


@contextmanager
def shared_core(seats: Sequence[Seat]) -> Iterator[None]:
    """For the length of one match."""
    children = [seat.child for seat in seats if seat.child]
    if sys.platform != "linux" or not tree.HAS_PROC or not children:
        yield
        return
    # A player in this process could start threads, which would keep the one core for good.
    sharing = all(seat.child.quick if seat.child else seat.bot.command.startswith("@") for seat in seats)
    started, cpu_before = time.perf_counter(), time.thread_time()
    with _on_this_core([child.meter for child in children] if sharing else []):
        yield
        for child in children:
            child.end_match()
    cpu = time.thread_time() - cpu_before + sum(child.cpu_seconds or 0.0 for child in children)
    # The next match then goes unpinned, so that the kernel can move it to a better core.
    crowded = sharing and time.perf_counter() - started > _CROWDED * cpu
    for seat in seats:
        if seat.child:
            seat.child.quick = not crowded and len(seat.child.meter.threads) == 1 and _was_quick(seat)


def _was_quick(seat: Seat) -> bool:
    assert seat.child is not None
    cpu_seconds = seat.child.cpu_seconds or 0.0
    return cpu_seconds < QUICK_CPU_SECONDS * seat.replies and seat.longest < QUICK_LONGEST_SECONDS


@contextmanager
def _on_this_core(meters: Sequence[Meter]) -> Iterator[None]:
    if not meters:
        yield
        return
    core = {int(tree.stat(os.getpid(), threading.get_native_id())[_PROCESSOR])}
    ours, theirs = os.sched_getaffinity(0), {}
    try:
        os.sched_setaffinity(0, core)
        for meter in meters:
            with suppress(OSError, IndexError):  # it may have ended
                if core <= (allowed := os.sched_getaffinity(meter.threads[0])):
                    theirs[meter] = allowed
                    os.sched_setaffinity(meter.threads[0], core)
        yield
    finally:
        os.sched_setaffinity(0, ours)
        for meter, allowed in theirs.items():
            for thread in meter.threads:  # those that it has started since have inherited the one core
                with suppress(OSError):
                    os.sched_setaffinity(thread, allowed)
