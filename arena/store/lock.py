"""The lock that lets one run at a time write to a database.

It is taken on a file beside the database. The database itself must never be opened except through
SQLite: closing any descriptor of it cancels the locks that SQLite holds in this process, and a later
commit can then be lost. On macOS and NFS, `flock` on it would also conflict with those locks.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from arena.errors import UsageError

# The children of a run that was just killed can hold its lock for a moment.
PATIENCE_SECONDS = 3.0


@contextmanager
def only_run(database: Path) -> Iterator[None]:
    """Hold `DATABASE-lock` for the block, or raise `UsageError` if another run has it."""
    path = Path(f"{database.resolve()}-lock")
    deadline = time.monotonic() + PATIENCE_SECONDS
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        while (file := _try_lock(path)) is None:
            if time.monotonic() > deadline:
                raise UsageError(f"another run is writing to {database}")
            time.sleep(0.05)
    except OSError as error:
        raise UsageError(f"cannot write to {database}: {error.strerror}") from None
    with file:
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def _try_lock(path: Path) -> BinaryIO | None:
    file = path.open("ab")
    with suppress(BlockingIOError, FileNotFoundError):
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The last holder may have deleted the file between our opening it and locking it.
        if os.path.samestat(os.fstat(file.fileno()), path.stat()):
            return file
    file.close()
    return None
