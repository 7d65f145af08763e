"""Holds the rules against the official engine on random settings.

    python -m bench.soak_halite OFFICIAL_ENGINE [GAMES [SEED]]

The official engine plays each game with probe bots. Its replay is imported and played again under our rules,
and every frame, the map and the statistics must agree.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import zstandard
from msgspec.structs import replace

from arena.games.halite import hlt_export, hlt_import, maps
from arena.games.halite.options import Options, official_constants
from arena.match.verify import verify
from bench.halite_probe import build_probe

VARIED = {
    "capture_enabled": [True],
    "capture_radius": [1, 2, 5],
    "ships_above_for_capture": [0, 1, 2],
    "inspiration_enabled": [False],
    "inspiration_radius": [0, 2, 7],
    "inspiration_ship_count": [0, 1, 5],
    "inspired_bonus_multiplier": [0.0, 0.3, 7.7],
    "inspired_extract_ratio": [1, 9],
    "inspired_move_cost_ratio": [1, 50],
    "extract_ratio": [1, 2, 7],
    "move_cost_ratio": [3, 1000],
    "max_energy": [900, 3000],
    "initial_energy": [1000, 30000],
    "new_entity_energy_cost": [0, 400],
    "dropoff_cost": [0, 1500],
    "min_cell_production": [0, 20],
    "max_cell_production": [5000],
    "factor_exp_1": [0.5, 3.3],
    "factor_exp_2": [1.0, 6.1],
    "persistence": [0.0, 1.4],
}


def draw_options(dice: random.Random) -> Options:
    constants = {key: dice.choice(values) for key, values in VARIED.items() if dice.random() < 0.25}
    return Options(
        width=dice.choice([dice.randint(13, 50), 16]),
        height=dice.choice([dice.randint(4, 50), 8]),
        turn_limit=dice.randint(1, 200),
        map_type=dice.choice(["fractal", "fractal", "blur_tile", "basic"]),
        **constants,
    )


def play(engine: str, options: Options, seed: int, bots: list[str], folder: Path) -> tuple[bytes, str]:
    """The official replay and final snapshot."""
    (folder / "constants.json").write_text(json.dumps(official_constants(options)))
    flags = f"-s {seed} --width {options.width} --height {options.height} -m {options.map_type}".split()
    flags += f"--turn-limit {options.turn_limit} -c constants.json --no-compression --results-as-json".split()
    flags += ["--from-snapshot", options.snapshot] if options.snapshot else []
    done = subprocess.run([engine, *flags, *bots], cwd=folder, capture_output=True, check=True)
    results = json.loads(done.stdout)
    return (folder / results["replay"]).read_bytes(), results["final_snapshot"]


def statistics(replay: dict[str, Any]) -> list[dict[str, Any]]:
    players = replay["game_statistics"]["player_statistics"]
    return [
        {**player, "halite_per_dropoff": sorted(map(str, player["halite_per_dropoff"]))} for player in players
    ]


def difference(official: bytes, options: Options, seed: int) -> str | None:
    theirs, record = json.loads(official), hlt_import.read(official)
    cells = [cell["energy"] for row in theirs["production_map"]["grid"] for cell in row]
    if not options.snapshot and cells != maps.generate(options, len(theirs["players"]), seed).halite:
        return "the map"
    ours = json.loads(zstandard.decompress(hlt_export.export(record)))
    return verify(record) or (None if statistics(ours) == statistics(theirs) else "the statistics")


def main(engine: str, games: str = "300", first_seed: str = "0") -> int:
    differing = 0
    with tempfile.TemporaryDirectory() as name:
        probe = build_probe(Path(name))
        for seed in range(int(first_seed), int(first_seed) + int(games)):
            dice = random.Random(seed)
            options = draw_options(dice)
            seats = dice.choice([1, 2, 2, 3, 4, 4, 6, 8, 13])
            bots = [f"{probe} {dice.choice(['miner', 'chaos'])} {seat}" for seat in range(seats)]
            if seed % 4 == 0:
                # The official engine reads past its map when it loads a snapshot that is not square.
                options = replace(options, height=options.width)
                options = replace(options, snapshot=play(engine, options, seed, bots, Path(name))[1])
            replay, _ = play(engine, options, seed, bots, Path(name))
            if found := difference(replay, options, seed):
                differing += 1
                print(f"seed {seed}, {seats} players: {found}")
    print(f"{differing} of {games} games differ")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
