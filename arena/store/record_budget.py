"""Records and logs on disk, within a budget."""

import heapq
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from arena.games.record import Result
from arena.runner.tasks import Outcome

WORST_LOSSES = 3
ORDINARY, BAD_LOSS, FAULT = range(3)
# Room is left for what matters more, since a resumed run deletes nothing that was there before it.
_SHARES = {ORDINARY: 0.8, BAD_LOSS: 0.9, FAULT: 1.0}


class Shelf:
    """Keeps faults first, then each bot's worst losses, then the rest.

    Only a fault displaces anything, and only files that this shelf wrote or was given to `adopt`.
    `used` counts bytes that are there already. `forget` hears a match's number before its files go.
    """

    def __init__(
        self,
        directory: str | os.PathLike[str],
        budget_mb: float,
        used: int = 0,
        forget: Callable[[int], None] = lambda number: None,
    ) -> None:
        self._directory = directory
        self._budget = budget_mb * 2**20
        self._used = used
        self._forget = forget
        self._expendable: list[tuple[int, int, int, str]] = []
        self._expendable_bytes = 0
        self._worst: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self.left_out = 0
        """Matches whose files did not fit, or were displaced."""

    def keep(self, outcome: Outcome, lineup: Sequence[int]) -> int:
        """Write a match's files if they fit, note their paths in its result, and return their size."""
        size = len(outcome.record or b"") + sum(len(log.encode()) for log in outcome.logs.values())
        if not size:
            return 0
        from arena.match.records import save_encoded

        priority = FAULT if outcome.logs else self._rate_losses(outcome.result, lineup)
        if priority == FAULT:
            self._make_room(size)
        if self._used + size > self._budget * _SHARES[priority]:
            self.left_out += 1
            return 0
        save_encoded(outcome.result, outcome.record, outcome.logs, self._directory)
        self._used += size
        if priority != FAULT and outcome.result.replay:
            self.adopt(outcome.number, size, outcome.result.replay, priority)
        return size

    def adopt(self, number: int, size: int, path: str, priority: int = ORDINARY) -> None:
        """Let a fault displace this record, which `used` counts."""
        heapq.heappush(self._expendable, (priority, number, size, path))
        self._expendable_bytes += size

    def _rate_losses(self, result: Result, lineup: Sequence[int]) -> int:
        priority, best = ORDINARY, max(player.score for player in result.players)
        for entrant, player in zip(lineup, result.players, strict=True):
            worst, badness = self._worst[entrant], (player.rank, best - player.score)
            if player.rank > 1 and (len(worst) < WORST_LOSSES or badness > worst[0]):
                worst[:] = sorted([*worst, badness])[-WORST_LOSSES:]
                priority = BAD_LOSS
        return priority

    def _make_room(self, size: int) -> None:
        while self._used + size > self._budget >= self._used + size - self._expendable_bytes:
            _, number, freed, path = heapq.heappop(self._expendable)
            self._forget(number)
            Path(path).unlink(missing_ok=True)
            self._used -= freed
            self._expendable_bytes -= freed
            self.left_out += 1
