"""What the daemon takes, and how it says no. docs/contest.md states each figure."""

import time
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager

from arena.errors import UsageError

UPLOAD_BYTES = 16 << 20
UNPACKED_BYTES = 64 << 20
UPLOAD_FILES = 1000
PATH_DEPTH = 16
JSON_BYTES = 64 << 10
LIST_BYTES = 1 << 20
NAMES_A_LIST = 2000
BODY_SECONDS = 120

BOTS_AN_ENTRANT = 5
UPLOADS_AN_ENTRANT = 200
PENDING_BUILDS_AN_ENTRANT = 3
BUILT_VERSIONS_A_BOT = 5
BUILDS_AT_ONCE = 4
SLOW_BUILDS_AT_ONCE = 2
SLOW_BUILD_SECONDS = 30

QUEUE_LENGTH = 20_000
QUEUED_AN_ENTRANT = 10

REQUESTS_A_SECOND = 20.0
BURST_SECONDS = 10
OPEN_REQUESTS_A_CLIENT = 64
_MAX_CLIENTS = 10_000

NAME_ADVICE = "give yours another name"
"""Ends the refusal of a bot's name that is taken. `arena submit` adds how to do that."""


class Refusal(UsageError):
    """A request that is turned down, with its HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Throttle:
    """A token bucket for each client: a token or, without one, an address. For the thread that serves."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._burst = rate * BURST_SECONDS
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
