"""Finds the processes that a soak has left behind, by a mark in their environment."""

import os
import time
from contextlib import suppress

import psutil

MARK = "ARENA_SOAK"


def mark_children() -> None:
    os.environ[MARK] = str(os.getpid())


def leftovers(patience: float = 10.0) -> list[psutil.Process]:
    deadline = time.monotonic() + patience
    while (found := _marked()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return found


def _marked() -> list[psutil.Process]:
    found, started = [], psutil.Process().create_time()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.create_time() >= started and process.environ().get(MARK) == str(os.getpid()):
                found.append(process)
    return found
