"""The processes that stand between the arena and its bots, so that no bot outlives its match.

The arena starts one *fork server*, which forks a *supervisor* for each bot that runs at a time. A supervisor
starts its bot, adopts the bot's orphans, watches their memory, and kills them all when told to or when its
socket closes, as it does however the arena dies. The fork server kills what a dead supervisor leaves behind.

This runs without site-packages and starts for every `arena run`, so it imports little.
"""

import errno
import marshal
import os
import select
import signal
import socket
import struct
import sys
import time

from arena.process import tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.process.sandbox.confinement import Confinement

GRACE_SECONDS = 0.5
MEMORY_CHECK_SECONDS = 0.02
PARENT_CHECK_SECONDS = 0.25

# An order is a length and that many marshalled bytes, with the bot's three pipes; length 0 says stop.
ORDER = struct.Struct("=I")
# A report is one of these kinds and a number.
REPORT = struct.Struct("=cq")
SUPERVISOR_PID, LAUNCH_ERRNO, EXIT_STATUS, MEMORY_BYTES, ALL_GONE = b"W", b"L", b"X", b"M", b"G"

_PR_SET_CHILD_SUBREAPER = 36
_RESET_SIGNALS = (signal.SIGPIPE, signal.SIGXFSZ)  # Python ignores these, and exec would pass that on


def _adopt_orphans() -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0)


def _kill(pids: list[int]) -> None:
    for pid in pids:
        try:  # noqa: SIM105
            os.kill(pid, signal.SIGKILL)
        except OSError:
            pass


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
        _adopt_orphans()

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
                _kill(tree.descendants(os.getpid()))
            if select.select([self._woken], [], [], max(left, 0.005))[0]:
                self._woken.recv(4096)

    def close(self) -> None:
        signal.set_wakeup_fd(-1)
        for each in (self.link, self._woken, self._waker):
            each.close()


class Supervisor(Reaper):
    def serve(self) -> None:
        self._bot = 0
        self._confinement: Confinement | None = None
        self._seen: list[int] = []
        try:
            self._report(SUPERVISOR_PID, os.getpid())
            while True:
                self._watch(self._launch())
                self._end_bot(GRACE_SECONDS)
                self._report(ALL_GONE, 0)
        finally:
            self._end_bot(GRACE_SECONDS)

    def _report(self, kind: bytes, number: int) -> None:
        self.link.sendall(REPORT.pack(kind, number))

    def _order(self) -> tuple[bytes, list[int]]:
        header, pipes, _, _ = socket.recv_fds(self.link, ORDER.size, 3)
        if not header:
            raise EOFError
        (left,) = ORDER.unpack(header)
        body = b""
        while len(body) < left:
            if not (part := self.link.recv(left - len(body))):
                raise EOFError
            body += part
        return body, pipes

    def _launch(self) -> int:
        """Start the next bot, and return its memory limit."""
        body, pipes = self._order()
        command, cpus, memory_limit = marshal.loads(body)
        try:
            for pipe in pipes:
                os.set_inheritable(pipe, False)
            if cpus and sys.platform == "linux":
                os.sched_setaffinity(0, cpus)
            if isinstance(command, dict):
                self._confinement = _confinement(command)
                self._bot = self._confinement.start(pipes)
            else:
                argv, cwd, env = command
                os.chdir(cwd)
                self._bot = _spawn(argv, env, pipes)
        except (OSError, ValueError) as error:
            self._report(LAUNCH_ERRNO, getattr(error, "errno", None) or errno.EINVAL)
        finally:
            for pipe in pipes:
                os.close(pipe)
        return int(memory_limit)

    def _watch(self, memory_limit: int) -> None:
        alive, next_check = True, time.monotonic() + MEMORY_CHECK_SECONDS
        while not self.wait(MEMORY_CHECK_SECONDS if alive else None):
            alive = self.reap()
            if self._bot in self.statuses:
                status = self.statuses[self._bot]
                self._report(
                    EXIT_STATUS, self._confinement.exit_status(status) if self._confinement else status
                )
            if alive and time.monotonic() >= next_check:
                self._seen = tree.descendants(os.getpid())
                if memory_limit and (held := tree.memory_over(self._seen, memory_limit)):
                    self._report(MEMORY_BYTES, held)
                    self._end_bot(0)
                elif self._confinement and not self._confinement.enforce_limits(self._seen):
                    self._report(EXIT_STATUS, -signal.SIGKILL)
                    self._end_bot(0)
                next_check = time.monotonic() + MEMORY_CHECK_SECONDS
        self._order()

    def _end_bot(self, grace: float) -> None:
        self.end_children(grace)
        if sys.platform != "linux" and self._bot:  # orphans went to launchd, not to this process
            _kill([-self._bot, *self._seen])
        if self._confinement:
            self._confinement.close()
        self._bot, self._seen, self._confinement = 0, [], None


def _confinement(fields: dict[str, object]) -> "Confinement":
    from arena.process.sandbox.plan import BUBBLEWRAP, Plan

    plan = Plan(**fields)
    if plan.mechanism == BUBBLEWRAP:
        from arena.process.sandbox.bubblewrap import Bubblewrap

        return Bubblewrap(plan)
    from arena.process.sandbox.landlock import Landlock

    return Landlock(plan)


def _spawn(argv: list[str], env: dict[bytes, bytes], pipes: list[int]) -> int:
    actions = [(os.POSIX_SPAWN_DUP2, pipe, number) for number, pipe in enumerate(pipes)]
    try:
        return os.posix_spawn(argv[0], argv, env, file_actions=actions, setsid=True, setsigdef=_RESET_SIGNALS)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
    return _spawn(["/bin/sh", *argv], env, pipes)  # a script without #!, as a shell would run it


class ForkServer(Reaper):
    def serve(self, arena: int) -> None:
        supervisors: set[int] = set()
        # A fork of the arena may hold the link open after the arena has died.
        while os.getppid() == arena:
            if self.wait(PARENT_CHECK_SECONDS):
                _, links, _, _ = socket.recv_fds(self.link, 1, 1)
                if not links:
                    break
                supervisors.add(self._fork(links[0]))
            self.reap()
            if self.statuses:
                supervisors -= self.statuses.keys()
                for orphan in set(tree.children(os.getpid())) - supervisors:
                    _kill([orphan, *tree.descendants(orphan)])
        self.end_children(GRACE_SECONDS + 0.2)

    def _fork(self, link: int) -> int:
        if pid := os.fork():
            os.close(link)
            return pid
        try:
            self.close()
            os.set_inheritable(link, False)
            Supervisor(socket.socket(fileno=link)).serve()
        finally:
            os._exit(0)


def main(arena: int) -> None:
    """Be the fork server. Its link to the arena is stdin."""
    # Handled, not ignored: a bot would inherit that. A signal to every process must not stop the clean-up.
    for number in (signal.SIGCHLD, signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    link = socket.socket(fileno=os.dup(0))
    os.dup2(1, 0)
    try:
        ForkServer(link).serve(arena)
    finally:
        os._exit(0)
