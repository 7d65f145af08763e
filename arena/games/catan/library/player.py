# compiled: catan
"""Whoever makes a seat's choices in this process."""

from typing import Any

from mypy_extensions import mypyc_attr

from arena.games.catan.descriptor import GAME
from arena.games.catan.engine.codes import action_of
from arena.games.catan.library.game import Picker, View
from arena.games.copying import attributes_of, restore_attributes
from arena_protocol.catan import Action


@mypyc_attr(allow_interpreted_subclasses=True)
class Player(Picker):
    """Chooses a seat's moves: subclass it and write `decide`.

    A class may set `name`, and `peeks = True` to use `View.peek`.
    """

    def decide(self, view: View, actions: list[Action]) -> str:
        """One of the actions, or an `Action.offer` while `view.offers_left`. Not called for a forced move."""
        raise NotImplementedError(f"{type(self).__name__} has no decide(view, actions)")

    def reset(self) -> None:
        """Called before each game."""

    def serve(self) -> None:
        """Be a bot over stdin and stdout."""
        from arena.games.serving import serve_stdio

        serve_stdio(self, GAME)

    def __getstate__(self) -> dict[str, Any]:
        return attributes_of(self)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        restore_attributes(self, saved)


@mypyc_attr(allow_interpreted_subclasses=True)
class Strategy(Player):
    """A player that writes `pick` and works on codes, as the built-ins do.

    A subclass may still override `decide`.
    """

    def decide(self, view: View, actions: list[Action]) -> str:
        return action_of(self.pick(view))

    def _picks_directly(self) -> bool:
        return type(self).decide is Strategy.decide
