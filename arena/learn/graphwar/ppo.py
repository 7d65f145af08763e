"""Proximal policy optimisation, for episodes of one shot.

Several shots are drawn on each map, and a shot's advantage is its reward less the mean of its fellows. That
takes out the luck of the map more exactly than a critic could, so there is none.
"""

from functools import partial
from typing import Any

import numpy as np
import torch

from arena.bots.graphwar.families import Array
from arena.bots.graphwar.network import Network, split_layers
from arena.learn.graphwar.method import Method, explore
from arena.learn.training.workers import Workers

MAPS_A_PIECE = 256
ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


class ProximalPolicy(Method):
    iterations = 400
    maps = 2048
    shots = 12
    epochs = 2
    batch = 512
    clip = 0.2
    rate = 2e-3
    cooling = 150
    first_spread = 0.3

    def __init__(self, start: Network, seed: int) -> None:
        super().__init__(start, seed)
        # One thread gives the same sums on any number of cores, and these matrices are small.
        torch.set_num_threads(1)
        self.state["log_spread"] = np.full(start.family.outputs, np.log(self.first_spread), np.float32)
        self.state["step"] = np.zeros(1, np.float32)
        for moment in ADAM_STATE[1:]:
            self.state[moment] = np.zeros(len(start.weights) + start.family.outputs, np.float32)

    def learn(self, iteration: int, numbers: range, rng: np.random.Generator, workers: Workers) -> Array:
        job = partial(explore, self.network(), np.exp(self.state["log_spread"]), self.shots, self.seed)
        pieces = workers.spread(job, numbers, MAPS_A_PIECE)
        inputs, actions, rewards = (np.concatenate(parts) for parts in zip(*pieces, strict=True))
        advantages = (rewards - rewards.mean(1, keepdims=True)).astype(np.float32)
        self._update(iteration, rng, *map(torch.from_numpy, (inputs, actions, advantages)))
        return np.asarray(rewards)

    def _update(
        self,
        iteration: int,
        rng: np.random.Generator,
        inputs: torch.Tensor,
        actions: torch.Tensor,
        advantages: torch.Tensor,
    ) -> None:
        policy = torch.tensor(np.append(self.state["weights"], self.state["log_spread"]), requires_grad=True)
        adam = torch.optim.Adam([policy], lr=self.rate / (1 + iteration / self.cooling))
        # These tensors share their memory with `state`.
        adam.state[policy] = {name: torch.from_numpy(self.state[name]) for name in ADAM_STATE}
        with torch.no_grad():
            before = self._log_density(policy, inputs, actions)
        for _ in range(self.epochs):
            for rows in torch.from_numpy(rng.permutation(len(inputs))).reshape(-1, self.batch):
                ratio = (self._log_density(policy, inputs[rows], actions[rows]) - before[rows]).exp()
                gain, clipped = advantages[rows], ratio.clamp(1 - self.clip, 1 + self.clip)
                adam.zero_grad()
                torch.autograd.backward(-torch.minimum(ratio * gain, clipped * gain).mean())
                adam.step()
        learnt = np.split(policy.detach().numpy(), [len(self.start.weights)])
        self.state["weights"], self.state["log_spread"] = learnt

    def _log_density(self, policy: torch.Tensor, inputs: torch.Tensor, actions: torch.Tensor) -> torch.Tensor:
        """Of each action [map, shot], but for a constant."""
        family = self.start.family
        weights: Any = policy[: -family.outputs]
        log_spread = policy[-family.outputs :]
        hidden: Any = inputs
        for matrix, bias in split_layers(family.layers, weights):
            hidden = torch.tanh(hidden @ matrix + bias)
        surprise: torch.Tensor = (actions - hidden[:, None]) / log_spread.exp()
        return -0.5 * surprise.square().sum(-1) - log_spread.sum()
