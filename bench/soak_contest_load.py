"""Fifty clients use a daemon on loopback while its ladder plays prompt bots under a tight clock."""

import argparse
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil

from bench.contest import Daemon, Visitor, shell_bot

CLIENTS, LISTENERS, BOTS = 50, 5, 12
MEAN_PAUSE = 2.0
FLAGS = (
    "--game",
    "graphwar",
    "--set",
    "turn_limit=30",
    "--turn-timeout",
    0.05,
    "--disk-budget",
    2,
    "--jobs",
    2,
)
GROWTH_ALLOWED = 1.05


def browse(visitor: Visitor, number: int, end: float) -> tuple[Counter[int], list[float]]:
    """The statuses of its answers, and the seconds that each read took."""
    chance, statuses, times = random.Random(number), Counter[int](), []
    own = f"bot{number % BOTS}"
    reads = [
        "/",
        "/matches",
        f"/bots/{own}",
        "/api/leaderboard",
        "/api/contest",
        "/api/queue",
        "/api/matches",
    ]
    reads += ["/api/matches/{}/record", "/matches/{}/feed"]
    while time.monotonic() < end:
        time.sleep(chance.expovariate(1 / MEAN_PAUSE))
        if number < BOTS and chance.random() < 0.01:
            answer = visitor.upload(own, shell_bot())
        elif number < BOTS and chance.random() < 0.05:
            answer = visitor.post("/api/matches", json={"bots": [own, "bot0"]})
        else:
            latest = visitor.read("/api/matches?limit=1")["matches"][0]["number"]
            answer = visitor.get(chance.choice(reads).format(latest))
            statuses[200] += 1
            times.append(answer.elapsed.total_seconds())
        statuses[answer.status_code] += 1
    return statuses, times


def listen(visitor: Visitor, end: float) -> int:
    """Follows the events, and hangs up in mid-stream now and then. Returns how many came."""
    heard = 0
    while time.monotonic() < end:
        with visitor.stream("GET", "/api/events?seconds=30") as stream:
            for line in stream.raise_for_status().iter_lines():
                heard += line.startswith("event:")
                if random.random() < 0.01:
                    break
    return heard


def resident_mb(top: psutil.Process) -> float:
    """Of the daemon and its lasting helpers; bots come and go."""
    total = 0
    for member in (top, *top.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss if member.exe() == top.exe() else 0
    return total / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.soak_contest_load", description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as name, Daemon(Path(name, "data"), *FLAGS) as daemon:
        visitors = [daemon.enrol(f"Client {number}") for number in range(CLIENTS)]
        for number in range(BOTS):
            assert visitors[number].submit(f"bot{number}", shell_bot())["version"]["status"] == "ready"
        visitors[0].await_state("/api/matches/1", "finished")
        top, end, memory = psutil.Process(daemon.process.pid), time.monotonic() + seconds, []
        with ThreadPoolExecutor(CLIENTS) as pool:
            browsers = [pool.submit(browse, visitors[n], n, end) for n in range(CLIENTS - LISTENERS)]
            listeners = [pool.submit(listen, visitor, end) for visitor in visitors[-LISTENERS:]]
            while time.monotonic() < end:
                memory.append(resident_mb(top))
                time.sleep(seconds / 100)
        statuses = sum((each.result()[0] for each in browsers), Counter[int]())
        times = [taken for each in browsers for taken in each.result()[1]]
        with closing(sqlite3.connect(daemon.folder / "contest.sqlite")) as database:
            query = "SELECT count(*), count(unscored), (SELECT count(fault) FROM seats) FROM matches"
            matches, unscored, faults = database.execute(query).fetchone()
        _, _, after_greeting = daemon.errors.read_text().partition("organiser.token\n")
        logged = after_greeting.splitlines()
    fifths = [statistics.median(memory[n * len(memory) // 5 : (n + 1) * len(memory) // 5]) for n in range(5)]
    print(f"answers by status: {dict(statuses)}; events heard: {sum(each.result() for each in listeners)}")
    ms = [1000 * each for each in statistics.quantiles(times, n=20)]
    print(f"reads: median {ms[9]:.1f} ms, 95th percentile {ms[18]:.1f} ms")
    print(
        f"matches: {matches}, unscored: {unscored}, faults: {faults}, lines logged: {len(logged)}",
        *logged[:20],
        sep="\n",
    )
    print("resident MB in each fifth of the run:", *(f"{each:.1f}" for each in fifths))
    sys.exit(
        bool(max(statuses) >= 400 or unscored or faults or logged or fifths[-1] > fifths[1] * GROWTH_ALLOWED)
    )


if __name__ == "__main__":
    main()
