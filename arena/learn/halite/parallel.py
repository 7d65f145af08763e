"""Halite for PettingZoo."""

from typing import Any

from arena.learn.environments.agents import ParallelEnv


class HaliteParallelEnv(ParallelEnv):
    """`ParallelEnv("halite")`."""

    def __init__(self, players: int = 2, **keywords: Any) -> None:
        super().__init__("halite", players, **keywords)
