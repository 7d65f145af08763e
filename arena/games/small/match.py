"""The adapter: a `Match` for any `State`.

Beside the common keys of `arena.games.scene`, its scenes have:

board    the text that everyone sees
hidden   whether the game hides anything
private  by seat: {"text": what only it sees, "moves": its legal moves while it is asked, "events": its own
         moves in a game that hides them, "again": whether it is asked twice running in such a game}
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, wraps
from math import inf, isfinite
from operator import index
from random import Random
from typing import Any, TypeVar, cast

import msgspec

from arena.errors import ArenaError, UsageError
from arena.games.interface import Fault, Setup, Standing
from arena.games.opening import bot_seed, framed_opening
from arena.games.scene import Scene
from arena.games.seeds import derive_seed
from arena.games.small.state import Player, State
from arena.text import counted, excerpt
from arena.user_code import line_in
from arena_protocol import framing, small

MAX_MOVES = 200_000
OPENING_ATTEMPTS = 50
_MOVES_IN_A_MESSAGE = 12

Method = TypeVar("Method", bound=Callable[..., Any])


class Rules(msgspec.Struct, frozen=True):
    """What the adapter needs of a game: its name, and a new state for some seats, generator and options.

    `path` is the file of its code, to point at in an error. `hidden` holds for a state that does not say.
    """

    name: str
    new_state: Callable[[int, Random, Any], State]
    hidden: bool
    path: str = ""


class Searcher(Player):
    """A built-in that looks ahead. It is handed the state, so it plays only where nothing is hidden."""

    def search(self, state: State, rng: Random, seat: int) -> Any:
        """A legal move. `rng` is the state's generator, which a copy must not draw from."""
        raise NotImplementedError


def _blames_the_game(method: Method) -> Method:
    """An exception from the rules stops the run, with its place in the author's file. It is no bot's loss."""

    @wraps(method)
    def guarded(match: "SmallMatch", *arguments: Any) -> Any:
        try:
            return method(match, *arguments)
        except ArenaError:
            raise
        except (Exception, SystemExit) as error:
            raise match.failure(error) from error

    return cast(Method, guarded)


def seats_to_move(state: State) -> tuple[list[int], bool]:
    """The seats that a state asks, and whether `apply` takes their moves together."""
    asked: Any = state.to_move()
    if asked is None:
        return [], False
    if type(asked) is int:
        return [asked], False
    together = hasattr(asked, "__iter__")
    seats = [*asked] if together else [asked]
    try:
        return sorted({*map(index, seats)}), together
    except TypeError:
        raise _wrong_result("to_move", "a seat's number, a list of them, or None", asked) from None


def moves_of(state: State, seat: int) -> list[Any]:
    moves = state.legal_moves(seat)
    try:
        # The order of a set differs from one process to the next.
        return sorted(moves, key=repr) if isinstance(moves, (set, frozenset)) else list(moves)
    except TypeError:
        if isinstance(moves, Iterable):  # a generator, which raised it itself
            raise
        raise _wrong_result("legal_moves", "a list of moves", moves) from None


def scores_of(state: State) -> list[int | float]:
    scores: Any = state.scores()
    if isinstance(scores, dict):  # going through it would give the seats, and not their scores
        if scores.keys() != {*range(len(scores))}:
            raise ValueError(f"scores() gave a dict whose keys are not the seats: {[*scores]}")
        scores = [scores[seat] for seat in range(len(scores))]
    listed = [*scores] if isinstance(scores, Iterable) else scores
    try:
        return [*map(_plain_number, listed)]
    except (TypeError, ValueError):
        raise _wrong_result("scores", "a number for each seat, also before the end", listed) from None


def _wrong_result(method: str, wanted: str, result: object) -> TypeError:
    hint = ". Is a `return` missing?" if result is None else ""
    return TypeError(f"{method}() must return {wanted}, not {result!r:.80}{hint}")


def find_move(moves: Collection[str], text: str) -> str | None:
    """The move that a reply names. Spacing does not matter, nor letter case where that is clear."""
    if text in moves or (text := " ".join(text.split())) in moves:
        return text
    alike = [move for move in moves if move.lower() == text.lower()]
    return alike[0] if len(alike) == 1 else None


class SmallMatch:
    """A match of a small game. `name` is the game's, and `state` is the author's object.

    An ejected seat ranks below those that outlast it. While two others remain, random moves are made for it.
    """

    state: State

    def __init__(self, rules: Rules, setup: Setup) -> None:
        self.name = rules.name
        self._rules = rules
        self._setup = setup
        self._limit = setup.options.turn_limit
        self._ejected: dict[int, int] = {}  # each with the number of steps that it lasted
        self._steps = 0
        self._start()
        for seat, player in setup.players.items():
            if not isinstance(player, Player):
                raise UsageError(f"a {type(player).__name__} is not a player of {rules.name}")
            if self.hidden and isinstance(player, Searcher):
                raise UsageError(f"@mcts would see what {rules.name} hides")
            player.start(seat, bot_seed(setup, seat))

    @_blames_the_game
    def _start(self) -> None:
        wanted = self._setup.options.random_opening
        for attempt in range(OPENING_ATTEMPTS):
            self._set_up(attempt)
            while self._asked and self._moves_made < 0:
                self._apply({})
            if self._asked or not wanted:
                self._turns, self._again = 0, False
                return
        moves = counted(wanted, "random move")
        raise UsageError(f"{self._rules.name} is over within {moves}: lower random_opening")

    def _set_up(self, attempt: int) -> None:
        setup = self._setup
        self._rng = Random(derive_seed(setup.seed, f"chance {attempt}"))
        try:
            self.state = self._rules.new_state(setup.seats, self._rng, setup.options)
        except ValueError as error:
            raise UsageError(f"{self._rules.name} cannot start: {error}") from None
        self.hidden = self._rules.hidden if self.state.hidden is None else self.state.hidden
        self._history: list[tuple[int, str]] = []
        self._told = [0] * setup.seats  # how much of the history each seat's frames have held
        self._shown = 0  # and how much the scenes have
        self._moves_made = -setup.options.random_opening  # the opening does not count
        self._turns = 0
        self._legal: dict[int, dict[str, Any]] = {}
        self._read_position()

    @cached_property
    def _luck(self) -> Random:
        """Picks the random opening, and the moves of ejected seats."""
        return Random(derive_seed(self._setup.seed, "random moves"))

    def failure(self, error: BaseException) -> ArenaError:
        line = line_in(self._rules.path, error)
        place = f"{self._rules.path}{line}: " if line else ""
        return self._broken(f"{place}{type(error).__name__}: {error}")

    def _broken(self, problem: str) -> ArenaError:
        return ArenaError(f"the game {self._rules.name} failed with seed {self._setup.seed}: {problem}")

    def _read_position(self) -> None:
        """Ask the state who moves now, and with which moves."""
        before = self._legal
        seats, self._together = seats_to_move(self.state)
        if self._moves_made >= self._limit:
            seats = []
        self._legal = {seat: self._legal_by_text(seat) for seat in seats}
        self._board: str | None = None
        # That a seat moves twice running can tell of a secret, such as a try at a square that was taken.
        self._again = self.hidden and len(seats) == 1 < self._setup.seats and seats == [*before]
        self._update_asked()

    def _legal_by_text(self, seat: int) -> dict[str, Any]:
        if not 0 <= seat < self._setup.seats:
            raise self._broken(f"to_move() gave seat {seat}, and the seats are 0 to {self._setup.seats - 1}")
        moves, spell = moves_of(self.state, seat), self.state.move_text
        if not 0 < len(moves) <= MAX_MOVES:
            raise self._broken(
                f"seat {seat} is to move, and has {len(moves)} legal moves; it needs 1 to {MAX_MOVES}. "
                "Give it a move such as 'pass', or end the game with None from to_move()"
            )
        try:
            legal = {" ".join(spell(seat, move).split()): move for move in moves}
        except AttributeError:
            for move in moves:
                self._text("move_text", spell(seat, move))
            raise
        if len(legal) < len(moves) or "" in legal:
            legal = _told_apart([(" ".join(spell(seat, move).split()), move) for move in moves])
        return legal

    def _update_asked(self) -> None:
        if not self._ejected:
            self._asked = [*self._legal]
            return
        self._asked = [] if self._is_forfeit() else [s for s in self._legal if s not in self._ejected]

    def _is_forfeit(self) -> bool:
        return self._setup.seats - len(self._ejected) < 2

    def _apply(self, texts: Mapping[int, str]) -> None:
        """Play a move for each seat that the state asks: the one in `texts`, or else a random one."""
        moves: dict[int, Any] = {}
        for seat, legal in self._legal.items():
            text = texts.get(seat) or self._luck.choice([*legal])
            if seat in texts:
                self._told[seat] = len(self._history) - len(moves)
            self._history.append((seat, text))
            moves[seat] = legal[text]
        result = self.state.apply(moves if self._together else moves[seat])
        if result is not None and result is not self.state and isinstance(result, State):
            raise self._broken("apply() returned a new state. It must change `self` instead")
        self._moves_made += 1
        self._turns += not self._again
        self._read_position()

    def _move_for_the_ejected(self) -> None:
        self._update_asked()
        while self._legal and not self._asked and not self._is_forfeit():
            self._apply({})

    def turn(self) -> int:
        return self._turns + bool(self._asked and not self._again)

    def to_move(self) -> Sequence[int]:
        return self._asked

    def opening(self, seat: int) -> bytes:
        return framed_opening(self._rules.name, self._setup, seat, [], wire=small.WIRE)

    def _board_text(self) -> str:
        if self._board is None:
            self._board = self._text("board", self.state.board())
        return self._board

    def _private_text(self, seat: int) -> str:
        text = self.state.private(seat)
        return "" if text == "" else self._text("private", text)

    def _text(self, method: str, text: object) -> str:
        if not isinstance(text, str):
            raise self._broken(f"{method}() must return a str, not {type(text).__name__}")
        return "\n".join(text.splitlines())

    def _played(self, seat: int) -> list[tuple[int, str]]:
        return [] if self.hidden else self._history[self._told[seat] :]

    @_blames_the_game
    def frame(self, seat: int) -> bytes:
        seen = self._board_text(), self._private_text(seat), self._played(seat), [*self._legal[seat]]
        if not self.action_count:
            return small.frame(*seen)
        numbers = msgspec.json.encode(self.numbers(seat))[1:-1].replace(b",", b" ").replace(b"null", b"NaN")
        return small.frame(*seen, numbers.decode(), self._actions(seat))

    @_blames_the_game
    def view(self, seat: int) -> small.View:
        """What `frame` says, as the object that a bot's SDK makes of it."""
        seen = self._board_text(), self._private_text(seat), self._played(seat), [*self._legal[seat]]
        return (
            small.View(*seen, self.numbers(seat), self._actions(seat))
            if self.action_count
            else small.View(*seen)
        )

    @cached_property
    def action_count(self) -> int:
        """How many numbered moves there are; 0 in a game that gives no observation."""
        return len(self.state.all_moves)

    @_blames_the_game
    def numbers(self, seat: int) -> list[float]:
        """The seat's observation, flattened."""
        values = self.state.observation(seat)
        if not isinstance(values, dict):
            try:
                return [*map(float, values)]
            except (TypeError, ValueError):
                if (flat := _flattened(values)) is not None:
                    return flat
        raise _wrong_result("observation", "a list of numbers, or rows of one length", values)

    @_blames_the_game
    def numbered_moves(self, seat: int) -> dict[int, str]:
        """The text of each legal move, by its number. It is empty for a seat that is not asked."""
        return dict(zip(self._actions(seat), self._legal[seat], strict=True)) if seat in self._asked else {}

    def _actions(self, seat: int) -> list[int]:
        try:
            return [*map(self._number_of, self._legal[seat].values())]
        except ValueError:
            known = [*self.state.all_moves]
            move = next(move for move in self._legal[seat].values() if move not in known)
            raise self._broken(f"the legal move {move!r:.80} is not in all_moves") from None

    @cached_property
    def _number_of(self) -> Callable[[Any], int]:
        moves = self.state.all_moves
        if isinstance(moves, range):
            return moves.index
        listed = [*moves]
        numbers = {repr(move): number for number, move in enumerate(listed)}

        def number_of(move: Any) -> int:
            number = numbers.get(repr(move))
            return listed.index(move) if number is None else number  # np.int64(3) is 3, but reads otherwise

        return number_of

    def choose(self, seat: int) -> bytes:
        player = self._setup.players[seat]
        if isinstance(player, Searcher):
            return self._searched(player, seat).encode()
        return str(player.choose(self.view(seat))).encode()

    @_blames_the_game
    def _searched(self, player: Searcher, seat: int) -> str:
        chosen = player.search(self.state, self._rng, seat)
        for text, move in self._legal[seat].items():
            if move == chosen:
                return text
        raise self._broken("@mcts needs moves that compare equal by value, such as tuples or dataclasses")

    def read(self, seat: int, reply: bytes) -> str | None:
        return find_move(self._legal[seat], reply.decode(errors="replace"))

    def objection(self, seat: int, reply: bytes) -> str | None:
        if self.read(seat, reply) is not None:
            return None
        moves = [*self._legal[seat]]
        listed = ", ".join(move[:60] for move in moves[:_MOVES_IN_A_MESSAGE])
        more = f" and {len(moves) - _MOVES_IN_A_MESSAGE} more" if len(moves) > _MOVES_IN_A_MESSAGE else ""
        return f"{excerpt(reply)} is not among the legal moves: {listed}{more}"

    @_blames_the_game
    def advance(self, replies: Mapping[int, bytes]) -> Mapping[int, Fault]:
        texts, faults = {}, {}
        for seat, reply in replies.items():
            if (text := self.read(seat, reply)) is not None:
                texts[seat] = text
            else:
                turn = self._turns + (not self._again)
                faults[seat] = Fault("illegal", turn, self.objection(seat, reply) or "")
                self._ejected[seat] = self._steps
        self._steps += 1
        if texts and not (self._ejected and self._is_forfeit()):
            self._apply(texts)
        if self._ejected:
            self._move_for_the_ejected()
        return faults

    @_blames_the_game
    def eject(self, seat: int) -> None:
        self._ejected.setdefault(seat, self._steps)
        self._move_for_the_ejected()

    def play_out(self) -> Mapping[int, Fault]:
        faults: dict[int, Fault] = {}
        while self._asked:
            faults |= self.advance({seat: self.choose(seat) for seat in self._asked})
        return faults

    def closing(self, seat: int) -> bytes:
        standings = self.standings()
        return framing.closing((each.rank for each in standings), (each.score for each in standings))

    def _scores(self) -> list[int | float]:
        scores = scores_of(self.state)
        if len(scores) != self._setup.seats or not all(map(isfinite, scores)):
            raise self._broken(f"scores() must give {self._setup.seats} finite numbers, not {scores}")
        return scores

    @_blames_the_game
    def standings(self) -> Sequence[Standing]:
        scores = self._scores()
        merits = [
            (self._ejected[s], 0) if s in self._ejected else (inf, score) for s, score in enumerate(scores)
        ]
        return [
            Standing(1 + sum(other > merit for other in merits), score)
            for merit, score in zip(merits, scores, strict=True)
        ]

    @_blames_the_game
    def scene(self) -> bytes:
        return self._scene(self._history if not self._steps else [])

    @_blames_the_game
    def changes(self) -> bytes:
        return self._scene(self._history[self._shown :])  # a scene that never loses a key is its own patch

    def _scene(self, played: list[tuple[int, str]]) -> bytes:
        self._shown = len(self._history)
        asked, seats = self._asked, range(self._setup.seats)
        events = [{"seat": seat, "text": text} for seat, text in played]
        private: dict[int, Scene] = {
            seat: {"text": self._private_text(seat), "moves": [*self._legal[seat]] if seat in asked else []}
            for seat in seats
        }
        if self.hidden:
            for seat, own in private.items():
                own["events"] = [event for event in events if event["seat"] == seat]
                own["again"] = self._again and seat in asked
        scene = {
            "turn": self._turns,
            "scores": [0 for _ in seats] if self.hidden and asked else self._scores(),
            "events": [] if self.hidden else events,
            "board": self._board_text(),
            "hidden": self.hidden,
            "private": private,
        }
        return msgspec.json.encode(scene)


class _SceneFlags(msgspec.Struct):
    hidden: Any = False


def hides_something(scene: msgspec.Raw) -> bool:
    """Whether a scene is that of a small game with secrets."""
    return msgspec.json.decode(scene, type=_SceneFlags).hidden is True


def is_public_stop(scene: Scene, replies: Sequence[object]) -> bool:
    """The `public_stop` of such a game: a seat's moves in a row are shown as one."""
    return not any(own.get("again") for own in scene.get("private", {}).values())


def _told_apart(moves: list[tuple[str, Any]]) -> dict[str, Any]:
    """Different moves that are written alike, or as nothing, get a count after their text."""
    legal: dict[str, Any] = {}
    counts: dict[str, int] = {}
    for text, move in moves:
        if text in legal and legal[text] == move:
            continue
        spelled = text
        while not spelled or spelled in legal:
            counts[text] = counts.get(text, 1) + 1
            spelled = f"{text} #{counts[text]}".strip()
        legal[spelled] = move
    return legal


def _flattened(rows: Any) -> list[float] | None:
    """Rows of numbers as one list; None for anything else."""
    import numpy as np

    try:
        array = np.asarray(rows)
        # NumPy's own conversion would turn None into NaN.
        return [*map(float, array.flat)] if array.dtype == object else array.astype(float).ravel().tolist()
    except (TypeError, ValueError):
        return None


def _plain_number(score: Any) -> int | float:
    if isinstance(score, int):
        return int(score)
    number = float(score)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
