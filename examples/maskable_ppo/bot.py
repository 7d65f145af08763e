"""Plays a policy from train.py as an ordinary bot: python bot.py policy.zip"""

import sys

import torch
from sb3_contrib import MaskablePPO

from arena.games.catan import Action, Player, View
from arena.learn.catan import Observer


class Policy(Player):
    name = "maskable-ppo"

    def __init__(self, model: MaskablePPO) -> None:
        self.model = model
        self.observer = Observer()

    def decide(self, view: View, actions: list[Action]) -> Action:
        if view.prompt == "ANSWER":
            return Action("REJECT")  # it was trained without trades between players
        observation, mask = self.observer.observe(view)
        number, _ = self.model.predict(observation, action_masks=mask, deterministic=True)
        return self.observer.action(number)


if __name__ == "__main__":
    torch.set_num_threads(1)
    Policy(MaskablePPO.load(sys.argv[1], device="cpu")).serve()
