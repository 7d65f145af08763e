"""One confined bot, as its supervisor starts it and watches over it."""

import errno
import math
import os
import socket
import time

from arena.process import tree
from arena.process.sandbox.plan import Plan

CHECK_SECONDS = 0.1
SETUP_SECONDS = 30
MAX_OPEN_FILES = 512
MAX_NEW_FILES = 20_000
# However many threads a bot keeps busy, together they weigh about this many in the scheduler.
FAIR_THREADS = 2
_WEIGHT_A_NICE_LEVEL = 1.25

# The shell tells the supervisor that the walls are up, and waits for its files. Only then does it take the
# bot's pipes, so that no wrapper holds them open.
_GATE = 'echo && read go && exec "$@" <&3 >&4 3<&- 4>&-'


class Confinement:
    """A mechanism fills in the methods that raise `NotImplementedError`."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.user = _spare_user() if os.geteuid() == 0 else None
        self._stderr = -1
        self._busy_threads = 0.0
        self._next_check = 0.0

    def spawn(self, descriptors: list[int]) -> int:
        """Start `gated_command` in confinement, with these descriptors as 0, 1, 2..."""
        raise NotImplementedError

    def scratch(self, pid: int) -> str:
        """The supervisor's path to the scratch area of the process that `spawn` returned."""
        raise NotImplementedError

    def overuse(self, pids: list[int]) -> str | None:
        """What the bot has put in its scratch area that is over a limit."""
        raise NotImplementedError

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
        limits = [
            f"--nproc={processes}",
            f"--fsize={plan.scratch_bytes}",
            "--core=0",
            "--nice=0",
            "--rtprio=0",
        ]
        return [
            *([] if user is None else [plan.tools["setpriv"], *become]),
            *(plan.tools["prlimit"], *limits, f"--nofile={MAX_OPEN_FILES}"),
            *("/bin/sh", "-c", _GATE, "sandbox", *plan.argv),
        ]

    def start(self, pipes: list[int]) -> int:
        stdin, stdout, stderr = pipes
        self._stderr = os.dup(stderr)
        for pipe in pipes if self.user is not None else ():
            os.fchown(pipe, self.user or 0, -1)  # or it could not open /dev/stderr
        gate, theirs = socket.socketpair()
        with gate:
            with theirs:
                pid = self.spawn([theirs.fileno(), theirs.fileno(), stderr, stdin, stdout])
            gate.settimeout(SETUP_SECONDS)
            try:
                if not gate.recv(1):
                    raise OSError(errno.ECANCELED, "it ended before the bot could start")
                self._copy_files_in(self.scratch(pid))
                for member in (pid, *tree.descendants(pid)):
                    _offer_to_oom_killer(member)
                gate.sendall(b"\n")
            except OSError as error:
                self.explain(f"the sandbox could not be set up: {error}")
                raise
        return pid

    def explain(self, message: str) -> None:
        os.set_blocking(self._stderr, False)
        try:  # noqa: SIM105
            os.write(self._stderr, f"\narena: {message}\n".encode(errors="replace"))
        except OSError:
            pass

    def _copy_files_in(self, scratch: str) -> None:
        plan = self.plan
        for path in plan.folders:
            os.makedirs(scratch + path, exist_ok=True)
            self._give_to_bot(scratch + path)
        for path in plan.files:
            try:
                source = os.open(path, os.O_RDONLY)
            except FileNotFoundError:
                continue
            try:
                self._copy(source, scratch + path)
            finally:
                os.close(source)
        for path, target in plan.links:
            os.makedirs(os.path.dirname(scratch + path), exist_ok=True)
            os.symlink(target, scratch + path)

    def _copy(self, source: int, path: str) -> None:
        status = os.fstat(source)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        copy = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, status.st_mode & 0o700 | 0o600)
        try:
            while os.sendfile(copy, source, None, 1 << 30):
                pass
            # Python's bytecode and every build tool go by these times.
            os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
        finally:
            os.close(copy)
        self._give_to_bot(path)

    def _give_to_bot(self, path: str) -> None:
        if self.user is not None:
            os.lchown(path, self.user, self.user)

    def enforce_limits(self, pids: list[int]) -> bool:
        """Keep the bot to its share of the CPU, and say whether it may go on."""
        if time.monotonic() < self._next_check:
            return True
        threads = [thread for pid in pids for thread in _thread_states(pid)]
        self._share_cpu(threads)
        # Bubblewrap's own two processes are among these.
        crowded = len(threads) > self.plan.processes + 2
        excess = f"over {self.plan.processes} processes and threads" if crowded else self.overuse(pids)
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
            try:
                if os.getpriority(os.PRIO_PROCESS, thread) < nice:
                    os.setpriority(os.PRIO_PROCESS, thread, nice)
            except OSError:
                pass


def _thread_states(pid: int) -> list[tuple[int, bool]]:
    """Each thread's id, and whether it wants a core."""
    states = []
    try:
        for thread in os.listdir(f"/proc/{pid}/task"):
            try:
                with open(f"/proc/{pid}/task/{thread}/stat", "rb", buffering=0) as file:
                    states.append((int(thread), file.readall().rpartition(b") ")[2].startswith(b"R")))
            except OSError:
                continue
    except OSError:
        pass
    return states


def _offer_to_oom_killer(pid: int) -> None:
    try:
        with open(f"/proc/{pid}/oom_score_adj", "wb", buffering=0) as file:
            file.write(b"1000")
    except OSError:
        pass


def _spare_user() -> int:
    """A user id for this supervisor alone, high in the range that systemd and containers leave free."""
    with open("/proc/self/uid_map") as file:
        first, _, count = map(int, file.readlines()[-1].split())
    pids = 1 << 22
    return min(first + count - 3, 0x7000_0000 + pids) - os.getpid() % min(pids, count // 16 + 1)
