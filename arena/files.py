"""Files that are whole or absent, never half-written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from arena.errors import UsageError

MAX_TEXT_BYTES = 16 << 20


@contextmanager
def _draft(path: Path, data: bytes) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        draft.write_bytes(data)
        yield draft
    except OSError as error:  # it names the draft, or nothing
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_atomic(path: Path, data: bytes) -> None:
    """Write a file, replacing any that is there. The folder is created.

    A link is followed. A device or a pipe, such as /dev/stdout, is written to.
    """
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    path = path.resolve() if path.is_symlink() else path
    with _draft(path, data) as draft:
        draft.replace(path)


def write_new(path: Path, data: bytes) -> Path:
    """Write a file under this name or, where that is taken, with -2, -3... before the suffix."""
    with _draft(path, data) as draft:
        for number in count(1):
            target = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
            if _claim(target, draft):
                break
        return target


def _claim(target: Path, draft: Path) -> bool:
    try:
        try:
            os.link(draft, target)
        except (FileExistsError, FileNotFoundError):
            raise
        except OSError:  # FAT and some network file systems have no hard links
            target.touch(exist_ok=False)
            draft.replace(target)
    except FileExistsError:
        return False
    return True


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise UsageError(f"{path} is over the limit of {limit >> 20} MiB")
    return data


def read_text(path: str | os.PathLike[str]) -> str:
    """A file that a person wrote: UTF-8, with or without a byte order mark."""
    try:
        return read_bytes(path, MAX_TEXT_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text: save it as UTF-8") from None
