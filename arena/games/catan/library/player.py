# compiled: catan
"""Whoever makes a seat's choices in this process."""

from typing import Any, final

from mypy_extensions import i64, mypyc_attr

from arena.errors import UsageError
from arena.games.catan.engine.codes import action_of, code_of
from arena.games.catan.engine.errors import BadDecision
from arena.games.catan.library.view import View
from arena_protocol.catan import Action


@mypyc_attr(allow_interpreted_subclasses=True)
class Player:
    """Subclass it and write `decide`. A class may set `name`, and `peeks = True` to use `View.peek`."""

    def decide(self, view: View, actions: list[Action]) -> str:
        """One of the actions, or an `Action.offer` while `view.offers_left`. Not called for a forced move."""
        raise NotImplementedError(f"{type(self).__name__} has no decide(view, actions)")

    def reset(self) -> None:
        """Called before each game."""

    def serve(self) -> None:
        """Be a bot over stdin and stdout."""
        from arena.games.catan.hosting.serving import serve_stdio

        serve_stdio(self)

    def __getstate__(self) -> dict[str, Any]:
        """A compiled class would otherwise be pickled and copied without its subclass's attributes."""
        native = [name for name in getattr(self, "__mypyc_attrs__", ()) if not name.startswith("__")]
        state = {name: getattr(self, name) for name in native if hasattr(self, name)}
        return state | dict(getattr(self, "__dict__", {}))

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)


@mypyc_attr(allow_interpreted_subclasses=True)
class Strategy(Player):
    """A player that works on codes, as the built-ins do. A subclass may still override `decide`."""

    def pick(self, view: View) -> i64:
        """One of `view.moves`, or an offer."""
        raise NotImplementedError

    def decide(self, view: View, actions: list[Action]) -> str:
        return action_of(self.pick(view))


@final
class _Deciding(Strategy):
    def __init__(self, player: Any) -> None:
        self.player = player

    def pick(self, view: View) -> i64:
        reply = self.player.decide(view, view.actions())
        try:
            return code_of(reply)
        except UsageError as error:
            raise bad_decision(self.player, reply, str(error)) from None


def strategy_of(player: Any) -> Strategy:
    decide = getattr(type(player), "decide", None)
    if isinstance(player, type):
        raise UsageError(f"a player is an instance: write {player.__name__}()")
    if decide is None:
        raise UsageError(f"a Catan player is an object with a method decide(view, actions), not {player!r}")
    return player if isinstance(player, Strategy) and decide is Strategy.decide else _Deciding(player)


def name_of(player: Any) -> str:
    return str(getattr(player, "name", "") or type(player).__name__)


def bad_decision(player: Any, reply: object, cause: str) -> Exception:
    error = BadDecision(f"{name_of(player)}: {cause}")
    error.reply = reply if isinstance(reply, str) else repr(reply)
    return error
