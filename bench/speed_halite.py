"""One Halite match with probe bots, as a whole process, against the official engine."""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from arena.games.halite.descriptor import GAME
from arena.games.halite.options import Options
from arena.games.record import restart, resimulate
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


def measure(command: list[str], runs: int) -> tuple[float, float]:
    """The median seconds, and the peak resident megabytes of the largest process."""
    seconds, peak = [], 0
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds.append(time.perf_counter() - started)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        peak = max(peak, usage.ru_maxrss)
    return statistics.median(seconds), peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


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


def rows(peers: argparse.Namespace) -> Iterable[Row]:
    programs = Path(sys.executable).parent
    with tempfile.TemporaryDirectory() as folder:
        probe = shlex.quote(str(build_probe(Path(folder))))
        for side, players, replay, target in MATCHES:
            flags = ["--seed", "3", "--width", str(side), "--height", str(side)]
            flags += [] if replay else ["--no-replay"]
            flags += [f"{probe} miner {seat + 1}" for seat in range(players)]
            title = f"{side}x{side}, {players} players, {'with' if replay else 'no'} replay"
            slow = replay or side > 64
            peer = (
                measure([str(peers.halite.resolve()), *flags], 2 if slow else 5)
                if peers.halite
                else (None, None)
            )
            for name, (program, *subcommand) in PROGRAMS.items():
                seconds, megabytes = measure(
                    [str(programs / program), *subcommand, *flags], 3 if side > 64 else 7
                )
                yield Row(
                    f"`{name}`, {title}", "s", seconds, peer[0], "official", target, lower_is_better=True
                )
                if replay and side == 64:
                    yield Row(f"`{name}`, {title}: memory", "MB", megabytes, peer[1], "official", None, True)
        for side in (64, 256):
            cost = nanoseconds_a_ship([f"{probe} miner {seat + 1}" for seat in range(4)], side)
            yield Row(
                f"Halite engine, {side}x{side}, 4 players: a ship's turn", "ns", cost, lower_is_better=True
            )
