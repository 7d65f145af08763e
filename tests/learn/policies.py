"""Policies whose moves hang on every number that they are shown. As a program, it serves one as a bot."""

import sys

import numpy as np

import arena

CONNECT4 = __file__.rsplit("/", 3)[0] + "/examples/connect4.py"
# By name: the game, and the keywords of a short one.
GAMES = {
    "catan": ("catan", {"turn_limit": 30, "representation": "mixed"}),
    "graphwar": ("graphwar", {"turn_limit": 8, "family": "fly"}),
    "halite": ("halite", {"turn_limit": 15, "width": 8, "height": 8}),
    "halite-list": ("halite", {"turn_limit": 15, "width": 8, "height": 8, "max_ships": 3}),
    "connect4": (CONNECT4, {}),
    "leduc": ("openspiel:leduc_poker", {}),
    "goofspiel": ("openspiel:goofspiel", {"num_cards": 5}),
}


def best(scores, mask):
    return ((1 + scores.random(mask.shape)) * mask).argmax(-1)


def act(observation, mask, name):
    parts = observation.values() if isinstance(observation, dict) else [observation]
    digest = sum(abs(part).ravel().round(1).astype(float) @ np.arange(1, part.size + 1) for part in parts)
    rng = np.random.default_rng(int(digest))
    if name == "graphwar":
        return rng.uniform(-0.2, 0.2, 6)
    if name == "halite":
        return {key: best(rng, part) for key, part in mask.items()}
    if name == "halite-list":
        return np.append(best(rng, mask[:-2].reshape(-1, 6)), mask[-1])
    return best(rng, mask)


def row(batch, number):
    if isinstance(batch, dict):
        return {key: part[number] for key, part in batch.items()}
    return None if batch is None else batch[number]


class Hashing:
    def __init__(self, name):
        self.name, self.batches = name, []

    def __call__(self, observations, masks):
        count = len(observations["numeric"] if isinstance(observations, dict) else observations)
        self.batches.append(count)
        actions = [act(row(observations, n), row(masks, n), self.name) for n in range(count)]
        if self.name == "halite":
            return {key: np.array([action[key] for action in actions]) for key in actions[0]}
        return np.array(actions)


def bot(name):
    game, keywords = GAMES[name]
    return arena.policy_bot(Hashing(name), game, **keywords)


if __name__ == "__main__":
    bot(sys.argv[1]).serve()
