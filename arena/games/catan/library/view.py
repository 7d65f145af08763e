# compiled: catan
"""A game as one seat sees it."""

import operator
from typing import TYPE_CHECKING, SupportsIndex, final

from librt.random import Random
from mypy_extensions import i64

from arena.errors import UsageError
from arena.games.catan.engine.codes import ACTIONS, GAIN
from arena.games.catan.engine.counting import CardCounter
from arena.games.catan.engine.events import read_log
from arena.games.catan.engine.legal import Moves, list_legal, offers_left
from arena.games.catan.engine.piles import KINDS, by_name
from arena.games.catan.engine.state import State
from arena.games.catan.library.position import Position
from arena_protocol.catan import CARDS, RESOURCES, Action, Event

if TYPE_CHECKING:
    from arena.games.catan.library.game import Game


@final
class View(Position):
    """It follows the game as that goes on. `rng` is the seat's own generator, seeded for the game.

    While a `Strategy` is asked, `moves` has its legal codes.
    """

    def __init__(self, state: State, seat: i64, rng: Random, moves: Moves) -> None:
        super().__init__(state)
        self.seat = seat
        self.rng = rng
        self.moves = moves
        self.may_peek = False
        self._counter: CardCounter | None = None

    @property
    def hand(self) -> dict[str, int]:
        return by_name(self._state.seats[self.seat].hand, RESOURCES)

    @property
    def cards(self) -> dict[str, int]:
        """Unplayed development cards."""
        return by_name(self._state.seats[self.seat].cards, CARDS)

    @property
    def points(self) -> int:
        """With victory point cards."""
        return self._state.seats[self.seat].score()

    @property
    def offers_left(self) -> int:
        """How many offers the seat may make right now."""
        return offers_left(self._state) if self._state.actor == self.seat else 0

    def actions(self) -> list[Action]:
        """The seat's legal actions but offers; none unless it moves next."""
        if self._state.actor != self.seat:
            return []
        list_legal(self._state, self.moves)
        return [ACTIONS[self.moves.codes[index]] for index in range(self.moves.count)]

    def events(self, since: SupportsIndex = 0) -> list[Event]:
        """What the seat has seen happen, from the index `since` on."""
        return read_log(self._state, operator.index(since), self.seat)

    def expected_hand(self, seat: SupportsIndex) -> dict[str, float]:
        """The mean of a seat's resources, over the hands that fit all that this seat has seen."""
        counter, index = self.counter(), self._seat(seat).index
        return {RESOURCES[kind]: counter.expected(index, kind) for kind in range(KINDS)}

    def sample(self) -> "Game":
        """A whole game that fits this view. Hidden cards are drawn by their odds, and its luck is new."""
        from arena.games.catan.library.game import Game

        state = self.deal()
        state.start_log()
        for seat in state.seats:
            state.record(seat.index, GAIN, seat.hand)
        return Game(state)

    def peek(self) -> "Game":
        """A copy of the true game, for a player whose class sets `peeks = True`."""
        from arena.games.catan.library.game import Game

        if not self.may_peek:
            raise UsageError(
                "peek() needs `peeks = True` on the player, and the player in the game's process"
            )
        return Game(self._state.copy())

    def pile(self) -> i64:
        """`hand`, packed."""
        return self._state.seats[self.seat].hand

    def counter(self) -> CardCounter:
        if self._counter is None:
            self._counter = CardCounter(self.seat)
        self._counter.catch_up(self._state)
        return self._counter

    def blank(self) -> State:
        """A state without a log, to search in. It takes its luck from `rng`."""
        return State(self._state.rules, self._state.board, self.rng)

    def deal(self) -> State:
        """What `sample` gives, without the wrapping."""
        state = self.blank()
        self.deal_into(state)
        return state

    def deal_into(self, state: State) -> None:
        state.copy_from(self._state)
        self.counter().deal(state, self.rng)

    def __str__(self) -> str:
        from arena.games.catan.display.drawing import draw

        return draw(self, {self.seat: (self.hand, self.cards)})
