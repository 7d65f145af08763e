"""What a confined bot is shown of its folder, which may also hold records, databases and other bots."""

import os
import re
import stat
from collections.abc import Collection

from msgspec import Struct

from arena.errors import UsageError
from arena.games.registry import replay_suffixes
from arena.process.sandbox.runtimes import is_within

MAX_ENTRIES_SEEN = 50_000
MAX_COPIED_FILES = 5_000
MAX_SHARED = 500
# Above these, a file or a whole subfolder is shown read-only: a copy would slow every start.
LARGE_FILE_BYTES = 1 << 20
LARGE_FOLDER_BYTES = 4 << 20
LARGE_FOLDER_FILES = 100

_PRIVATE_NAME = re.compile(r"\.git|\.env(\..*)?|.*(\.arena|-seat\d+(-\d+)?\.log|-wal|-shm|-lock)", re.DOTALL)
_DATABASE_MARK = b"Arna"  # SQLite's application id, at offset 68


class Contents(Struct):
    """`files` are copied and come to `size`; `shared` are shown read-only. `withheld` are left out."""

    folders: list[str] = []
    files: list[str] = []
    links: list[tuple[str, str]] = []
    shared: list[str] = []
    withheld: list[str] = []
    size: int = 0
    has_database: bool = False
    is_public: bool = True

    def add_file(self, path: str, status: os.stat_result, *, copy: bool = False) -> None:
        public = _is_public(status)
        self.is_public &= public
        if status.st_size > LARGE_FILE_BYTES and public and not copy:
            self.shared.append(path)
        else:
            self.files.append(path)
            self.size += status.st_size

    def extend(self, other: "Contents") -> None:
        self.folders += other.folders
        self.files += other.files
        self.links += other.links
        self.shared += other.shared
        self.withheld += other.withheld
        self.size += other.size
        self.is_public &= other.is_public

    @property
    def is_large(self) -> bool:
        return self.size > LARGE_FOLDER_BYTES or len(self.files) + len(self.shared) > LARGE_FOLDER_FILES


def _is_public(status: os.stat_result) -> bool:
    """Whether a bot could read this where it is. One that root starts runs under another user id."""
    return os.geteuid() != 0 or bool(status.st_mode & stat.S_IROTH)


def is_private(name: str) -> bool:
    return _PRIVATE_NAME.fullmatch(name) is not None or name.endswith(replay_suffixes())


def is_common_ground(folder: str) -> bool:
    """Whether a folder holds the user's home, or is everybody's, like /tmp."""
    home = os.path.realpath(os.path.expanduser("~"))
    return is_within(home, os.path.realpath(folder)) or bool(os.stat(folder).st_mode & stat.S_ISVTX)


class FolderScan:
    """`opponent_paths` are other bots' files and folders. With `copy`, all but environments is writable."""

    def __init__(
        self, top: str, opponent_paths: Collection[str], runtimes: Collection[str], *, copy: bool
    ) -> None:
        self._top = top
        self._opponent_paths = opponent_paths
        self._runtimes = runtimes
        self._copy = copy
        self._seen = 0

    def contents(self) -> Contents:
        found = self._walk(self._top)
        if len(found.files) + len(found.folders) > MAX_COPIED_FILES or len(found.shared) > MAX_SHARED:
            raise self._crowded()
        return found

    def _crowded(self) -> UsageError:
        return UsageError(
            f"{self._top} holds too many files for the sandbox: give the bot a folder of its own"
        )

    def _walk(self, folder: str) -> Contents:
        found = Contents(folders=[folder], is_public=_is_public(os.stat(folder)))
        with os.scandir(folder) as entries:
            for entry in entries:
                self._seen += 1
                if self._seen > MAX_ENTRIES_SEEN:
                    raise self._crowded()
                try:
                    self._take(entry, found, is_hidden=folder == self._top and entry.name.startswith("."))
                except OSError:  # unreadable, or gone since it was listed
                    found.withheld.append(entry.path)
        return found

    def _take(self, entry: os.DirEntry[str], found: Contents, is_hidden: bool) -> None:
        path, status = entry.path, entry.stat(follow_symlinks=False)
        is_folder = stat.S_ISDIR(status.st_mode)
        if path in self._opponent_paths or (is_folder and os.path.exists(f"{path}/bot.toml")):
            found.withheld.append(path)
        elif path in self._runtimes or (is_folder and _is_environment(entry)):
            found.shared.append(path)
        elif is_hidden or is_private(entry.name):
            found.withheld.append(path)
        elif entry.is_symlink():
            found.links.append((path, os.readlink(path)))
        elif is_folder:
            self._take_folder(path, found)
        elif stat.S_ISREG(status.st_mode) and not is_database_file(path, status):
            found.add_file(path, status, copy=self._copy)
        else:
            found.withheld.append(path)
            found.has_database |= stat.S_ISREG(status.st_mode)

    def _take_folder(self, path: str, found: Contents) -> None:
        inner = self._walk(path)
        if inner.has_database:
            found.withheld.append(path)
        elif inner.is_large and inner.is_public and not inner.withheld and not self._copy:
            found.shared.append(path)
        else:
            found.extend(inner)


def _is_environment(entry: os.DirEntry[str]) -> bool:
    return entry.name == "node_modules" or os.path.exists(f"{entry.path}/pyvenv.cfg")


def is_database_file(path: str, status: os.stat_result) -> bool:
    """Whether it is one of Arena's own databases."""
    if status.st_size % 4096 or not status.st_size:
        return False
    if os.path.exists(f"{path}-wal"):  # it is in use, and closing it here would drop this process's locks
        return True
    with open(path, "rb") as file:
        return file.read(72)[68:] == _DATABASE_MARK
