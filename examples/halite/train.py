"""Trains policy.py from zeros, by the cross-entropy method: the best of each generation set the next.

python examples/halite/train.py policy.npy
arena run "python examples/halite/policy.py policy.npy" @random --games 20
"""

import sys

import gymnasium
import numpy as np
from policy import SHIPS, WEIGHTS, act

POPULATION, ELITE, GENERATIONS = 48, 8, 15


def delivered(state, seat):
    """Halite that was brought home: the bank alone would teach that doing nothing is safest."""
    return state.seats[seat].deposited


envs = gymnasium.make_vec(
    "arena:arena/Halite-v0", POPULATION, enemies=["@random"], max_ships=SHIPS, reward_function=delivered
)
rng, mean, spread = np.random.default_rng(1), np.zeros(WEIGHTS), np.ones(WEIGHTS)
for generation in range(GENERATIONS):
    candidates = rng.normal(mean, spread, (POPULATION, WEIGHTS))
    seen, infos = envs.reset(seed=[generation] * POPULATION)  # all on the same map
    scores, playing = np.zeros(POPULATION), np.ones(POPULATION, bool)
    while playing.any():
        seen, rewards, terminated, _, infos = envs.step(act(candidates, seen, infos["action_mask"]))
        scores[playing] = rewards[playing]
        playing &= ~terminated
    best = candidates[np.argsort(-scores)[:ELITE]]
    mean, spread = best.mean(0), best.std(0) + 0.05
    print(f"generation {generation + 1}: {scores.mean():,.0f} halite delivered", flush=True)
np.save(sys.argv[1], mean)
