"""The points of view on a live match: each person's, the host's and the spectators'."""

from hashlib import sha256
from io import SEEK_END, BytesIO

import trio
from msgspec.structs import replace

from arena.games.record import Record, Step
from arena.viewer.feed import Feed
from arena.viewer.redaction import redacted
from arena.viewer.step_log import LONGEST_WAIT, StepLog, read_feed


def ticket_for(key: str) -> str:
    """What the browser is started with in place of a key, since anybody can read a command line."""
    return sha256(key.encode()).hexdigest()[:32]


class Viewpoint:
    """What the pages with one key are sent: the latest match of a run, from the first `begin` on.

    Each has a step log of its own, so that not even a cursor counts what is hidden. Use it from one thread.
    """

    def __init__(self, *, sees_all: bool = False) -> None:
        self.seat: int | None = None
        self.asked = False
        self._sees_all = sees_all
        self._changed = trio.Event()

    def begin(self, record: Record, seat: int | None) -> None:
        self.seat = seat
        self._own = None if self._sees_all else [] if seat is None else [seat]
        self._ending: Record | None = None
        self._lines = BytesIO()
        self._log = StepLog(self._append, record, self._own)

    def add(self, step: Step) -> None:
        self._log.add(step)

    def ask(self) -> None:
        self.asked = True
        self._log.flush()

    def finish(self, record: Record) -> None:
        """Take the result and the stderr from the final record, which comes without its steps."""
        self._ending = record if self._own is None else redacted(record, self._own)
        self._log.flush()

    def _append(self, lines: bytes) -> None:
        if lines:
            self._lines.seek(0, SEEK_END)
            self._lines.write(lines)
            self._changed.set()
            self._changed = trio.Event()

    async def next_feed(self, after: str) -> Feed:
        """What is new since the feed whose cursor was `after`. Waits for it, but not for ever."""
        if (feed := self.feed(after)).cursor != after:
            return feed
        with trio.move_on_after(LONGEST_WAIT):
            await self._changed.wait()
        return self.feed(after)

    def feed(self, after: str = "") -> Feed:
        feed = read_feed(self._lines, after)
        assert feed is not None
        feed.seat, feed.asked, feed.live = self.seat, self.asked, self._ending is None
        if self._ending:
            feed.record = replace(self._ending, scene=feed.record.scene, steps=feed.record.steps)
        return feed
