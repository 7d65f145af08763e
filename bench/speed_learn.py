"""Environments and datasets against Catanatron's: one seat against a random enemy, by CPU time.

A step of ours is a choice and also plays the forced moves after it, where Catanatron counts those as steps.
Datasets are timed through each command line. Ours includes its start-up, and Catanatron's is taken off.
"""

import argparse
import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from time import process_time

import gymnasium
import pyarrow.parquet as pq

import arena  # noqa: F401 (registers the environments)
from bench import learn_peers
from bench.table import Row

GAMES_AT_ONCE = 128
ENVIRONMENT = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"}
# The format, whether with tensors, our games, Catanatron's games, and the target.
DATASETS = [
    ("parquet", False, 4000, 24, 100),
    ("parquet", True, 1000, 2, 100),
    ("csv", False, 500, 4, 30),
    ("csv", True, 80, 1, 30),
]


def vector_rate(representation: str) -> float:
    """The steps that only start a new game are not counted."""
    envs = gymnasium.make_vec("arena/Catan-v0", GAMES_AT_ONCE, representation=representation)
    envs.reset(seed=1)
    started, steps = process_time(), 0
    while (spent := process_time() - started) < learn_peers.SECONDS:
        _, _, terminated, truncated, _ = envs.step(envs.action_space.sample())
        steps += GAMES_AT_ONCE - int((terminated | truncated).sum())
    return steps / spent


def written(command: list[str | Path], name: str, tensor: bool) -> tuple[int, float]:
    """The rows that a command writes, and its CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        flags = ["--output", data, "--output-format", name, *["--include-board-tensor"] * tensor]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*command, *flags], cwd=folder, env=ENVIRONMENT, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if name == "csv":
            rows = gzip.decompress((data / "actions.csv.gz").read_bytes()).count(b"\n") - 1
        else:
            rows = sum(pq.read_metadata(path).num_rows for path in data.glob("*.parquet"))
    return rows, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def dataset_rows(python: Path | None) -> Iterable[Row]:
    ours = [Path(sys.executable).with_name("arena"), "run", "@R", "@R", "--game", "catan", "--jobs", "1"]
    ours += ["--set", "player_trades=false"]
    if python:
        theirs = [python.absolute().with_name("catanatron-play"), "--players", "R,R", "--quiet"]
        _, start_up = written([*theirs, "--num", "1", "--config-vps-to-win", "2"], "parquet", False)
    for name, tensor, our_games, their_games, target in DATASETS:
        rows, seconds = written([*ours, "--games", str(our_games)], name, tensor)
        peer = None
        if python:
            their_rows, their_seconds = written([*theirs, "--num", str(their_games)], name, tensor)
            peer = their_rows / (their_seconds - start_up)
        title = f"Catan dataset, {'CSV' if name == 'csv' else 'Parquet'}{' with tensors' * tensor}"
        yield Row(title, "rows/s", rows / seconds, peer, "Catanatron", target)


def rows(peers: argparse.Namespace) -> Iterable[Row]:
    rates = {}
    if peers.peer_python:
        command = [peers.peer_python, "-W", "ignore", learn_peers.__file__]
        rates = json.loads(subprocess.check_output(command, env=ENVIRONMENT).splitlines()[-1])
    for kind in ("vector", "mixed"):
        single = learn_peers.step_rate(gymnasium.make("arena/Catan-v0", representation=kind))
        yield Row(f"Catan environment, `{kind}`", "steps/s", single, rates.get(kind), "Catanatron", 20)
        title = f"Catan vector environment of {GAMES_AT_ONCE}, `{kind}`"
        yield Row(title, "steps/s", vector_rate(kind), rates.get(kind), "Catanatron", 100)
    yield from dataset_rows(peers.peer_python)
