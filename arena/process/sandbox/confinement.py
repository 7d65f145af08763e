"""One confined bot, as its supervisor starts it and watches over it."""

import errno
import math
import os
import resource
import socket
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import cache
from types import SimpleNamespace

from arena.process import tree

BUBBLEWRAP, LANDLOCK = "bubblewrap", "landlock"
CHECK_SECONDS = 0.1
SETUP_SECONDS = 30
MAX_OPEN_FILES = 512
MAX_NEW_FILES = 20_000
# However many threads a bot keeps busy, together they weigh about this many in the scheduler.
FAIR_THREADS = 2
_WEIGHT_A_NICE_LEVEL = 1.25

# The shell tells the supervisor that the sandbox stands, and waits for its files. Only then does it take the
# bot's pipes, so that no wrapper holds them open, and a wrapper's complaint goes to the supervisor.
_READY = b"ready\n"
# It sets the limits itself: a limit on processes from outside a user namespace counts all of the user's.
# The flag for that one differs among shells. With SIGXFSZ ignored, a write that is too large just fails.
_GATE = (
    "{{ ulimit -u {processes} || ulimit -p {processes}; }} 2>/dev/null && ulimit -f {blocks} &&"
    " ulimit -c 0 && ulimit -n {files} && trap '' XFSZ && echo ready && read go &&"
    ' exec 2>&5 && exec "$@" <&3 >&4 3<&- 4>&- 5>&-'
)


class Plan(SimpleNamespace):
    """All that a supervisor needs to confine one bot.

    Paths are the host's. In the scratch area each stands under `root`, which is empty for bubblewrap.
    `readable` are shown as they are, read-only. `folders`, `files` and `links` are made in the scratch area.
    `tools` has the path of each program that the mechanism needs.
    """

    mechanism: str
    tools: dict[str, str]
    seccomp: bytes
    root: str
    argv: list[str]
    cwd: str
    env: dict[str, str]
    readable: list[str]
    folders: list[str]
    files: list[str]
    links: list[tuple[str, str]]
    scratch_bytes: int
    processes: int


class SetupError(Exception):
    """The sandbox could not be built, before any of the bot's files or code were touched."""


class Confinement(ABC):
    """One bot's sandbox. Each mechanism is a subclass."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.user = _spare_user() if os.geteuid() == 0 else None
        self._stderr = -1
        self._busy_threads = 0.0
        self._next_check = 0.0

    @abstractmethod
    def spawn(self, descriptors: list[int]) -> int:
        """Start `gated_command` in confinement, with these descriptors as 0, 1, 2..."""

    @abstractmethod
    def scratch(self, processes: list[int]) -> str:
        """The supervisor's path to the scratch area of these, the first of which `spawn` returned."""

    @abstractmethod
    def overuse(self, pids: list[int]) -> str | None:
        """What the bot has put in its scratch area that is over a limit."""

    def exit_status(self, status: int) -> int:
        return status

    def close(self) -> None:
        """Call this once all its processes are gone."""
        if self._stderr >= 0:
            os.close(self._stderr)

    def gated_command(self, processes: int, *privileges: str) -> list[str]:
        """The kernel does not cap the processes of root, so root's bots run under a user id of their own."""
        plan, user = self.plan, self.user
        become = [f"--reuid={user}", f"--regid={user}", "--clear-groups", *privileges]
        gate = _GATE.format(
            processes=_allowed(resource.RLIMIT_NPROC, processes),
            blocks=_allowed(resource.RLIMIT_FSIZE, plan.scratch_bytes) // 512,
            files=_allowed(resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        )
        return [
            *([] if user is None else [plan.tools["setpriv"], *become]),
            "/bin/sh",
            "-c",
            gate,
            "sandbox",
            *plan.argv,
        ]

    def start(self, pipes: list[int]) -> int:
        stdin, stdout, stderr = pipes
        self._stderr = os.dup(stderr)
        for pipe in pipes if self.user is not None else ():
            os.fchown(pipe, self.user or 0, -1)  # or it could not open /dev/stderr
        gate, theirs = socket.socketpair()
        with gate:
            gate.settimeout(SETUP_SECONDS)
            try:
                with theirs:
                    pid = self.spawn(
                        [theirs.fileno(), theirs.fileno(), theirs.fileno(), stdin, stdout, stderr]
                    )
                said = b""
                while not said.endswith(_READY) and (part := gate.recv(4096)):
                    said += part
            except OSError as error:
                if error.errno in (errno.E2BIG, errno.EINVAL):  # its command is too long, or has a NUL
                    raise
                raise SetupError(error) from None
            if not said.endswith(_READY):
                raise SetupError(
                    said.decode(errors="replace").strip().partition("\n")[0] or "it ended at once"
                )
            try:
                processes = [pid, *tree.descendants(pid)]
                self._copy_files_in(self.scratch(processes))
                for member in processes:
                    _offer_to_oom_killer(member)
                gate.sendall(b"\n")
            except OSError as error:
                self.explain(f"the sandbox could not be set up: {error}")
                raise
        return pid

    def explain(self, message: str) -> None:
        os.set_blocking(self._stderr, False)
        with suppress(OSError):
            os.write(self._stderr, f"\narena: {message}\n".encode(errors="replace"))

    def _copy_files_in(self, scratch: str) -> None:
        plan = self.plan
        folders = {*plan.folders, *(os.path.dirname(path) for path in (*plan.files, *dict(plan.links)))}
        for path in sorted(folders):
            os.makedirs(scratch + path, exist_ok=True)
        for path in plan.folders:
            self._give_to_bot(scratch + path)
        for path in plan.files:
            with suppress(FileNotFoundError):  # it has gone since its folder was scanned
                self._copy(path, scratch + path)
        for path, target in plan.links:
            os.symlink(target, scratch + path)

    def _copy(self, original: str, path: str) -> None:
        with open(original, "rb", buffering=0) as source, open(path, "xb", buffering=0) as copy:
            status = os.fstat(source.fileno())
            os.fchmod(copy.fileno(), status.st_mode & 0o700 | 0o600)
            while os.sendfile(copy.fileno(), source.fileno(), None, 1 << 30):
                pass
            # Python's bytecode and every build tool go by these times.
            os.utime(copy.fileno(), ns=(status.st_atime_ns, status.st_mtime_ns))
        self._give_to_bot(path)

    def _give_to_bot(self, path: str) -> None:
        if self.user is not None:
            os.lchown(path, self.user, self.user)

    def enforce_limits(self, processes: dict[int, list[int]]) -> bool:
        """Keep the bot to its share of the CPU, and say whether it may go on."""
        if time.monotonic() < self._next_check:
            return True
        threads = [(each, tree.is_runnable(pid, each)) for pid in processes for each in processes[pid]]
        self._share_cpu(threads)
        # Bubblewrap's own two processes are among these.
        crowded = len(threads) > self.plan.processes + 2
        excess = (
            f"over {self.plan.processes} processes and threads" if crowded else self.overuse(list(processes))
        )
        if excess:
            self.explain(f"stopped for having {excess}")
        self._next_check = time.monotonic() + CHECK_SECONDS
        return not excess

    def _share_cpu(self, threads: list[tuple[int, bool]]) -> None:
        self._busy_threads += (sum(busy for _, busy in threads) - self._busy_threads) / 2
        if self._busy_threads <= FAIR_THREADS + 1:
            return
        nice = round(math.log(self._busy_threads / FAIR_THREADS, _WEIGHT_A_NICE_LEVEL))
        nice += os.getpriority(os.PRIO_PROCESS, 0)
        for thread, _ in threads:
            with suppress(OSError):
                if os.getpriority(os.PRIO_PROCESS, thread) < nice:
                    os.setpriority(os.PRIO_PROCESS, thread, nice)


def _allowed(kind: int, wanted: int) -> int:
    """A limit for a bot, within the user's own hard one, which nothing in the sandbox could raise."""
    _, hard = resource.getrlimit(kind)
    return wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)


def _offer_to_oom_killer(pid: int) -> None:
    with suppress(OSError), open(f"/proc/{pid}/oom_score_adj", "wb", buffering=0) as file:
        file.write(b"1000")


@cache
def _spare_user() -> int:
    """A user id for this supervisor alone, high in the range that systemd and containers leave free."""
    with open("/proc/self/uid_map") as file:
        first, _, count = map(int, file.readlines()[-1].split())
    pids = 1 << 22
    return min(first + count - 3, 0x7000_0000 + pids) - os.getpid() % min(pids, count // 16 + 1)
