"""Kills one ladder tournament at random moments, and holds what it stored against an undisturbed run."""

import argparse
import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from arena.errors import UsageError
from arena.store.database import Entry, Store
from bench.halite_probe import build_probe
from bench.leftovers import leftovers, mark_children

HEADROOM = 600
KILLS = ("kill -9", "kill -9", "kill -9 with the workers", "Ctrl-C")


def command(db: str, games: int, jobs: int) -> list[str]:
    bots = ["./probe_bot miner 1", "./probe_bot miner 2", "@random"]
    flags = f"--format ladder --games {games} --seed 1 --width 8 --height 8 --turn-limit 10 --turn-timeout 60"
    flags += f" --jobs {jobs} --db {db} --json"
    return [str(Path(sys.executable).with_name("arena")), "tournament", *bots, *flags.split()]


def stored(path: Path) -> dict[int, Entry]:
    with suppress(UsageError), Store(path) as store:  # killed before the file was a database
        assert store.connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return {entry.number: entry for entry in store}
    return {}


def essence(entry: Entry) -> object:
    return entry.lineup, entry.result.seed, [(p.rank, p.score, p.fault) for p in entry.result.players]


def kill(process: subprocess.Popen[bytes], how: str) -> None:
    workers = psutil.Process(process.pid).children() if "workers" in how else []
    process.send_signal(signal.SIGINT if how == "Ctrl-C" else signal.SIGKILL)
    for worker in workers:
        with suppress(psutil.NoSuchProcess):
            worker.kill()


def run_and_kill(folder: Path, games: int, known: int, rng: random.Random, how: str) -> int:
    """Mostly among the matches, and otherwise during start-up. Returns the number of lines printed."""
    line = command("killed.db", games, rng.choice([1, 2, 3]))
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout is not None
        awaited = known + rng.randint(1, 10) if rng.random() < 0.75 else 0
        printed = sum(bool(process.stdout.readline()) for _ in range(awaited))
        time.sleep(rng.uniform(0, 0.03 if awaited else 0.5))
        kill(process, how)
        printed += process.stdout.read().count(b"\n")
    assert process.returncode != 0, "the run ended before it was killed"
    return printed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.soak_kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    rng, kinds, kept = random.Random(), Counter[str](), dict[int, Entry]()
    mark_children()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on ignoring it
    lost = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build_probe(folder)
        for _ in range(parser.parse_args().kills):
            kinds[how := rng.choice(KILLS)] += 1
            printed = run_and_kill(folder, len(kept) + HEADROOM, len(kept), rng, how)
            now = stored(folder / "killed.db")
            # An entry holds the time at which it was stored, so one that was played again differs.
            lost += sum(now.get(number) != entry for number, entry in kept.items())
            lost += sum(number not in now for number in range(printed))
            kept = now
        games = (len(kept) + HEADROOM + 1) // 2 * 2
        last, _ = (
            subprocess.run(command(db, games, jobs), cwd=folder, capture_output=True, check=True)
            for db, jobs in (("killed.db", 2), ("whole.db", 1))
        )
        killed, whole = stored(folder / "killed.db"), stored(folder / "whole.db")
        lines = [json.loads(line) for line in last.stdout.splitlines()]
        lost += sum(not (folder / line["replay"]).is_file() for line in lines)
    lost += sum(killed.get(number) != entry for number, entry in kept.items()) + len(
        whole.keys() - killed.keys()
    )
    doubled = max(len(killed), len(lines)) - games
    differing = sum(essence(entry) != essence(whole[number]) for number, entry in killed.items())
    left = leftovers()
    print(f"kills: {dict(kinds)}; {games} matches")
    print(
        f"lost: {lost}; doubled: {doubled}; unlike an unbroken run: {differing}; processes left: {len(left)}"
    )
    sys.exit(bool(lost or doubled or differing or left))


if __name__ == "__main__":
    main()
