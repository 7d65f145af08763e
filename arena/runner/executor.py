"""Where tasks are played: in this process, in a pool of workers, or on a cluster."""

from abc import ABC, abstractmethod

from arena.runner.tasks import Outcome, Task, Worker

Report = tuple[Task, list[Outcome] | None]
"""A task and its outcomes, or None where its worker died."""


class Executor(ABC):
    """Plays each task that it is given, once. What to make of a failure is up to the `Runner`."""

    @property
    @abstractmethod
    def capacity(self) -> int:
        """How many tasks run at once."""

    @property
    def depth(self) -> int:
        """How many tasks it takes before one must end."""
        return self.capacity

    @abstractmethod
    def start(self, task: Task) -> None: ...

    @abstractmethod
    def wait(self, timeout: float | None) -> list[Report]:
        """The tasks that have ended, which may be none."""

    @abstractmethod
    def close(self) -> None:
        """Abandon what is unfinished, and end every process that was started."""


class InProcess(Executor):
    """Plays a task in the caller's thread, during `wait`, whatever the timeout."""

    capacity = 1

    def __init__(self, worker: Worker | None = None) -> None:
        self._worker = worker or Worker()

    def start(self, task: Task) -> None:
        self._task = task

    def wait(self, timeout: float | None) -> list[Report]:
        return [(self._task, self._worker.play(self._task))]

    def close(self) -> None:
        self._worker.close()
