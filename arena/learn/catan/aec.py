"""Catan for PettingZoo."""

from typing import Any

from arena.learn.environments.agents import AECEnv


class CatanAECEnv(AECEnv):
    """`AECEnv("catan")`, for four players unless told otherwise."""

    def __init__(self, players: int = 4, representation: str = "vector", **keywords: Any) -> None:
        super().__init__("catan", players, representation=representation, **keywords)
