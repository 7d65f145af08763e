"""The memory and time that `arena verify` and `arena export` take for the largest real and swollen files."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import zstandard

from arena.match.records import unpack

ARENA = Path(sys.executable).with_name("arena")
MINERS = ["@miner"] * 4
REAL = {
    "Halite, 64x64, 4 players": [*MINERS, "--width", "64", "--height", "64"],
    "Halite, 256x256, 4 players": [*MINERS, "--width", "256", "--height", "256"],
    "Catan, four `@R`": ["@R"] * 4 + ["--game", "catan"],
    "Catan, 40,000 turns": ["@R"] * 4
    + ["--game", "catan", "--set", "vps_to_win=99", "--turn-limit", "40000"],
}
HERE = "the swelling"


def play(arguments: list[str], folder: Path) -> Path:
    command = [ARENA, "run", *arguments, "--seed", "1", "--json", "--replay-directory", folder]
    return Path(json.loads(subprocess.check_output(command))["replay"])


def as_hlt(record: Path) -> Path:
    subprocess.check_output([ARENA, "export", record, "--format", "hlt"])
    return record.with_suffix(".hlt")


def measure(*arguments: Any) -> tuple[str, str]:
    """The cost of a command, and how it ended. A small process starts it, as a child inherits the peak."""
    script = (
        "import os, resource, subprocess, sys\n"
        "resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))\n"
        "status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)\n"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN)\n"
        "print(status, f'{used.ru_maxrss >> 10} MB, {used.ru_utime + used.ru_stime:.1f} s')"
    )
    done = subprocess.run([sys.executable, "-c", script, ARENA, *arguments], capture_output=True, text=True)
    status, cost = done.stdout.strip().split(" ", 1)
    assert "Traceback" not in done.stderr and status in "012", done.stderr[-2000:]
    return cost, "refused" if status == "2" else "opens"


def report(title: str, path: Path) -> None:
    verifying, _ = measure("verify", path)
    exporting, verdict = measure("export", path, "--format", "json", "--output", os.devnull)
    print(
        f"| {title} | {path.stat().st_size / 1024:,.0f} KB | {verdict} | {verifying} | {exporting} |",
        flush=True,
    )


def swollen(plain: bytes, place: list[Any], filling: bytes) -> bytes:
    whole = part = json.loads(plain)
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = HERE
    return json.dumps(whole).encode().replace(f'"{HERE}"'.encode(), filling)


def many(item: bytes, count: int) -> bytes:
    return b"[" + (item + b",") * (count - 1) + item + b"]"


def keys(count: int) -> bytes:
    return b"{" + b",".join(b'"%x":0.5' % number for number in range(count)) + b"}"


def swollen_files(halite: bytes, hlt: bytes, catan: bytes) -> Iterator[tuple[str, str, bytes]]:
    """Most kinds come twice: as large as a file can be, and just within the budget of memory."""
    reply, frame = ["steps", 0, "replies", 0], ["full_frames", 1]
    for count in (87_000_000, 5_000_000):
        yield f"{count:,} notes", ".arena", swollen(halite, [*reply, "notes"], many(b"{}", count))
    yield "4,500,000 metrics", ".arena", swollen(halite, [*reply, "metrics"], keys(4_500_000))
    for count in (2_000_000, 70_000):
        nests = many(
            b"[" * 50 + b'{"":' * 25 + b"0" + b"}" * 25 + b"]" * 50, count // 2 if count > 10**6 else count
        )
        yield f"{len(nests) >> 20} MiB of nests in a scene", ".arena", swollen(halite, ["scene", "a"], nests)
    yield "the same in the options", ".arena", swollen(halite, ["options", "a"], nests)
    for size in (250, 120):
        text = '"😀'.encode() + b"a" * (size << 20) + b'\\n"'
        yield f"{size} MiB of wide text", ".arena", swollen(halite, [*reply, "stderr"], text)
    yield "the same in a scene", ".arena", swollen(halite, ["scene", "a"], text)
    yield (
        "210 MiB of plain text",
        ".arena",
        swollen(halite, ["stderr", 0], b'"' + b"a" * (210 << 20) + b'\\n"'),
    )
    for count in (7_000_000, 1_000_000):
        steps = many(b'{"turn":1,"replies":[],"changes":{}}', count)
        yield f"{count:,} steps", ".arena", swollen(halite, ["steps"], steps)
    journal = json.loads(catan)["journal"].encode()
    untimed = swollen(catan, ["replies"], b"null")
    yield (
        "a journal of endless steps",
        ".arena",
        swollen(untimed, ["journal"], b'"%s"' % (journal + b"JAwBA" * 10**7)),
    )
    for count in (120_000_000, 15_000_000):
        wreck = b'[{"type":"shipwreck","location":{"x":0,"y":0},"ships":%s}]' % many(b"0", count)
        yield f"`.hlt`, a wreck of {count:,} ships", ".hlt", swollen(hlt, [*frame, "events"], wreck)
    yield (
        "`.hlt`, 4,500,000 moves",
        ".hlt",
        swollen(hlt, [*frame, "moves", "0"], many(b'{"type":"g"}', 4_500_000)),
    )
    cells = many(b'{"x":0,"y":0,"production":1000}', 2_000_000)
    yield "`.hlt`, 2,000,000 cells", ".hlt", swollen(hlt, [*frame, "cells"], cells)
    yield "`.hlt`, 2,000,000 constants", ".hlt", swollen(hlt, ["GAME_CONSTANTS", "a"], keys(2_000_000))


def main() -> None:
    print("| File | Size | Outcome | `verify` | `export` |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, arguments in REAL.items():
            path = play(arguments, folder)
            report(title, path)
            if title.startswith("Halite"):
                report("The same as `.hlt`", as_hlt(path))
        halite = play(["@miner", "@miner", "--width", "8", "--height", "8", "--turn-limit", "5"], folder)
        samples = halite, as_hlt(halite), play(REAL["Catan, four `@R`"], folder)
        for title, suffix, text in swollen_files(*(unpack(path.read_bytes(), "") for path in samples)):
            (path := folder / f"swollen{suffix}").write_bytes(zstandard.compress(text))
            report(title[0].upper() + title[1:], path)


if __name__ == "__main__":
    main()
