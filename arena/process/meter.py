"""The CPU time of all of a bot's processes, living and ended, and whether any of them wants a core.

Linux keeps two totals for a process, and anybody may read them: its CPU clock, which includes its ended
threads, and the time of the children that it has waited for. An orphan's time goes to the supervisor's.

A child whose parent ignores SIGCHLD is in neither. So once a bot has had a process end, the meter also reads
the `TreeClock`, where the machine has one. And it checks that each process that it has seen turns up in a
parent's total when it ends. It checks by page faults, which are passed on with the time and are counted
exactly, while that time is shown in hundredths of a second.
"""

import os
import signal
import time
from contextlib import suppress
from typing import NamedTuple

from arena.process import tree
from arena.process.quota import cpu_quota
from arena.process.tree_clock import TreeClock

_TICK_SECONDS = 1 / os.sysconf("SC_CLK_TCK")
# The time of ended children is two figures, each rounded down to ticks, so this much can turn up late.
ROUNDING_SECONDS = 2 * _TICK_SECONDS
# How far the tree's clock may run ahead of /proc and still be taken for rounding, in two parents.
_MOST_AHEAD_SECONDS = 2 * ROUNDING_SECONDS
# Positions in `tree.stat`.
_STATE, _FAULTS, _CHILD_FAULTS, _CHILD_USER, _CHILD_SYSTEM, _START_TIME = 0, 7, 8, 13, 14, 19


class Sample(NamedTuple):
    """What one look at a bot found.

    `runnable` says whether any of its threads was on a core, or waiting for one or for the kernel. `crowd` is
    how many threads of other programs wanted a core, for each core, as far as that can excuse the bot.
    `lost_time` says that a process has ended and left no total.
    """

    runnable: bool
    crowd: float = 0.0
    lost_time: bool = False


class _Totals(NamedTuple):
    start_time: bytes
    seconds: float
    faults: int
    child_seconds: float
    child_faults: int


_NOTHING = _Totals(b"", 0.0, 0, 0.0, 0)


class Meter:
    """Measures the next bot of a supervisor, so make it before that bot starts.

    `cpu_seconds` is what the bot had used at the `perf_counter` time `sampled_at`, and `threads` those it
    then had. `rounded_seconds` is the part that is known only in ticks. Without /proc, none is measured.
    """

    def __init__(self, supervisor: int, clock: TreeClock) -> None:
        self._supervisor = supervisor
        self.cpu_seconds = self.rounded_seconds = 0.0
        self.sampled_at = time.perf_counter()
        self.threads: list[int] = []
        self._known: dict[int, _Totals] = {}
        self._being_reaped: set[int] = set()
        self._owed_seconds, self._owed_faults = 0.0, 0
        self._any_ended = False
        self._clock = clock
        self._clock_reading: float | None = None
        self._clock_ahead = self._seconds_at_reading = 0.0
        if tree.HAS_PROC:
            self._known[supervisor] = self._totals(supervisor, tree.stat(supervisor))

    def sample(self, *, in_match: bool = True) -> Sample:
        self.sampled_at = time.perf_counter()
        if not tree.HAS_PROC:
            return Sample(False)
        listed = tree.descendants(self._supervisor)
        self.threads = [thread for threads in listed.values() for thread in threads]
        # Parents are read first, so a child that is reaped meanwhile is counted late, but never twice.
        # Those already known are read even if unlisted: the list can skip a child while another exits.
        stats = {pid: tree.stat(pid) for pid in {**self._known, **listed}}
        states = [state for pid, threads in listed.items() for state in _states(pid, threads, stats[pid])]
        machine_runnable = int((tree.read("/proc/loadavg") or b"0 0 0 0").split()[3].partition(b"/")[0])
        lost_time = self._add_up(stats)
        # The machine's count may include processes that the bot has started since it was listed.
        started = len(tree.descendants(self._supervisor).keys() - listed.keys()) if self._any_ended else 0
        crowd = self._crowd(max(0, machine_runnable - states.count(b"R") - started - 1))  # 1 is this thread
        if in_match and self._any_ended and crowd > 0:  # with no crowd, the least charge is the wall clock
            self._clock.start_during_match(self.threads)
        if self._any_ended and self._clock.running:
            with suppress(OSError):
                self._follow_clock(self._clock.seconds())
        supervisor_state = stats[self._supervisor][:1]
        if supervisor_state == [b"T"]:  # a bot outside the sandbox can stop its supervisor
            os.kill(self._supervisor, signal.SIGCONT)
        being_started = not listed and supervisor_state == [b"R"]
        # In state D a thread waits for a disk, or for a lock whose holder waits for a core.
        runnable = b"R" in states or b"D" in states or being_started or started > 0
        return Sample(runnable, crowd, lost_time and not self._clock.complete)

    def largest_process_bytes(self) -> int:
        """The resident memory of the largest process that the last sample found."""
        return max((tree.resident_bytes(pid) for pid in self._known if pid != self._supervisor), default=0)

    def _totals(self, pid: int, fields: list[bytes]) -> _Totals:
        if not fields or fields[_STATE] == b"X":  # in that state its parent is taking over its totals
            return _NOTHING
        child_seconds = (int(fields[_CHILD_USER]) + int(fields[_CHILD_SYSTEM])) * _TICK_SECONDS
        seconds = 0.0
        if pid != self._supervisor:
            try:
                seconds = time.clock_gettime(tree.cpu_clock(pid))
            except OSError:
                return _NOTHING
        faults = int(fields[_FAULTS])
        return _Totals(fields[_START_TIME], seconds, faults, child_seconds, int(fields[_CHILD_FAULTS]))

    def _add_up(self, stats: dict[int, list[bytes]]) -> bool:
        """Bring `cpu_seconds` up to date, and say whether an ended process has failed to turn up."""
        ended_seconds = reaped_seconds = 0.0
        ended_faults = reaped_faults = 0
        known, self._known = self._known, {}
        for pid in stats.keys() - self._being_reaped:
            before, now = known.get(pid, _NOTHING), self._totals(pid, stats[pid])
            if now is _NOTHING or before.start_time not in (now.start_time, b""):
                ended_seconds += before.seconds + before.child_seconds
                ended_faults += max(1, before.faults + before.child_faults)
                continue
            self._known[pid] = now
            self.cpu_seconds += now.seconds - before.seconds
            reaped_seconds += now.child_seconds - before.child_seconds
            reaped_faults += now.child_faults - before.child_faults
        # An ended process stays counted as it was last seen. What its parent then gains beyond that is added.
        self._any_ended |= ended_faults + reaped_faults > 0
        overdue_faults = max(0, self._owed_faults - reaped_faults)
        spare_seconds = max(0.0, reaped_seconds - self._owed_seconds)
        self.cpu_seconds += (unseen_seconds := max(0.0, spare_seconds - ended_seconds))
        self.rounded_seconds += unseen_seconds if self._clock_reading is None else 0.0
        # A debt waits for one more sample. After that, only what rounding to ticks could explain is kept.
        unpaid_seconds = min(max(0.0, self._owed_seconds - reaped_seconds), ROUNDING_SECONDS)
        self._owed_seconds = unpaid_seconds + max(0.0, ended_seconds - spare_seconds)
        self._owed_faults = max(0, ended_faults - max(0, reaped_faults - self._owed_faults))
        # A parent can lose its core in the middle of reaping. Then the debt waits until it has finished.
        excused, self._being_reaped = self._being_reaped, {pid for pid in stats if stats[pid][:1] == [b"X"]}
        if excused:
            self._owed_faults += overdue_faults
        return overdue_faults > 0 and not excused

    def _follow_clock(self, reading: float) -> None:
        """Add what the tree's clock has counted beyond /proc, which may show the same time later."""
        if self._clock_reading is not None:
            shown = self.cpu_seconds - self._seconds_at_reading
            ahead = max(0.0, self._clock_ahead + reading - self._clock_reading - shown)
            self.cpu_seconds += ahead - self._clock_ahead
            self._clock_ahead = min(ahead, _MOST_AHEAD_SECONDS)
        self._clock_reading, self._seconds_at_reading = reading, self.cpu_seconds

    def _crowd(self, others: int) -> float:
        cores = 1
        with suppress(OSError):
            cores = len(os.sched_getaffinity(self._supervisor))
        # With a core to spare a bot need not wait, so one that could be hiding children gets no credit.
        if others < cores and self._any_ended and not self._clock.complete:
            others = 0
        # A quota holds a bot back even while cores are idle.
        return max(others / cores, 1 / min(cpu_quota(), 1) if cpu_quota() < cores else 0.0)


def _states(pid: int, threads: list[int], process: list[bytes]) -> list[bytes]:
    """A thread that has ended since it was listed was running a moment ago."""
    stats = [process] if len(threads) <= 1 else [tree.stat(pid, thread) for thread in threads]
    return [fields[_STATE] if fields else b"R" for fields in stats]
