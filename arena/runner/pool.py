"""Worker processes on this machine.

They are fresh interpreters, not forks: a fork would inherit the store's lock and the state of the
caller's threads. Each has its own session, so Ctrl-C reaches only the parent.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection, Pipe
from multiprocessing.connection import wait as wait_for_any

from arena.errors import ArenaError, UsageError
from arena.runner.executor import Executor, Report
from arena.runner.tasks import Outcome, Task, Worker, refuse

EXIT_PATIENCE = 5.0
_BOOT = "import sys; sys.path[:] = sys.argv[2:]; from arena.runner.pool import serve; serve(int(sys.argv[1]))"


class _Process:
    """One worker, and the task that it is playing."""

    def __init__(self, cpus: Sequence[int]) -> None:
        self.task: Task | None = None
        try:
            self.link, theirs = Pipe()
            with theirs:
                self.process = subprocess.Popen(
                    [sys.executable, "-c", _BOOT, str(theirs.fileno()), *map(os.path.abspath, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=2,  # what a player prints must not land among the results
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
        except OSError as error:
            raise ArenaError(f"cannot start a worker: {error.strerror} (see ulimit -n and -u)") from None
        if cpus and sys.platform == "linux":
            os.sched_setaffinity(self.process.pid, cpus)

    def stop(self) -> None:
        if self.task is not None:
            self.process.terminate()
        self.link.close()

    def reap(self, patience: float) -> None:
        with self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(patience)
            self.process.kill()


class ProcessPool(Executor):
    """Up to `jobs` workers, started as they are needed. `pins` has the cores of each, and of its bots."""

    def __init__(self, jobs: int, pins: Sequence[Sequence[int]] = ()) -> None:
        self._pins = pins or [()] * jobs
        self._processes: dict[int, _Process] = {}

    @property
    def capacity(self) -> int:
        return len(self._pins)

    def close(self) -> None:
        processes, self._processes = self._processes.values(), {}
        for process in processes:
            process.stop()
        deadline = time.monotonic() + EXIT_PATIENCE
        for process in processes:
            process.reap(max(0.0, deadline - time.monotonic()))

    def start(self, task: Task) -> None:
        message = pickled(task)
        busy = {slot for slot, process in self._processes.items() if process.task}
        slot = next(slot for slot in range(self.capacity) if slot not in busy)
        if slot in self._processes and self._processes[slot].process.poll() is not None:
            self._remove(slot)
        if slot not in self._processes:
            self._processes[slot] = _Process(self._pins[slot])
        self._processes[slot].task = task
        with suppress(OSError):  # a death shows when the answer is awaited
            self._processes[slot].link.send_bytes(message)

    def wait(self, timeout: float | None) -> list[Report]:
        busy = {slot: process for slot, process in self._processes.items() if process.task}
        ready = wait_for_any([process.link for process in busy.values()], timeout)
        reports: list[Report] = []
        for slot, process in busy.items():
            if process.link in ready and (task := process.task):
                try:
                    answer = process.link.recv()
                except (EOFError, OSError):
                    answer = None
                    self._remove(slot)
                if isinstance(answer, ArenaError):
                    answer = refuse(task, answer)
                reports.append((task, answer))
                process.task = None
        return reports

    def _remove(self, slot: int) -> None:
        process = self._processes.pop(slot)
        process.stop()
        process.reap(0)


def pickled(task: object) -> bytes:
    import cloudpickle  # type: ignore[import-untyped]

    try:
        message: bytes = cloudpickle.dumps(task)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise UsageError(f"a player cannot be sent to a worker ({error}): use one job") from None
    return message


def serve(descriptor: int) -> None:
    """Be a worker until the link closes."""
    threading.Thread(target=_die_with_parent, daemon=True).start()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    os.set_inheritable(descriptor, False)
    with Connection(descriptor) as link, closing(Worker()) as worker, suppress(EOFError, OSError):
        while True:
            link.send(_answer(worker, link.recv_bytes()))


def _answer(worker: Worker, message: bytes) -> list[Outcome] | ArenaError:
    try:
        return worker.play(pickle.loads(message))
    except ArenaError as error:
        return error
    except Exception:
        return ArenaError(f"a worker failed:\n{traceback.format_exc().rstrip()}")


def _die_with_parent() -> None:
    """Stdin is a pipe that only the parent holds. The supervisors then kill the bots."""
    os.read(0, 1)
    os._exit(1)
