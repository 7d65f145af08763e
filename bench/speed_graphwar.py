"""Graphwar's shots, bots and round robin. With no peer to run, rows stand beside budgets."""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from arena.bots.graphwar.families import FAMILIES
from arena.games.graphwar import maps, trace
from arena.games.graphwar.board import Board
from arena.games.graphwar.descriptor import GAME
from arena.match.bots import resolve
from bench.table import Row

EIGHT = ["@dot", "@locus", *(f"@{name}" for name in FAMILIES)]
# Nearly as long as a reply may be, overflowing in every term, and too restless for long steps.
SLOWEST = "99sin(1e5x)" + "+1/(9+x)^999" * 80


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    started = clock()
    work()
    return clock() - started


cpu_seconds = partial(seconds, clock=time.thread_time)


def arena(*arguments: str, folder: str) -> None:
    subprocess.run(["arena", *arguments], cwd=folder, capture_output=True, check=True)


def within(title: str, unit: str, ours: float, budget: float) -> Row:
    return Row(f"Graphwar: {title}", unit, ours, budget, "budget", 1, lower_is_better=True)


def shot_rows(boards: Sequence[Board]) -> Iterable[Row]:
    typical = statistics.median(
        cpu_seconds(lambda: [trace(board, "0.1x + 3sin(x/4)") for board in boards]) for _ in range(5)
    )
    yield Row("Graphwar: read and trace a shot", "µs of CPU", typical / len(boards) * 1e6)
    slowest = cpu_seconds(partial(trace, Board([], [], boards[0].team[:1], [], "y''", 0.0), SLOWEST))
    yield Row("Graphwar: the slowest shot that we could write", "ms of CPU", slowest * 1e3)
    oracle = resolve(GAME, "@oracle").player
    yield within(
        "@oracle's slowest shot",
        "ms of CPU",
        max(cpu_seconds(partial(oracle.choose, b)) for b in boards) * 1e3,
        100,
    )


def rows(peers: argparse.Namespace) -> Iterable[Row]:
    yield from shot_rows([maps.generate(maps.map_key(seed, maps.PLAY), 3) for seed in range(1000)])
    with tempfile.TemporaryDirectory() as folder:
        evaluation = seconds(partial(arena, "evaluate", "@3d", "--maps", "1000", folder=folder))
        yield Row("Graphwar: `arena evaluate @3d --maps 1000`", "s", evaluation)
        league = partial(arena, "tournament", "--game", "graphwar", "--games", "840", *EIGHT, folder=folder)
        yield within("the round robin of 840 games", "s", seconds(league), 30)
