"""Write a Graphwar bot.

game = Game.init("my-bot")
while game.next_turn():
    enemy = game.enemies[0]
    game.end_turn(f"{(enemy.y - game.shooter.y) / (enemy.x - game.shooter.x)}x")
"""

from __future__ import annotations

from arena_protocol.graphwar import Crater, Obstacle, PastShot, Soldier, View, reply
from arena_sdk.framed import FramedGame

TYPE_CHECKING = False  # importing typing would double a bot's start-up time
if TYPE_CHECKING:
    from collections.abc import Sequence

__all__ = ["Crater", "Game", "Obstacle", "PastShot", "Soldier", "reply"]


class Game(FramedGame, View):
    """The attributes of `View` hold the position: `shooter`, `allies`, `enemies`, `obstacles`, `craters`."""

    GAME = "graphwar"

    def _read_setup(self, lines: Sequence[bytes]) -> None:
        self.read_setup(lines)

    def _read_frame(self, lines: Sequence[bytes]) -> None:
        self.read_frame(lines)

    def end_turn(
        self,
        formula: str,
        jump: tuple[float, float] | None = None,
        angle: float | None = None,
        back: bool = False,
    ) -> None:
        """Fire. `jump` is a 3D shot's height and span; `angle`, in degrees, is for mode `y''`."""
        self._link.send(reply(formula, jump, angle, back).encode())
