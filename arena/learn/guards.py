"""What keeps the files of a long run whole: one writer at a time, and no Ctrl-C halfway through a write."""

import fcntl
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from arena.errors import UsageError


@contextmanager
def exclusive(path: Path, refusal: str) -> Iterator[None]:
    """Lock a file or a folder for the block. If another process has it, `refusal` is the error."""
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_WRONLY | os.O_CREAT, 0o666)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(refusal) from None
        yield
    finally:
        os.close(descriptor)


@contextmanager
def signals_held() -> Iterator[Sequence[int]]:
    """Ctrl-C and SIGTERM take effect after the block. It is given the list of those that have come."""
    caught: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [
        each for each in (signal.SIGINT, signal.SIGTERM) if is_main and signal.getsignal(each) is not None
    ]
    handlers = {number: signal.signal(number, lambda sent, _: caught.append(sent)) for number in numbers}
    try:
        yield caught
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])
