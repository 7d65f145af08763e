# compiled: catan
"""Stepping games for a learner, and replaying finished ones for a dataset, without leaving compiled code.

A `vec[i64]` from Python is declared `Any`: mypyc never frees an argument that is declared a vec.
"""

from typing import Any, Final, final

from librt.random import Random
from librt.strings import BytesWriter, write_i64_le
from librt.vecs import append, extend, vec
from mypy_extensions import i64, u8

from arena.games.catan.engine.codes import EJECTED, GAIN
from arena.games.catan.engine.errors import IllegalAction
from arena.games.catan.engine.events import code_in, replay_entry, seat_in
from arena.games.catan.engine.legal import Moves, allows, is_forced, list_legal, objection
from arena.games.catan.engine.rules import BY_CHANCE, apply
from arena.games.catan.engine.state import OVER, State
from arena.games.catan.features.encoder import NO_ACTION, Encoder, ObservationLayout
from arena.games.catan.library.game import Loop, View

PLY_FIELDS: Final = ("seat", "turn", "ply", "code", "action", "forced", "plies_left")


@final
class LearnerSeat:
    """A learner's seat in one game. `outside` has a bit for each seat that the game waits for."""

    def __init__(self, encoder: Encoder, loop: Loop, seat: i64, outside: i64) -> None:
        self.encoder = encoder
        self.loop = loop
        self.over = False
        self._outside = outside
        encoder.begin(loop.state, seat)

    def check(self, action: i64) -> i64:
        """The code of a legal action."""
        return checked_code(self.encoder, self.loop.state, self.loop.moves, action)

    def play(self, code: i64) -> None:
        """Play a legal code, and all that follows up to the next choice of a seat outside."""
        apply(self.loop.state, code, BY_CHANCE)
        self.wait()

    def wait(self) -> None:
        self.loop.run(self._outside)
        self._encode()

    def look(self) -> None:
        """Catch up with a game that someone else plays."""
        list_legal(self.loop.state, self.loop.moves)
        self._encode()

    def _encode(self) -> None:
        self.encoder.update(self.loop.state, self.loop.moves)
        self.over = self.loop.state.phase == OVER


def checked_code(encoder: Encoder, state: State, moves: Moves, action: i64) -> i64:
    """The code of an action that the encoder's mask allows. For any other, `IllegalAction` says why not."""
    code = encoder.code(action)
    if not encoder.marks(action):
        list_legal(state, moves)
        raise IllegalAction("offers are off" if allows(state, moves, code) else objection(state, moves, code))
    return code


def refusals(learners: list[LearnerSeat], numbers: Any, idle: list[int]) -> dict[int, str]:
    """Why each illegal action is so. It makes those, and the actions of the `idle` games, `NO_ACTION`."""
    actions: vec[i64] = numbers
    causes: dict[int, str] = {}
    for index in range(len(actions)):
        if not learners[index].encoder.marks(actions[index]) and index not in idle:
            try:
                learners[index].check(actions[index])
            except IllegalAction as error:
                causes[index] = str(error)
            actions[index] = NO_ACTION
    for number in idle:
        actions[number] = NO_ACTION
    return causes


def play_all(learners: list[LearnerSeat], numbers: Any) -> list[int]:
    """Step each game that `refusals` left an action. Returns those that ended."""
    actions: vec[i64] = numbers
    ended: list[int] = []
    for index in range(len(actions)):
        if actions[index] != NO_ACTION:
            learner = learners[index]
            learner.play(learner.encoder.code(actions[index]))
            if learner.over:
                ended.append(index)
    return ended


def valid_lists(encoders: list[Encoder]) -> list[list[int]]:
    return [encoder.valid_actions() for encoder in encoders]


def sample_all(encoders: list[Encoder], rng: Random) -> bytes:
    """A valid action for each, or 0 where there is none, as little-endian 64-bit integers."""
    actions = BytesWriter()
    for encoder in encoders:
        write_i64_le(actions, encoder.valid[rng.randrange(encoder.valid_count)] if encoder.valid_count else 0)
    return actions.getvalue()


def look(encoder: Encoder, view: View) -> None:
    """Encode what a player sees."""
    state = view._state
    list_legal(state, view.moves)
    encoder.begin(state, view.seat)
    encoder.update(state, view.moves)


def legal_code(encoder: Encoder, view: View, action: i64) -> i64:
    """The code of an action for a player's view. It may raise `IllegalAction`."""
    look(encoder, view)
    return checked_code(encoder, view._state, view.moves, action)


@final
class PlyReader:
    """Reads a finished game as dataset rows, by playing its log again once for each seat.

    A seat's observations differ little from one to the next, so in that order they compress best.
    """

    def __init__(self, layout: ObservationLayout, first: State, log: Any) -> None:
        self._first = first
        self._log: vec[i64] = log
        self._moves = Moves()
        self._encoder = Encoder(layout, vec[u8](bytes(layout.size)), 0)
        self._state = first
        self._read: i64 = 0
        self._ply: i64 = 0
        self._left = vec[i64]([0] * layout.players)
        self.plies_left: i64 = 0
        for entry in self._log:
            if code_in(entry) != GAIN and code_in(entry) != EJECTED:
                self._left[seat_in(entry)] += 1
                self.plies_left += 1
        self._begin(0)

    def take(self, most: i64) -> tuple[vec[u8], vec[i64]]:
        """The next plies: the actor's observation before each, and the `PLY_FIELDS` of each."""
        encoder, count = self._encoder, min(most, self.plies_left)
        observations = vec[u8](capacity=count * len(encoder.buffer))
        plies = vec[i64](capacity=count * len(PLY_FIELDS))
        self.plies_left -= count
        while count:
            while not self._left[encoder.seat]:
                self._begin(encoder.seat + 1)
            entry = self._log[self._read]
            self._read += 1
            code = code_in(entry)
            if code != GAIN and code != EJECTED:
                if seat_in(entry) == encoder.seat:
                    plies = self._observe(code, plies)
                    observations = extend(observations, encoder.buffer)
                    count -= 1
                self._ply += 1
            replay_entry(self._state, entry)
        return observations, plies

    def _begin(self, seat: i64) -> None:
        self._state = State(self._first.rules, self._first.board, self._first.copy_rng)
        self._read = 0
        self._ply = 0
        self._encoder.begin(self._state, seat)

    def _observe(self, code: i64, plies: vec[i64]) -> vec[i64]:
        state, encoder, seat = self._state, self._encoder, self._encoder.seat
        list_legal(state, self._moves)
        encoder.update(state, self._moves)
        self._left[seat] -= 1
        forced = state.ejected >> seat & 1 == 1 or is_forced(state, self._moves)
        plies = append(append(append(append(plies, seat), state.turn), self._ply), code)
        return append(append(append(plies, encoder.action(code)), 1 if forced else 0), self._left[seat])
