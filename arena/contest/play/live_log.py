"""The spectators' step log of a match, in a file that its worker writes and the daemon reads."""

import os
from pathlib import Path

from arena.errors import ArenaError
from arena.games.interface import Match
from arena.games.record import Record, Step
from arena.match.watchers import Watcher
from arena.viewer.step_log import StepLog


class LiveLog(Watcher):
    """Writes to a file that must exist. Deleting the file cancels the match."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def started(self, match: Match, record: Record) -> None:
        self._write(b"", os.O_TRUNC)
        self._log = StepLog(self._write, record, own=())

    def stepped(self, match: Match, step: Step) -> None:
        self._log.add(step)

    def _write(self, lines: bytes, mode: int = os.O_APPEND) -> None:
        try:
            with open(os.open(self._path, os.O_WRONLY | mode), "wb") as file:
                file.write(lines)
        except FileNotFoundError:
            raise ArenaError("the match was cancelled") from None
        except OSError:  # a full disk spoils the live view, and need not spoil the match
            pass
