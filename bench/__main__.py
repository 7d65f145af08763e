"""Runs each `bench/speed_*.py` and prints one table. A peer that is missing leaves its cells empty."""

import argparse
import importlib
from pathlib import Path

from bench.table import Row

AREAS = sorted(path.stem.removeprefix("speed_") for path in Path(__file__).parent.glob("speed_*.py"))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def line(row: Row) -> str:
    peer = "" if row.peer is None else f"{figure(row.peer)} ({row.peer_name})"
    ratio = "" if row.ratio is None else f"{figure(row.ratio)}x"
    target = "" if row.target is None else f"{row.target:g}x"
    if row.ratio is not None and row.target is not None and row.ratio < row.target:
        target += ", missed"
    return f"| {row.title} | {figure(row.ours)} {row.unit} | {peer} | {ratio} | {target} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"default: {' '.join(AREAS)}")
    parser.add_argument("--halite", type=Path, help="the official engine, built with -O3")
    parser.add_argument(
        "--halite-kits", type=Path, help="the official starter_kits folder, with its bots built"
    )
    parser.add_argument(
        "--peer-python", type=Path, help="a Python with catanatron, fastcatan and kaggle-environments"
    )
    peers = parser.parse_args()
    if unknown := set(peers.areas) - set(AREAS):
        parser.error(f"no such area: {', '.join(unknown)}")
    print("| Measurement | Arena | Peer | Ratio | Target |\n|---|--:|--:|--:|--:|")
    for area in peers.areas or AREAS:
        for row in importlib.import_module(f"bench.speed_{area}").rows(peers):
            print(line(row), flush=True)


main()
