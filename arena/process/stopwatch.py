"""The time that a bot is charged for one reply. spec/PROTOCOL.md states the rule.

The charge is the bot's CPU time plus the time in which none of its threads wanted a core, and never more than
the wall clock. CPU time is exact. The rest is sampled, at moments that a bot cannot foresee. Where the
kernel has dropped a process's CPU time, the reply is charged by the wall clock.

A bot could stall a match for ever by wanting a core and never using it, so there is also a *least charge*:
all of the time in which no other program wanted a core, and on a busy machine a part of it that is well below
what an ordinary thread would get.
"""

import os
import time
from math import inf

from arena.process.meter import ROUNDING_SECONDS, Meter, Sample

# How many times harder than its crowd of threads suggests a machine may be on a bot.
_CROWD_MARGIN = 4
_SHORTEST_GAP, _LONGEST_GAP = 0.002, 0.05
# The arena is late when it wakes this long after it meant to. Beyond the second, the machine may have frozen.
_LATE_SECONDS, _FREEZE_SECONDS = 0.005, 0.25
# A reply that is already in when the arena looks is let off this share of the limit.
_GRACE = 0.2
_PROBE_CPU_SECONDS, _PROBE_SECONDS = 0.02, 2.0


def first_look(limit: float) -> float:
    """Most replies come sooner than this. They cost no sample, and are charged by the wall clock."""
    return 0.02 if limit > 0.2 else limit / 10


def oldest_sample(limit: float) -> float:
    """How old the meter's last sample may be when a frame is sent, should the first look come late."""
    return 0.1 if limit > 1 else max(limit / 10, 0.01)


class Stopwatch:
    """Times one reply, on the `perf_counter` clock. Call `expired` whenever `next_look` has come."""

    def __init__(self, meter: Meter, started: float, limit: float) -> None:
        self._meter = meter
        self.started = self._looked_at = started
        self.limit = limit
        self._gap = first_look(limit)
        self.next_look = self.first_look = started + self._gap
        self._last: Sample | None = None
        self._cpu_seconds = meter.cpu_seconds
        self._rounded_before = meter.rounded_seconds
        # The bot may have computed between the meter's last sample and this frame.
        self._before_frame = started - meter.sampled_at
        self._used = self._least = 0.0

    @property
    def charge(self) -> float:
        return min(max(self._used, self._least), self._looked_at - self.started)

    def expired(self, now: float) -> bool:
        self._look(now)
        gap = min((now - self.started) / 4, self.limit / 20, _LONGEST_GAP) * (0.5 + os.urandom(1)[0] / 256)
        self._gap = max(min(gap, self.limit - self.charge), _SHORTEST_GAP)
        self.next_look = time.perf_counter() + self._gap
        return self.charge >= self.limit

    def stop(self, now: float) -> float:
        """The charge for a reply that has come. It can be over the limit if the arena was held up."""
        if now < self.first_look:
            return now - self.started
        self._look(now, replied=True)
        return self.charge

    def allows(self, charge: float) -> bool:
        return charge <= self.limit + max(self.limit * _GRACE, _LATE_SECONDS)

    def _look(self, now: float, *, replied: bool = False) -> None:
        """Charge the time since the last look."""
        sample, last = self._meter.sample(), self._last
        # What rounding had held back may belong to an earlier reply.
        doubtful = min(self._meter.rounded_seconds - self._rounded_before, ROUNDING_SECONDS)
        total = self._meter.cpu_seconds - doubtful
        cpu, self._cpu_seconds = total - self._cpu_seconds, total
        span = now - self._looked_at
        delay = span - self._gap
        # Nobody knows what the bot did while the arena was late, except for its CPU time.
        watched = span if delay < _LATE_SECONDS else self._gap
        if last is None:
            used = least = min(span, max(watched, cpu - self._before_frame))
        else:
            slept_on = not (sample.runnable or replied or cpu > 0) and delay < _FREEZE_SECONDS
            used = cpu + (0.0 if last.runnable else span if slept_on else watched)
            # Lateness also tells of a hold on the cores that no thread count shows, such as a hypervisor's.
            crowd = max(last.crowd, 1.0 if delay >= _LATE_SECONDS else 0.0)
            least = watched / (1 + _CROWD_MARGIN * crowd)
        # Once a process has ended without leaving its total, others may have done so unseen.
        self._used += inf if sample.lost_time else used
        self._least += least
        self._last, self._looked_at = sample, now

    @property
    def starved(self) -> bool:
        """Whether the time ran out by the least charge, while the bot had used much less."""
        return self._used < self.limit * (1 - _GRACE)

    def evidence_against_machine(self) -> str:
        """Why a starved bot may be blameless, or "" if an ordinary thread would have had time enough.

        The arena computes for a moment to see what share of a core it gets. So that the bot has no say in
        that, call this only once its processes are gone.
        """
        started, cpu_before = time.perf_counter(), time.thread_time()
        cpu = wall = 0.0
        while cpu < _PROBE_CPU_SECONDS and wall < _PROBE_SECONDS:
            cpu, wall = time.thread_time() - cpu_before, time.perf_counter() - started
        if cpu / wall * (self._looked_at - self.started) > self.limit / 2:
            return ""
        return f"a bot timed out while the machine gave the arena itself only {cpu / wall:.1%} of a core"
