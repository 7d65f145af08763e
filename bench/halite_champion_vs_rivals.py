"""Halite's @champion against other bots, all as processes on the wire with a minute a turn.

Each seed is one game. The sizes 32 to 64 take turns, and so do the seats. A game is added to the results
file as it ends, and a run goes on from the games that are there.
"""

import argparse
import json
import shlex
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import arena
from arena.stats.intervals import Estimate, SeedMean, wilson

SIZES = (32, 40, 48, 56, 64)
CHAMPION = f"{shlex.quote(sys.executable)} -m arena bot --game halite champion"

Game = dict[str, Any]


def play(bots: list[str], seed: int) -> Game:
    """The lists in the result are in the order of `bots`, wherever they sat."""
    size, shift = SIZES[seed % len(SIZES)], seed // len(SIZES) % len(bots)
    seated = bots[-shift:] + bots[:-shift]
    result = arena.run(
        seated, "halite", seed=seed, width=size, height=size, turn_timeout=60, init_timeout=120
    )
    players = result.players[shift:] + result.players[:shift]
    return {
        "bots": bots,
        "seed": seed,
        "size": size,
        "names": [player.name for player in players],
        "ranks": [player.rank for player in players],
        "scores": [player.score for player in players],
        "cpu_seconds": [player.cpu_seconds or 0.0 for player in players],
        "slowest_ms": [player.time_ms.max if player.time_ms else 0.0 for player in players],
        "faults": [player.fault is not None for player in players],
    }


def mean(values: list[float]) -> Estimate:
    total = SeedMean()
    for value in values:
        total.add(value, 1)
    return total.mean()


def spell(estimate: Estimate, form: str) -> str:
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def summary(games: list[Game]) -> str:
    lines = [f"{len(games)} games; 95% intervals"]
    for bot, name in enumerate(games[0]["names"]):
        firsts = sum(game["ranks"][bot] == 1 for game in games)
        lines.append(
            f"{name}: first in {firsts}, {spell(wilson(firsts / len(games), len(games)), '.1%')}; "
            f"rank {spell(mean([game['ranks'][bot] for game in games]), '.2f')}; "
            f"score {fmean(game['scores'][bot] for game in games):,.0f}; "
            f"{fmean(game['cpu_seconds'][bot] for game in games):.2f} CPU seconds a game; "
            f"slowest turn {max(game['slowest_ms'][bot] for game in games):.0f} ms; "
            f"{sum(game['faults'][bot] for game in games)} faults"
        )
    lead = mean([game["ranks"][1] - game["ranks"][0] for game in games])
    lines.append(f"Ranks ahead of the first rival: {spell(lead, '+.2f')}")
    for size in sorted({game["size"] for game in games}):
        ahead = [game["ranks"][0] < game["ranks"][1] for game in games if game["size"] == size]
        lines.append(f"  {size}x{size}: ahead in {sum(ahead)} of {len(ahead)}")
    return "\n".join(lines)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.halite_champion_vs_rivals", description=__doc__)
    parser.add_argument("results", type=Path, help="a file with a line of JSON for each game")
    parser.add_argument("rivals", nargs="+", help="the command of each other seat")
    parser.add_argument("--champion", default=CHAMPION, help="the command of the bot under test")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=2_000_000, help="tuning uses seeds under 1,000,000")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    if min(arguments.games, arguments.jobs) < 1:
        parser.error("--games and --jobs are at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    bots = [arguments.champion, *arguments.rivals]
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.games)
    with open(arguments.results, "a+", buffering=1) as file, ProcessPoolExecutor(arguments.jobs) as pool:
        file.seek(0)
        stored = [json.loads(line) for line in file if line.strip()]
        games = {game["seed"]: game for game in stored if game["bots"] == bots and game["seed"] in seeds}
        for game in pool.map(partial(play, bots), [seed for seed in seeds if seed not in games]):
            games[game["seed"]] = game
            file.write(json.dumps(game) + "\n")
    print(summary(list(games.values())))


if __name__ == "__main__":
    main()
