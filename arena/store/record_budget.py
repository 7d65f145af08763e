"""A limit on the room that records take on disk."""

import heapq
from collections.abc import Callable

WORST_LOSSES = 3
"""How many of a bot's losses are listed, and so worth keeping."""

Priority = tuple[int, ...]


class RecordBudget:
    """Counts the bytes of each match's files, and has those of the lowest priority deleted to make room.

    `delete` is called with a match's number. `used` counts bytes that are there already and must stay.
    """

    def __init__(self, limit: float, delete: Callable[[int], None], used: int = 0) -> None:
        self.limit = limit
        self.used = used
        self._delete = delete
        self._kept: list[tuple[Priority, int, int]] = []

    def add(self, number: int, size: int, priority: Priority) -> None:
        """Count a match's files, whether or not there is room for them."""
        heapq.heappush(self._kept, (priority, number, size))
        self.used += size

    def make_room(self, size: int, priority: Priority) -> bool:
        """Whether `size` more bytes fit. Files of a lower priority are deleted, if that is enough."""
        going, excess = [], self.used + size - self.limit
        while excess > 0 and self._kept and self._kept[0][0] < priority and size <= self.limit:
            going.append(heapq.heappop(self._kept))
            excess -= going[-1][2]
        for entry in going:
            if excess > 0:
                heapq.heappush(self._kept, entry)
            else:
                self._delete(entry[1])
                self.used -= entry[2]
        return excess <= 0
