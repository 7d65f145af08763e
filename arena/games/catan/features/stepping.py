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
from arena.games.catan.engine.events import EVERYONE, code_in, outcome_in, seat_in
from arena.games.catan.engine.legal import Moves, list_legal, offers_left
from arena.games.catan.engine.rules import BY_CHANCE, apply, eject
from arena.games.catan.engine.state import OVER, State
from arena.games.catan.features.encoder import Layout, Lens
from arena.games.catan.library.loop import Table
from arena.games.catan.library.view import View

PLY_FIELDS: Final = ("seat", "turn", "ply", "code", "action", "forced", "plies_left")


@final
class Sitting:
    """A learner's seat in one game."""

    def __init__(self, lens: Lens, table: Table, seat: i64) -> None:
        self.lens = lens
        self.table = table
        lens.begin(table.state, seat)

    def check(self, action: i64) -> i64:
        """The code of a legal action."""
        code = self.lens.code(action)
        self.table.check(code)
        return code

    def play(self, action: i64) -> bool:
        """Play an action, and all that follows up to the learner's next choice. True if the game is over."""
        apply(self.table.state, self.check(action), BY_CHANCE)
        return self.wait()

    def wait(self) -> bool:
        table = self.table
        table.run(1 << self.lens.seat)
        self.lens.update(table.state, table.moves)
        return table.state.phase == OVER


def check_all(sittings: list[Sitting], numbers: Any) -> None:
    """Finished games take any action."""
    actions: vec[i64] = numbers
    for index in range(len(actions)):
        sitting = sittings[index]
        if not sitting.lens.marks(actions[index]) and sitting.table.state.phase != OVER:
            try:
                sitting.check(actions[index])
            except IllegalAction as error:
                raise IllegalAction(f"environment {index}: {error}") from None


def play_all(sittings: list[Sitting], numbers: Any) -> list[int]:
    """Step each unfinished game, once `check_all` has passed. Returns those that ended."""
    actions: vec[i64] = numbers
    ended: list[int] = []
    for index in range(len(actions)):
        sitting = sittings[index]
        if sitting.table.state.phase != OVER:
            apply(sitting.table.state, sitting.lens.code(actions[index]), BY_CHANCE)
            if sitting.wait():
                ended.append(index)
    return ended


def sample_all(lenses: list[Lens], rng: Random) -> bytes:
    """A valid action for each, or 0 where there is none, as little-endian 64-bit integers."""
    actions = BytesWriter()
    for lens in lenses:
        write_i64_le(actions, lens.valid[rng.randrange(lens.valid_count)] if lens.valid_count else 0)
    return actions.getvalue()


def look(lens: Lens, view: View) -> None:
    """Show the lens what a player sees."""
    state = view._state
    list_legal(state, view.moves)
    lens.begin(state, view.seat)
    lens.update(state, view.moves)


@final
class Replay:
    """Plays a finished game's log on its first position, once for each seat.

    A seat's observations differ little from one to the next, so in that order they compress best.
    """

    def __init__(self, layout: Layout, first: State, log: Any) -> None:
        self._first = first
        self._log: vec[i64] = log
        self._moves = Moves()
        self._lens = Lens(layout, vec[u8](bytes(layout.size)), 0)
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
        lens, count = self._lens, min(most, self.plies_left)
        observations = vec[u8](capacity=count * len(lens.buffer))
        plies = vec[i64](capacity=count * len(PLY_FIELDS))
        self.plies_left -= count
        while count:
            while not self._left[lens.seat]:
                self._begin(lens.seat + 1)
            entry = self._log[self._read]
            self._read += 1
            code = code_in(entry)
            if code == EJECTED:
                eject(self._state, seat_in(entry))
            elif code != GAIN:
                if seat_in(entry) == lens.seat:
                    plies = self._observe(code, plies)
                    observations = extend(observations, lens.buffer)
                    count -= 1
                apply(self._state, code, outcome_in(entry, EVERYONE))
                self._ply += 1
        return observations, plies

    def _begin(self, seat: i64) -> None:
        self._state = State(self._first.rules, self._first.board, self._first.copy_rng)
        self._read = 0
        self._ply = 0
        self._lens.begin(self._state, seat)

    def _observe(self, code: i64, plies: vec[i64]) -> vec[i64]:
        state, lens, seat = self._state, self._lens, self._lens.seat
        list_legal(state, self._moves)
        lens.update(state, self._moves)
        self._left[seat] -= 1
        forced = state.ejected >> seat & 1 == 1 or (self._moves.count == 1 and not offers_left(state))
        plies = append(append(append(append(plies, seat), state.turn), self._ply), code)
        return append(append(append(plies, lens.action(code)), 1 if forced else 0), self._left[seat])
