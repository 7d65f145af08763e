"""Who is at a live match's pages, and what each of them is sent."""

from hashlib import sha256

from arena.games.record import Record, Step
from arena.viewer.broadcast import Broadcast
from arena.viewer.feed import redacted
from arena.viewer.redaction import Redactor


def ticket_for(key: str) -> str:
    """What the browser is started with in place of a key, since anybody can read a command line."""
    return sha256(key.encode()).hexdigest()[:32]


class Viewpoint:
    """One point of view, with a broadcast of its own, so that not even a cursor counts what is hidden."""

    def __init__(self, *, sees_all: bool = False) -> None:
        self.broadcast = Broadcast()
        self.seat: int | None = None
        self.asked = False
        self._sees_all = sees_all
        self._redactor: Redactor | None = None

    def begin(self, record: Record, seat: int | None, *, more: bool) -> None:
        self.seat = seat
        self._redactor = None if self._sees_all else Redactor(record, self._own())
        self.broadcast.begin(self._cut(record), more=more)

    def add(self, step: Step) -> None:
        for shown in self._redactor.see(step) if self._redactor else [step]:
            self.broadcast.add(shown)

    def ask(self) -> None:
        self._catch_up()
        self.asked = True
        self.broadcast.notify()

    def finish(self, record: Record) -> None:
        self._catch_up()
        self.broadcast.finish(self._cut(record))

    def _catch_up(self) -> None:
        for shown in self._redactor.flush() if self._redactor else []:
            self.broadcast.add(shown)

    def _own(self) -> list[int]:
        return [] if self.seat is None else [self.seat]

    def _cut(self, record: Record) -> Record:
        return record if self._sees_all else redacted(record, self._own())
