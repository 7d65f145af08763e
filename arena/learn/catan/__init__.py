"""Catan for learners: environments and datasets. docs/environments.md shows them at work."""

from arena.games.catan.features.names import ACTION_NAMES, tensor_channels, vector_features
from arena.learn.catan.observations import Observer

__all__ = ["ACTION_NAMES", "Observer", "tensor_channels", "vector_features"]
