"""What the referee adds: its start-up over Python's own, and a turn over a bare round trip on two pipes."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

from arena.games.interface import Game, Standing
from arena.match.referee import Referee
from bench.table import Row

TURNS = 20_000
FRAME = b"1\nframe\n"
ARENA = str(Path(sys.executable).with_name("arena"))


class Relay:
    """A game with no rules: the first `width` seats are asked `TURNS` times."""

    width = 1

    def __init__(self, setup):
        self.left, self.seats = TURNS, setup.seats

    def turn(self):
        return TURNS - self.left

    def opening(self, seat):
        return b"{}\n2 0\n0\n"

    def to_move(self):
        return range(self.width if self.left else 0)

    def frame(self, seat):
        return FRAME

    def advance(self, replies):
        self.left -= 1
        return {}

    def closing(self, seat):
        return b""

    def standings(self):
        return [Standing(1, 0)] * self.seats


def refereed_turn(bot, width):
    Relay.width = width
    game = Game(
        name="relay",
        summary="",
        rules_version=1,
        chance=True,
        seats=range(1, 5),
        options=msgspec.Struct,
        start=f"{__name__}:Relay",
    )
    with Referee(game) as referee:
        referee.try_start(bot)
        started = time.perf_counter()
        referee.play([bot] * width, 0, record=False)
        return (time.perf_counter() - started) / TURNS


def bare_turn(bot, width):
    bots = [subprocess.Popen([bot], stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(width)]
    inputs, outputs = [each.stdin.fileno() for each in bots], [each.stdout.fileno() for each in bots]
    for pipe in inputs:
        os.write(pipe, b"{}\n2 0\n")
    started = time.perf_counter()
    for _ in range(TURNS):
        for pipe in inputs:
            os.write(pipe, FRAME)
        for pipe in outputs:
            os.read(pipe, 64)
    seconds = time.perf_counter() - started
    for each in bots:
        each.communicate()
    return seconds / TURNS


def start_up(*command):
    def once():
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(9))


def batch_rows():
    """Four C++ starters play Catan, whose turns are so short that the processes are most of the cost."""
    ways = {"two jobs": ("--jobs", "2"), "one job": ("--jobs", "1"), "confined": ("--jobs", "2", "--sandbox")}
    seconds = {way: [] for way in ways}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [ARENA, "new", f"{folder}/bot", "--game", "catan", "--lang", "cpp"],
            check=True,
            capture_output=True,
        )
        for seed in ("1", "2", "3", "4", "5"):  # the median leaves out the first, which builds the bot
            for way, flags in ways.items():
                command = [
                    ARENA,
                    "run",
                    *["./bot"] * 4,
                    "--games",
                    "100",
                    "--seed",
                    seed,
                    "--no-replay",
                    *flags,
                ]
                started = time.perf_counter()
                subprocess.run(command, cwd=folder, check=True, capture_output=True)
                seconds[way].append(time.perf_counter() - started)
    floor = statistics.median(seconds["two jobs"])
    for way, title, most in (("one job", "`--jobs 1`", 2.2), ("confined", "`--sandbox`", 3)):
        title = f"100 Catan games of four C++ starters, {title}"
        yield Row(title, "s", statistics.median(seconds[way]), floor, "two jobs, unconfined", 1 / most, True)


def rows(peers):
    yield from batch_rows()
    ours = start_up(
        ARENA, "run", "@idle", "--width", "8", "--height", "8", "--turn-limit", "1", "--no-replay"
    )
    floor = start_up(sys.executable, "-c", "import typer, msgspec")
    yield Row(
        "Start-up of `arena run`",
        "ms",
        ours * 1e3,
        floor * 1e3,
        "importing typer and msgspec",
        1 / 1.3,
        lower_is_better=True,
    )
    with tempfile.TemporaryDirectory() as folder:
        bot = f"{folder}/echo_bot"
        subprocess.run(["cc", "-O2", "-o", bot, Path(__file__).with_name("echo_bot.c")], check=True)
        for width, title in ((1, "A turn with one subprocess"), (4, "A turn with four subprocesses at once")):
            ours, floor = (
                statistics.median(measure(bot, width) for _ in range(3))
                for measure in (refereed_turn, bare_turn)
            )
            yield Row(title, "µs", ours * 1e6, floor * 1e6, "bare pipes", lower_is_better=True)
