"""Catan against Catanatron and fastcatan, in games a second, on one core unless a row says otherwise."""

import argparse
import itertools
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from time import perf_counter

from arena.bots.catan import AlphaBeta, Random, Value
from arena.games.catan import Action, Game, Player, View
from bench import catan_peers
from bench.catan_peers import rate
from bench.table import Row

# The goal is 2.2 times fastcatan. A C++ loop over one of its games is twice as fast as its batched step,
# which is the fastest way to call it from Python.
FASTCATAN_TARGET = 4.4

RANDOM_BOT = """\
import random
from arena_sdk.catan import Game
for game in Game.matches("random"):
    while game.next_turn():
        game.end_turn(random.choice(game.legal))
"""


class PlainRandom(Player):
    def decide(self, view: View, actions: list[Action]) -> str:
        return actions[view.rng.randrange(len(actions))]


def on_one_core() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def peer_rates(python: Path | None) -> dict[str, float]:
    if python is None:
        return {}
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"}
    rates: dict[str, float] = json.loads(
        subprocess.check_output([python, catan_peers.__file__], env=environment)
    )
    return rates


def library_rate(players: Sequence[Player]) -> float:
    seeds = itertools.count()
    return rate(lambda: Game(players, next(seeds), player_trades=False).play(), 2)


def command_rate(bot: str, games: int, *flags: str, pinned: bool = True) -> float:
    """By the wall clock, start-up included. `pinned` makes the arena and its bots share one core."""
    command = [Path(sys.executable).with_name("arena"), "run", *[bot] * 4, "--game", "catan", *flags]
    command += ["--games", str(games), "--seed", "1", "--set", "player_trades=false"]
    with tempfile.TemporaryDirectory() as folder:
        started = perf_counter()
        subprocess.run(
            command, cwd=folder, check=True, capture_output=True, preexec_fn=on_one_core if pinned else None
        )
        return games / (perf_counter() - started)


def wall_seconds(command: str, *arguments: str) -> tuple[float, int]:
    """With default settings, on all cores. It also gives the bytes of the records."""
    words = [Path(sys.executable).with_name("arena"), command, "--game", "catan", "--seed", "1", *arguments]
    with tempfile.TemporaryDirectory() as folder:
        started = perf_counter()
        subprocess.run(words, cwd=folder, check=True, capture_output=True)
        return perf_counter() - started, sum(path.stat().st_size for path in Path(folder).rglob("*.arena"))


def default_rows() -> Iterable[Row]:
    """What records and a tournament's database add to a batch."""
    batch = ["@R"] * 4 + ["--games", "5000"]
    (recorded, size), (bare, _) = wall_seconds("run", *batch), wall_seconds("run", *batch, "--no-replay")
    title = "Catan, 5,000 games of four `@R` with default settings"
    yield Row(title, "s", recorded, 5 * bare, "5 times `--no-replay`", 1, lower_is_better=True)
    yield Row(f"{title}: a record", "KB", size / 5000 / 1000, 10, "budget", 1, lower_is_better=True)
    for bots, flags in itertools.product((["@R", "@W"], ["@R", "@W", "@VP", "@F"]), ([], ["--no-replay"])):
        tables = [*bots, "--games", "8000", *flags]
        ours, theirs = (
            wall_seconds("tournament", *tables, "--seats", str(len(bots))),
            wall_seconds("run", *tables),
        )
        title = f"Catan, a tournament of `{' '.join([*bots, *flags])}`"
        yield Row(title, "s", ours[0], 2 * theirs[0], "twice the batch", 1, lower_is_better=True)


def rows(peers: argparse.Namespace) -> Iterable[Row]:
    rates = peer_rates(peers.peer_python)

    def row(title: str, ours: float, key: str, target: float | None, unit: str = "games/s") -> Row:
        peer = "fastcatan's batched step" if key == "fastcatan" else "Catanatron"
        return Row(f"Catan, {title}", unit, ours, rates.get(key), peer, target)

    for way, ours in (
        ("library", library_rate([Random()] * 4)),
        ("`arena run`", command_rate("@R", 50_000, "--no-replay")),
    ):
        yield row(f"four `@R`, {way}", ours, "random", 200)
        yield row(f"four `@R`, {way}", ours, "fastcatan", FASTCATAN_TARGET)
    yield row("four `@R`, `arena run` with records", command_rate("@R", 10_000), "random", None)
    yield from default_rows()
    yield row("four random `Player`s in plain Python", library_rate([PlainRandom()] * 4), "random", None)
    bot = shlex.join([sys.executable, "-c", RANDOM_BOT])
    yield row("four random subprocesses, Python SDK", command_rate(bot, 800, "--no-replay"), "random", 2)
    for title, flags in (("the default jobs", ()), ("one job", ("--jobs", "1"))):
        unpinned = command_rate(bot, 300, "--no-replay", *flags, pinned=False)
        yield row(f"four random subprocesses, {title}, on all cores", unpinned, "random", 2)
    halfway = Game([Random()] * 4, 1, player_trades=False)
    for _ in range(500):
        halfway.step()
    copies = 1000 * rate(lambda: [halfway.copy().turn for _ in range(1000)], 1)
    yield row("copying a game", copies, "copy", 100, "copies/s")
    yield row("`@F` against itself", library_rate([Value()] * 2), "value", None)
    yield row("`@AB:2` against itself", library_rate([AlphaBeta(2)] * 2), "alphabeta", 100)
