"""`./bot@REV`: a folder bot as it was at a git revision. It is checked out in the cache, and built once."""

import atexit
import fcntl
import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from arena.cache import CacheEntry, cache_folder, cannot_write, make_room
from arena.errors import UsageError
from arena.match.bot_copies import attach_shared
from arena.match.manifest import FILE_NAME
from arena.text import printable

# A bot may use `../common`, so its whole repository is checked out, unless that is larger than this.
MAX_REPOSITORY_BYTES = 256 << 20


@cache
def _held(_: Path, name: str) -> CacheEntry:
    """A revision may be played for as long as this process lives."""
    entry = CacheEntry(name)
    atexit.register(entry.release)
    return entry


def built_revision(
    folder: Path, revision: str, build: Callable[[str], object], env: Mapping[str, str], confined: bool
) -> str:
    """The path of the folder at that revision. `build` is called with it, unless it has been built before."""
    top, commit, inner, files = _contents(folder, revision)
    key = hashlib.sha256(repr((folder, files, sorted(env.items()), confined)).encode()).hexdigest()[:24]
    entry = _held(cache_folder(), f"revision-{key}")
    root, built = entry.path / top.name, entry.path / "built"
    with (entry.path / "building").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not built.exists():
            shutil.rmtree(root, ignore_errors=True)
            make_room(sum(size for _, size in files.values()))
            try:
                _check_out(top, commit, files, root)
                attach_shared(folder, root / inner, confined=confined)
            except OSError as error:
                raise cannot_write(error) from None
            build(str(root / inner))
            built.touch()
    return str(root / inner)


@contextmanager
def unbuilt_revision(folder: Path, revision: str) -> Iterator[Path]:
    """A temporary copy of the folder at that revision, under the folder's own name."""
    top, commit, inner, files = _contents(folder, revision)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / top.name
        _check_out(top, commit, {path: files[path] for path in files if path.is_relative_to(inner)}, root)
        yield root / inner


def _contents(folder: Path, revision: str) -> tuple[Path, str, Path, dict[Path, tuple[str, int]]]:
    """The repository's top, the commit, the folder's path from that top, and the files to check out."""
    top, commit = _find_commit(folder, revision)
    inner = folder.resolve().relative_to(top)
    files = _files(top, commit)
    if inner / FILE_NAME not in files:
        raise UsageError(f"{folder} has no {FILE_NAME} at {revision}: commit it first")
    if sum(size for _, size in files.values()) > MAX_REPOSITORY_BYTES:
        files = {path: file for path, file in files.items() if path.is_relative_to(inner)}
    return top, commit, inner, files


def _find_commit(folder: Path, revision: str) -> tuple[Path, str]:
    """The top of the folder's repository, and the commit that the revision names there."""
    try:
        top = Path(_git(folder, "rev-parse", "--show-toplevel").removesuffix("\n"))
    except UsageError as error:
        raise UsageError(f"{folder} is not in a Git repository, so it has no @{revision} ({error})") from None
    try:
        return top, _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except UsageError:
        raise UsageError(f"the repository {top} has no revision {revision!r}; `git log` lists them") from None


def _files(top: Path, commit: str) -> dict[Path, tuple[str, int]]:
    """Each file's mode, type and object name, and its size."""
    files = {}
    for row in filter(None, _git(top, "ls-tree", "-r", "-l", "-z", commit).split("\0")):
        facts, name = row.split("\t", 1)
        what, size = facts.rsplit(None, 1)
        files[Path(name)] = what, int(size) if size.isdigit() else 0
    return files


def _check_out(top: Path, commit: str, files: dict[Path, tuple[str, int]], root: Path) -> None:
    """Through an index of its own, which leaves the author's index and work tree as they are."""
    with tempfile.TemporaryDirectory() as scratch:
        index = {"GIT_INDEX_FILE": f"{scratch}/index"}
        _git(top, "-c", "core.sparseCheckout=false", "read-tree", commit, env=index)
        names = "".join(f"{path}\0" for path in files)
        _git(top, "checkout-index", f"--prefix={root}/", "-z", "--stdin", env=index, text=names)
    for path, (what, _) in files.items():
        _, kind, name = what.split()
        if kind == "commit" and (top / path / ".git").exists():
            _check_out(top / path, name, _files(top / path, name), root / path)


def _git(folder: Path, *arguments: str, env: Mapping[str, str] = {}, text: str = "") -> str:
    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments],
            input=os.fsencode(text),
            capture_output=True,
            env={**os.environ, **env},
        )
    except FileNotFoundError:
        raise UsageError("git is not installed") from None
    if done.returncode:
        raise UsageError(printable(done.stderr.decode(errors="replace").strip(), keep="\n"))
    return os.fsdecode(done.stdout)
