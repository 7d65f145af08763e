"""What the author of a small game writes, and what the author of an in-process player for one does."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from arena_protocol.small import View


class State(ABC):
    """A game in progress. Subclass it, and write the five abstract methods.

    `__init__` sets up a new game. It is given `seats`, the number of players, and `rng`, a seeded
    `random.Random`, if it has parameters of those names. All chance must come from `rng`. Each other
    parameter needs a default, and is an option for `--set`.
    """

    # How many play: a number, or a range such as `range(2, 5)`.
    seats: Any = 2
    # Whether the state holds anything that some seat may not see. If left at None, it does in a game that has
    # `private` or takes `rng`. Set it to False where chance is shown as soon as it is drawn, as with dice.
    hidden: bool | None = None
    # Raise it when old records would play differently. If left at None, any edit of the file counts.
    rules_version: int | None = None
    # With `observation`, every move that can ever be legal. A move's place here is its number for a learner.
    all_moves: Sequence[Any] = ()

    @abstractmethod
    def to_move(self) -> int | Sequence[int] | None:
        """The seat that moves, a list of the seats that move at once, or None when the game is over."""

    @abstractmethod
    def legal_moves(self, seat: int) -> Iterable[Any]:
        """What a seat in `to_move` may do: at least one move. A move is any value, such as a number."""

    @abstractmethod
    def apply(self, move: Any) -> None:
        """Play a legal move. Where `to_move` gave a list, this takes a dict of moves by seat."""

    @abstractmethod
    def board(self) -> str:
        """What everyone sees, as text."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Each seat's score so far. The highest at the end wins."""

    def private(self, seat: int) -> str:
        """What this seat sees and the others do not, as text."""
        return ""

    def observation(self, seat: int) -> Any:
        """All that this seat sees, as a list or array of numbers whose size never changes."""
        return ()

    def move_text(self, seat: int, move: Any) -> str:
        """How bots write a move. A tuple is its parts, with spaces between."""
        return " ".join(map(str, move)) if isinstance(move, (tuple, list)) else str(move)

    def search(self, seat: int, simulations: int, seed: int) -> Any:
        """The move that a search of the game's own picks for `@mcts`, or None to leave it to Arena's."""
        return None


class Player:
    """The base class of players of any small game. Pass an instance wherever a BOT is taken."""

    def start(self, seat: int, seed: int) -> None:
        """A match begins. The seed is for the player's own use."""

    def choose(self, view: View) -> str:
        """One of `view.moves`."""
        raise NotImplementedError
