"""What a copy of a bot's folder needs beside its files, so that it runs as the original does."""

import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from arena.match.manifest import FILE_NAME

# How far up `../shared` may reach from a copy, and how many entries a folder on the way may have.
PARENT_LEVELS = 3
_MAX_NEIGHBOURS = 1000


def is_environment(path: Path) -> bool:
    """Whether it is a folder of installed packages."""
    return path.name == "node_modules" or os.path.isfile(path / "pyvenv.cfg")


def is_shared(path: Path) -> bool:
    """Whether an entry of a bot's folder serves all its versions: an environment, another bot, or hidden."""
    return path.name.startswith(".") or is_environment(path) or os.path.isfile(path / FILE_NAME)


def is_scratch(path: Path) -> bool:
    """Whether it is a folder that a tool can make again, such as Cargo's `target`."""
    return path.name == "__pycache__" or os.path.isfile(path / "CACHEDIR.TAG")


def is_versioned(path: Path, left_out: Collection[Path]) -> bool:
    """Whether an entry of a bot's folder belongs to one version of it."""
    return path not in left_out and not (is_shared(path) or is_scratch(path))


def attach_shared(original: Path, copy: Path, *, confined: bool) -> list[Path]:
    """Give a copy the original's shared entries and empty folders. Returns the entries that were added.

    The sandbox shows a bot no hidden file and follows no link, so a `confined` copy gets only environments.
    """
    added: list[Path] = []
    for path in original.iterdir() if os.access(original, os.R_OK | os.X_OK) else ():
        twin = copy / path.name
        if confined and path.is_symlink():
            continue
        if not is_shared(path):
            if path.is_dir() and not (
                path.is_symlink() or is_scratch(path) or twin.is_file() or twin.is_symlink()
            ):
                twin.mkdir(exist_ok=True)
                added += attach_shared(path, twin, confined=confined)
        elif not os.path.lexists(twin) and (is_environment(path) or not confined):
            if is_environment(path) and (confined or path.name == "node_modules"):
                shutil.copytree(path, twin, symlinks=True, copy_function=_link_or_copy)
            elif path.is_file() and os.access(path, os.R_OK) and not path.stat().st_size >> 20:
                shutil.copy2(path, twin)
            else:
                twin.symlink_to(path)
            added.append(twin)
    return added


def link_neighbours(original: Path, copy: Path, top: Path) -> None:
    """Make `../name` lead from a copy to what it leads to from the original. Nothing is made above `top`."""
    for source, target in list(zip(original.parents, copy.parents, strict=False))[:PARENT_LEVELS]:
        if target.is_relative_to(top):
            _link_missing(source, target, copy)


def _link_missing(source: Path, target: Path, copy: Path) -> None:
    with suppress(FileNotFoundError, PermissionError, NotADirectoryError):
        names = os.listdir(source)
        for name in names if len(names) <= _MAX_NEIGHBOURS else ():
            twin = target / name
            if not os.path.lexists(twin):
                twin.symlink_to(source / name)
            elif not (twin.is_symlink() or copy.is_relative_to(twin)):
                _link_missing(source / name, twin, copy)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # another file system
        shutil.copy2(source, target)
