"""A bot's ties to the outside, the same in every game: the wire, the log file and annotations."""

from __future__ import annotations

import io
import os
import sys

TYPE_CHECKING = False  # importing typing would double a bot's start-up time
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Self


class Log(io.TextIOBase):
    """`bot-SEAT-XXXXXXXX.log` in the current folder: made at the first write, and never shared.

    What cannot be written there goes to stderr.
    """

    def __init__(self) -> None:
        self.seat = 0
        self._file: io.TextIOWrapper | None = None

    def write(self, text: str) -> int:
        try:
            if self._file is None:
                name = f"bot-{self.seat}-{os.urandom(4).hex()}.log"
                self._file = open(name, "x", buffering=1, encoding="utf-8")  # noqa: SIM115
            return self._file.write(text)
        except OSError:
            return sys.stderr.write(text)


class Link:
    """Takes stdout for the wire, and sends whatever else is written to it to stderr."""

    _shared: Link | None = None

    def __init__(self) -> None:
        self.readline = sys.stdin.buffer.readline
        self.log = Log()
        self._wire = os.dup(1)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr

    @classmethod
    def shared(cls) -> Link:
        if cls._shared is None:
            cls._shared = cls()
        return cls._shared

    def send(self, line: bytes) -> None:
        rest = line + b"\n"
        try:
            while rest:
                rest = rest[os.write(self._wire, rest) :]
        except BrokenPipeError:
            sys.exit()


class Bot:
    """What the `Game` of every game offers."""

    def __init__(self) -> None:
        self._link = Link.shared()

    @classmethod
    def init(cls, name: str | None = None) -> Self:
        """Read the setup and send the name. To warm up first, leave the name out and call `ready`."""
        game = cls()
        if name is not None:
            game.ready(name)
        return game

    def ready(self, name: str) -> None:
        self._link.send(name.encode())

    def log(self, *values: object) -> None:
        """Write a line to this bot's log file. `print` goes to stderr, which the record keeps."""
        print(*values, file=self._link.log)

    def note(self, text: str = "", at: Iterable[float] = (), color: str = "") -> None:
        """Show text or a colour in the viewer, on a cell or point `(x, y)`, a node `(id,)` or the turn."""
        _annotate({"text": text, "at": list(at), "color": color})

    def metric(self, name: str, value: float) -> None:
        """Report a number; batch summaries show its mean."""
        _annotate({"metric": name, "value": value})

    def _opening(self, game: str, marker: str) -> Callable[[], bytes]:
        """A `readline` for the opening. Exits if the config lacks the string that marks the game."""
        config = self._link.readline()
        if config and f'"{marker}"'.encode() not in config:
            sys.exit(f"this bot is for {game} games: check --game")
        unread = [config]
        return lambda: unread.pop() if unread else self._link.readline()


def _annotate(annotation: dict[str, object]) -> None:
    import json

    sys.stderr.write(f"@arena {json.dumps(annotation, default=float)}\n")  # such as NumPy's numbers
    sys.stderr.flush()
