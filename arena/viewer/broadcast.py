"""A match in progress, for any number of pages that follow it."""

import trio
from msgspec import Raw
from msgspec.structs import replace

from arena.games.record import Record, Step
from arena.viewer.feed import Feed

# Shorter than the time after which proxies give up on an answer.
LONGEST_WAIT = 25


class Broadcast:
    """Holds the latest match of a series, from the first `begin` on. Use it from one trio thread."""

    def __init__(self) -> None:
        self._matches = 0
        self._version = 0
        self._changed = trio.Event()

    def begin(self, record: Record, *, more: bool = False) -> None:
        """With `more`, pages stay on after this match's end, for the next."""
        self._more = more
        self.record = replace(record, steps=list(record.steps))
        self.live = True
        self._matches += 1
        self.notify()

    def add(self, step: Step) -> None:
        self.record.steps.append(step)
        self.notify()

    def finish(self, record: Record) -> None:
        """Take the result and the logs from the final record. Its steps are not read."""
        self.record = replace(record, steps=self.record.steps)
        self.live = False
        self.notify()

    def notify(self) -> None:
        self._version += 1
        self._changed.set()
        self._changed = trio.Event()

    async def feed(self, after: str = "") -> Feed:
        """What is new since the feed whose cursor was `after`. Waits for it."""
        if after == self._cursor():
            with trio.move_on_after(LONGEST_WAIT):
                await self._changed.wait()
        start = self._steps_seen(after)
        record = replace(self.record, steps=self.record.steps[start:])
        if start:
            record.scene = Raw(b"{}")  # the page has it
        return Feed(record, start, self.live, cursor=self._cursor() if self.live or self._more else "")

    def _cursor(self) -> str:
        return f"{self._matches}-{len(self.record.steps)}-{self._version}"

    def _steps_seen(self, cursor: str) -> int:
        try:
            match, steps, _ = map(int, cursor.split("-"))
        except ValueError:
            return 0
        return steps if match == self._matches and steps <= len(self.record.steps) else 0
