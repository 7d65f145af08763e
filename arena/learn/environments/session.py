"""Matches in which some seats are played from outside, by a learner or by a policy."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from copy import copy
from typing import Any

import numpy as np

from arena.errors import IllegalAction, UsageError
from arena.games.interface import Fault, Match, Setup
from arena.learn.datasets.rows import returns
from arena.learn.environments.encoding import Encoding, Info, PolicyBot
from arena.match.bots import BotSpec, ExternalPlayer
from arena.match.table import Table
from arena.runner.tasks import open_referee
from arena.text import printable

Seated = BotSpec | PolicyBot | None
"""Who has a seat. None is an agent of the environment."""
Replies = dict[int, Any]


class _Outside(ExternalPlayer):
    name = "learner"
    replies: Replies = {}

    def reply(self, match: Match, seat: int) -> bytes:
        return bytes(self.replies[seat])


class _Abandoned(Exception):
    pass


class Session(ABC):
    """Plays one match after another, each up to the next point at which a seat outside must move.

    Built-ins and players are asked directly, and programs through the referee, under its clocks and limits.
    `waiting` has the outside seats that are to move, and `seat` is the first agent's. A game's subclass says
    what a seat sees, and how to draw it.
    """

    match: Any
    render_modes = ["ansi", "human", "rgb_array"]
    render_fps = 4

    def __init__(self, encoding: Encoding) -> None:
        self.encoding, self.config = encoding, encoding.config
        self.seat = 0
        self.bots: Sequence[Seated] = ()
        self.policies: dict[int, PolicyBot] = {}
        self.waiting: Sequence[int] = ()
        self._referee = open_referee(self.config)
        self._hosting = ExitStack()
        self._table: Table | None = None
        self._relay = _Outside()
        self._relay_spec = BotSpec.of(self._relay)

    @classmethod
    def batch(cls, encoding: Encoding, count: int) -> "Batch":
        return Batch([cls(encoding) for _ in range(count)])

    @abstractmethod
    def view(self, seat: int) -> Any: ...

    @abstractmethod
    def position(self) -> Any:
        """What a reward function is given."""

    @abstractmethod
    def picture(self, seat: int) -> Any:
        """A Pillow image of what a seat sees."""

    def text(self, seat: int) -> str:
        raise NotImplementedError

    def is_done(self, seat: int) -> bool:
        """Whether the episode of a seat has ended."""
        return not self._movers

    def ending(self, seat: int) -> tuple[float, bool]:
        """The default reward of a seat that is done, and whether the rules ended it and not a limit."""
        return float(returns(standing.rank for standing in self.match.standings())[seat]), True

    def forced_reply(self, seat: int) -> bytes | None:
        """The reply of an outside seat that is asked but has nothing to decide."""
        return None

    def seat_to_move(self, position: Any) -> int:
        """Of a position to go on from. A game that allows that overrides this, and `_start`."""
        raise UsageError(f"{self.config.game.name} cannot be reset to a position")

    def observe(self, seat: int) -> tuple[Any, Any]:
        return self.encoding.observe(self.view(seat))

    def valid_actions(self, mask: Any) -> list[int]:
        """Of the mask that `observe` just gave."""
        actions: list[int] = mask.nonzero()[0].tolist()
        return actions

    def reply(self, seat: int, action: Any) -> tuple[Any, Info]:
        """What `play` takes for an action, with notes for `info`. It may raise `IllegalAction`."""
        return self.encoding.reply(self.view(seat), action)

    def begin(self, seed: int, bots: Sequence[Seated], position: Any = None) -> None:
        """Start a match, or go on from a position. `bots` are by seat."""
        self._abandon()
        self._seat_bots(seed, bots)
        if not any(isinstance(bot, BotSpec) and bot.is_program for bot in bots):
            self._start(self._players(), position)
        elif position is not None:
            raise UsageError(
                "an enemy that is a program cannot join a game halfway: use a built-in or a player"
            )
        else:
            self._table = self._hosting.enter_context(
                self._referee.hosting(self._specs(), seed, self.config.options)
            )
            self.match = self._table.match
            self._play_on(None)

    def play(self, replies: Replies) -> None:
        """Play a reply for each seat in `waiting`, and on until some are waited for again."""
        self._play_on(replies)

    def close(self) -> None:
        self._abandon()
        self._referee.close()

    def _seat_bots(self, seed: int, bots: Sequence[Seated]) -> None:
        self._seed, self.bots, self.seat = seed, bots, bots.index(None)
        self.policies = {seat: bot for seat, bot in enumerate(bots) if isinstance(bot, PolicyBot)}
        self._outside = {seat for seat, bot in enumerate(bots) if not isinstance(bot, BotSpec)}
        self._steps: list[Replies] = []
        self._warned: set[int] = set()

    def _specs(self) -> list[BotSpec]:
        return [bot if isinstance(bot, BotSpec) else self._relay_spec for bot in self.bots]

    def _players(self) -> dict[int, Any]:
        ready = enumerate(self._referee.ready(self._specs()))
        return {seat: bot.player for seat, bot in ready if bot.player is not None}

    def _start(self, players: Mapping[int, Any], position: Any) -> None:
        """Start a match whose enemies are all in this process."""
        if position is not None:
            self.seat_to_move(position)
        self._new_match(players)
        self._play_on(None)

    def _new_match(self, players: Mapping[int, Any]) -> None:
        config = self.config
        self.match = config.game.starter()(
            Setup(len(self.bots), self._seed, config.options, config.clock, players)
        )

    def _play_on(self, replies: Replies | None) -> None:
        while True:
            if replies is not None:
                replies.update(self._forced)
                self._step(replies)
            self._movers: Sequence[int] = self.match.to_move()
            self._forced: Replies = {}
            self.waiting = waiting = []
            for seat in self._movers:
                if seat in self._outside:
                    if (forced := self.forced_reply(seat)) is None:
                        waiting.append(seat)
                    else:
                        self._forced[seat] = forced
            if waiting or self.is_done(self.seat):
                break
            replies = {}
        if self._table is not None:
            self._warn({seat.number: seat.fault for seat in self._table.seats if seat.fault})
            if not self._movers:
                self._hosting.close()

    def _step(self, replies: Replies) -> None:
        if self._table is not None:
            self._relay.replies = replies
            self._table.step()
            return
        for seat in self._movers:
            if seat not in replies:
                replies[seat] = self.match.choose(seat)
        self._steps.append(replies)
        if faults := self.match.advance(replies):
            self._warn(faults)

    def _warn(self, faults: Mapping[int, Fault]) -> None:
        """Training against a bot that has crashed must not go unnoticed."""
        for seat in faults.keys() - self._warned:
            self._warned.add(seat)
            bot, fault = getattr(self.bots[seat], "text", f"seat {seat}"), faults[seat]
            cause = f"{bot} was ejected ({fault.kind}): {fault.detail}"
            warnings.warn(printable(cause), RuntimeWarning, stacklevel=2)

    def _abandon(self) -> None:
        if self._table is not None:
            self._table = None
            with suppress(_Abandoned), self._hosting:
                raise _Abandoned

    def __getstate__(self) -> dict[str, Any]:
        if self._table is not None:
            raise UsageError("an environment cannot be copied once it has started an enemy that is a program")
        played = {"seed": self._seed, "steps": self._steps} if self.bots else {}
        return {"encoding": self.encoding, "bots": self.bots, **played}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """A copy plays the match again. Its enemies are asked too, so that they remember what they did."""
        type(self).__init__(self, saved["encoding"])
        if saved["bots"]:
            self._seat_bots(saved["seed"], saved["bots"])
            self._new_match(players := self._players())
            self._steps = saved["steps"]
            for replies in self._steps:
                for seat in replies.keys() & players.keys():
                    self.match.choose(seat)
                self.match.advance(replies)
            self._play_on(None)


def play_with_policies(moves: list[tuple[Session, Replies]]) -> None:
    """Play each session's replies, and on to its learner's next turn. Each policy is asked in batches."""
    while moves:
        asked: dict[PolicyBot, list[tuple[Session, Replies, int]]] = {}
        for session, replies in moves:
            for seat, bot in session.policies.items():
                if seat in session.waiting:
                    asked.setdefault(bot, []).append((session, replies, seat))
        for bot, seats in asked.items():
            views = [session.view(seat) for session, _, seat in seats]
            for (_, replies, seat), reply in zip(seats, bot.replies(views), strict=True):
                replies[seat] = reply
        for session, replies in moves:
            session.play(replies)
        moves = waiting_for_policies([session for session, _ in moves if session.policies])


def waiting_for_policies(sessions: Sequence[Session]) -> list[tuple[Session, Replies]]:
    return [(each, {}) for each in sessions if each.seat not in each.waiting and not each.is_done(each.seat)]


class Batch:
    """The sessions of a vector environment. A game may subclass it, to step them all in compiled code."""

    def __init__(self, sessions: Sequence[Session]) -> None:
        self.sessions = sessions
        self._masks: Any = None

    def restarted(self, numbers: Sequence[int]) -> None:
        """These sessions have begun another match."""

    def check(self, actions: Any, idle: Collection[int]) -> tuple[Any, dict[int, str], dict[int, Info]]:
        """What `play` takes, and by session: why its action is illegal, and its notes. `idle` ones rest."""
        moves, refusals, notes = {}, {}, {}
        for number, (session, action) in enumerate(zip(self.sessions, actions, strict=True)):
            if number not in idle:
                try:
                    moves[number], notes[number] = session.reply(session.seat, action)
                except IllegalAction as error:
                    refusals[number] = str(error)
        return moves, refusals, notes

    def play(self, moves: Any) -> list[int]:
        """Returns the sessions whose episodes ended."""
        playing = {number: self.sessions[number] for number in moves}
        play_with_policies([(each, {each.seat: moves[number]}) for number, each in playing.items()])
        return [number for number, each in playing.items() if each.is_done(each.seat)]

    def observe(self) -> tuple[Any, Any]:
        views = [each.view(each.seat) for each in self.sessions]
        observations, masks = self.sessions[0].encoding.observe_all(views)
        self._masks = copy(masks)  # the caller's are its own to change
        return observations, masks

    def valid_actions(self) -> list[list[int]]:
        """Of the masks that `observe` just gave."""
        return [each.valid_actions(mask) for each, mask in zip(self.sessions, self._masks, strict=True)]

    def sample(self, rng: np.random.Generator) -> Any:
        """A valid action for each session."""
        return np.array([valid[rng.integers(len(valid))] if valid else 0 for valid in self.valid_actions()])
