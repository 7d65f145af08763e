# compiled: halite
"""A bot that runs in the arena's process."""

from typing import Any

from mypy_extensions import i64, mypyc_attr

from arena.games.copying import attributes_of, restore_attributes
from arena.games.halite.state import Orders, State


@mypyc_attr(allow_interpreted_subclasses=True)
class Player:
    """The base class of Halite players.

    As it is, it passes every turn. Halite has no secrets, so a player reads the state itself;
    it must not change it.
    """

    def start(self, state: State, seat: i64) -> None:
        """Forget any earlier match."""

    def choose(self, state: State, seat: i64) -> Orders:
        return Orders()

    def serve(self) -> None:
        """Be a bot over stdin and stdout."""
        from arena.games.serving import serve_stdio

        serve_stdio(self, "halite")

    def __getstate__(self) -> dict[str, Any]:
        return attributes_of(self)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        restore_attributes(self, saved)
