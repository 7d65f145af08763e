"""Trains sb3-contrib's MaskablePPO on arena/Catan-v0 until it beats @W.

pip install sb3-contrib
python examples/maskable_ppo/train.py policy.zip
arena run --game catan "python examples/maskable_ppo/bot.py policy.zip" @W --games 200
"""

import argparse
import sys

import gymnasium
from bot import as_bot
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import arena
from arena.games.catan import Game

ENVIRONMENTS = 16


class Progress:
    """Rewards each point as it comes: a win alone is hundreds of steps away from the first good move."""

    def __init__(self) -> None:
        self.game: Game | None = None
        self.points = 0

    def __call__(self, game: Game, seat: int) -> float:
        before = self.points if game is self.game else 0
        self.game, self.points = game, game.points(seat)
        ending = 0 if game.winner is None else 1 if game.winner == seat else -1
        return 0.2 * (self.points - before) + ending


def make_env() -> gymnasium.Env:
    return gymnasium.make("arena/Catan-v0", enemies=["@W"], reward_function=Progress())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("policy", help="where to save the policy")
    parser.add_argument("--goal", type=float, default=0.7, help="stop once the win rate is surely above this")
    parser.add_argument("--steps", type=int, default=49_152, help="steps between two evaluations")
    parser.add_argument("--rounds", type=int, default=40, help="give up after this many evaluations")
    parser.add_argument("--games", type=int, default=100, help="games of an evaluation")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    model = MaskablePPO(
        "MlpPolicy",
        make_vec_env(make_env, ENVIRONMENTS),
        n_steps=128,
        batch_size=512,
        n_epochs=3,
        learning_rate=1e-3,
        gae_lambda=0.9,
        seed=arguments.seed,
    )
    for _ in range(arguments.rounds):
        model.learn(arguments.steps, reset_num_timesteps=False)
        model.save(arguments.policy)
        seed = arguments.seed + model.num_timesteps
        summary = arena.run_batch([as_bot(model), "@W"], "catan", games=arguments.games, seed=seed, jobs=1)
        wins = summary.bots[0].win_rate
        print(
            f"{model.num_timesteps:>9,} steps: wins {wins.value:.0%} ({wins.low:.0%} to {wins.high:.0%})",
            flush=True,
        )
        if wins.low >= arguments.goal:
            return
    sys.exit(f"the policy has not reached a win rate of {arguments.goal:.0%}")


if __name__ == "__main__":
    main()
