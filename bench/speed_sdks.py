"""What a late 64x64 four-player Halite turn costs in each SDK, beside the official kit of its language.

Both sides get seat 0's frames of one `@miner` match over pipes, so a JIT is as warm as in a real match.
Our bot reads each frame, looks at the cell under each of its ships, and steers it home. The official kit's
own starter bot, already built, does a little less: it looks at the cell, and moves at random or stays.
A figure is the median time from frame to reply over the last 100 turns, in the best of three runs.
"""

import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.games.interface import Clock
from arena.games.registry import find_game, parse_options
from arena.kits.starter import missing_programs, write_starter
from arena.match.building import built
from arena.match.manifest import read_manifest
from arena.match.referee import Referee
from arena.match.transcript import transcript_of
from arena.process.limits import Limits
from bench.table import Row

BOTS = Path(__file__).with_name("sdk_bots")
HALITE = find_game("halite")
LATE_TURNS = 100
RUNS = 3


class Language(NamedTuple):
    name: str
    title: str
    source: str
    official: str
    official_command: tuple[str, ...] = ("{path}",)
    target: float = 1


LANGUAGES = (
    Language("python", "Python", "bot.py", "Python3/MyBot.py", ("python3", "{path}"), target=2),
    Language("rust", "Rust", "src/main.rs", "Rust/target/release/my_bot"),
    Language("cpp", "C++", "bot.cpp", "C++/MyBot"),
    Language("javascript", "JavaScript", "bot.mjs", "JavaScript/MyBot.js", ("node", "{path}")),
    Language("java", "Java", "Bot.java", "Java/MyBot.class", ("java", "-cp", "{folder}", "MyBot")),
)


def recorded_messages() -> list[bytes]:
    with Referee(HALITE, Clock(), Limits()) as referee:
        played = referee.play(["@miner"] * 4, 3, parse_options(HALITE, {"width": 64, "height": 64}))
    assert played.record is not None
    return [exchange.sent for exchange in transcript_of(played.record, 0).exchanges]


def our_bot(folder: Path, language: Language) -> list[str]:
    write_starter(folder, HALITE, language.name)
    shutil.copy(BOTS / Path(language.source).name, folder / language.source)
    built(folder)
    return shlex.split(read_manifest(folder).run)


def official_bot(kits: Path | None, language: Language) -> list[str] | None:
    if kits is None or not (kits / language.official).exists():
        return None
    path = (kits / language.official).resolve()
    return [word.format(path=path, folder=path.parent) for word in language.official_command]


def late_turn_microseconds(command: list[str], folder: Path, messages: list[bytes]) -> float:
    seconds = []
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
        assert bot.stdin and bot.stdout
        for message in messages:
            start = time.perf_counter()
            bot.stdin.write(message)
            bot.stdin.flush()
            if not bot.stdout.readline():
                raise RuntimeError(f"the bot {command} stopped early")
            seconds.append(time.perf_counter() - start)
        bot.kill()
    return statistics.median(seconds[-LATE_TURNS:]) * 1e6


def rows(peers: Namespace) -> Iterator[Row]:
    messages = recorded_messages()
    for language in LANGUAGES:
        if missing_programs(language.name):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, language.name)
            bots = list(filter(None, [our_bot(folder, language), official_bot(peers.halite_kits, language)]))
            runs = [[late_turn_microseconds(bot, folder, messages) for bot in bots] for _ in range(RUNS)]
        ours, *official = map(min, zip(*runs, strict=True))
        yield Row(
            f"{language.title} SDK, a late 64x64 four-player Halite turn",
            "µs",
            ours,
            official[0] if official else None,
            "official kit",
            language.target,
            lower_is_better=True,
        )
