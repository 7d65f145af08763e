# compiled: catan
"""The one loop that plays a state: for built-ins, players, matches and environments."""

from collections.abc import Sequence
from typing import Any, Final, final

from librt.random import Random
from librt.vecs import append, vec
from mypy_extensions import i64

from arena.errors import UsageError
from arena.games.catan.engine.codes import action_of
from arena.games.catan.engine.errors import IllegalAction
from arena.games.catan.engine.legal import Moves, allows, list_legal, objection, offers_left, passive_move
from arena.games.catan.engine.rules import BY_CHANCE, apply
from arena.games.catan.engine.state import OVER, State
from arena.games.catan.library.player import Strategy, bad_decision, strategy_of
from arena.games.catan.library.view import View

EVERY_SEAT: Final = 15
_NO_MOVE: Final = -1


@final
class _Vacant(Strategy):
    def pick(self, view: View) -> i64:
        raise UsageError(f"seat {view.seat} has no player: give the game one, or use apply(action)")


_VACANT: Final = _Vacant()


@final
class Loop:
    """`players` has None for a seat that is played from outside. `seeds` are for the views' generators.

    `moves` has the legal codes once `run` or `next_move` has returned.
    """

    def __init__(self, state: State, players: Sequence[Any], seeds: list[int]) -> None:
        self.state = state
        self.players = players
        self.moves = Moves()
        views, strategies = vec[View](), vec[Strategy]()
        for seat in range(state.rules.players):
            player = players[seat]
            view = View(state, seat, Random(seeds[seat]), self.moves)
            view.may_peek = bool(getattr(player, "peeks", False))
            views = append(views, view)
            strategies = append(strategies, _VACANT if player is None else strategy_of(player))
        self.views = views
        self.strategies = strategies

    def run(self, waiting: i64) -> None:
        """Play until the game is over, or a seat in the mask `waiting` has a choice."""
        state = self.state
        while state.phase != OVER:
            code = self.next_move(waiting)
            if code == _NO_MOVE:
                return
            apply(state, code, BY_CHANCE)

    def next_move(self, waiting: i64) -> i64:
        """The actor's move: passive, forced or picked. It is -1 where a seat in `waiting` has a choice."""
        state, moves = self.state, self.moves
        list_legal(state, moves)
        if state.ejected >> state.actor & 1:
            return passive_move(state, moves)
        if moves.count == 1 and not offers_left(state):
            return moves.codes[0]
        if waiting >> state.actor & 1:
            return _NO_MOVE
        code = self.strategies[state.actor].pick(self.views[state.actor])
        if not allows(state, moves, code):
            raise bad_decision(self.players[state.actor], action_of(code), objection(state, moves, code))
        return code

    def check(self, code: i64) -> None:
        """Raise `IllegalAction` unless the actor may play the code."""
        list_legal(self.state, self.moves)
        if not allows(self.state, self.moves, code):
            raise IllegalAction(objection(self.state, self.moves, code))


def reset_players(players: Sequence[Any]) -> None:
    for player in players:
        if hasattr(player, "reset"):
            player.reset()
