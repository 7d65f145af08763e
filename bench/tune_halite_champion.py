"""Tunes Halite's @champion by self-play, and writes the values into its parameters.py as it goes.

The method is SPSA. In each game every parameter is nudged up for one seat and down for another, at random,
and then all move a little toward the seat that scored more. One game so informs all the parameters at once,
which suits a hundred of them better than the trials of `arena tune`.
"""

import argparse
import math
import random
import re
from pathlib import Path

from arena.bots.halite.champion import parameters
from arena.bots.halite.champion.player import Champion
from arena.games.halite.match import HaliteMatch
from arena.games.halite.options import Options
from arena.games.interface import Setup

SOURCE = Path(parameters.__file__).with_name("parameters.py")
LINE = re.compile(r"self\.(\w+) = pick\((\S+), (\S+)\)")
SIZES = (32, 32, 40, 40, 48, 48, 56, 64)  # the small are cheaper
SEEDS = 1_000_000

MOST_LEAD = 0.1
NUDGE = 0.3
# These change the play much for a small change of their own.
SMALL_NUDGES = {
    "ship_yield": 0.1,
    "large_map_yield": 0.1,
    "site_loyalty": 0.06,
    "site_spacing": 0.12,
    "served_distance": 0.15,
    "first_step": 0.15,
    "bonus_weight": 0.15,
    "contested": 0.12,
    "site_least": 0.2,
    "mining_pace": 0.2,
}

# Against itself the bolder side wins every game of chicken, and the tuning would end with the fleets sunk.
HELD = ("caution", "collision_margin", "rivalry", "ship_loss", "spill_worth")

Values = dict[str, float]


def moved(name: str, value: float, steps: float) -> float:
    """A value after so many nudges: added to a slope, and multiplied into an amount or a share's odds."""
    change = steps * SMALL_NUDGES.get(name, NUDGE)
    if name in parameters.SLOPES:
        value += change
    elif name in parameters.SHARES:
        value /= value + (1 - value) * math.exp(-change)
    else:
        value *= math.exp(change)
    least, most = parameters.limits(name)
    return min(most, max(least, value))


def read(seats: int) -> Values:
    """From the source, which may be newer than the compiled module."""
    return {name: float(two if seats == 2 else more) for name, two, more in LINE.findall(SOURCE.read_text())}


def write(values: Values, seats: int) -> None:
    def line(found: re.Match[str]) -> str:
        name, two, more = found.groups()
        new = float(f"{values[name]:.3g}")
        return f"self.{name} = pick({new}, {more})" if seats == 2 else f"self.{name} = pick({two}, {new})"

    SOURCE.write_text(LINE.sub(line, SOURCE.read_text()))


def leads(candidates: list[Values], chance: random.Random) -> list[float]:
    """Each seat's lead over the mean score, as a share. It is capped, or the routs would drown the rest."""
    size = chance.choice(SIZES)
    players = {seat: Champion(changes=values) for seat, values in enumerate(candidates)}
    setup = Setup(len(players), chance.randrange(SEEDS), Options(width=size, height=size), players=players)
    match = HaliteMatch(setup)
    match.play_out()
    if match.state.turn < match.state.max_turns:  # one seat is left, and wins whatever its bank
        return [MOST_LEAD if standing.rank == 1 else -MOST_LEAD for standing in match.standings()]
    scores = [standing.score for standing in match.standings()]
    mean = sum(scores) / len(scores)
    return [min(MOST_LEAD, max(-MOST_LEAD, (score - mean) / (mean + 20_000))) for score in scores]


def learn(values: Values, seats: int, rate: float, chance: random.Random) -> Values:
    """The values after one game."""
    draws = [
        {name: 0 if name in HELD else chance.choice((-1, 1)) for name in values} for _ in range(seats // 2)
    ]
    nudges = [{name: sign * draw[name] for name in values} for draw in draws for sign in (1, -1)]
    chance.shuffle(nudges)
    candidates = [{name: moved(name, values[name], nudge[name]) for name in values} for nudge in nudges]
    outcome = list(zip(leads(candidates, chance), nudges, strict=True))
    return {
        name: moved(name, value, rate * sum(lead * nudge[name] for lead, nudge in outcome))
        for name, value in values.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.tune_halite_champion", description=__doc__)
    parser.add_argument("--seats", type=int, choices=(2, 4), default=2)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--rate", type=float, default=0.2, help="nudges moved for a lead of 100%%")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance, values = random.Random(arguments.seed), read(arguments.seats)
    for game in range(1, arguments.games + 1):
        values = learn(values, arguments.seats, arguments.rate, chance)
        if game % 50 == 0 or game == arguments.games:
            write(values, arguments.seats)
            print(f"{game} games", flush=True)
    print(f"Wrote {SOURCE}; run `make` to compile it.")


if __name__ == "__main__":
    main()
