"""Frozen copies of folder bots, and the working copies that runs play from.

A frozen copy is an archive that is named by its content and never changes. A run unpacks it into a working
copy of its own, so neither the author's edits nor what the bot writes can reach the other.
"""

import hashlib
import os
import shutil
import tarfile
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from itertools import chain, count
from pathlib import Path

from arena.cache import CacheEntry, cannot_write, make_room
from arena.match.bot_copies import (
    PARENT_LEVELS,
    attach_shared,
    is_environment,
    is_scratch,
    is_versioned,
    link_neighbours,
)
from arena.store.bot_files import Footprint, file_digest, files_in, stamp
from arena.store.bundles import unpack, write_archive

MAX_BYTES = 1 << 30
MAX_FILES = 20_000
_ARCHIVE = "bot.tar"


class TooMuchToCopy(Exception):
    """A folder holds more than is worth copying for a run."""


class FrozenCopies:
    """The frozen copies in the cache or, where `folder` is given, those that are kept there for good."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._held: list[CacheEntry] = []

    def close(self) -> None:
        while self._held:
            self._held.pop().release()

    def path(self, digest: str) -> Path:
        """Where a copy is, if it exists."""
        if self._folder:
            return self._folder / f"{digest}.tar"
        self._held.append(CacheEntry(f"frozen-{digest}"))
        return self._held[-1].path / _ARCHIVE

    def freeze(self, bot: Footprint, left_out: Collection[Path], confined: bool) -> str:
        """Copy a folder bot that has been built, and return the copy's digest."""
        home, files, size = bot.cwd, set[Path](), 0
        named = [path for path in bot.programs + bot.declared if _travels(path, home, confined)]
        wanted = partial(is_versioned, left_out=left_out)
        for path in chain(named, files_in(home, wanted, follow_links=not confined)):
            with suppress(FileNotFoundError):
                size += 0 if path in files else path.stat().st_size
                files.add(path)
            if size > MAX_BYTES or len(files) > MAX_FILES:
                raise TooMuchToCopy
        make_room(2 * size)
        draft = CacheEntry(f"draft-{os.urandom(8).hex()}")
        try:
            with (draft.path / _ARCHIVE).open("w+b") as file:
                write_archive(file, Path(os.path.commonpath([home.parent, *files])), [home], sorted(files))
                file.seek(0)
                digest = hashlib.file_digest(file, "sha256").hexdigest()[:24]
            target = self.path(digest)
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                os.replace(shutil.move(draft.path / _ARCHIVE, target.with_name(draft.path.name)), target)
        except OSError as error:
            raise cannot_write(error) from None
        finally:
            draft.delete()
        return digest


def _travels(path: Path, home: Path, confined: bool) -> bool:
    """Whether a file that a bot names goes into its copy. Installed programs and secrets do not."""
    steps = Path(os.path.relpath(path, home)).parts
    if confined and not path.resolve().is_relative_to(home.resolve()):
        return False
    return (
        steps.count("..") <= (0 if confined else PARENT_LEVELS)
        and not any(step.startswith(".") and step != ".." for step in steps)
        and not any(map(is_environment, path.parents))
        and (path.is_relative_to(home) or str(path.parent) not in os.get_exec_path())
    )


class WorkingCopy:
    """A frozen copy, unpacked for one run. `folder` takes the place of the bot's folder, `original`."""

    def __init__(self, archive: Path, original: Path, confined: bool) -> None:
        make_room(archive.stat().st_size)
        self._entry = CacheEntry(f"run-{os.urandom(4).hex()}")
        self._shared_folders: set[Path] = set()
        self.top = self._entry.path / "copy"
        try:
            with tarfile.open(archive) as members:
                inner = Path(next(iter(members)).name)  # the bot's folder comes first
            # The path ends as the original's does, so that tracebacks can be read, and `..` leads somewhere.
            root = self.top.joinpath(*original.parts[1 : -len(inner.parts)][-PARENT_LEVELS:])
            self.folder = root / inner
            with archive.open("rb") as file:
                unpack(file, root)
            self._files = list(self._stamps())
            added = attach_shared(original, self.folder, confined=confined)
            self._shared_folders = {path for path in added if path.is_dir()}
            if not confined:
                link_neighbours(original, self.folder, self.top)
                # Python tells bytecode by its source's size and time, in which two versions may agree.
                for bytecode in {path.with_name("__pycache__") for path in self._files}:
                    if bytecode.is_symlink():
                        bytecode.unlink()
        except BaseException as error:
            self._entry.delete()
            raise cannot_write(error) if isinstance(error, OSError) else error from None
        self._before = self._stamps()

    def differs_from(self, original: Path) -> bool:
        twins = {path: original / os.path.relpath(path, self.folder) for path in self._files}
        return any(file_digest(path) != file_digest(twin) for path, twin in twins.items())

    def close(self, destination: Path | None) -> Path | None:
        """Delete the copy. What the bot wrote in it moves to a new folder, which is returned.

        That is `destination`, with a number if the name is taken, or else a folder in the cache.
        """
        written = [path for path, now in self._stamps().items() if self._before.get(path) != now]
        if not written:
            self._entry.delete()
            return None
        base = Path(os.path.commonpath([self.folder, *written]))
        kept = self._entry.path / "written"
        for path in written:
            (kept / path.relative_to(base)).parent.mkdir(parents=True, exist_ok=True)
            path.rename(kept / path.relative_to(base))
        shutil.rmtree(self.top, ignore_errors=True)
        if destination is not None:
            with suppress(OSError):  # the files then stay in the cache
                names = (Path(f"{destination}-{n}") if n > 1 else destination for n in count(1))
                destination.parent.mkdir(parents=True, exist_ok=True)
                moved = Path(shutil.move(kept, next(name for name in names if not name.exists())))
                self._entry.delete()
                return moved
        self._entry.release()
        return kept

    def _stamps(self) -> dict[Path, object]:
        found: dict[Path, object] = {}
        for parent, folders, names in os.walk(self.top):
            inside = [Path(parent, name) for name in folders]
            folders[:] = [p.name for p in inside if p not in self._shared_folders and not is_scratch(p)]
            paths = (Path(parent, name) for name in names)
            found |= {path: stamp(path) for path in paths if not path.is_symlink()}
        return found
