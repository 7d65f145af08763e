"""Bots for the example game Bids, each with one habit."""

import resource
import shlex
import sys
import textwrap
import time
from contextlib import contextmanager

import psutil
from arena_bids import GAME

from arena.games.interface import Clock
from arena.games.registry import parse_options
from arena.match.referee import Referee
from arena.process.limits import Limits

PATIENT = Clock(60, 60)

TEMPLATE = """
import os, signal, subprocess, sys, time
read = sys.stdin.readline
def say(text): print(text, flush=True)
{start}
while read():
    read(), read()
    say("tester")
    while count := read():
        lines = [read() for _ in range(int(count))]
        if lines[0] == "end\\n":
{ending}
            break
        turn = int(lines[0].split()[0])
{turn}
        say(1)
{finish}
"""


def script(folder, *, start="", turn="pass", ending="pass", finish=""):
    """A command for a bot that bids 1, with code added at its start, each turn, the last frame and EOF."""
    path = folder / f"bot{len(list(folder.glob('bot*.py')))}.py"
    turn, ending = textwrap.indent(turn, " " * 8), textwrap.indent(ending, " " * 12)
    path.write_text(TEMPLATE.format(start=start, turn=turn, ending=ending, finish=finish))
    return shlex.join([sys.executable, "-S", str(path)])


def play(bots, clock=PATIENT, limits=Limits(), turns=5, **keywords):
    with Referee(GAME, clock, limits, keep_bots=False) as referee:
        return referee.play(bots, 1, parse_options(GAME, {"turn_limit": turns}), **keywords)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


@contextmanager
def files_limited_to(size):
    """Writes fail as on a full disk, also for root."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
