"""A progress bar on stderr. Where that is not a terminal, a line now and then."""

import sys
import time
from typing import Self

import typer

WIDTH = 30
LOG_SECONDS = 30.0
REDRAW_SECONDS = 0.1


class Progress:
    """Shows how many matches are done, out of a total unless that is 0. `note` is shown after the count."""

    def __init__(self) -> None:
        self.note = ""
        self._live = sys.stderr.isatty()
        self._start: tuple[float, int] | None = None
        self._next = 0.0
        self._drawn = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if self._start is None:
            self._start, self._next = (now, done), now if self._live else now + LOG_SECONDS
        if now < self._next:
            return
        self._next = now + (REDRAW_SECONDS if self._live else LOG_SECONDS)
        line = f"{done:,}/{total:,}" if total else f"{done:,}"
        if done > self._start[1]:
            rate = (done - self._start[1]) / (now - self._start[0])
            minutes, seconds = divmod(round((total - done) / rate), 60)
            line += f"  {rate:,.1f}/s" + (f"  {minutes}:{seconds:02} left" if total else "")
        line += f"  {self.note}"
        if self._live:
            filled = WIDTH * done // total if total else 0
            # Wrapping is off while it is drawn, so that a narrow terminal does not fill with bars.
            sys.stderr.write(f"\r\x1b[?7l{'━' * filled}{'·' * (WIDTH - filled)} {line}\x1b[K\x1b[?7h")
            sys.stderr.flush()
            self._drawn = True
        else:
            typer.echo(line.rstrip(), err=True)

    def clear(self) -> None:
        """Make way for other output. The bar comes back by itself."""
        if self._drawn:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self._drawn = False
