"""What the sandbox adds to a bot's start, and the daemon's reads with 100,000 matches stored.

Neither has a peer. Each is held against its budget, so a ratio of 1 just meets it.
"""

import operator
import random
import statistics
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from arena.contest.daemon import open_contest
from arena.contest.entries import bots, people
from arena.contest.models import SettingsChange
from arena.contest.play import ladder, match_queue, results
from arena.contest.state import settings
from arena.contest.state.contest import Contest, Shared
from arena.games.interface import Fault
from arena.games.record import PlayerResult, Result, Timing
from arena.games.registry import find_game
from arena.kits.starter import write_starter
from arena.process.launcher import Launcher
from arena.process.limits import Limits
from arena.runner.tasks import Outcome
from bench import starts
from bench.contest import Daemon
from bench.table import Row

PROCESSES, STARTS = 9, 7
MATCHES = 100_000
ENTRANTS, VERSIONS = 100, 5
READS = 40


def _within(title: str, ms: float, budget: float) -> Row:
    return Row(title, "ms", ms, budget, "budget", target=1, lower_is_better=True)


def _starts(folder: Path, how: str, count: int) -> list[float]:
    command = [sys.executable, "-m", starts.__name__, str(folder), how, str(count)]
    return list(map(float, subprocess.check_output(command, cwd=Path(__file__).parents[1]).split()))


def _sandbox(folder: Path) -> Iterator[Row]:
    """A process's first confined start also imports the sandbox and tries it."""
    with Launcher(Limits()) as launcher:
        name = launcher.mechanism().name
    added = []
    for _ in range(PROCESSES):
        confined, free = (_starts(folder, how, STARTS) for how in ("confined", "free"))
        added.append(list(map(operator.sub, confined, free)))
    first, later = [each[0] for each in added], [ms for each in added for ms in each[1:]]
    for which, times in (("the first start in a process", first), ("each later start", later)):
        yield _within(f"Sandbox ({name}): added to {which}, median", statistics.median(times), 20)


def _fill(contest: Contest) -> None:
    """Made-up results, stored and rated as real ones are. A tenth are those of one bot."""
    chance, ids = random.Random(1), []
    settings.change(contest, SettingsChange(game="graphwar", paused=True))
    for number in range(ENTRANTS):
        caller = people.Caller(person=people.enrol(contest, f"Entrant {number}").entrant.id)
        for _ in range(VERSIONS):
            version = bots.add_upload(contest, caller, f"bot{number}", b"")
            ids.append(bots.find_version(contest, version.bot, version.number)["id"])
            bots.conclude_build(contest, ids[-1], True, "")
    first = match_queue.reserve_numbers(contest, MATCHES)
    for number in range(first, first + MATCHES):
        current = ids[(number - first) * VERSIONS // MATCHES :: VERSIONS]
        lineup = chance.sample(current[1:], 2) if number % 10 else [current[0], chance.choice(current[1:])]
        match_queue.enqueue(contest, "ladder", number, [lineup], {})
        fault = Fault("timeout", 3, "no reply within 2 s") if chance.random() < 0.02 else None
        winner = chance.random() < 0.5 + (lineup[1] - lineup[0]) / 1200
        players = [
            PlayerResult(
                seat, "", "", 1 + (seat != winner), 3, None if seat == winner else fault, Timing(1, 2)
            )
            for seat in range(2)
        ]
        seed = contest.db.value("SELECT seed FROM queue WHERE number = ?", number)
        results.keep(contest, Outcome(number, Result("graphwar", seed, 20, None, players)))
    assert len(ladder.leaderboard(contest)) == ENTRANTS


def _reads(folder: Path) -> Iterator[Row]:
    with open_contest(Shared(folder)) as (_, writer), writer.db.transaction():
        _fill(writer)
    lists = ["/api/matches", "/api/matches?before=5000", "/api/matches?bot=bot0&faults=true", "/api/queue"]
    groups = {
        "API": [*lists, "/api/leaderboard", "/api/contest", "/api/bots/bot0/history", "/api/matches/777"],
        "pages": ["/", "/matches", "/bots/bot0", "/bots/bot0?only=faults", "/bots/bot0?only=losses"],
    }
    with Daemon(folder, "--rate", 100_000) as daemon:
        visitor = daemon.visit()
        assert visitor.read("/api/contest")["matches"] == MATCHES
        for group, paths in groups.items():
            slowest = {}
            for path in paths:
                times = [visitor.get(path).raise_for_status().elapsed.total_seconds() for _ in range(READS)]
                slowest[path] = 1000 * statistics.quantiles(times, n=20)[-1]
            path = max(slowest, key=slowest.__getitem__)
            yield _within(
                f"Daemon, 100,000 matches: p95 of the slowest of its {group} ({path})", slowest[path], 50
            )


def rows(peers: Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        write_starter(Path(name, "bot"), find_game("halite"), "python")
        yield from _sandbox(Path(name, "bot"))
        yield from _reads(Path(name, "data"))
