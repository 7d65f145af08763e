"""Whether a bot that times its own offers can tell that its opponent holds the card.

With two players the bank gives the other hand away, so the spy can mark its own guesses.
"""

import argparse
import json
import shlex
import sys
import tempfile
from pathlib import Path

import arena

SPY = """\
import json, random, sys, time
from arena_sdk.catan import RESOURCES, Game
for game in Game.matches("spy"):
    sent = None
    while game.next_turn():
        if sent:
            seconds = time.perf_counter() - sent
            if game.prompt == "PLAY":  # an acceptance needs no clock to be seen
                with open(sys.argv[1], "a") as file:
                    print(json.dumps([seconds, holds]), file=file)
        sent, hand, bank = None, game.hand, game.bank
        if game.offers_left and game.seats[1 - game.seat].hand_size:
            give = max(RESOURCES, key=hand.get)
            get = random.choice([kind for kind in RESOURCES if kind != give])
            holds, sent = hand[get] + bank[get] < 19, time.perf_counter()
            game.offer({give: 1}, {get: 1})
        else:
            game.end_turn(game.legal[0] if game.prompt == "CONFIRM" else game.legal[-1])
"""
STARTER = shlex.join([sys.executable, str(Path(__file__).parents[1] / "starter_bots/catan/python/bot.py")])
OPPONENTS = {"the Python starter": STARTER, "`@F`": "@F", "`@champion:1`": "@champion:1"}
OPPONENTS["`@champion:1` as a subprocess"] = (
    f"{shlex.quote(sys.executable)} -m arena bot champion:1 --game catan"
)


def best_guesses(offers: list[tuple[float, bool]]) -> int:
    """How many are right under the best rule of the form: it holds the card if the answer took this long."""
    right = best = sum(holds for _, holds in offers)
    for _, holds in sorted(offers):
        right += -1 if holds else 1
        best = max(best, right)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10)
    games = parser.parse_args().games
    print("| Opponent | Offers refused | Right by the clock | Right by one fixed guess |\n|---|--:|--:|--:|")
    for title, opponent in OPPONENTS.items():
        with tempfile.NamedTemporaryFile("r") as notes:
            spy = shlex.join([sys.executable, "-c", SPY, notes.name])
            arena.run_batch([spy, opponent], "catan", games=games, seed=1, jobs=1, turn_limit=200)
            offers = [tuple(json.loads(line)) for line in notes]
        held = sum(holds for _, holds in offers)
        print(f"| {title} | {len(offers)} | {best_guesses(offers)} | {max(held, len(offers) - held)} |")


if __name__ == "__main__":
    main()
