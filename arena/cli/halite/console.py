"""The official log lines: `[info] [TURN] [P0] message`, on stderr."""

import sys

from arena.text import printable

ERROR, WARN, INFO = 1, 2, 3
_LABELS = {ERROR: ("error", "1;31"), WARN: ("warn", "1;33"), INFO: ("info", "36")}


class Console:
    """Prints the levels up to `verbosity`."""

    def __init__(self, verbosity: int) -> None:
        self._verbosity = verbosity

    def log(self, level: int, message: str, seat: int | None = None, turn: int = 0) -> None:
        if level > self._verbosity:
            return
        label, colour = _LABELS[level]
        if sys.stderr.isatty():
            label = f"\x1b[{colour}m{label}\x1b[0m"
        prefix = f"[{label}] " + (f"[{turn}] " if turn else "") + ("" if seat is None else f"[P{seat}] ")
        sys.stderr.write("".join(f"{prefix}{printable(line)}\n" for line in message.split("\n")))
