"""Plays any legal move. `game.board` and `game.private` have the text that it sees, to choose better by."""

import random

from arena_sdk.small import Game


def choose(game: Game, rng: random.Random) -> str:
    return rng.choice(game.moves)


for game in Game.matches("starter"):
    rng = random.Random(game.config["seed"])
    while game.next_turn():
        game.end_turn(choose(game, rng))
