# compiled: halite
"""Text that is mostly small numbers, written without a string for each."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

_SPELLED: Final = [b"%d" % number for number in range(1024)]


@final
class Writer:
    """A growing buffer of bytes and numbers."""

    def __init__(self, start: bytes = b"") -> None:
        self._out = BytesWriter()
        self._out.write(start)

    def text(self, text: bytes) -> None:
        self._out.write(text)

    def number(self, number: i64, then: bytes) -> None:
        self._out.write(_SPELLED[number] if 0 <= number < 1024 else str(number).encode())
        self._out.write(then)

    def close(self, bracket: bytes) -> None:
        """End a JSON array or object whose items were each followed by a comma."""
        last = len(self._out) - 1
        if self._out[last] == ord(","):
            self._out.truncate(last)
        self._out.write(bracket)

    def value(self) -> bytes:
        return self._out.getvalue()
