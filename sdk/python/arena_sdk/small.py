"""Write a bot for any small game: one from a Python file, or from OpenSpiel.

game = Game.init("my-bot")
while game.next_turn():
    game.end_turn(game.moves[0])
"""

from __future__ import annotations

from arena_protocol.small import WIRE, View
from arena_sdk.framed import FramedGame

TYPE_CHECKING = False  # importing typing would double a bot's start-up time
if TYPE_CHECKING:
    from collections.abc import Sequence

__all__ = ["Game"]


class Game(FramedGame, View):
    """The attributes of `View` hold what the seat knows: `board`, `private`, `played`, `moves`."""

    GAME = WIRE

    def _read_setup(self, lines: Sequence[bytes]) -> None:
        View.__init__(self)

    def _read_frame(self, lines: Sequence[bytes]) -> None:
        self.read_frame(lines)

    def end_turn(self, move: object) -> None:
        """Send one of `moves`."""
        self._link.send(str(move).encode())
