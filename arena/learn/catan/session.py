"""Catan's matches for the environments. Among bots in this process, a step never leaves compiled code."""

from collections.abc import Collection, Mapping, Sequence
from operator import index
from typing import Any

import numpy as np
from librt.random import Random
from librt.vecs import vec
from mypy_extensions import i64

from arena.errors import UsageError
from arena.games.catan.features.names import ACTION_NAMES
from arena.games.catan.features.stepping import LearnerSeat, play_all, refusals, sample_all, valid_lists
from arena.games.catan.library.game import Game, View, reset_players
from arena.learn.catan.observations import ObservationBuffer
from arena.learn.catan.picture import picture
from arena.learn.environments.encoding import Info, not_an_action
from arena.learn.environments.session import Batch, Replies, Seated, Session


class CatanSession(Session):
    """Plays a `Game` itself, unless an enemy is a program. `learner` keeps the first agent's observation.

    It does so in place `slot` of `buffer`, which the sessions of a batch share.
    """

    game: Game
    learner: LearnerSeat

    def __init__(self, encoding: Any, buffer: ObservationBuffer | None = None, slot: int = 0) -> None:
        super().__init__(encoding)
        self._buffer, self._slot = buffer or ObservationBuffer(encoding.seats, encoding.representation), slot
        self.is_direct = False
        """Whether the learner is the only seat outside, and no enemy is a program."""

    @classmethod
    def batch(cls, encoding: Any, count: int) -> Batch:
        buffer = ObservationBuffer(encoding.seats, encoding.representation, count)
        return _CatanBatch([cls(encoding, buffer, slot) for slot in range(count)], buffer)

    def view(self, seat: int) -> View:
        return self.game.view(seat)

    def position(self) -> Game:
        return self.game

    def picture(self, seat: int) -> Any:
        return picture(self.view(seat))

    def text(self, seat: int) -> str:
        return str(self.view(seat))

    def is_done(self, seat: int) -> bool:
        return self.learner.over if self._table is None else super().is_done(seat)

    def ending(self, seat: int) -> tuple[float, bool]:
        winner = self.game.winner
        return (0.0, False) if winner is None else (1.0 if winner == seat else -1.0, True)

    def forced_reply(self, seat: int) -> bytes | None:
        """A match asks wherever hidden cards might have given a choice."""
        view = self.match.game.view(seat)
        return actions[0].encode() if len(actions := view.actions()) == 1 and not view.offers_left else None

    def seat_to_move(self, position: Any) -> int:
        return int(self._checked(position).state.actor)

    def observe(self, seat: int) -> tuple[Any, Any]:
        if seat != self.seat:
            return super().observe(seat)
        return self._buffer.observation(), self._buffer.mask.copy()

    def valid_actions(self, mask: Any) -> list[int]:
        return self.learner.encoder.valid_actions()

    def reply(self, seat: int, action: Any) -> tuple[Any, Info]:
        if not self.is_direct:
            return super().reply(seat, action)
        try:
            return self.learner.check(index(action)), {}
        except (TypeError, OverflowError):
            raise not_an_action(action, len(ACTION_NAMES)) from None

    def begin(self, seed: int, bots: Sequence[Seated], position: Any = None) -> None:
        super().begin(seed, bots, position)
        if self._table is not None:
            self._sit(self.match.game)

    def play(self, replies: Replies) -> None:
        if self.is_direct:
            self.learner.play(replies[self.seat])
        elif self._table is None:
            self.game.apply(replies[self.waiting[0]].decode())
            self._wait()
        else:
            super().play(replies)
            self.learner.look()

    def _start(self, players: Mapping[int, Any], position: Any) -> None:
        seated = [players.get(seat) for seat in range(len(self.bots))]
        if position is None:
            self._sit(Game(seated, self._seed, options=self.config.options))
        else:
            reset_players(seated)
            self._sit(self._checked(position).copy(seated, seed=self._seed))

    def _sit(self, game: Game) -> None:
        self.game, self.is_direct = game, self._table is None and len(self._outside) == 1
        encoder = self._buffer.encoders[self._slot]
        encoder.shows_offers = self.config.options.player_trades
        self.learner = LearnerSeat(encoder, game.loop(), self.seat, sum(1 << seat for seat in self._outside))
        if self._table is None:
            self._wait()
        else:
            self.learner.look()

    def _wait(self) -> None:
        self.learner.wait()
        self.waiting = () if self.learner.over else (self.game.state.actor,)

    def _checked(self, position: Any) -> Game:
        if not isinstance(position, Game):
            raise UsageError(f"a position is an arena.games.catan.Game, not {position!r:.80}")
        if len(position.seats) != self.encoding.seats:
            raise UsageError(f"the position has {len(position.seats)} seats, not {self.encoding.seats}")
        if position.over:
            raise UsageError("the position's game is over")
        return position

    def __getstate__(self) -> dict[str, Any]:
        game = {"game": self.game} if self.bots else {}
        return super().__getstate__() | {"buffer": self._buffer, "slot": self._slot, **game}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """A `Game` can be copied as it stands."""
        CatanSession.__init__(self, saved["encoding"], saved["buffer"], saved["slot"])
        if saved["bots"]:
            self._seat_bots(saved["seed"], saved["bots"])
            self._sit(saved["game"])


class _CatanBatch(Batch):
    sessions: Sequence[CatanSession]

    def __init__(self, sessions: Sequence[CatanSession], buffer: ObservationBuffer) -> None:
        super().__init__(sessions)
        self._buffer = buffer
        self._learners: list[Any] = [None] * len(sessions)
        self._indirect: set[int] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        return _CatanBatch, (self.sessions, self._buffer), [n for n, s in enumerate(self.sessions) if s.bots]

    def restarted(self, numbers: Sequence[int]) -> None:
        for number in numbers:
            session = self.sessions[number]
            self._learners[number] = session.learner
            (self._indirect.discard if session.is_direct else self._indirect.add)(number)

    __setstate__ = restarted

    def check(self, actions: Any, idle: Collection[int]) -> tuple[Any, dict[int, str], dict[int, Info]]:
        if self._indirect:
            return super().check(actions, idle)
        numbers = vec[i64](np.ascontiguousarray(actions, np.int64))
        return numbers, refusals(self._learners, numbers, list(idle)), {}

    def play(self, moves: Any) -> list[int]:
        return super().play(moves) if self._indirect else play_all(self._learners, moves)

    def observe(self) -> tuple[Any, Any]:
        return self._buffer.observation(), self._buffer.mask.copy()

    def valid_actions(self) -> list[list[int]]:
        return valid_lists(self._buffer.encoders)

    def sample(self, rng: np.random.Generator) -> Any:
        return np.frombuffer(
            sample_all(self._buffer.encoders, Random(int(rng.integers(1 << 62)))), "<i8"
        ).copy()
