"""Action spaces whose `sample()` knows what is legal."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces


class _Following:
    """A space that asks its environment for a legal action. A copy of it is like any other space."""

    draw_legal: Callable[[np.random.Generator], Any] | None = None
    np_random: Any

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None and self.draw_legal is not None:
            return self.draw_legal(self.np_random)
        return super().sample(mask, probability)  # type: ignore[misc]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "draw_legal"}


class LegalDiscrete(_Following, spaces.Discrete[np.int64]):
    """The numbered actions of one game."""


class LegalMultiDiscrete(_Following, spaces.MultiDiscrete[np.int64]):
    """A numbered action for each game of a vector."""


class MaskedMultiDiscrete(spaces.MultiDiscrete[np.int64]):
    """Takes its mask as one array: with a last axis for the choices, or with all of them end to end."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if isinstance(mask, np.ndarray):
            if mask.ndim > self.nvec.ndim:
                return ((1 + self.np_random.random(mask.shape)) * mask).argmax(-1)
            mask = tuple(np.split(mask, self.nvec.cumsum()[:-1]))
        return super().sample(mask, probability)
