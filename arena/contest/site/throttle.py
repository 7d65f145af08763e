"""How much one client may ask for: a client is a token or, without one, an address."""

import time
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager

from arena.contest import limits
from arena.contest.limits import Refusal

_MAX_CLIENTS = 10_000


class Throttle:
    """A token bucket for each client. Use it from the thread that serves."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._burst = rate * limits.BURST_SECONDS
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self._open: Counter[tuple[str, str]] = Counter()

    def charge(self, client: str) -> None:
        now = time.monotonic()
        level, then = self._buckets.pop(client, (self._burst, now))
        level = min(self._burst, level + (now - then) * self._rate)
        self._buckets[client] = (level - (level >= 1), now)
        if len(self._buckets) > _MAX_CLIENTS:
            self._buckets.popitem(last=False)
        if level < 1:
            raise Refusal(429, f"too many requests: the limit is {self._rate:g} a second")

    @contextmanager
    def holding(self, client: str, what: str, most: int) -> Iterator[None]:
        """For something that stays open, of which a client may have only so many."""
        key = (client, what)
        if self._open[key] >= most:
            raise Refusal(429, f"too many {what} at once: the limit is {most}")
        self._open[key] += 1
        try:
            yield
        finally:
            self._open[key] -= 1
            if not self._open[key]:
                del self._open[key]
