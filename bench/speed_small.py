"""Connect Four between two Python starters, beside kaggle-environments' `connectx` between two random agents.

Arena's figure is the whole `arena run` command with default settings: its start-up, the bots' processes, the
clock, and a record of each game. The peer's is its games alone, in its own process, which `--peer-python`
starts. Each figure is the median of three rounds that take turns.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from bench.table import Row

EXAMPLE = Path(__file__).resolve().parent.parent / "examples/connect4.py"
GAMES, PEER_GAMES, ROUNDS = 10_000, 100, 3
PEER = f"""
import time, kaggle_environments
game = kaggle_environments.make("connectx")
started, cpu = time.perf_counter(), time.process_time()
for _ in range({PEER_GAMES}):
    game.run(["random", "random"])
print({PEER_GAMES} / (time.perf_counter() - started), 1000 * (time.process_time() - cpu) / {PEER_GAMES})
"""


def ours(game: str) -> tuple[float, float]:
    """Games a second, and milliseconds of CPU a game in all processes."""
    with tempfile.TemporaryDirectory() as folder:

        def arena(*words: str) -> None:
            subprocess.run(
                [sys.executable, "-m", "arena", *words], cwd=folder, capture_output=True, check=True
            )

        for name in ("first", "second"):
            arena("new", name, "--game", game)
        started, cpu = time.perf_counter(), cpu_of_children()
        arena("run", "./first", "./second", "--games", str(GAMES))
        return GAMES / (time.perf_counter() - started), 1000 * (cpu_of_children() - cpu) / GAMES


def cpu_of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def peer(python: Path | None) -> list[float] | None:
    done = subprocess.run([python or sys.executable, "-c", PEER], capture_output=True, text=True)
    return None if done.returncode else [*map(float, done.stdout.splitlines()[-1].split())]


def rows(peers: Namespace) -> Iterator[Row]:
    for title, game in (
        ("`examples/connect4.py`", str(EXAMPLE)),
        ("`openspiel:connect_four`", "openspiel:connect_four"),
    ):
        own, theirs = zip(*((ours(game), peer(peers.peer_python)) for _ in range(ROUNDS)), strict=True)
        rate, cpu = map(statistics.median, zip(*own, strict=True))
        peer_rate, peer_cpu = (
            map(statistics.median, zip(*theirs, strict=True)) if all(theirs) else (None, None)
        )
        yield Row(f"{title}, two Python starters", "games/s", rate, peer_rate, "connectx", 20)
        yield Row(f"{title}: CPU a game", "ms", cpu, peer_cpu, "connectx", lower_is_better=True)
