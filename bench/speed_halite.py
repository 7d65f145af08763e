"""One Halite match with probe bots, as a whole process, against the official engine."""

import argparse
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from arena.games.halite.descriptor import GAME
from arena.games.halite.options import Options
from arena.games.record import resimulate, restart
from arena.match.referee import Referee
from bench.halite_probe import build_probe
from bench.table import Row

PROGRAMS = {"arena run": ["arena", "run"], "halite": ["halite"]}
# Side, players, whether a replay is written, and the ratio to reach.
MATCHES = [
    (32, 2, True, 5),
    (64, 4, True, 10),
    (64, 4, False, 1),
    (32, 2, False, None),
    (256, 4, False, None),
]


# A child's peak starts at its parent's, so a small process of its own starts the one that is measured.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def seconds(command: list[str], runs: int, folder: str) -> float:
    run = partial(subprocess.run, command, cwd=folder, capture_output=True, check=True)
    return statistics.median(timeit.repeat(run, number=1, repeat=runs))


def megabytes(command: list[str], folder: str) -> float:
    """The peak resident memory of the largest process."""
    peak = int(subprocess.check_output([sys.executable, "-S", "-c", PEAK, *command], cwd=folder))
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def nanoseconds_a_ship(bots: list[str], side: int) -> float:
    """The engine's time for frames, replies and rules, divided by the ships of every turn."""
    with Referee(GAME) as referee:
        record = referee.play(bots, 3, Options(side, side)).record
    match, ships = restart(record), 0
    started = time.process_time()
    for _ in resimulate(match, record):
        match.frame(0)
        ships += len(match.state.ships)
    return (time.process_time() - started) * 1e9 / ships


def match_rows(
    bots: list[str], side: int, replay: bool, target: float | None, engine: Path | None, folder: str
) -> Iterable[Row]:
    flags = ["--seed", "3", "--width", str(side), "--height", str(side), *bots]
    flags += [] if replay else ["--no-replay"]
    title = f"{side}x{side}, {len(bots)} players, {'with' if replay else 'no'} replay"
    official = [str(engine.resolve()), *flags] if engine else None
    ours = {
        name: [str(Path(sys.executable).with_name(words[0])), *words[1:], *flags]
        for name, words in PROGRAMS.items()
    }
    peer = seconds(official, 2 if replay or side > 64 else 7, folder) if official else None
    for name, command in ours.items():
        taken = seconds(command, 3 if side > 64 else 7, folder)
        yield Row(f"`{name}`, {title}", "s", taken, peer, "official", target, lower_is_better=True)
    if replay and side == 64:
        peer = megabytes(official, folder) if official else None
        for name, command in ours.items():
            used = megabytes(command, folder)
            yield Row(f"`{name}`, {title}: memory", "MB", used, peer, "official", lower_is_better=True)


def rows(peers: argparse.Namespace) -> Iterable[Row]:
    with tempfile.TemporaryDirectory() as folder:
        probe = shlex.quote(str(build_probe(Path(folder))))
        bots = [f"{probe} miner {seat + 1}" for seat in range(4)]
        for side, players, replay, target in MATCHES:
            yield from match_rows(bots[:players], side, replay, target, peers.halite, folder)
        for side in (64, 256):
            cost = nanoseconds_a_ship(bots, side)
            yield Row(
                f"Halite engine, {side}x{side}, 4 players: a ship's turn", "ns", cost, lower_is_better=True
            )
