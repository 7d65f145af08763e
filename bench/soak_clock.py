"""A bot tries, in many ways, to do a quarter more work than its limit allows. Each try must time out.

The same ways then do honest work, which must be charged alike. Run it on an idle machine and on a busy one.
The decoys can succeed on a busy one where `arena doctor` finds no CPU clock.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
ARENA = Path(sys.executable).with_name("arena")
LIMIT, HONEST_WORK = 0.4, 0.25
# Each way of tests/match/clock_bot.c, with the seconds of one job.
HONEST = {"inline": 0.01, "threads": 0.01, "children": 0.01, "orphans": 0.01}
CHEATS = {
    **HONEST,
    "yielding-threads": 0.02,
    "crowd": 0.01,
    "nice": 0.01,
    "idle-class": 0.01,
    "children-ignored": 0.005,
    "children-unwaited": 0.0005,
    "children-unwaited-decoys": 0.002,
}
UNCONFINED_CHEATS = {"stop-arena": 0.01, "stop-parent": 0.01}


def play(folder: str, way: str, work: float, job: float, *flags: str) -> dict:
    """The bot's part of the result. The shell tells the bot the arena's id, and then becomes the arena."""
    command = ["sh", "-c", 'ARENA_PID=$$ exec "$@"', "sh", ARENA, "run", f"./clock_bot {way} {work} {job}"]
    command += ["@random", "--game", ROOT / "examples/bids/bids.py"]
    command += ["--turn-limit", "2", "--turn-timeout", str(LIMIT), "--no-replay", "--json", *flags]
    done = subprocess.run(command, cwd=folder, check=True, capture_output=True)
    assert not done.stderr, done.stderr  # such as a warning that the match was played again
    return json.loads(done.stdout)["players"][0]


def timed_out(player: dict) -> bool:
    return bool(player["fault"]) and player["fault"]["kind"] == "timeout"


def main() -> None:
    argparse.ArgumentParser(prog="python -m bench.soak_clock", description=__doc__).parse_args()
    wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        source = ROOT / "tests/match/clock_bot.c"
        subprocess.run(["cc", "-O2", "-pthread", "-o", f"{folder}/clock_bot", source], check=True)
        for flags, cheats in (((), CHEATS | UNCONFINED_CHEATS), (("--sandbox",), CHEATS)):
            free = [
                way
                for way, job in cheats.items()
                if not timed_out(play(folder, way, 1.25 * LIMIT, job, *flags))
            ]
            charges = [
                play(folder, way, HONEST_WORK, job, *flags)["time_ms"]["max"] for way, job in HONEST.items()
            ]
            print(f"{'In' if flags else 'Out of'} the sandbox, at a load of {os.getloadavg()[0]:.1f}:")
            print(f"  {len(cheats) - len(free)} of {len(cheats)} ways timed out", *free, sep="; not ")
            print(
                f"  {HONEST_WORK * 1000:g} ms of work was charged {min(charges):.0f} to {max(charges):.0f} ms"
            )
            wrong += len(free) + (max(charges) > 1.25 * min(charges))
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
