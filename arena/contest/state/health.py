"""The daemon outlasts a full disk or a lost cluster: it says what is wrong, waits, and tries again."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from arena.contest.state.contest import Shared
from arena.errors import ArenaError
from arena.text import printable

RETRY_SECONDS = 5.0

log = logging.getLogger("arena.daemon")


@contextmanager
def reporting_failure(shared: Shared, activity: str) -> Iterator[None]:
    """Swallows an error, which `/health` then reports until the block next runs through."""
    try:
        yield
    except Exception as error:
        problem = printable(f"{activity} failed: {error}")
        if shared.problems.get(activity) != problem:
            log.error(problem, exc_info=not isinstance(error, ArenaError | OSError))
        shared.problems[activity] = problem
    else:
        shared.problems.pop(activity, None)
