"""What is going wrong in the daemon itself, for `/health` and the organiser's page.

The daemon outlasts a full disk or a lost cluster: it says what is wrong, waits, and tries again.
"""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from arena.errors import ArenaError
from arena.text import printable

RETRY_SECONDS = 5.0
UNSCORED_SECONDS = 600
"""How long an unscored match is reported, so that good matches in between do not hide a run of bad ones."""

log = logging.getLogger("arena.daemon")


class Health:
    """The daemon's present problems, at most one for each activity. Any thread may use it."""

    def __init__(self) -> None:
        self._problems: dict[str, tuple[str, float]] = {}

    def problems(self) -> list[str]:
        now = time.monotonic()
        return [text for text, until in list(self._problems.values()) if now < until]

    def report(self, activity: str, problem: str, error: Exception | None = None) -> None:
        """The problem stands until `clear`. It is logged once, with a traceback if it looks like a bug."""
        entry = (printable(problem), inf)
        if self._problems.get(activity) != entry:
            log.error("%s", entry[0], exc_info=None if isinstance(error, ArenaError | OSError) else error)
        self._problems[activity] = entry

    def clear(self, activity: str, after: float = 0) -> None:
        """Stop reporting an activity's problem, now or after so many seconds."""
        if entry := self._problems.get(activity):
            self._problems[activity] = (entry[0], min(entry[1], time.monotonic() + after))

    @contextmanager
    def watching(self, activity: str) -> Iterator[None]:
        """Swallows an error in the block, and reports it until the block next runs through."""
        try:
            yield
        except Exception as error:
            self.report(activity, f"{activity} failed: {error}", error)
        else:
            self.clear(activity)

    def note_match(self, number: int, unscored: str | None) -> None:
        if unscored:
            self.report("scoring", f"match {number} could not be scored: {unscored}")
        else:
            self.clear("scoring", after=UNSCORED_SECONDS)
