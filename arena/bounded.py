"""Decodes JSON from a file within a fixed amount of memory.

Three bytes of JSON, `{},`, become some seventy in Python. So each part is weighed before it is decoded.
"""

import re
from itertools import count
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from arena.errors import UsageError

MAX_MEMORY = 880 << 20
VALUE_BYTES = 100  # the most that one value takes in plain dicts and lists, beside its text
_SLICE = 1 << 20
_WIDE_ESCAPE = re.compile(rb"\\u(?:[^0]|0[^0])")

T = TypeVar("T")
S = TypeVar("S", bound=Struct)


class TooLarge(UsageError):
    """A file is past one of the limits of reading. The message says which, to follow the file's name."""


class MemoryBudget:
    """The memory that one file takes: what is kept, and the most that is needed beside it for a moment."""

    def __init__(self, text: bytes) -> None:
        self._kept = self._passing = self._text = 0
        self.keep_text(len(text))

    def keep(self, size: int) -> None:
        self._kept += size
        if self._kept + self._passing > MAX_MEMORY:
            raise TooLarge(f"would take more than the limit of {MAX_MEMORY >> 20} MiB of memory to read")

    def borrow(self, size: int) -> None:
        self._passing = max(self._passing, size)
        self.keep(0)

    def keep_text(self, size: int) -> None:
        """JSON that stays as it is. A reader may write all of it out again."""
        self._text += size
        self._kept += size
        self.borrow(self._text)

    def decode(self, text: bytes, type: type[T], value_bytes: int = VALUE_BYTES) -> T:
        self.borrow(2 * len(text))  # the text, and the decoder's copy of a string with escapes
        self.keep(weigh(text, value_bytes))
        return msgspec.json.decode(text, type=type)


def weigh(text: bytes | Raw, value_bytes: int = VALUE_BYTES) -> int:
    """The most memory that JSON could take once it is decoded. Each `,` `:` `[` and `{` counts as a value."""
    view, values, width = memoryview(text), 0, 1
    for start in range(0, len(view), _SLICE):
        part = view[start : start + _SLICE + 3].tobytes()  # with any escape that begins in the slice
        values += len(part) - len(part.translate(None, b",:[{"))
        # One character past Latin-1 makes every character of its string take up to four bytes.
        if not part.isascii() or _WIDE_ESCAPE.search(part):
            width = 4
    return width * len(view) + values * value_bytes


def decode_list(text: Raw, item: type[S], limit: int, what: str) -> list[S]:
    """Stops at the limit, where `Meta(max_length=...)` would first decode the whole list."""
    numbers = count(1)

    def check(_: S) -> None:
        if next(numbers) > limit:
            raise OverflowError

    counted: Any = msgspec.defstruct(item.__name__, [], bases=(item,), namespace={"__post_init__": check})
    try:
        return msgspec.json.decode(text, type=list[counted])
    except OverflowError:
        raise TooLarge(f"has more than the limit of {limit:,} {what}") from None
