"""One running bot, as the arena sees it: three pipes that never block, and its supervisor's reports."""

import os
import select
import signal
import socket
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from math import inf
from typing import Literal, NamedTuple

from arena.errors import ArenaError
from arena.process import supervisor, tree
from arena.process.meter import Meter
from arena.process.tree_clock import TreeClock
from arena.text import excerpt

MAX_LINE_BYTES = 1 << 20
MAX_LINES_AHEAD = 10_000
_PIPE_BYTES = 1 << 16
_STATUS_SECONDS = 0.5
_STOP_SECONDS = supervisor.GRACE_SECONDS + 10


class Failure(NamedTuple):
    """Why a bot gave no line."""

    kind: Literal["launch", "crash", "timeout", "protocol", "memory"]
    detail: str


class SandboxError(ArenaError):
    """The sandbox could not be built, which is no fault of the bot's."""

    def __str__(self) -> str:
        return f"the sandbox could not be set up: {self.args[0]}"


class SupervisorLink:
    """The socket to a supervisor, and what it has said of its present bot.

    `reports` are those that end a bot, by kind. `own_failure` makes the error to raise if it fails.
    """

    def __init__(self, link: socket.socket, pid: int, own_failure: Callable[[], ArenaError]) -> None:
        self.socket = link
        self.pid = pid
        self.clock = TreeClock(pid)
        self.lost = False
        self.reports: dict[bytes, int] = {}
        self._own_failure = own_failure
        self._notes: dict[bytes, tuple[int, float]] = {}
        self._confined = False

    @property
    def ended(self) -> bool:
        return self.lost or bool(self.reports)

    @property
    def done(self) -> bool:
        return self.lost or supervisor.ALL_GONE in self.reports

    @property
    def peak_bytes(self) -> int:
        return self._notes.get(supervisor.PEAK_BYTES, (0, 0.0))[0]

    def order(self, body: bytes, pipes: list[int], confined: bool) -> None:
        self.reports, self._notes, self._confined = {}, {}, confined
        socket.send_fds(self.socket, [supervisor.NUMBER.pack(len(body))], pipes)
        self.socket.sendall(body)

    def order_stop(self) -> None:
        with suppress(OSError):
            self.socket.sendall(supervisor.NUMBER.pack(0))

    def close(self) -> None:
        self.socket.close()
        self.clock.forget_bot()

    def read_reports(self) -> None:
        try:
            data = self.socket.recv(supervisor.REPORT.size * 1024, socket.MSG_DONTWAIT)
        except BlockingIOError:
            return
        except ConnectionError:
            data = b""
        self.lost = not data
        for kind, number, when in supervisor.REPORT.iter_unpack(data):
            if kind in (supervisor.PEAK_BYTES, supervisor.UNREAD_BYTES):
                self._notes[kind] = number, when
            else:
                self.reports[kind] = number

    def require_sound(self) -> None:
        """Raise `ArenaError` if the supervisor has failed, unless its bot may have killed it."""
        if supervisor.FAILED in self.reports or (self.lost and self._confined):
            raise self._own_failure()

    def waiting_since(self, started: float, length: int) -> float:
        """The time after `started` at which the supervisor saw a line of this length unread, or infinity."""
        unread, when = self._notes.get(supervisor.UNREAD_BYTES, (0, 0.0))
        return when if unread > length and when > started else inf


class Child:
    """A running bot. `inbox` has the output that has been read and not yet taken by `answer`."""

    def __init__(
        self, link: SupervisorLink, meter: Meter, pipes: list[int], on_stderr: Callable[[bytes], object]
    ) -> None:
        self.supervisor = link
        self.meter = meter
        self.sample_due = 0.0
        self.quick = False  # whether it may share the arena's core in its next match
        self.cpu_seconds: float | None = None
        self.peak_memory_mb: float | None = None
        self._cpu_before_match: float | None = 0.0
        self.on_stderr = on_stderr
        self._stdin, self._stdout, self._stderr = pipes
        for pipe in pipes:
            os.set_blocking(pipe, False)
        self._unsent: bytes | memoryview = b""
        self.inbox = b""
        self.ended = self._hung_up = False
        self.poll = select.poll()
        self.watch(self.poll)

    def watch(self, poll: "select.poll") -> list[int]:
        """Register what is still open. Stdout comes first, so stderr written before a reply is seen."""
        link = -1 if self.supervisor.lost else self.supervisor.socket.fileno()
        readable = [fd for fd in (self._stdout, self._stderr, link) if fd >= 0]
        for fd in readable:
            poll.register(fd, select.POLLIN)
        if not self._unsent:
            return readable
        poll.register(self._stdin, select.POLLOUT)
        return [*readable, self._stdin]

    @property
    def sending(self) -> bool:
        return bool(self._unsent)

    @property
    def has_news(self) -> bool:
        """Whether `answer` may have something to say before anything more is read."""
        return self.ended or bool(self.inbox)

    def send(self, data: bytes | memoryview) -> None:
        """Write what the pipe takes now; `serve` writes the rest."""
        try:
            sent = os.write(self._stdin, data)
        except BlockingIOError:
            sent = 0
        except BrokenPipeError:  # lines that it has already written still count
            sent = len(data)
        self._unsent = b"" if sent == len(data) else memoryview(data)[sent:]

    def serve(self, fd: int) -> bool:
        """Do the one read or write that a poll found possible, and say whether more may follow there."""
        if fd == self._stdout:
            self._read_stdout()
            return self._stdout >= 0
        if fd == self._stderr:
            self._read_stderr()
            return self._stderr >= 0
        if fd == self._stdin:
            self.send(self._unsent)
            return self.sending
        if fd != self.supervisor.socket.fileno():
            return False
        self.supervisor.read_reports()
        if self.supervisor.lost:
            self.poll.unregister(fd)
        if self.supervisor.ended:
            self.ended = True
            self._read_stdout()
        return not self.supervisor.lost

    def _read(self, fd: int) -> bytes | None:
        """What is there; None at the end of the file, which is then closed."""
        try:
            if chunk := os.read(fd, _PIPE_BYTES):
                return chunk
        except BlockingIOError:
            return b""
        self.poll.unregister(fd)
        os.close(fd)
        return None

    def _read_stdout(self) -> None:
        if self._stdout < 0:
            return
        if (chunk := self._read(self._stdout)) is None:
            self._stdout, self.ended = -1, True
        elif len(self.inbox) <= 2 * MAX_LINE_BYTES:
            self.inbox += chunk

    def _read_stderr(self) -> None:
        if self._stderr < 0:
            return
        if (chunk := self._read(self._stderr)) is None:
            self._stderr = -1
        elif chunk:
            self.on_stderr(chunk)

    def answer(self) -> bytes | Failure | None:
        """The next line, or why none will come, or None while it may. Our own failure is raised."""
        if self.ended:
            self.supervisor.require_sound()
            if held := self.supervisor.reports.get(supervisor.MEMORY_BYTES):
                return Failure("memory", f"its processes held {held >> 20} MB, which is over the limit")
        line, newline, rest = self.inbox.partition(b"\n")
        if len(line) > MAX_LINE_BYTES:
            return Failure("protocol", f"a line is over 1 MiB: {excerpt(line)}")
        if rest and (len(rest) > MAX_LINE_BYTES or rest.count(b"\n") > MAX_LINES_AHEAD):
            return Failure("protocol", f"too many lines came ahead of their turns: {excerpt(self.inbox)}")
        if newline and (self.ended or not self._unsent):
            self.inbox, self._unsent = rest, b""
            return line.removesuffix(b"\r")
        return Failure("crash", "") if self.ended else None

    def listen(self, seconds: float) -> None:
        """Wait, for no longer than this, until there is something to read or write, and do it."""
        _listen([self], seconds)

    def silence(self, limit: float) -> Failure:
        if self._unsent:
            return Failure("timeout", f"it stopped reading its input, and did not go on within {limit:g} s")
        return Failure("timeout", f"no reply within {limit:g} s{self._half_line()}")

    def _half_line(self) -> str:
        return f"; it wrote {excerpt(self.inbox)} without a newline" if self.inbox else ""

    def cause_of_end(self) -> Failure:
        """Put a crash in words. This waits a moment for the exit status, so no clock may be running."""
        wait_for([self], lambda child: child.supervisor.ended, _STATUS_SECONDS)
        self._read_stderr()
        if isinstance(failure := self.answer(), Failure) and failure.kind != "crash":
            return failure
        if code := self.supervisor.reports.get(supervisor.LAUNCH_ERRNO):
            return Failure("launch", os.strerror(code))
        if self.status is None:
            how = "its parent process was killed" if self.supervisor.lost else "it closed its stdout"
        elif self.status < 0:
            how = f"it was killed by signal {-self.status} ({signal.strsignal(-self.status)})"
        else:
            how = f"it exited with status {self.status}"
        return Failure("crash", how + self._half_line())

    @property
    def status(self) -> int | None:
        return self.supervisor.reports.get(supervisor.EXIT_STATUS)

    def begin_match(self) -> None:
        """Count CPU time afresh, for a process that is kept for another match."""
        self._cpu_before_match = self.meter.cpu_seconds

    def end_match(self) -> None:
        """Set the match's `cpu_seconds` and the process's `peak_memory_mb`. Only the first call counts."""
        if self._cpu_before_match is None:
            return
        self.meter.sample(in_match=False)
        cpu_seconds, self._cpu_before_match = self.meter.cpu_seconds - self._cpu_before_match, None
        # A match can be over before the supervisor's first check.
        peak_mb = max(self.supervisor.peak_bytes, self.meter.largest_process_bytes()) / (1 << 20)
        self.peak_memory_mb = max(round(peak_mb, 1), self.peak_memory_mb or 0.0) or None
        self.cpu_seconds = round(cpu_seconds, 4) if tree.HAS_PROC else None

    def hang_up(self) -> None:
        """Send end of file. The supervisor kills whatever is left after a short grace."""
        if not self._hung_up:
            self._hung_up = True
            self.end_match()
            self.close_input()
            self.supervisor.order_stop()

    def close_input(self) -> None:
        if self._stdin >= 0:
            os.close(self._stdin)
            self._stdin, self._unsent = -1, b""

    def close(self) -> None:
        self._read_stderr()
        for fd in (self._stdout, self._stderr):
            if fd >= 0:
                os.close(fd)
        self._stdout = self._stderr = -1


def _listen(children: Collection[Child], seconds: float) -> None:
    poll = select.poll()
    owners = {fd: child for child in children for fd in child.watch(poll)}
    for fd, _ in poll.poll(seconds * 1000):
        owners[fd].serve(fd)


def wait_for(children: Collection[Child], done: Callable[[Child], bool], seconds: float) -> bool:
    """Serve these bots until `done` holds for each, and say whether it did in time."""
    deadline = time.monotonic() + seconds
    while (left := [child for child in children if not done(child)]) and time.monotonic() < deadline:
        _listen(left, 0.1)
    return not left


def hang_up_and_wait(children: Collection[Child]) -> bool:
    """Collect these bots' last output, and say whether all their processes ended."""
    for child in children:
        child.hang_up()
    return wait_for(children, lambda child: child.supervisor.done, _STOP_SECONDS)
