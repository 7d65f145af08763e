"""The arena's end of its wardens: it starts bots through them, and keeps them for the next bot."""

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
from pathlib import Path

from arena.errors import ArenaError
from arena.process import warden
from arena.process.child import Child, WardenLink
from arena.process.launch import Launch
from arena.process.limits import Limits

_CHIEF = "import sys; sys.path += sys.argv[2:]; from arena.process.warden import main; main(int(sys.argv[1]))"
_WARDEN_PATIENCE_SECONDS = 10.0


class Launcher:
    """Owns every process that it starts: none is left once it is closed, or its own process has died."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._chief: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._idle: list[WardenLink] = []
        self._children: set[Child] = set()

    def prepare(self) -> socket.socket:
        """Start the chief. Done early, its start-up overlaps the caller's."""
        if self._chief is not None and self._chief[0].poll() is not None:
            self._chief[1].close()
            self._chief = None
        if self._chief is None:
            ours, theirs = socket.socketpair()
            search_path = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
            with theirs:
                process = subprocess.Popen(
                    [sys.executable, "-I", "-S", "-c", _CHIEF, str(os.getpid()), *search_path],
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            self._chief = process, ours
        return self._chief[1]

    def start(self, launch: Launch, on_stderr: Callable[[bytes], None]) -> Child:
        if launch.confined or self._limits.sandbox:
            raise ArenaError("the sandbox is not available")
        env = {**os.environb, **{os.fsencode(key): os.fsencode(value) for key, value in launch.env.items()}}
        memory_limit = (self._limits.memory_mb or 0) << 20
        order = marshal.dumps((list(launch.argv), launch.cwd, env, self._limits.cpus, memory_limit))
        ours: list[int] = []
        theirs: list[int] = []
        try:
            for bot_reads in (True, False, False):
                readable, writable = os.pipe()
                ours.append(writable if bot_reads else readable)
                theirs.append(readable if bot_reads else writable)
            link = self._free_warden()
            link.order(order, theirs)
        except OSError as error:
            _close_all(ours)
            raise ArenaError(f"cannot start a bot: {error.strerror} (see ulimit -n and -u)") from None
        finally:
            _close_all(theirs)
        child = Child(link, ours, on_stderr)
        self._children.add(child)
        return child

    def _free_warden(self) -> WardenLink:
        while self._idle:
            link = self._idle.pop()
            link.read_reports()
            if not link.lost:
                return link
            link.socket.close()
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.prepare(), [b"+"], [theirs.fileno()])
        return WardenLink(ours)

    def stop(self, children: Collection[Child]) -> None:
        """Hang up on these bots, and collect their last output until all their processes are gone."""
        for child in children:
            child.hang_up()
        deadline = time.monotonic() + warden.GRACE_SECONDS + _WARDEN_PATIENCE_SECONDS
        while (
            left := [child for child in children if not child.warden.done]
        ) and time.monotonic() < deadline:
            poll = select.poll()
            owners = {fd: child for child in left for fd in child.watch(poll)}
            for fd, _ in poll.poll(100):
                owners[fd].serve(fd)
        for child in children:
            child.close()
            self._children.discard(child)
            self._release(child.warden)

    def _release(self, link: WardenLink) -> None:
        if link.done and not link.lost:
            self._idle.append(link)
            return
        if link.pid and not link.lost:  # a bot has stopped its warden; the chief kills what is left
            with suppress(ProcessLookupError):
                os.kill(link.pid, signal.SIGKILL)
        link.socket.close()

    def close(self) -> None:
        self.stop(list(self._children))
        while self._idle:
            self._idle.pop().socket.close()
        if self._chief is not None:
            (process, link), self._chief = self._chief, None
            with link, suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)
            process.wait()


def _close_all(fds: list[int]) -> None:
    for fd in fds:
        os.close(fd)
