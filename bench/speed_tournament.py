"""Batches against the official Halite engine in a loop, and a leaderboard over a large store."""

import argparse
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from arena.games.record import PlayerResult, Result, Timing
from arena.games.seeds import derive_seed
from arena.runner.machine import cores
from arena.store.database import Entry, Store
from arena.tournament.seating import rotations
from bench.halite_probe import build_probe
from bench.table import Row

ARENA = str(Path(sys.executable).with_name("arena"))
SEED = 1
# Side, players, whether replays are written, games a job for Arena and for the peer, and the ratio to reach.
BATCHES = [
    (32, 2, False, 120, 30, 3),
    (64, 4, False, 24, 6, 3),
    (32, 2, True, 80, 4, 15),
    (64, 4, True, 16, 2, 15),
]
STORED_MATCHES = 100_000


def seconds(commands: list[list[str]], jobs: int = 1) -> float:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as threads:
        started = time.perf_counter()
        for done in threads.map(lambda line: subprocess.run(line, cwd=folder, capture_output=True), commands):
            done.check_returncode()
        return time.perf_counter() - started


def batch_rows(probe: Path, official: Path | None) -> Iterable[Row]:
    """The peer plays the batch's own first seeds, one game each."""
    jobs = min(cores(), 4)
    for side, players, replays, ours, theirs, target in BATCHES:
        table = [f"{shlex.quote(str(probe))} miner {seat + 1}" for seat in range(players)]
        table += ["--width", str(side), "--height", str(side), *([] if replays else ["--no-replay"])]
        peer = None
        if official:
            seeds = [derive_seed(SEED, f"match {sample}", 32) for sample in range(theirs * jobs)]
            peer = len(seeds) / seconds(
                [[str(official), *table, "--seed", str(seed)] for seed in seeds], jobs
            )
        title = f"{side}x{side}, {players} players, {'with' if replays else 'no'} replays, {jobs} jobs"
        games = ours * jobs
        flags = [*table, "--seed", str(SEED), "--games", str(games), "--jobs", str(jobs)]
        rate = games / seconds([[ARENA, "run", *flags]])
        yield Row(f"`arena run --games`, {title}", "games/s", rate, peer, "official", target)
        if not replays:
            rate = games / seconds([[ARENA, "tournament", *flags, "--seats", str(players)]])
            yield Row(f"`arena tournament`, {title}", "games/s", rate, peer, "official", target)


def fill(path: Path, bots: int, seats: int) -> None:
    rng = random.Random(1)
    with Store(path, write=True) as store, store.transaction():
        for bot in range(bots):
            store.add_entrant(f"bot {bot}", f"./bot{bot}", {})
        for sample in range(STORED_MATCHES // seats):
            for rotation, lineup in enumerate(rotations(rng.sample(range(bots), seats), sample)):
                scores = [int(rng.gauss(20_000 + 5000 * bot / bots, 3000)) for bot in lineup]
                players = [
                    PlayerResult(
                        seat, "bot", "", 1 + sum(x > score for x in scores), score, None, Timing(0.4, 2.1)
                    )
                    for seat, score in enumerate(scores)
                ]
                number = sample * seats + rotation
                result = Result("halite", derive_seed(1, f"{sample}"), 400, None, players)
                store.add(Entry(number, lineup, {"width": 32 + sample % 5 * 8}, result))


def rows(peers: argparse.Namespace) -> Iterable[Row]:
    with tempfile.TemporaryDirectory() as name:
        yield from batch_rows(build_probe(Path(name)), peers.halite and peers.halite.resolve())
        db = Path(name, "large.sqlite")
        fill(db, bots=100, seats=4)
        taken = min(seconds([[ARENA, "tournament", "--db", str(db)]]) for _ in range(2))
        title = f"`arena tournament --db`, {STORED_MATCHES:,} matches of 4 among 100 bots"
        yield Row(title, "s", taken, 2.0, "the limit", 1, lower_is_better=True)
