# compiled: catan
"""A whole game, as the library offers it."""

import operator
from collections.abc import Sequence
from typing import Any, Final, SupportsIndex, final

from arena.errors import UsageError
from arena.games.catan.engine.board import Board
from arena.games.catan.engine.codes import action_of, code_of
from arena.games.catan.engine.errors import IllegalAction
from arena.games.catan.engine.events import EVERYONE, read_log
from arena.games.catan.engine.piles import by_name
from arena.games.catan.engine.rules import BY_CHANCE, apply
from arena.games.catan.engine.state import OVER, State, new_state
from arena.games.catan.library import seating
from arena.games.catan.library.loop import Loop, reset_players
from arena.games.catan.library.outcomes import forced_outcome, list_outcomes
from arena.games.catan.library.position import Position
from arena.games.catan.library.view import View
from arena.games.seeds import derive_seed, draw_seed
from arena_protocol.catan import CARDS, RESOURCES, Action, Event

_NO_PLAYERS: Final = (None, None, None, None)


@final
class Game(Position):
    """`Game([MyPlayer(), "@AB:2"], seed=7, vps_to_win=8)`: the players in playing order, and any options.

    A player is a `Player`, a built-in's name, or None for a seat that you move with `apply`. The same seed
    gives the same game as `arena run`. In place of players it takes a `State` to wrap.
    """

    def __init__(
        self,
        players: Sequence[Any] | State,
        seed: Any = None,
        *,
        board: Board | None = None,
        **options: Any,
    ) -> None:
        self._loop: Loop | None = None
        self._players: Sequence[Any] = _NO_PLAYERS
        self.seed: int | None = None
        if isinstance(players, State):
            self._state = players
            return
        self._players = seating.players_of(players)
        number = self.seed = draw_seed() if seed is None else seating.seed_of(seed)
        self._state = new_state(len(players), seating.options_of(options), number, board)
        seeds = [derive_seed(number, f"bot {seat}") for seat in range(len(players))]
        self._loop = Loop(self._state, self._players, seeds)
        reset_players(self._players)

    @property
    def state(self) -> State:
        """The packed state, for compiled code."""
        return self._state

    @property
    def players(self) -> list[Any]:
        return list(self._players[: len(self._state.seats)])

    def hand(self, seat: SupportsIndex) -> dict[str, int]:
        return by_name(self._seat(seat).hand, RESOURCES)

    def cards(self, seat: SupportsIndex) -> dict[str, int]:
        """Unplayed development cards."""
        return by_name(self._seat(seat).cards, CARDS)

    def points(self, seat: SupportsIndex) -> int:
        """With victory point cards."""
        return self._seat(seat).score()

    @property
    def deck(self) -> dict[str, int]:
        return by_name(self._state.deck, CARDS)

    def events(self, since: SupportsIndex = 0) -> list[Event]:
        """All that has happened, from the index `since` on."""
        return read_log(self._state, operator.index(since), EVERYONE)

    def view(self, seat: SupportsIndex) -> View:
        return self.loop().views[self._seat(seat).index]

    def actions(self) -> list[Action]:
        """The actor's legal actions but offers."""
        return self.view(self._state.actor).actions()

    def outcomes(self, action: object) -> list[tuple[int | str | None, float]]:
        """Each outcome of a legal action with its probability: a total of the dice, a card, or None."""
        code = code_of(action)
        self.loop().check(code)
        return list_outcomes(self._state, code)

    def apply(self, action: object, outcome: Any = None) -> None:
        """Play one ply for the actor. Chance decides the outcome, unless one is given."""
        code = code_of(action)
        self.loop().check(code)
        apply(self._state, code, forced_outcome(self._state, code, outcome))

    def step(self) -> Action:
        """Play one ply, asking the actor's player unless the move is forced."""
        if self._state.phase == OVER:
            raise IllegalAction("the game is over")
        code = self.loop().next_move(0)
        apply(self._state, code, BY_CHANCE)
        return action_of(code)

    def play(self) -> int | None:
        """Play to the end. Returns the winning seat, or None for a draw."""
        self.loop().run(0)
        return self.winner

    def copy(self, players: Sequence[Any] | None = None) -> "Game":
        """The same position and past, with these players or the same objects. Its luck is its own."""
        twin = Game(self._state.copy())
        twin._players = self._players if players is None else seating.players_of(players)
        if players is not None and len(players) != len(self._state.seats):
            raise UsageError(f"this game has {len(self._state.seats)} seats, not {len(players)}")
        return twin

    def loop(self) -> Loop:
        if self._loop is None:
            seeds: list[int] = [self._state.copy_rng.randrange(1 << 53) for _ in self._state.seats]
            self._loop = Loop(self._state, self._players, seeds)
        return self._loop

    def scene(self) -> bytes:
        """The position for `arena.view`."""
        from arena.games.catan.display.scene import SceneBuilder

        return SceneBuilder(self).whole(self._state.logged)

    def __str__(self) -> str:
        from arena.games.catan.display.drawing import draw

        return draw(self, {seat: (self.hand(seat), self.cards(seat)) for seat in self.seats})

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        from copy import deepcopy

        return self.copy(deepcopy(self.players, memo))

    def __reduce__(self) -> tuple[Any, ...]:
        from arena.games.catan.library import pickling

        return pickling.restore, (pickling.flatten(self._state), self.players)
