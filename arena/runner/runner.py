"""The runner: it plays every match that Arena scores, be it a single one or one of a contest's.

Its owner says which matches are wanted, and stores their outcomes. The runner keeps the workers busy, and
decides whether a result counts: not if the machine spoilt the match, nor if a bot was edited during it.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Self

from msgspec import structs

from arena.match.bots import BotSpec
from arena.runner.executor import Executor, Report
from arena.runner.tasks import MatchRequest, Outcome, Task, Wanted, unscored

if TYPE_CHECKING:
    from arena.runner.versions import Versions

MAX_ATTEMPTS = 3
WORKER_DIED = "its worker died"
# Long enough to hide the cost of a hand-over, and short enough for even load and a live progress bar.
TASK_SECONDS = 0.05
MAX_TASK_MATCHES = 512
# How far the workers may run ahead of a slow match, in windows. Their outcomes wait in memory.
MAX_LEAD = 32


class Runner:
    """Plays requested matches on an executor, which it closes. For one thread at a time.

    Every request that is submitted comes out of `collect` exactly once. A match that the machine spoilt is
    played again, after a call of `on_retry`, and comes out unscored if no attempt succeeds. With
    `versions`, `collect` raises `VersionChanged` before it would give a result of a bot that has changed.
    """

    def __init__(
        self,
        executor: Executor,
        wanted: Wanted = Wanted(),  # noqa: B008 (it is frozen)
        on_retry: Callable[[Outcome], None] = lambda outcome: None,
        versions: "Versions | None" = None,
    ) -> None:
        self.executor = executor
        self.unfinished = 0
        """Requests that were submitted and have not been collected."""
        self._wanted = wanted
        self._on_retry = on_retry
        self._versions = versions
        self._waiting: deque[MatchRequest] = deque()
        self._retries: deque[MatchRequest] = deque()
        self._running = self._finished = 0
        self._task_size = 1
        self._started = time.perf_counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.executor.close()

    @property
    def window(self) -> int:
        """How many unfinished matches keep every worker busy. It is larger where matches are quick."""
        return 2 * self.executor.capacity * self._task_size

    def submit(self, *requests: MatchRequest) -> None:
        """Queue matches. They begin in `collect`."""
        self.unfinished += len(requests)
        self._waiting += requests

    def collect(self, timeout: float | None = None) -> list[Outcome]:
        """Wait for some task to end, and return the outcomes that are final, which may be none."""
        self._dispatch()
        final = []
        for task, outcomes in self._checked(self._wait(timeout)):
            outcomes = outcomes or [unscored(request, WORKER_DIED) for request in task.requests]
            for request, outcome in zip(task.requests, outcomes, strict=True):
                if outcome.unscored and not outcome.error and outcome.attempts < MAX_ATTEMPTS:
                    self._on_retry(outcome)
                    self._retries.append(structs.replace(request, attempt=outcome.attempts + 1))
                else:
                    final.append(outcome)
        self.unfinished -= len(final)
        self._note_pace(len(final))
        self._dispatch()
        return final

    def in_order(self, requests: Iterable[MatchRequest]) -> Iterator[list[Outcome]]:
        """Play requests that are numbered 0, 1, 2..., and yield runs of their outcomes in that order."""
        remaining = iter(requests)
        early: dict[int, Outcome] = {}
        delivered = 0
        while True:
            if len(early) <= MAX_LEAD * self.window:
                self.submit(*islice(remaining, max(0, self.window - self.unfinished)))
            if not self.unfinished:
                return
            early.update((outcome.number, outcome) for outcome in self.collect())
            ready = []
            while delivered in early:
                ready.append(early.pop(delivered))
                delivered += 1
            if ready:
                yield ready

    def _wait(self, timeout: float | None = None) -> list[Report]:
        reports = self.executor.wait(timeout) if self._running else []
        self._running -= len(reports)
        return reports

    def _wait_for_all(self) -> list[Report]:
        reports = []
        while self._running:
            reports += self._wait()
        return reports

    def _checked(self, reports: list[Report]) -> list[Report]:
        """Where a file of a bot has changed, all running matches end before it is asked who wrote it."""

        def bots() -> Iterator[BotSpec]:
            return (bot for task, _ in reports for request in task.requests for bot in request.programs())

        def replay() -> None:
            for task, _ in reports:
                while self._running >= self.executor.depth:
                    self._wait()
                self.executor.start(Task(task.requests, Wanted()))
                self._running += 1
            self._wait_for_all()

        if self._versions and self._versions.look_changed(bots()):
            reports += self._wait_for_all()
            self._versions.require_unchanged(bots(), replay)
        return reports

    def _note_pace(self, finished: int) -> None:
        self._finished += finished
        pace = self._finished / self.executor.capacity / (time.perf_counter() - self._started)
        self._task_size = max(1, min(int(pace * TASK_SECONDS), MAX_TASK_MATCHES))

    def _dispatch(self) -> None:
        while (self._retries or self._waiting) and self._running < self.executor.depth:
            # A retry goes alone, so that a match which kills its worker takes no other down again.
            source = self._retries or self._waiting
            share = -(-len(source) // self.executor.capacity)
            size = 1 if self._retries else min(self._task_size, share)
            self.executor.start(Task([source.popleft() for _ in range(size)], self._wanted))
            self._running += 1
