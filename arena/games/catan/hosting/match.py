# compiled: catan
"""Catan for the referee. A step is one seat's reply, and the moves that all can see are forced after it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final, final

from librt.vecs import vec
from msgspec import Raw, structs
from mypy_extensions import i64

from arena.errors import UsageError
from arena.games.catan.display.scene import SceneBuilder
from arena.games.catan.engine.codes import code_of, reply_of
from arena.games.catan.engine.errors import BadDecision, UnreadableAction
from arena.games.catan.engine.events import read_ply, replay_entry
from arena.games.catan.engine.legal import Moves, is_asked, is_forced, list_legal
from arena.games.catan.engine.rules import BY_CHANCE, apply, eject
from arena.games.catan.engine.state import NOBODY, OVER, new_state
from arena.games.catan.hosting import wire
from arena.games.catan.hosting.cover import Cover
from arena.games.catan.library.game import EVERY_SEAT, Game, Loop, reset_players
from arena.games.interface import Fault, Setup, Standing
from arena.games.opening import bot_seed, framed_opening
from arena.games.record import (
    Record,
    Reply,
    Step,
    Version1Setup,
    eject_silent,
    replay_step,
    require_in_step,
    restart,
)
from arena_protocol import framing
from arena_protocol.catan import Event

_MOVERS: Final = [(0,), (1,), (2,), (3,)]
_NEVER: Final = 1 << 40
_NOTHING_TOLD: Final = vec[i64]([0] * 4)
_NOBODY_EJECTED: Final = vec[i64]([_NEVER] * 4)
_NO_CHANGES: Final = Raw(b"{}")


@final
class CatanMatch:
    """A match of Catan. A hook reads `game`, which it must not change, and `plies()`."""

    def __init__(self, setup: Setup) -> None:
        seats: int = setup.seats
        if not 2 <= seats <= 4:
            raise UsageError(f"Catan takes 2 to 4 players, not {seats}")
        players = [setup.players.get(seat) for seat in range(seats)]
        self._setup = setup
        self._state = new_state(seats, setup.options, setup.seed)
        self._loop = Loop(self._state, players, [bot_seed(setup, seat) for seat in range(seats)])
        self.game = Game(self._state)
        self._told = _NOTHING_TOLD[:]  # how many events each seat has been sent
        self._ejected_on = _NOBODY_EJECTED[:]
        self._step_start: i64 = 0
        self._step_end: i64 = 0
        self._scenes: SceneBuilder | None = None
        self._coming: list[Event] | None = None  # under `each_ply`
        # A version 1 record has a step only where the seat really had a choice.
        self._asks_only_choices = isinstance(setup, Version1Setup)
        # Only a seat outside this process could time the others.
        self._covers: dict[int, Cover] = (
            {seat: Cover() for seat in setup.players} if len(setup.players) < seats else {}
        )
        reset_players(players)
        self._play_to_stop()

    def plies(self) -> list[Event]:
        """The events of the step at hand, with nothing hidden.

        For a hook, that step is about to be played. For anyone else it is the last that was.
        """
        return self.game.events(self._step_start) if self._coming is None else list(self._coming)

    def each_ply(self, record: Record) -> Iterator[Step]:
        """Play a record for hooks: every ply, forced or not, is a step, and is yielded before it is played.

        The first ply of a recorded step gets its reply's time and notes, and the last gets its changes.
        """
        ahead = restart(record)
        assert isinstance(ahead, CatanMatch)
        eject_silent(ahead, record.greetings)
        yield from self._follow(ahead, [each for each in record.greetings if each.text is None], _NO_CHANGES)
        for step in record.steps:
            require_in_step(ahead, step)
            replay_step(ahead, step)
            yield from self._follow(ahead, step.replies, step.changes)
        self._coming = []

    def _follow(self, ahead: "CatanMatch", replies: list[Reply], changes: Raw) -> Iterator[Step]:
        """Catch up with a match that has been given these replies."""
        state, given = self._state, list(replies)
        while state.logged < ahead._state.logged:
            entry, self._coming = ahead._state.log[state.logged], read_ply(ahead._state, state.logged)
            event = self._coming[0]
            text = None if event.action is None else str(event.action)
            reply = Reply(event.seat, text, 0.0)
            if given and given[0].seat == event.seat and (given[0].fault is None) == (text is not None):
                reply = given.pop(0) if text is None else structs.replace(given.pop(0), text=text)
            is_last = state.logged + len(self._coming) == ahead._state.logged
            list_legal(state, self._loop.moves)
            yield Step(state.turn, [reply], changes if is_last else _NO_CHANGES)
            replay_entry(state, entry)
            self._ejected_on = ahead._ejected_on[:]
        self._told = ahead._told[:]

    def turn(self) -> int:
        return self._state.turn

    def opening(self, seat: int) -> bytes:
        board = self._state.board
        lines = [tile.line() for tile in board.tiles] + [port.line() for port in board.ports]
        return framed_opening("catan", self._setup, seat, lines)

    def to_move(self) -> Sequence[int]:
        return () if self._state.phase == OVER else _MOVERS[self._state.actor]

    def frame(self, seat: int) -> bytes:
        return wire.frame(self._state, seat, self._told[seat], self._loop.moves)

    def choose(self, seat: int) -> bytes:
        try:
            if not self._covers:
                return reply_of(self._loop.next_move(0))
            if getattr(self._setup.players[seat], "is_person", False):
                return reply_of(self._loop.pickers[seat].pick(self._loop.views[seat]))
            return reply_of(self._covers[seat].next_move(self._loop))
        except BadDecision as error:
            return error.reply.encode(errors="replace")

    def objection(self, seat: int, reply: bytes) -> str | None:
        try:
            self._checked(reply)
        except UsageError as error:
            return str(error)
        return None

    def advance(self, replies: Mapping[int, bytes]) -> Mapping[int, Fault]:
        faults: dict[int, Fault] = {}
        for seat, reply in replies.items():
            self._told[seat] = self._state.logged
            try:
                apply(self._state, self._checked(reply), BY_CHANCE)
            except UsageError as error:
                unreadable = isinstance(error, UnreadableAction)
                faults[seat] = Fault("protocol" if unreadable else "illegal", self._state.turn, str(error))
                self.eject(seat)
        self._play_to_stop()
        self._step_start, self._step_end = self._step_end, self._state.logged
        return faults

    def eject(self, seat: int) -> None:
        if self._ejected_on[seat] == _NEVER:
            # Bots that never got to start went out together, whatever was played for them meanwhile.
            self._ejected_on[seat] = self._state.turn if self._step_end else 0
            eject(self._state, seat)
            self._play_to_stop()

    def play_out(self) -> Mapping[int, Fault]:
        faults: dict[int, Fault] = {}
        while self._state.phase != OVER:
            try:
                self._loop.run(0)
            except BadDecision as error:
                self._step_end = self._state.logged
                faults.update(self.advance({self._state.actor: error.reply.encode(errors="replace")}))
        self._step_start = self._step_end = self._state.logged
        return faults

    def closing(self, seat: int) -> bytes:
        standings = self.standings()
        lines = wire.frame(self._state, seat, self._told[seat], Moves()).decode().splitlines()[1:]
        return framing.closing([each.rank for each in standings], [each.score for each in standings], lines)

    def scene(self) -> bytes:
        if self._scenes is None:
            self._scenes = SceneBuilder(self._state)
        return self._scenes.whole(self._step_start)

    def changes(self) -> bytes:
        assert self._scenes is not None, "take the scene before its changes"
        return self._scenes.changes(self._step_start)

    def standings(self) -> Sequence[Standing]:
        standings = []
        for seat in self._state.seats:
            rank: i64 = 1
            for other in self._state.seats:
                if self._merit(other.index) > self._merit(seat.index):
                    rank += 1
            standings.append(Standing(rank, seat.score()))
        return standings

    def __reduce__(self) -> tuple[Any, ...]:
        """For hooks in another process to read. The players stay behind, and so does the luck."""
        setup = Setup(self._setup.seats, self._setup.seed, self._setup.options, self._setup.clock)
        return CatanMatch, (setup,), (self.game, list(self._ejected_on), self._step_start)

    def __setstate__(self, saved: tuple[Game, list[int], int]) -> None:
        self.game, ejected_on, self._step_start = saved
        self._state, self._loop = self.game.state, self.game.loop()
        self._ejected_on = vec[i64](ejected_on)

    def _play_to_stop(self) -> None:
        state, loop = self._state, self._loop
        if self._asks_only_choices:
            loop.run(EVERY_SEAT)
            return
        while state.phase != OVER and not is_asked(state, loop.moves):
            apply(state, loop.next_move(0), BY_CHANCE)
        list_legal(state, loop.moves)

    def _merit(self, seat: i64) -> i64:
        """The winner, then the others by score, then ejected seats, the earliest last."""
        state = self._state
        if self._ejected_on[seat] != _NEVER or state.winner == NOBODY:
            return self._ejected_on[seat]
        return 2 * _NEVER if seat == state.winner else _NEVER + state.seats[seat].score()

    def _checked(self, reply: bytes) -> i64:
        code = code_of(reply.decode("utf-8", "replace"))
        # Release 0.1.0 asked only for real choices, so its bots may answer ACCEPT without looking.
        if self._state.phase != OVER and is_forced(self._state, self._loop.moves):
            return self._loop.moves.codes[0]
        self._loop.check(code)
        return code
