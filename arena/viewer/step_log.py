"""The step log: a match in progress, as lines that one side appends and any number of pages follow.

The first line is the log's name, and the second is the record without steps. Each further line is a step, or
is empty to say that something else has changed, such as whose move it is. A log holds only what its readers
may see, since a cursor counts its bytes.

A page keeps the cursor, and the server keeps nothing about a page. So one that lost its connection only asks
again. The name is random: a cursor from any other log, such as an earlier try at the same match, starts over.
A cursor with `-again` on its end names the same place, but differs from the latest, so no server waits on it.
"""

import re
import secrets
from collections.abc import Callable, Collection
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from arena.games.record import Record, Step
from arena.viewer.feed import Feed
from arena.viewer.redaction import Redactor, redacted

# Seconds that a request waits for news: shorter than the time after which proxies give up on an answer.
LONGEST_WAIT = 25
_CURSOR = re.compile(r"(\w+)-([0-9]{1,12})-([0-9]{1,12})(-again)?")


class StepLog:
    """Writes a log through `append`, for the owner of the seats `own`. With None, nothing is hidden."""

    def __init__(
        self, append: Callable[[bytes], object], record: Record, own: Collection[int] | None
    ) -> None:
        self._append = append
        self._redactor = None if own is None else Redactor(record, own)
        start = replace(record, steps=[])
        name = secrets.token_hex(8).encode()
        append(name + b"\n" + _line(start if own is None else redacted(start, own)))

    def add(self, step: Step) -> None:
        self._append(b"".join(map(_line, self._redactor.see(step) if self._redactor else [step])))

    def flush(self) -> None:
        """Write what was held back, and move the cursor. For when an own seat is asked, or the match ends."""
        self._append(b"".join(map(_line, self._redactor.flush() if self._redactor else [])) + b"\n")


def _line(value: object) -> bytes:
    # A game may have put line breaks between the tokens of its scene.
    return msgspec.json.encode(value).replace(b"\n", b" ") + b"\n"


def read_feed(log: BinaryIO, after: str) -> Feed | None:
    """What a log has past the cursor `after`. If nothing, the feed's cursor is `after` again.

    None while the log's first lines are being written.
    """
    log.seek(0)
    name, head = log.readline().strip().decode(), log.readline()
    if not head.endswith(b"\n"):
        return None
    place = _place(log, name, after)
    start, offset = place or (0, len(name) + 1 + len(head))
    log.seek(offset)
    *lines, unfinished = log.read().split(b"\n")
    try:
        record = msgspec.json.decode(head, type=Record)
        record.steps = [msgspec.json.decode(line, type=Step) for line in lines if line]
    except msgspec.DecodeError:  # the log was begun again under this read
        return None
    if place:
        record.scene = msgspec.Raw(b"{}")  # the page has it
    cursor = f"{name}-{start + len(record.steps)}-{log.tell() - len(unfinished)}"
    return Feed(record, start if place else None, live=True, cursor=cursor)


def _place(log: BinaryIO, name: str, cursor: str) -> tuple[int, int] | None:
    """The steps and the bytes that come before a cursor, if it is one of this log's."""
    parts = _CURSOR.fullmatch(cursor)
    if not parts or parts[1] != name or int(parts[3]) < log.tell():
        return None
    log.seek(int(parts[3]) - 1)
    return (int(parts[2]), int(parts[3])) if log.read(1) == b"\n" else None
