"""Short matches of a bot that answers in 1 ms under a 50 ms limit, with twice as many jobs as cores."""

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

TURNS = 3


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.soak_timeouts", description=__doc__)
    parser.add_argument("--matches", type=int, default=20_000)
    matches, jobs = parser.parse_args().matches, 2 * cores()
    mark_children()
    attempts: list[int] = []
    with tempfile.TemporaryDirectory() as folder:
        bot = Path(folder, "tiny_bot")
        subprocess.run(["cc", "-O2", "-o", bot, Path(__file__).with_name("tiny_bot.c")], check=True)
        descriptors = psutil.Process().num_fds()
        summary = run_batch(
            [bot, bot],
            games=matches,
            jobs=jobs,
            turn_timeout=0.05,
            options={"width": 8, "height": 8, "turn_limit": TURNS},
            extractors=[Extractor(lambda fixture, _: fixture.attempt, attempts.append, record=False)],
        )
        leaked = psutil.Process().num_fds() - descriptors
    faults, left = sum((Counter(each.faults) for each in summary.bots), Counter()), leftovers(patience=0)
    print(f"{summary.matches} matches of {summary.mean_turns:g} turns, {jobs} jobs, {summary.seconds:.0f} s")
    print(f"load average: {os.getloadavg()[1]:.1f}")
    print(
        f"faults: {dict(faults)}; unscored: {summary.unscored}; played again: {sum(attempts) - len(attempts)}"
    )
    print(f"processes left: {len(left)}; descriptors left: {leaked}")
    sys.exit(bool(faults or summary.unscored or left or leaked))


if __name__ == "__main__":
    main()
