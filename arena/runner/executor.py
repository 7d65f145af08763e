"""Where matches are played. The rule for playing one again is here, the same for every place."""

from abc import ABC, abstractmethod
from collections import deque
from typing import Self

from msgspec import structs

from arena.runner.tasks import WORKER_DIED, Outcome, Task, Worker, unscored

MAX_ATTEMPTS = 3

Report = tuple[Task, list[Outcome] | None]
"""A task and its outcomes, or None where its worker died."""


class Executor(ABC):
    """For one thread at a time. Every fixture that is submitted comes out of `collect` exactly once."""

    def __init__(self) -> None:
        self._queue: deque[Task] = deque()
        self.unfinished = 0
        """Fixtures that were submitted and have not been collected."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    @abstractmethod
    def capacity(self) -> int:
        """How many tasks run at once."""

    @abstractmethod
    def close(self) -> None:
        """Abandon what is unfinished, and end every process that was started."""

    @abstractmethod
    def _dispatch(self) -> None:
        """Start as much of the queue as there is room for."""

    @abstractmethod
    def _wait(self, timeout: float | None) -> list[Report]: ...

    def submit(self, task: Task) -> None:
        self.unfinished += len(task.fixtures)
        self._queue.append(task)
        self._dispatch()

    def collect(self, timeout: float | None = None) -> list[Outcome]:
        """Wait for some task to end, and return the outcomes that are final, which may be none."""
        final = []
        for task, outcomes in self._wait(timeout) if self.unfinished else ():
            outcomes = outcomes or [unscored(task, fixture, WORKER_DIED) for fixture in task.fixtures]
            for fixture, outcome in zip(task.fixtures, outcomes, strict=True):
                if outcome.unscored and not outcome.error and outcome.attempts < MAX_ATTEMPTS:
                    # Alone, so that a match which kills its worker takes no other down again.
                    again = structs.replace(fixture, attempt=outcome.attempts + 1)
                    self._queue.appendleft(structs.replace(task, fixtures=[again]))
                else:
                    final.append(outcome)
        self.unfinished -= len(final)
        self._dispatch()
        return final


class InProcess(Executor):
    """Plays a task in the caller's thread, during `collect`, whatever the timeout."""

    capacity = 1

    def __init__(self) -> None:
        super().__init__()
        self._worker = Worker()

    def close(self) -> None:
        self._worker.close()

    def _dispatch(self) -> None:
        pass

    def _wait(self, timeout: float | None) -> list[Report]:
        task = self._queue.popleft()
        return [(task, self._worker.play(task))]
