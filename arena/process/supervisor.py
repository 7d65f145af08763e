"""The process that stands between the arena and one bot, so that no bot outlives its match.

A supervisor starts its bot, adopts the bot's orphans and watches their memory. It kills them all when told to
or when its socket closes, as it does however the arena dies. Then it waits for its next bot.

It runs without site-packages and starts for every `arena run`, so it imports little.
"""

import errno
import fcntl
import marshal
import os
import select
import signal
import socket
import struct
import sys
import termios
import time
from collections.abc import Iterable
from contextlib import suppress

from arena.process import tree
from arena.process.spawn import spawn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.process.sandbox.confinement import Confinement

GRACE_SECONDS = 0.5
# Without /proc, each check scans every process of the machine.
CHECK_SECONDS = 0.02 if tree.HAS_PROC else 0.2

# An order is a length and that many marshalled bytes. It carries the arena's end of the bot's stdout, the
# bot's three pipes, and for a debugged bot the user's input. Length 0 says stop.
NUMBER = struct.Struct("=I")
# A report is a kind, a number and the `perf_counter` time that it tells of.
REPORT = struct.Struct("=cqd")
# These kinds end a bot. After FAILED, the supervisor's stderr has the cause.
LAUNCH_ERRNO, EXIT_STATUS, MEMORY_BYTES, ALL_GONE, FAILED = b"L", b"X", b"M", b"G", b"F"
# These only inform: the most memory held so far, and how many bytes of output the arena has left unread.
PEAK_BYTES, UNREAD_BYTES = b"P", b"U"
# What the arena asks of the fork server: a new supervisor, or to end.
FORK, GOODBYE = b"+", b"-"

# A start that fails for one of these is no fault of the bot's.
MACHINE_TROUBLE = (
    *(errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE),
    *(errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO),
)
_PR_SET_CHILD_SUBREAPER, _PR_SET_PTRACER, _PR_SET_PTRACER_ANY = 36, 0x59616D61, -1  # from linux/prctl.h
_PEAK_STEP = 1.03


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)


def adopt_orphans() -> None:
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def kill(pids: Iterable[int], number: int = signal.SIGKILL) -> None:
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, number)


class Reaper:
    """A process that waits on a socket and on its children at once."""

    def __init__(self, link: socket.socket) -> None:
        self.link = link
        self._woken, self._waker = socket.socketpair()
        self._waker.setblocking(False)
        signal.set_wakeup_fd(self._waker.fileno(), warn_on_full_buffer=False)
        self._poll = select.poll()
        self._poll.register(link, select.POLLIN)
        self._poll.register(self._woken, select.POLLIN)
        self.statuses: dict[int, int] = {}

    def wait(self, seconds: float | None) -> bool:
        """Sleep until a child ends or the link is readable, and say whether it is."""
        ready = dict(self._poll.poll(None if seconds is None else seconds * 1000))
        if self._woken.fileno() in ready:
            self._woken.recv(4096)
        return self.link.fileno() in ready

    def reap(self) -> bool:
        """Collect the children that have ended in `statuses`, and say whether any is left."""
        self.statuses.clear()
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                self.statuses[ended[0]] = os.waitstatus_to_exitcode(ended[1])
        except ChildProcessError:
            return False
        return True

    def end_children(self, grace: float) -> None:
        deadline = time.monotonic() + grace
        while self.reap():
            left = deadline - time.monotonic()
            if left <= 0:
                kill(tree.descendants(os.getpid()))
            if select.select([self._woken], [], [], max(left, 0.005))[0]:
                self._woken.recv(4096)

    def close(self) -> None:
        signal.set_wakeup_fd(-1)
        for each in (self.link, self._woken, self._waker):
            each.close()


class Supervisor(Reaper):
    """Carries out the arena's orders, one bot at a time, and reports what becomes of each."""

    def serve(self) -> None:
        self._forget_bot()
        try:
            adopt_orphans()
            while True:
                self._launch()
                self._watch()
                self._end_bot(GRACE_SECONDS)
                self._report(ALL_GONE, 0)
        except (EOFError, ConnectionError):  # the arena has gone
            pass
        except Exception as error:
            os.write(2, f"{type(error).__name__}: {error}\n".encode(errors="replace"))
            self._report(FAILED, 0)
        finally:
            self._end_bot(GRACE_SECONDS)

    def _forget_bot(self) -> None:
        self._bot = self._memory_limit = self._peak_resident = self._peak = self._unread = 0
        self._stdout = -1
        self._unread_since = 0.0
        self._confinement: Confinement | None = None
        self._processes: dict[int, list[int]] = {}

    def _report(self, kind: bytes, number: int) -> None:
        self.link.sendall(REPORT.pack(kind, number, 0.0))

    def _inform(self, kind: bytes, number: int, when: float = 0.0) -> None:
        """Report, unless the arena has left so much unread that a report which matters might not fit."""
        poll = select.poll()
        poll.register(self.link, select.POLLOUT)
        if poll.poll(0):
            self.link.sendall(REPORT.pack(kind, number, when))

    def _order(self) -> tuple[bytes, list[int]]:
        header, pipes, _, _ = socket.recv_fds(self.link, NUMBER.size, 5)
        if not header:
            raise EOFError
        (left,) = NUMBER.unpack(header)
        body = b""
        while len(body) < left:
            if not (part := self.link.recv(left - len(body))):
                raise EOFError
            body += part
        for pipe in pipes:
            os.set_inheritable(pipe, False)
        return body, pipes

    def _launch(self) -> None:
        body, (self._stdout, *pipes) = self._order()
        command, cpus, self._memory_limit = marshal.loads(body)
        if cpus and sys.platform == "linux":
            os.sched_setaffinity(0, cpus)
        try:
            if isinstance(command, dict):
                self._confinement = _confinement(command)
                self._bot = self._confinement.start(pipes)
            else:
                argv, cwd, env = command
                os.chdir(cwd)
                self._bot = spawn(argv, env, pipes, _allow_debuggers if len(pipes) > 3 else None)
        except OSError as error:
            if error.errno in MACHINE_TROUBLE:
                raise
            self._report(LAUNCH_ERRNO, error.errno or errno.EINVAL)
        # After a failure these stay open, so that the arena hears of it before it sees the end of the output.
        for pipe in pipes:
            os.close(pipe)

    def _watch(self) -> None:
        """Look after the bot until the order to stop it comes."""
        alive, next_check = True, time.monotonic() + CHECK_SECONDS
        while not self.wait(max(0.0, next_check - time.monotonic()) if alive else None):
            alive = self.reap()
            if (status := self.statuses.get(self._bot)) is not None:
                self._report(
                    EXIT_STATUS, self._confinement.exit_status(status) if self._confinement else status
                )
            if alive and time.monotonic() >= next_check:
                self._check()
                next_check = time.monotonic() + CHECK_SECONDS
        self._order()

    def _check(self) -> None:
        self._note_unread_output()
        self._processes = tree.descendants(os.getpid())
        if self._memory_limit < (held := self._measure_memory()) and self._memory_limit:
            self._report(MEMORY_BYTES, held)
            self._end_bot(0)
        elif self._confinement and not self._confinement.enforce_limits(self._processes):
            self._report(EXIT_STATUS, -signal.SIGKILL)
            self._end_bot(0)

    def _note_unread_output(self) -> None:
        """Tell an arena that is held up, as by Ctrl-Z, when the output that waits for it was written."""
        (unread,) = NUMBER.unpack(fcntl.ioctl(self._stdout, termios.FIONREAD, bytes(NUMBER.size)))
        if unread != self._unread:
            self._unread, self._unread_since = unread, time.perf_counter()
        elif unread and self._unread_since:
            self._inform(UNREAD_BYTES, unread, self._unread_since)
            self._unread_since = 0.0

    def _measure_memory(self) -> int:
        """The bytes that the bot holds, or 0 if that can be neither a new peak nor over the limit."""
        held = resident = sum(map(tree.resident_bytes, self._processes))
        if resident <= self._peak_resident * _PEAK_STEP and not 0 < self._memory_limit < resident:
            return 0
        self._peak_resident = max(self._peak_resident, resident)
        if len(self._processes) > 1:  # a fork shares pages, which must count once
            held = sum(map(tree.proportional_bytes, self._processes))
        if held > self._peak:
            self._peak = held
            self._inform(PEAK_BYTES, held)
        return held

    def _end_bot(self, grace: float) -> None:
        self.end_children(grace)
        if sys.platform != "linux" and self._bot:  # orphans went to launchd, not to this process
            kill([-self._bot, *self._processes])
        if self._confinement:
            self._confinement.close()
        if self._stdout >= 0:
            os.close(self._stdout)
        self._forget_bot()


def _allow_debuggers() -> None:
    """Under Yama, as on Ubuntu, only an ancestor could attach."""
    _prctl(_PR_SET_PTRACER, _PR_SET_PTRACER_ANY)


def _confinement(fields: dict[str, object]) -> "Confinement":
    from arena.process.sandbox.confinement import BUBBLEWRAP, Plan

    plan = Plan(**fields)
    if plan.mechanism == BUBBLEWRAP:
        from arena.process.sandbox.bubblewrap import Bubblewrap

        return Bubblewrap(plan)
    from arena.process.sandbox.landlock import Landlock

    return Landlock(plan)
