"""Talking to a person. It reads stdin and writes to stderr, so that stdout keeps the result alone."""

import sys
from collections.abc import Callable
from typing import TypeVar

from arena.errors import UsageError
from arena.text import printable

Meaning = TypeVar("Meaning")


def say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)


def ask(prompt: str, understand: Callable[[str], Meaning]) -> Meaning:
    """Asks again for as long as `understand` raises `ValueError`."""
    while True:
        say(prompt, end=" ")
        line = sys.stdin.buffer.readline()
        if not line:
            say("")
            raise UsageError("@human's input has ended before the game did")
        try:
            return understand(line.decode(errors="replace").rstrip())
        except ValueError as error:
            say(f"{printable(str(error))}. Try again.")
