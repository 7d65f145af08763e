"""An `Encoder`'s bytes as the arrays that a learner is given."""

from functools import cache
from typing import Any

import numpy as np
from librt.vecs import vec
from mypy_extensions import u8
from numpy.typing import NDArray

from arena.games.catan.engine.codes import action_of
from arena.games.catan.features import names
from arena.games.catan.features.encoder import Encoder, ObservationLayout
from arena.games.catan.features.stepping import legal_code, look
from arena.games.catan.library.game import View
from arena.games.registry import unknown
from arena_protocol.catan import Action

REPRESENTATIONS = ("vector", "mixed")
Observation = NDArray[np.float32] | dict[str, NDArray[np.float32]]

layout_of = cache(ObservationLayout)


class ObservationBuffer:
    """Encoders that share one buffer. With `count=None` there is one, and the arrays have no axis for it."""

    def __init__(self, players: int, representation: str, count: int | None = None) -> None:
        if representation not in REPRESENTATIONS:
            raise unknown("representation", representation, REPRESENTATIONS)
        self.players, self.mixed = players, representation == "mixed"
        self._arguments = players, representation, count
        layout = layout_of(players, self.mixed)
        buffer = vec[u8](bytes(layout.size * (count or 1)))
        self.encoders = [Encoder(layout, buffer, start) for start in range(0, len(buffer), layout.size)]
        batch = () if count is None else (count,)
        cells = np.frombuffer(memoryview(buffer), np.uint8).reshape(*batch, layout.size)
        self._numbers = cells[..., : layout.tiles if self.mixed else layout.tensor]
        tensor = cells[..., layout.tensor : layout.mask]
        self._board = tensor.reshape(*batch, *names.tensor_shape(players)) if self.mixed else tensor
        self.mask = cells[..., layout.mask :].view(np.int8)
        """Follows the encoders: copy it to keep it."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is blank."""
        return ObservationBuffer, self._arguments

    @property
    def features(self) -> names.Features:
        return (names.numeric_features if self.mixed else names.vector_features)(self.players)

    def observation(self) -> Observation:
        numbers = self._numbers.astype(np.float32)
        return {"board": self._board.astype(np.float32), "numeric": numbers} if self.mixed else numbers


class Observer:
    """Gives a `Player` the observations and actions of the environments, so that a policy can be a bot.

    The arguments are those that it was trained with. Without `player_trades`, no offer is open to it.
    """

    def __init__(self, representation: str = "vector", player_trades: bool = False) -> None:
        self._representation, self._player_trades = representation, player_trades
        self._buffer = ObservationBuffer(2, representation)

    def __reduce__(self) -> tuple[Any, ...]:
        return Observer, (self._representation, self._player_trades)

    def observe(self, view: View) -> tuple[Observation, NDArray[np.int8]]:
        """The observation and the action mask."""
        look(self._encoder(view), view)
        return self._buffer.observation(), self._buffer.mask.copy()

    def action(self, number: Any) -> Action:
        """What an action's number means in the position that was last observed."""
        return action_of(self._buffer.encoders[0].code(int(number)))

    def legal_action(self, view: View, number: int) -> Action:
        """What it means in this view. Raises `IllegalAction` unless the mask allows it."""
        return action_of(legal_code(self._encoder(view), view, number))

    def _encoder(self, view: View) -> Encoder:
        if len(view.seats) != self._buffer.players:
            self._buffer = ObservationBuffer(len(view.seats), self._representation)
        encoder = self._buffer.encoders[0]
        encoder.shows_offers = self._player_trades
        return encoder
