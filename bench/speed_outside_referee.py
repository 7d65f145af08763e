"""What `--referee` adds to a match, over starting the same program directly."""

import statistics
import subprocess
import time

import arena
from bench.table import Row

MATCHES = 300
REFEREE = ["/bin/echo", "1", "2"]


def directly():
    for _ in range(MATCHES):
        subprocess.run(REFEREE, check=True, capture_output=True)


def through_arena():
    arena.run_batch(["3", "4"], games=MATCHES, jobs=1, referee=" ".join([*REFEREE, "{seed}", "{bots}"]))


def milliseconds(play):
    started = time.perf_counter()
    play()
    return (time.perf_counter() - started) / MATCHES * 1e3


def rows(peers):
    added = statistics.median(milliseconds(through_arena) - milliseconds(directly) for _ in range(5))
    yield Row("`--referee`: added to a match", "ms", added, 5, "budget", 1, lower_is_better=True)
