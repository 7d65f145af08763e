"""Plays a policy from train.py as an ordinary bot: python bot.py policy.zip"""

import sys

import torch
from sb3_contrib import MaskablePPO

import arena


def as_bot(model: MaskablePPO):
    def policy(observations, masks):
        return model.predict(observations, action_masks=masks, deterministic=True)[0]

    return arena.policy_bot(policy, "catan", name="maskable-ppo")


if __name__ == "__main__":
    torch.set_num_threads(1)
    as_bot(MaskablePPO.load(sys.argv[1], device="cpu")).serve()
