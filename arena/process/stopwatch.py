"""A bot's own time for one reply: the wall clock, less what the machine took from it."""

from arena.process import tree
from arena.process.child import SupervisorLink

_LONGEST_SLEEP = 0.1
_RECHECK = 0.002


def first_look(limit: float) -> float:
    """Most replies come sooner than this, and so cost no look at the scheduler."""
    return min(limit / 10, 0.02)


class Stopwatch:
    def __init__(self, link: SupervisorLink, started: float, limit: float) -> None:
        self._link = link
        self._started = started
        self.limit = limit
        self.next_look = started + first_look(limit)
        self.stalled = 0.0
        self.gave_up = False
        self._starved = 0.0
        self._baseline: tuple[float, dict[str, tuple[float, float, bool]]] | None = None
        self._queued: dict[str, float] | None = None

    def elapsed(self, now: float) -> float:
        return max(0.0, now - self._started - max(self.stalled, self._starved))

    def stop(self, now: float) -> float:
        """The time to charge for a reply that has come."""
        if self._baseline is not None:
            self._audit(now)
        return min(self.elapsed(now), self.limit)

    def expired(self, now: float) -> bool:
        """Call this once `next_look` has come. `gave_up` marks an expiry that may not be the bot's doing."""
        if self._baseline is None:
            self._baseline = now, tree.scheduling(self._link.pid)
        if self.elapsed(now) >= self.limit:
            runnable = self._audit(now)
            if self.elapsed(now) < self.limit:
                self._queued = None
            elif not self._still_queued(runnable):
                return True
            self.gave_up = now - self._started - self.stalled > 5 * self.limit + 2
        self.next_look = now + min(max(self.limit - self.elapsed(now), _RECHECK), _LONGEST_SLEEP)
        return self.gave_up

    def _audit(self, now: float) -> dict[str, float]:
        """Update the time spent waiting for a core. Returns the CPU time of each thread that wants one."""
        assert self._baseline is not None
        since, before = self._baseline
        threads = tree.scheduling(self._link.pid)
        ran = waited = 0.0
        for thread, (on_core, in_queue, _) in threads.items():
            on_core_before, in_queue_before, _ = before.get(thread, (0.0, 0.0, False))
            ran += on_core - on_core_before
            waited += in_queue - in_queue_before
        # While any of its threads ran, the others were waiting behind the bot itself.
        self._starved = max(0.0, min(waited, now - since - ran))
        if ran >= 0.9 * (now - since):
            return {}
        return {thread: on_core for thread, (on_core, _, runnable) in threads.items() if runnable}

    def _still_queued(self, runnable: dict[str, float]) -> bool:
        """The kernel counts a wait only when it ends, so a verdict waits until queued threads have run."""
        before = runnable if self._queued is None else self._queued
        self._queued = {thread: ran for thread, ran in before.items() if runnable.get(thread) == ran}
        return bool(self._queued)
