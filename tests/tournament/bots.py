"""Players and bots for Bids. With `QUICK`, the purse never runs out, so the higher bid is the stronger."""

import os
import signal
from pathlib import Path

QUICK = {"game": "bids", "coins": 10**6, "turn_limit": 3, "turn_timeout": 60, "init_timeout": 60, "jobs": 1}

SCRIPT = """#!/bin/sh
{start}
while read -r config; do
    read -r _; read -r _
    {opening}
    echo tester
    while read -r _; do
        read -r line
        if [ "$line" = end ]; then read -r _; read -r _; echo again; break; fi
        {turn}
        echo {bid}
    done
done
"""


def script(path, bid="${1:-1}", *, start="", opening="", turn=""):
    """A bot that bids its argument and asks to stay, with shell added at its start, each match and turn."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(SCRIPT.format(bid=bid, start=start, opening=opening, turn=turn))
    os.chmod(path, 0o755)
    return f"./{path}"


class Bidder:
    def __init__(self, bid, noise=0):
        self.bid, self.noise = bid, noise
        self.name = f"bids {bid}"

    def __call__(self, coins, luck):
        return self.bid + luck.randint(0, self.noise)


class Killer:
    """Kills the worker that it plays in, the first `times` that it is asked."""

    def __init__(self, times):
        self.times, self.parent = times, os.getpid()

    def __call__(self, coins, luck):
        assert os.getpid() != self.parent
        with open("kills", "a") as tally:
            if tally.tell() >= self.times:
                return 5
            tally.write("x")
        os.kill(os.getpid(), signal.SIGKILL)


def essence(entry):
    """What must not depend on the machine."""
    return entry.number, entry.lineup, entry.result.seed, [(p.rank, p.score) for p in entry.result.players]
