"""The arena's end of its supervisors: it starts bots through them, and keeps them for the next bot."""

import marshal
import os
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Self

from arena.errors import ArenaError
from arena.process import supervisor
from arena.process.child import Child, SupervisorLink
from arena.process.launch import Launch
from arena.process.limits import Limits

if TYPE_CHECKING:
    from arena.process.sandbox.plan import Plan
    from arena.process.sandbox.planner import Mechanism, SandboxPlanner

_FORK_SERVER = (
    "import sys; sys.path += sys.argv[2:]; from arena.process.supervisor import main; main(int(sys.argv[1]))"
)
_SUPERVISOR_PATIENCE_SECONDS = 10.0
_MAX_LOG_BYTES = 64 << 10


class Launcher:
    """Owns every process that it starts: none is left once it is closed, or its own process has died."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._fork_server: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._idle: list[SupervisorLink] = []
        self._children: set[Child] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prepare(self) -> socket.socket:
        """Start the fork server. Done early, its start-up overlaps the caller's."""
        if self._fork_server is not None and self._fork_server[0].poll() is not None:
            self._fork_server[1].close()
            self._fork_server = None
        if self._fork_server is None:
            ours, theirs = socket.socketpair()
            search_path = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
            with theirs:
                process = subprocess.Popen(
                    [sys.executable, "-I", "-S", "-c", _FORK_SERVER, str(os.getpid()), *search_path],
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            self._fork_server = process, ours
        return self._fork_server[1]

    def start(
        self, launch: Launch, on_stderr: Callable[[bytes], None], lineup: Collection[Launch] = ()
    ) -> Child:
        """`lineup` has the bots that it plays with, whose files a confined bot must not see."""
        if launch.confined or self._limits.sandbox:
            plan = self._planner.plan(launch, self._planner.layout(launch, lineup))
            return self._start(vars(plan), on_stderr)
        env = {**os.environb, **{os.fsencode(key): os.fsencode(value) for key, value in launch.env.items()}}
        return self._start((list(launch.argv), launch.cwd, env), on_stderr)

    @cached_property
    def _planner(self) -> "SandboxPlanner":
        from arena.process.sandbox.planner import SandboxPlanner

        return SandboxPlanner(self.mechanism(), self._limits)

    def mechanism(self) -> "Mechanism":
        """How bots are confined here. Raises `UsageError` where they cannot be."""
        self.prepare()
        from arena.process.sandbox.support import choose_mechanism

        return choose_mechanism(self.run)

    def run(self, plan: "Plan", seconds: float, stdout: IO[bytes] | None = None) -> tuple[int | None, str]:
        """Run a confined command without input. Returns its status, None if it was late, and stderr's end."""
        log = bytearray()

        def keep(chunk: bytes) -> None:
            log.extend(chunk)
            del log[:-_MAX_LOG_BYTES]

        child, deadline = self._start(vars(plan), keep, stdout), time.monotonic() + seconds
        try:
            child.close_input()
            while not (child.supervisor.reports or child.supervisor.lost) and time.monotonic() < deadline:
                child.listen(deadline - time.monotonic())
            ended, status = bool(child.supervisor.reports or child.supervisor.lost), child.status
        finally:
            self.stop([child])
        if supervisor.MEMORY_BYTES in child.supervisor.reports:
            keep(f"\narena: stopped for holding over {self._limits.memory_mb} MB of memory\n".encode())
        return 1 if ended and status is None else status, log.decode(errors="replace")

    def _start(
        self, command: object, on_stderr: Callable[[bytes], None], stdout: IO[bytes] | None = None
    ) -> Child:
        memory_limit = (self._limits.memory_mb or 0) << 20
        order = marshal.dumps((command, self._limits.cpus, memory_limit))  # type: ignore[arg-type]
        ours: list[int] = []
        theirs: list[int] = []
        try:
            for bot_reads in (True, False, False):
                readable, writable = os.pipe()
                ours.append(writable if bot_reads else readable)
                theirs.append(readable if bot_reads else writable)
            link = self._free_supervisor()
            link.order(order, theirs if stdout is None else [theirs[0], stdout.fileno(), theirs[2]])
        except OSError as error:
            _close_all(ours)
            raise ArenaError(f"cannot start a bot: {error.strerror} (see ulimit -n and -u)") from None
        finally:
            _close_all(theirs)
        child = Child(link, ours, on_stderr)
        self._children.add(child)
        return child

    def _free_supervisor(self) -> SupervisorLink:
        while self._idle:
            link = self._idle.pop()
            link.read_reports()
            if not link.lost:
                return link
            link.socket.close()
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.prepare(), [b"+"], [theirs.fileno()])
        return SupervisorLink(ours)

    def stop(self, children: Collection[Child]) -> None:
        """Hang up on these bots, and collect their last output until all their processes are gone."""
        for child in children:
            child.hang_up()
        deadline = time.monotonic() + supervisor.GRACE_SECONDS + _SUPERVISOR_PATIENCE_SECONDS
        while (
            left := [child for child in children if not child.supervisor.done]
        ) and time.monotonic() < deadline:
            poll = select.poll()
            owners = {fd: child for child in left for fd in child.watch(poll)}
            for fd, _ in poll.poll(100):
                owners[fd].serve(fd)
        for child in children:
            child.close()
            self._children.discard(child)
            self._release(child.supervisor)

    def _release(self, link: SupervisorLink) -> None:
        if link.done and not link.lost:
            self._idle.append(link)
            return
        if link.pid and not link.lost:  # a bot has stopped its supervisor; the fork server kills what is left
            with suppress(ProcessLookupError):
                os.kill(link.pid, signal.SIGKILL)
        link.socket.close()

    def close(self) -> None:
        self.stop(list(self._children))
        while self._idle:
            self._idle.pop().socket.close()
        if self._fork_server is not None:
            (process, link), self._fork_server = self._fork_server, None
            with link, suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)
            process.wait()


def _close_all(fds: list[int]) -> None:
    for fd in fds:
        os.close(fd)
