"""Matches of honest bots under a 50 ms limit, with twice as many jobs as cores. None may time out."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import psutil

from arena.runner.machine import cores
from arena.tournament.batch import Extractor, run_batch
from bench.leftovers import leftovers, mark_children

SOURCES = Path(__file__).with_name("timeout_bots")
# Each has its command, its turns a match and its matches. The first argument is milliseconds of CPU a turn.
BOTS = {
    "C, 1 ms": ("{folder}/bot 1 inline", 3, 20_000),
    "C, 20 ms": ("{folder}/bot 20 inline", 20, 60),
    "C, 20 ms in five threads": ("{folder}/bot 20 threads", 20, 60),
    "C, 20 ms in five children": ("{folder}/bot 20 children", 20, 60),
    "JVM, 10 ms": ("java -cp {folder} Bot 10", 60, 40),
    "Node, 10 ms": (f"node {SOURCES}/bot.mjs 10", 60, 40),
}


def soak(title: str, bot: str, turns: int, matches: int, sandbox: bool) -> bool:
    """Print a row of the table, and say whether all went well."""
    attempts: list[int] = []
    summary = run_batch(
        [bot, bot],
        games=matches,
        jobs=2 * cores(),
        turn_timeout=0.05,
        sandbox=sandbox,
        options={"width": 8, "height": 8, "turn_limit": turns},
        extractors=[Extractor(lambda request, _: request.attempt, attempts.append, record=False)],
    )
    faults = sum((Counter(each.faults) for each in summary.bots), Counter())
    timing = summary.bots[0].time_ms
    cells = [title, f"{2 * turns * summary.matches:,}", f"{os.getloadavg()[0]:.0f}", f"{timing.mean:.1f}"]
    cells += [dict(faults) or 0, sum(attempts) - len(attempts), summary.unscored]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return not (faults or summary.unscored)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.soak_timeouts", description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of matches")
    parser.add_argument("--sandbox", action="store_true")
    arguments = parser.parse_args()
    mark_children()
    print("| Bot and its work a turn | Replies | Load | Mean charge, ms | Faults | Played again | Unscored |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-O2", "-pthread", "-o", f"{folder}/bot", SOURCES / "bot.c"], check=True)
        subprocess.run(["javac", "-d", folder, SOURCES / "Bot.java"], check=True)
        descriptors = psutil.Process().num_fds()
        sound = [
            soak(title, bot.format(folder=folder), turns, round(matches * arguments.scale), arguments.sandbox)
            for title, (bot, turns, matches) in BOTS.items()
        ]
        leaked = psutil.Process().num_fds() - descriptors
    left = leftovers(patience=0)
    print(f"\nprocesses left: {len(left)}; descriptors left: {leaked}")
    sys.exit(bool(not all(sound) or left or leaked))


if __name__ == "__main__":
    main()
