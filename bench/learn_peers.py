"""Times an environment. As a program, it prints Catanatron's steps a CPU second as JSON."""

import json
import random
from time import process_time
from typing import Any

SECONDS = 3


def step_rate(env: Any) -> float:
    """A random agent's steps a CPU second, with its choosing and the resets."""
    choose = random.Random(1).choice
    _, info = env.reset(seed=1)
    started, steps = process_time(), 0
    while (spent := process_time() - started) < SECONDS:
        for _ in range(100):
            _, _, terminated, truncated, info = env.step(choose(info["valid_actions"]))
            if terminated or truncated:
                _, info = env.reset()
        steps += 100
    return steps / spent


if __name__ == "__main__":
    import catanatron.gym  # noqa: F401
    import gymnasium

    rates = {
        kind: step_rate(gymnasium.make("catanatron/Catanatron-v0", config={"representation": kind}))
        for kind in ("vector", "mixed")
    }
    print(json.dumps(rates))
