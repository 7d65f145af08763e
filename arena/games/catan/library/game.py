# compiled: catan
"""A game, one seat's view of it, and the loop that asks its players for their moves.

They share a module because each needs the next: a `Game` is played by a `Loop`, which shows each player a
`View`, from which the player may sample a `Game` to search in.
"""

import operator
from collections.abc import Sequence
from typing import Any, Final, SupportsIndex, final

from librt.random import Random
from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from arena.errors import UsageError
from arena.games.catan.engine.board import Board
from arena.games.catan.engine.codes import ACTIONS, GAIN, action_of, code_of
from arena.games.catan.engine.counting import CardCounter
from arena.games.catan.engine.errors import BadDecision, IllegalAction
from arena.games.catan.engine.events import forced_outcome, list_outcomes, read_log
from arena.games.catan.engine.legal import (
    Moves,
    allows,
    is_forced,
    list_legal,
    objection,
    offers_left,
    passive_move,
)
from arena.games.catan.engine.piles import KINDS, by_name
from arena.games.catan.engine.rules import BY_CHANCE, apply
from arena.games.catan.engine.state import EVERYONE, OVER, State, new_state
from arena.games.catan.library import seating
from arena.games.catan.library.position import Position
from arena.games.seeds import derive_seed, draw_seed
from arena_protocol.catan import CARDS, RESOURCES, Action, Event

EVERY_SEAT: Final = 15  # as a mask of seats
_NO_MOVE: Final = -1
_NO_PLAYERS: Final = (None, None, None, None)


@final
class Game(Position):
    """A whole game, hidden cards included: `Game([MyPlayer(), "@AB:2"], seed=7, vps_to_win=8)`.

    The players are in playing order. Each is a `Player`, a built-in's name, or None for a seat that you move
    with `apply`. The same seed gives the same game as `arena run`. In place of players it takes a `State`.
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

    def view(self, seat: SupportsIndex) -> "View":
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

    def copy(self, players: Sequence[Any] | None = None, *, seed: Any = None) -> "Game":
        """The same position and past, with these players or the same objects.

        Its luck is its own. Copies with one seed get the same rolls, however each is played.
        """
        twin = Game(self._state.copy())
        if seed is not None:
            twin._state.seed_luck(_generator(seed))
        twin._players = self._players if players is None else seating.players_of(players)
        if players is not None and len(players) != len(self._state.seats):
            raise UsageError(f"this game has {len(self._state.seats)} seats, not {len(players)}")
        return twin

    def loop(self) -> "Loop":
        if self._loop is None:
            seeds: list[int] = [self._state.copy_rng.randrange(1 << 53) for _ in self._state.seats]
            self._loop = Loop(self._state, self._players, seeds)
        return self._loop

    def scene(self) -> bytes:
        """The position for `arena.view`."""
        from arena.games.catan.display.scene import SceneBuilder

        return SceneBuilder(self._state).whole(self._state.logged)

    def __str__(self) -> str:
        from arena.games.catan.display.text import draw

        return draw(self, {seat: (self.hand(seat), self.cards(seat)) for seat in self.seats})

    def key(self) -> bytes:
        """The position as it is now, for a table. It is equal where the games are, however they got there."""
        return self._state.key(EVERYONE)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        from copy import deepcopy

        return self.copy(deepcopy(self.players, memo))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._state, self.players)


@final
class View(Position):
    """A game as one seat sees it. It follows the game as that goes on.

    `rng` is the seat's own generator, seeded for the game. While the seat is asked, `moves` has its legal
    codes.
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
    def offers_left(self) -> i64:
        """How many offers the seat may make right now."""
        return offers_left(self._state) if self._state.actor == self.seat else i64(0)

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

    def key(self) -> bytes:
        """What the seat sees of the position now, for a table. Its past is no part of it."""
        return self._state.key(self.seat)

    def sample(self, *, seed: Any = None) -> Game:
        """A whole game that fits this view. Hidden cards are drawn by their odds, and its luck is new.

        Both come from `seed`, or else from `rng`.
        """
        if seed is None:
            state = self.deal()
        else:
            state = self.blank()
            state.copy_from(self._state)
            state.seed_luck(_generator(seed))
            self.counter().deal(state, state.copy_rng)
        state.start_log()
        for seat in state.seats:
            state.record(seat.index, GAIN, seat.hand)
        return Game(state)

    def peek(self) -> Game:
        """A copy of the true game, for a player whose class sets `peeks = True`."""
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
        from arena.games.catan.display.text import draw

        return draw(self, {self.seat: (self.hand, self.cards)})


@mypyc_attr(allow_interpreted_subclasses=True)
class Picker:
    """What the loop asks for a seat's moves, as codes. It is the base of `Player`."""

    def pick(self, view: View) -> i64:
        """One of `view.moves`, or an offer."""
        raise NotImplementedError

    def _picks_directly(self) -> bool:
        """Whether the loop may call `pick`, and spare the player's `decide` its list of actions."""
        return False


@final
class _Deciding(Picker):
    """Asks any object that has a `decide`."""

    def __init__(self, player: Any) -> None:
        if isinstance(player, type):
            raise UsageError(f"a player is an instance: write {player.__name__}()")
        if getattr(type(player), "decide", None) is None:
            raise UsageError(
                f"a Catan player is an object with a method decide(view, actions), not {player!r}"
            )
        self.player = player

    def pick(self, view: View) -> i64:
        reply = self.player.decide(view, view.actions())
        try:
            return code_of(reply)
        except UsageError as error:
            raise _bad_decision(self.player, reply, str(error)) from None


@final
class _Vacant(Picker):
    def pick(self, view: View) -> i64:
        raise UsageError(f"seat {view.seat} has no player: give the game one, or use apply(action)")


_VACANT: Final = _Vacant()


@final
class Loop:
    """Plays a state by asking its players. It serves games, matches and environments alike.

    `players` has None for a seat that is played from outside. `seeds` are for the views' generators.
    `moves` has the legal codes once `run` or `next_move` has returned.
    """

    def __init__(self, state: State, players: Sequence[Any], seeds: list[int]) -> None:
        self.state = state
        self.players = players
        self.moves = Moves()
        views, pickers = vec[View](), vec[Picker]()
        for seat in range(state.rules.players):
            player = players[seat]
            view = View(state, seat, Random(seeds[seat]), self.moves)
            view.may_peek = bool(getattr(player, "peeks", False))
            views = append(views, view)
            pickers = append(pickers, _picker_of(player))
        self.views = views
        self.pickers = pickers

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
        if is_forced(state, moves):
            return moves.codes[0]
        if waiting >> state.actor & 1:
            return _NO_MOVE
        code = self.pickers[state.actor].pick(self.views[state.actor])
        if not allows(state, moves, code):
            raise _bad_decision(self.players[state.actor], action_of(code), objection(state, moves, code))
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


def _bad_decision(player: Any, reply: object, cause: str) -> Exception:
    name = getattr(player, "name", "") or type(player).__name__
    error = BadDecision(f"{name}: {cause}")
    error.reply = reply if isinstance(reply, str) else repr(reply)
    return error


def _generator(seed: Any) -> Random:
    """Unlike that of a game with the same seed, whose rolls a copy must not foresee."""
    return Random(derive_seed(seating.seed_of(seed), "catan copy", 63))


def _picker_of(player: Any) -> Picker:
    if player is None:
        return _VACANT
    return player if isinstance(player, Picker) and player._picks_directly() else _Deciding(player)


def _unpickled(state: State, players: list[Any]) -> Game:
    return Game(state).copy(players)
