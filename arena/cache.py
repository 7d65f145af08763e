"""The user's cache of bots: frozen copies, built revisions and the folders that runs play in.

Each entry is a folder. A process that uses one holds a lock on it, and the entries that nobody holds are
deleted, least recently used first, when the cache would outgrow its limit.
"""

import fcntl
import os
import shutil
from contextlib import suppress
from pathlib import Path

from arena.errors import ArenaError, UsageError, describe

DEFAULT_LIMIT_MB = 4096
_LOCK = ".lock"


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "arena")
    return Path(os.path.abspath(os.environ.get("ARENA_CACHE") or default))


class CacheEntry:
    """A folder in the cache, which is made if need be, and safe from deletion until it is released."""

    def __init__(self, name: str) -> None:
        self.path = cache_folder() / "bots" / name
        try:
            while not self._hold():
                pass
        except OSError as error:
            raise cannot_write(error) from None

    def _hold(self) -> bool:
        """False where another process deleted the entry in the meantime."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds copies of private files
        self.path.mkdir(exist_ok=True)
        with suppress(FileNotFoundError):
            self._lock = (self.path / _LOCK).open("a+b")
            fcntl.flock(self._lock, fcntl.LOCK_SH)
            if os.fstat(self._lock.fileno()).st_nlink:
                os.utime(self._lock.fileno())
                return True
            self._lock.close()
        return False

    def release(self) -> None:
        self._lock.close()

    def delete(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self.release()


def cannot_write(error: OSError) -> ArenaError:
    return ArenaError(
        f"cannot copy a bot to {cache_folder()}: {describe(error)}. Set ARENA_CACHE to another folder"
    )


def make_room(size: int) -> None:
    """Delete entries until `size` more bytes fit. Raises `ArenaError` if those in use leave no room."""
    entries = []
    for lock in (cache_folder() / "bots").glob(f"*/{_LOCK}"):
        with suppress(FileNotFoundError):
            entries.append((lock.stat().st_mtime, lock, _size(lock.parent)))
    limit = _limit_mb()
    excess = size + sum(used for *_, used in entries) - limit * 2**20
    for _, lock, used in sorted(entries) if size <= limit * 2**20 else ():
        if excess <= 0:
            return
        with suppress(BlockingIOError, FileNotFoundError), lock.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Renamed first, so that nobody takes what is left of it for a whole entry.
            shutil.rmtree(lock.parent.rename(lock.parent.with_name(os.urandom(8).hex())), ignore_errors=True)
            excess -= used
    if excess > 0:
        raise ArenaError(
            f"the cache {cache_folder()} is full: the bots in use need over {limit:g} MB. "
            "Set ARENA_CACHE_MB to more"
        )


def _limit_mb() -> float:
    text = os.environ.get("ARENA_CACHE_MB") or str(DEFAULT_LIMIT_MB)
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise UsageError(f"ARENA_CACHE_MB must be a number of megabytes, not {text!r}")


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                status = os.lstat(os.path.join(parent, name))
                total += status.st_size // status.st_nlink
    return total
