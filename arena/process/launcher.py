"""The arena's end of its supervisors: it starts bots through them, and keeps them for the next bot."""

import marshal
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Self

from arena.errors import ArenaError
from arena.process import supervisor
from arena.process.child import Child, SandboxError, SupervisorLink, hang_up_and_wait, wait_for
from arena.process.launch import Launch
from arena.process.limits import Limits
from arena.process.meter import Meter
from arena.process.tree_clock import remove_unused_groups

if TYPE_CHECKING:
    from arena.process.sandbox.confinement import Plan
    from arena.process.sandbox.planner import Mechanism, SandboxPlanner

_FORK_SERVER = (
    "import sys; sys.path += sys.argv[2:]; from arena.process.fork_server import main; main(int(sys.argv[1]))"
)
_FORK_SECONDS = 60
_MAX_LOG_BYTES = 64 << 10


class Launcher:
    """Starts and stops bots. None of their processes outlives `close`, or the arena's own death."""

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
            self._stop_fork_server()
        if self._fork_server is None:
            ours, theirs = socket.socketpair()
            search_path = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
            with theirs:
                process = subprocess.Popen(
                    [sys.executable, "-I", "-S", "-c", _FORK_SERVER, str(os.getpid()), *search_path],
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                )
            ours.settimeout(_FORK_SECONDS)
            self._fork_server = process, ours
        return self._fork_server[1]

    def start(
        self, launch: Launch, on_stderr: Callable[[bytes], object], lineup: Collection[Launch] = ()
    ) -> Child:
        """`lineup` has the bots that it plays with, whose files a confined bot must not see."""
        if launch.confined or self._limits.sandbox:
            plan = self._planner.plan(launch, self._planner.layout(launch, lineup))
            return self._start(vars(plan), on_stderr, clocked=True)
        env = {**os.environb, **{os.fsencode(key): os.fsencode(value) for key, value in launch.env.items()}}
        return self._start((list(launch.argv), launch.cwd, env), on_stderr, extra=[0] * launch.debugged)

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

        child = self._start(vars(plan), keep, stdout)
        try:
            child.close_input()
            ended = wait_for([child], lambda child: child.supervisor.ended, seconds)
            child.supervisor.require_sound()
            status = child.status
        finally:
            self.stop([child])
        if supervisor.MEMORY_BYTES in child.supervisor.reports:
            keep(f"\narena: stopped for holding over {self._limits.memory_mb} MB of memory\n".encode())
        return 1 if ended and status is None else status, log.decode(errors="replace")

    def _start(
        self,
        command: object,
        on_stderr: Callable[[bytes], object],
        stdout: IO[bytes] | None = None,
        extra: Collection[int] = (),
        clocked: bool = False,
    ) -> Child:
        memory_limit = (self._limits.memory_mb or 0) << 20
        order = marshal.dumps((command, self._limits.cpus, memory_limit))  # type: ignore[arg-type]
        try:
            with ExitStack() as ours, ExitStack() as theirs:
                link = self._free_supervisor()
                ours.callback(link.close)
                if clocked:
                    link.clock.start_before_bot()
                meter = Meter(link.pid, link.clock)
                reads, stdin = _pipe(theirs, ours)
                output, writes = _pipe(ours, theirs)
                stderr, complains = _pipe(ours, theirs)
                writes = writes if stdout is None else stdout.fileno()
                link.order(order, [output, reads, writes, complains, *extra], isinstance(command, dict))
                ours.pop_all()
        except OSError as error:
            raise ArenaError(f"cannot start a bot: {error.strerror} (see ulimit -n and -u)") from None
        child = Child(link, meter, [stdin, output, stderr], on_stderr)
        self._children.add(child)
        return child

    def _free_supervisor(self) -> SupervisorLink:
        while self._idle:
            link = self._idle.pop()
            link.read_reports()
            if not link.lost:
                return link
            link.close()
        fork_server = self.prepare()
        assert self._fork_server is not None
        self._fork_server[0].send_signal(signal.SIGCONT)  # a bot outside the sandbox may have stopped it
        ours, theirs = socket.socketpair()
        # On macOS a socket in transit is lost if its sender closes it, so it stays open until the answer.
        with theirs, suppress(ConnectionError, TimeoutError):
            socket.send_fds(fork_server, [supervisor.FORK], [theirs.fileno()])
            if answer := fork_server.recv(supervisor.NUMBER.size):
                return SupervisorLink(ours, supervisor.NUMBER.unpack(answer)[0], self._own_failure)
        ours.close()
        raise self._own_failure()

    def _own_failure(self) -> ArenaError:
        """The error for a fork server or a supervisor that has failed. They share one stderr."""
        said = b""
        if self._fork_server and (stderr := self._fork_server[0].stderr):
            os.set_blocking(stderr.fileno(), False)
            said = (stderr.read() or b"").strip()
        cause = said.rpartition(b"\n")[2].decode(errors="replace") or "it was killed or stopped"
        if cause.startswith("SetupError: "):
            return SandboxError(cause.partition(" ")[2])
        return ArenaError(f"the process that runs bots for Arena has failed: {cause}")

    def stop(self, children: Collection[Child]) -> None:
        """Hang up on these bots, and collect their last output until all their processes are gone."""
        hang_up_and_wait(children)
        for child in children:
            child.close()
            self._children.discard(child)
            self._release(child.supervisor)

    def _release(self, link: SupervisorLink) -> None:
        if link.done and not link.lost:
            link.clock.forget_bot()
            self._idle.append(link)
            return
        if not link.lost:  # a bot has stopped its supervisor; the fork server kills what is left
            supervisor.kill([link.pid])
        link.close()

    def close(self) -> None:
        self.stop(list(self._children))
        while self._idle:
            self._idle.pop().close()
        self._stop_fork_server()
        remove_unused_groups()

    def _stop_fork_server(self) -> None:
        if self._fork_server is not None:
            (process, link), self._fork_server = self._fork_server, None
            with process, link, suppress(OSError):
                process.send_signal(signal.SIGCONT)
                link.sendall(supervisor.GOODBYE)
                link.shutdown(socket.SHUT_RDWR)


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    readable, writable = os.pipe()
    reader.callback(os.close, readable)
    writer.callback(os.close, writable)
    return readable, writable
