"""A learner's matches against enemies of any kind, under the referee's clocks and limits."""

import warnings
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

from numpy.random import Generator

from arena.errors import UsageError
from arena.games.interface import Clock, Match
from arena.games.registry import find_game, parse_options
from arena.match.bots import BotLike, ExternalPlayer, build, resolve
from arena.match.referee import Referee
from arena.match.table import Table
from arena.process.limits import Limits
from arena.text import printable


class _Learner(ExternalPlayer):
    name = "learner"
    line = b""

    def reply(self, match: Match, seat: int) -> bytes:
        return self.line


class _Abandoned(Exception):
    pass


class Enemies:
    """The enemies sit after the learner in the order given. Any further keyword is a game option.

    `players` has the enemies' player objects where all of them run in this process, and is None otherwise.
    """

    def __init__(
        self,
        game: str,
        enemies: Sequence[BotLike],
        seat: int | None = None,
        *,
        turn_timeout: float | None = 2.0,
        init_timeout: float | None = 30.0,
        time_bank: float = 0.0,
        memory: int | None = 4096,
        sandbox: bool = False,
        **options: Any,
    ) -> None:
        self.game = rules = find_game(game)
        if not isinstance(enemies, list | tuple) or len(enemies) + 1 not in rules.seats:
            counts = " or ".join(str(seats - 1) for seats in rules.seats)
            raise UsageError(f"`enemies` is a list of {counts} bots for {game}, not {enemies!r}")
        self.seats = len(enemies) + 1
        if seat is not None and seat not in range(self.seats):
            raise UsageError(f"`seat` is None for a random one, or from 0 to {len(enemies)}, not {seat!r}")
        self.options = parse_options(rules, options)
        if self.options.turn_limit < self.seats:
            raise UsageError(f"with a turn limit below {self.seats}, some seat would never move")
        players = [resolve(rules, enemy).player for enemy in enemies]
        self.players = None if any(player is None for player in players) else players
        limits = Limits(memory, sandbox)
        for enemy in enemies:
            build(enemy, limits)
        self._enemies, self._fixed_seat = enemies, seat
        self._referee = Referee(rules, Clock(turn_timeout, init_timeout, time_bank), limits)
        self._learner = _Learner()
        self._hosting = ExitStack()

    def draw(self, rng: Generator) -> tuple[int, int]:
        """The seed of a match, and the learner's seat in it."""
        seed, seat = divmod(int(rng.integers(self.seats << self.game.seed_bits)), self.seats)
        return seed, seat if self._fixed_seat is None else int(self._fixed_seat)

    def begin(self, seed: int, seat: int) -> Match:
        """Start a match, and play it up to the learner's first turn."""
        self._abandon()
        bots = seated(self._learner, self._enemies, seat)
        self._table: Table = self._hosting.enter_context(self._referee.hosting(bots, seed, self.options))
        self._seat, self._faulty = seat, set[int]()
        self._play_enemies()
        return self._table.match

    def play(self, reply: str) -> None:
        """Play a legal reply, and on to the learner's next turn."""
        self._learner.line = reply.encode()
        self._table.step()
        self._play_enemies()

    def close(self) -> None:
        self._abandon()
        self._referee.close()

    def _play_enemies(self) -> None:
        table = self._table
        while (movers := table.match.to_move()) and self._seat not in movers:
            table.step()
        for seat in table.seats:
            # Training against a bot that has crashed must not go unnoticed.
            if seat.fault and seat.number not in self._faulty:
                self._faulty.add(seat.number)
                cause = f"{seat.bot.command} was ejected ({seat.fault.kind}): {seat.fault.detail}"
                warnings.warn(printable(cause), RuntimeWarning, stacklevel=2)
        if not movers:
            self._hosting.close()

    def _abandon(self) -> None:
        with suppress(_Abandoned), self._hosting:
            raise _Abandoned


def seated(learner: Any, enemies: Sequence[Any], seat: int) -> list[Any]:
    behind = len(enemies) - seat
    return [*enemies[behind:], learner, *enemies[:behind]]
