"""The turn loop of every game that uses `arena_protocol.framing`."""

from __future__ import annotations

import sys

from arena_protocol import framing
from arena_sdk.link import Bot

TYPE_CHECKING = False  # importing typing would double a bot's start-up time
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Self


class FramedGame(Bot):
    """A game fills in `GAME`, `_read_setup`, `_read_frame` and `end_turn`."""

    GAME: str

    def __init__(self) -> None:
        super().__init__()
        readline = self._opening(self.GAME, marker=self.GAME)
        try:
            self.config, self.players, self.seat, setup = framing.read_opening(readline)
        except EOFError:
            sys.exit()
        self._link.log.seat = self.seat
        self.ranks: list[int] = []
        self.scores: list[float] = []
        self._stays = False
        self._read_setup(setup)

    @classmethod
    def matches(cls, name: str | None = None) -> Iterator[Self]:
        """One game after another, for as long as the arena keeps this process."""
        while True:
            game = cls.init(name)
            game._stays = True
            yield game
            game._link.send(framing.AGAIN)

    def next_turn(self) -> bool:
        """Wait for the next frame. At the end this exits quietly or, under `matches`, returns False."""
        try:
            lines = framing.read_block(self._link.readline)
        except EOFError:
            sys.exit()
        if lines[0] != framing.END:
            self._read_frame(lines)
            return True
        self.ranks, self.scores, rest = framing.read_closing(lines)
        self._read_ending(rest)
        if not self._stays:
            sys.exit()
        return False

    def _read_setup(self, lines: Sequence[bytes]) -> None:
        raise NotImplementedError

    def _read_frame(self, lines: Sequence[bytes]) -> None:
        raise NotImplementedError

    def _read_ending(self, lines: Sequence[bytes]) -> None:
        """The game's own lines of the last frame, where it has any."""
