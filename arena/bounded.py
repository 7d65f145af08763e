"""Decodes JSON from a file within a fixed amount of memory.

Three bytes of JSON, `{},`, become some seventy in Python. So each part is weighed before it is decoded.
"""

from itertools import count
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from arena.errors import UsageError

MAX_MEMORY = 768 << 20
VALUE_BYTES = 64
_SLICE = 1 << 20

T = TypeVar("T")
S = TypeVar("S", bound=Struct)


class TooLarge(UsageError):
    """A file is past one of the limits of reading. The message says which, to follow the file's name."""


class MemoryBudget:
    """The memory that is left for one file. Its text counts twice, as a reader may write it out again."""

    def __init__(self, text: bytes) -> None:
        self._left = MAX_MEMORY - 2 * len(text)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise TooLarge(f"would take more than the limit of {MAX_MEMORY >> 20} MiB of memory to read")

    def decode(self, text: bytes, type: type[T], value_bytes: int = VALUE_BYTES) -> T:
        """`value_bytes` is the most that one value of the type can take, beside its text."""
        # One character past Latin-1 makes every character of its string take up to four bytes.
        is_narrow = text.isascii() and text.count(b"\\u") == text.count(b"\\u00")
        self.spend(len(text) * (1 if is_narrow else 4) + count_values(text) * value_bytes)
        return msgspec.json.decode(text, type=type)


def count_values(text: bytes | Raw) -> int:
    """At least as many as the JSON has keys and values: its commas, colons and opening brackets."""
    view = memoryview(text)
    slices = (view[start : start + _SLICE].tobytes() for start in range(0, len(view), _SLICE))
    return sum(len(part) - len(part.translate(None, b",:[{")) for part in slices)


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
