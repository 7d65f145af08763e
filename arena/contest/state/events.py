"""What happens in a contest, as server-sent events. An event holds only what any visitor may see."""

import threading
import time
from collections import deque
from collections.abc import AsyncIterator

import msgspec
import trio

KEPT_EVENTS = 1000
_LOOK_SECONDS = 0.1
_KEEP_ALIVE_SECONDS = 15


class Events:
    """The latest events. Any thread may publish one, and any number of clients may follow them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: deque[tuple[int, bytes]] = deque(maxlen=KEPT_EVENTS)
        # Ids go on rising after a restart, so that a client's last id is never in the future.
        self._last = time.time_ns() // 1000

    def publish(self, name: str, data: object) -> None:
        with self._lock:
            self._last += 1
            text = b"id: %d\nevent: %s\ndata: %s\n\n" % (self._last, name.encode(), msgspec.json.encode(data))
            self._recent.append((self._last, text))

    async def stream(self, after: int | None, seconds: float) -> AsyncIterator[bytes]:
        """The events after an id, or from now on, for some seconds."""
        seen = self._last if after is None else min(after, self._last)
        end, keep_alive = trio.current_time() + seconds, 0.0
        while True:
            if seen < self._last or trio.current_time() >= keep_alive:
                with self._lock:
                    news, seen = b"".join(text for id, text in self._recent if id > seen), self._last
                yield news or b"id: %d\n\n" % seen  # no event, but a place to resume from
                keep_alive = trio.current_time() + _KEEP_ALIVE_SECONDS
            if trio.current_time() >= end:
                return
            await trio.sleep(_LOOK_SECONDS)
