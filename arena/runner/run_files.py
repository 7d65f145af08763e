"""The records and fault logs of one run."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from arena.games.record import Result
from arena.runner.tasks import Outcome
from arena.store.record_budget import WORST_LOSSES, RecordBudget

ORDINARY, BAD_LOSS, FAULT = range(3)
# Room is left for what matters more, since a resumed run deletes nothing that was there before it.
_SHARES = {ORDINARY: 0.8, BAD_LOSS: 0.9}


class RunFiles:
    """Writes a run's files within a budget: faults first, then each bot's worst losses, then the rest.

    Only a fault displaces anything, and only files that this object wrote. `used` counts bytes that are
    there already. `forget` hears a match's number before its files go.
    """

    def __init__(
        self,
        directory: str | os.PathLike[str],
        budget_mb: float,
        used: int = 0,
        forget: Callable[[int], None] = lambda number: None,
    ) -> None:
        self._directory = directory
        self._budget = RecordBudget(budget_mb * 2**20, self._delete, used)
        self._forget = forget
        self._paths: dict[int, str] = {}
        self._worst: dict[int, list[tuple[int, float]]] = defaultdict(list)
        self.left_out = 0
        """Matches whose files did not fit, or were displaced."""

    def keep(self, outcome: Outcome, lineup: Sequence[int]) -> int:
        """Write a match's files if they fit, note their paths in its result, and return their size."""
        size = len(outcome.record or b"") + sum(len(log.encode()) for log in outcome.logs.values())
        if not size:
            return 0
        from arena.match.records import save_encoded

        budget, priority = self._budget, FAULT if outcome.logs else self._rate_losses(outcome.result, lineup)
        if priority == FAULT:
            fits = budget.make_room(size, (FAULT,))
        else:
            fits = budget.used + size <= budget.limit * _SHARES[priority]
        if not fits:
            self.left_out += 1
            return 0
        save_encoded(outcome.result, outcome.record, outcome.logs, self._directory)
        budget.add(outcome.number, size, (priority,))
        if outcome.result.replay:
            self._paths[outcome.number] = outcome.result.replay
        return size

    def _rate_losses(self, result: Result, lineup: Sequence[int]) -> int:
        priority, best = ORDINARY, max(player.score for player in result.players)
        for entrant, player in zip(lineup, result.players, strict=True):
            worst, badness = self._worst[entrant], (player.rank, best - player.score)
            if player.rank > 1 and (len(worst) < WORST_LOSSES or badness > worst[0]):
                worst[:] = sorted([*worst, badness])[-WORST_LOSSES:]
                priority = BAD_LOSS
        return priority

    def _delete(self, number: int) -> None:
        self._forget(number)
        Path(self._paths.pop(number)).unlink(missing_ok=True)
        self.left_out += 1
