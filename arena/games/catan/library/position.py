# compiled: catan
"""What everyone at the table can see. A `View` adds one seat's cards, and a `Game` every seat's."""

from operator import index
from typing import SupportsIndex

from mypy_extensions import i64

from arena.errors import UsageError
from arena.games.catan.engine.board import Board
from arena.games.catan.engine.codes import action_of
from arena.games.catan.engine.geometry import EDGE_NODES, HALF, members
from arena.games.catan.engine.piles import by_name, size
from arena.games.catan.engine.state import NOBODY, OVER, PROMPTS, Seat, State
from arena.games.catan.options import Options
from arena_protocol.catan import CARDS, RESOURCES, Action


class Position:
    """The public facts of a state, as plain Python values. It follows the state as that changes."""

    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def board(self) -> Board:
        return self._state.board

    @property
    def options(self) -> Options:
        return self._state.rules.options

    @property
    def seats(self) -> range:
        return range(self._state.rules.players)

    @property
    def turn(self) -> int:
        """From 1. Each starting settlement with its road is a turn."""
        return self._state.turn

    @property
    def current(self) -> int:
        """The seat whose turn it is."""
        return self._state.current

    @property
    def actor(self) -> int:
        """The seat that moves next. It differs from `current` for a discard or an answer to an offer."""
        return self._state.actor

    @property
    def prompt(self) -> str:
        return PROMPTS[self._state.phase]

    @property
    def over(self) -> bool:
        return self._state.phase == OVER

    @property
    def winner(self) -> int | None:
        return _somebody(self._state.winner)

    @property
    def dice(self) -> tuple[int, int] | None:
        """The last roll."""
        dice = self._state.dice
        return (dice >> 3, dice & 7) if dice else None

    @property
    def robber(self) -> int:
        return self._state.robber

    @property
    def bank(self) -> dict[str, int]:
        return by_name(self._state.bank, RESOURCES)

    @property
    def deck_size(self) -> int:
        return size(self._state.deck)

    @property
    def longest_road(self) -> int | None:
        return _somebody(self._state.road_holder)

    @property
    def largest_army(self) -> int | None:
        return _somebody(self._state.army_holder)

    @property
    def open_offer(self) -> Action | None:
        """What the current seat offers."""
        return action_of(self._state.offer) if self._state.offer else None

    @property
    def discards_left(self) -> int:
        """How many cards the actor still has to discard."""
        return self._state.seats[self._state.actor].discards

    def public_points(self, seat: SupportsIndex) -> int:
        return self._seat(seat).points

    def hand_size(self, seat: SupportsIndex) -> int:
        return size(self._seat(seat).hand)

    def card_count(self, seat: SupportsIndex) -> int:
        """Unplayed development cards."""
        return size(self._seat(seat).cards)

    def played(self, seat: SupportsIndex) -> dict[str, int]:
        return by_name(self._seat(seat).played, CARDS)

    def settlements(self, seat: SupportsIndex) -> list[int]:
        return members(self._seat(seat).settlements)

    def cities(self, seat: SupportsIndex) -> list[int]:
        return members(self._seat(seat).cities)

    def roads(self, seat: SupportsIndex) -> list[tuple[int, int]]:
        owner = self._seat(seat)
        low = [EDGE_NODES[edge] for edge in members(owner.roads_low)]
        return low + [EDGE_NODES[HALF + edge] for edge in members(owner.roads_high)]

    def road_length(self, seat: SupportsIndex) -> int:
        return self._seat(seat).road_length

    def rates(self, seat: SupportsIndex) -> dict[str, int]:
        """How many of each resource the bank asks of the seat for one card."""
        return by_name(self._seat(seat).rates, RESOURCES)

    def production(self, seat: SupportsIndex) -> dict[str, int]:
        """The cards that the seat collects in 36 rolls, with the robber where it is."""
        return by_name(self._state.production(self._seat(seat)), RESOURCES)

    def ejected(self, seat: SupportsIndex) -> bool:
        return self._state.ejected >> self._seat(seat).index & 1 == 1

    def __repr__(self) -> str:
        return f"<Catan {type(self).__name__}: turn {self.turn}, seat {self.actor}, {self.prompt}>"

    def _seat(self, seat: SupportsIndex) -> Seat:
        number = seat if isinstance(seat, int) else index(seat)  # NumPy's integers are no `int`
        if not 0 <= number < len(self._state.seats):
            raise UsageError(f"there is no seat {seat} in a game of {len(self._state.seats)}")
        return self._state.seats[number]


def _somebody(seat: i64) -> int | None:
    return None if seat == NOBODY else seat
