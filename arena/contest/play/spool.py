"""A match in progress, as a file that its worker writes and the daemon reads.

The lines are the attempt's number, the record without steps, and then each step. It holds only what a
spectator may see, since a cursor counts its bytes. Deleting the file cancels the match.
"""

import os
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.errors import ArenaError
from arena.games.interface import Match
from arena.games.record import Record, Step
from arena.match.watchers import Observer
from arena.runner.tasks import MatchRequest
from arena.viewer.feed import redacted
from arena.viewer.redaction import Redactor


class Spooler(Observer):
    def __init__(self, path: Path, fixture: MatchRequest) -> None:
        self._path = path
        self._attempt = fixture.attempt

    def started(self, match: Match, record: Record) -> None:
        self._redactor = Redactor(record)
        self._write(os.O_TRUNC, self._attempt, redacted(record))

    def stepped(self, match: Match, step: Step) -> None:
        self._write(os.O_APPEND, *self._redactor.see(step))

    def _write(self, mode: int, *values: object) -> None:
        try:
            with open(os.open(self._path, os.O_WRONLY | mode), "wb") as file:
                # A game may have put line breaks between the tokens of its scene.
                file.write(
                    b"".join(msgspec.json.encode(each).replace(b"\n", b" ") + b"\n" for each in values)
                )
        except FileNotFoundError:
            raise ArenaError("the match was cancelled") from None
        except OSError:  # a full disk spoils the live view, and need not spoil the match
            pass


class Cursor(NamedTuple):
    """How far a page has come: in which attempt, after how many steps, and at which byte."""

    attempt: int = 0
    steps: int = 0
    offset: int = 0

    def __str__(self) -> str:
        return "-".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        parts = text.split("-")
        is_valid = len(parts) == 3 and all(part.isdecimal() and len(part) < 12 for part in parts)
        return cls(*map(int, parts)) if is_valid else cls()


def read_spool(path: Path, seen: Cursor) -> tuple[Record, Cursor] | None:
    """The record with the steps that are new, and the cursor after them. None before the first."""
    try:
        with path.open("rb") as file:
            attempt, head = int(file.readline()), file.readline()
            is_fresh = seen.attempt != attempt or not _starts_line(file.fileno(), seen.offset, file.tell())
            start = Cursor(attempt, 0, file.tell()) if is_fresh else seen
            file.seek(start.offset)
            *lines, unfinished = file.read().split(b"\n")
            end = Cursor(attempt, start.steps + len(lines), file.tell() - len(unfinished))
        if not head.endswith(b"\n"):
            return None
        record = msgspec.json.decode(head, type=Record)
        record.steps = [msgspec.json.decode(line, type=Step) for line in lines]
    except (FileNotFoundError, ValueError, msgspec.DecodeError):  # it is over, or is just starting again
        return None
    return record, end


def _starts_line(fd: int, offset: int, first_step: int) -> bool:
    return offset >= first_step and os.pread(fd, 1, offset - 1) == b"\n"
