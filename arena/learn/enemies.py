"""A learner's matches against enemies of any kind, under the referee's clocks and limits."""

import warnings
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

from numpy.random import Generator

from arena.errors import UsageError
from arena.games.interface import Match
from arena.match.bots import BotLike, ExternalPlayer, resolve, specs_of
from arena.match.building import all_built
from arena.match.config import MatchConfig
from arena.match.table import Table
from arena.runner.tasks import open_referee
from arena.text import printable


class _Learner(ExternalPlayer):
    name = "learner"
    line = b""

    def reply(self, match: Match, seat: int) -> bytes:
        return self.line


class _Abandoned(Exception):
    pass


class Enemies:
    """The bots that a learner plays, and the match that it is in with them.

    They sit after the learner in the order given. `players` has their player objects where all of them run
    in this process, and is None otherwise.
    """

    def __init__(self, config: MatchConfig, enemies: Sequence[BotLike], seat: int | None) -> None:
        self.game, self.options = game, _ = config.game, config.options
        if not isinstance(enemies, list | tuple) or len(enemies) + 1 not in game.seats:
            counts = " or ".join(str(seats - 1) for seats in game.seats)
            raise UsageError(f"`enemies` is a list of {counts} bots for {game.name}, not {enemies!r}")
        self.seats = len(enemies) + 1
        if seat is not None and seat not in range(self.seats):
            raise UsageError(f"`seat` is None for a random one, or from 0 to {len(enemies)}, not {seat!r}")
        if self.options.turn_limit < self.seats:
            raise UsageError(f"with a turn limit below {self.seats}, some seat would never move")
        self._enemies, self._fixed_seat = all_built(specs_of(enemies), config.limits), seat
        players = [resolve(game, enemy).player for enemy in self._enemies]
        self.players = None if any(player is None for player in players) else players
        self._referee = open_referee(config)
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
