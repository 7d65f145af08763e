"""A CPU clock for a whole tree of processes, which also counts the children that nobody waits for.

/proc keeps nothing of those. Linux has two such clocks that need no root, and a machine may forbid either:

- A control group, which can be made wherever Arena may write to its own; see cgroups(7).
- A task clock that children inherit, unless `kernel.perf_event_paranoid` is over 2; see perf_event_open(2).
  A process leaves it by executing a file that it may not read, so it is the second choice.

The kernel takes about 10 ms to start either. So only a confined bot, which may be hostile, has one from its
start. Any other gets one when it is seen to need it.
"""

import os
import struct
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from arena.process import tree

GROUP_REMEDY = "Start Arena with: systemd-run --user --scope -p Delegate=yes arena ..."
_MOUNTS = ("/sys/fs/cgroup", "/sys/fs/cgroup/unified")  # of version 2, alone or beside version 1
_GROUP_PREFIX = "arena-supervisor-"
# A process that is moved late may fork meanwhile, and so may that child.
_MOVING_ROUNDS = 5
MOST_TASK_CLOCKS = 4  # for one bot. Each takes one of the arena's descriptors

# From asm/unistd.h and linux/perf_event.h.
_PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241, "riscv64": 241}.get(os.uname().machine)
_SOFTWARE, _TASK_CLOCK, _ATTRIBUTE_BYTES, _CLOSE_ON_EXEC = 1, 1, 64, 8
_DISABLED, _INHERIT, _EXCLUDE_KERNEL, _ENABLE_ON_EXEC = 1 << 0, 1 << 1, 1 << 5, 1 << 12


class TreeClock:
    """The CPU time of everything below one supervisor. Only differences between readings mean anything."""

    def __init__(self, supervisor: int) -> None:
        self._supervisor = supervisor
        self._group: Path | None = None
        self._task_clocks: list[int] = []
        self._tried = False

    @property
    def running(self) -> bool:
        return self.complete or bool(self._task_clocks)

    @property
    def complete(self) -> bool:
        """Whether it is the kind that a confined bot cannot leave."""
        return self._group is not None

    def start_before_bot(self) -> None:
        # Disabled until an exec, a task clock leaves out the supervisor itself.
        self._start([self._supervisor], _DISABLED | _ENABLE_ON_EXEC)

    def start_during_match(self, threads: list[int]) -> None:
        self._start(threads, 0)

    def _start(self, threads: list[int], flags: int) -> None:
        if self._tried or self.running:
            return
        self._tried = True
        with suppress(OSError):
            self._group = _make_group(self._supervisor)
        if self._group is None:
            opened = (_open_task_clock(thread, flags) for thread in threads[:MOST_TASK_CLOCKS])
            self._task_clocks = [fd for fd in opened if fd >= 0]

    def seconds(self) -> float:
        """Raises `OSError` if the supervisor has gone."""
        if self._group is None:
            return sum(int.from_bytes(os.read(fd, 8), sys.byteorder) for fd in self._task_clocks) / 1e9
        stat = (self._group / "cpu.stat").read_bytes().split()
        microseconds = int(stat[stat.index(b"usage_usec") + 1])
        return microseconds / 1e6 - time.clock_gettime(tree.cpu_clock(self._supervisor))

    def forget_bot(self) -> None:
        """Close its task clocks. A group serves the supervisor's next bot too."""
        while self._task_clocks:
            os.close(self._task_clocks.pop())
        self._tried = False


def has_groups() -> bool:
    return _own_group() is not None


def has_task_clocks() -> bool:
    if (fd := _open_task_clock(os.getpid(), _DISABLED)) >= 0:
        os.close(fd)
    return fd >= 0


@cache
def _own_group() -> Path | None:
    """Arena's control group, if it may make others there."""
    for line in tree.read("/proc/self/cgroup").decode(errors="surrogateescape").splitlines():
        for group in (Path(mount + line[3:]) for mount in _MOUNTS if line.startswith("0::")):
            # In a container the same path can name a group of the host's, with other limits.
            with suppress(OSError):
                if os.getpid() in _members(group) and os.access(group, os.W_OK):
                    return group
    return None


def _members(group: Path) -> set[int]:
    return set(map(int, (group / "cgroup.procs").read_bytes().split()))


def _make_group(supervisor: int) -> Path | None:
    """Move a supervisor and all below it to a new group. That has no controllers, so it changes no limit."""
    if (own := _own_group()) is None:
        return None
    group = own / f"{_GROUP_PREFIX}{supervisor}"
    with suppress(FileNotFoundError):  # left by an arena that was killed
        group.rmdir()
    group.mkdir()
    moved: set[int] = set()
    for _ in range(_MOVING_ROUNDS):
        listed = [supervisor, *tree.descendants(supervisor)]
        moved |= _members(group)
        if moved.issuperset(listed):
            break
        for pid in listed:
            with suppress(ProcessLookupError):
                (group / "cgroup.procs").write_text(str(pid))
        moved.update(listed)  # a group does not list those that have ended
    return group


def remove_unused_groups() -> None:
    """Those of supervisors that have ended. A process that has never looked for its group does nothing."""
    if _own_group.cache_info().currsize and (own := _own_group()):
        for group in own.glob(f"{_GROUP_PREFIX}*"):
            if not os.path.exists(f"/proc/{group.name.removeprefix(_GROUP_PREFIX)}"):
                with suppress(OSError):
                    group.rmdir()


def _open_task_clock(thread: int, flags: int) -> int:
    """The descriptor of one for a thread and all that it starts from now on, or -1."""
    import ctypes

    if _PERF_EVENT_OPEN is None or sys.platform != "linux":
        return -1
    # An ordinary user must exclude the kernel. That limits only samples: its time is still counted.
    flags |= _INHERIT | _EXCLUDE_KERNEL
    attributes = struct.pack("=IIQ24xQ16x", _SOFTWARE, _ATTRIBUTE_BYTES, _TASK_CLOCK, flags)
    number, *arguments = map(ctypes.c_long, (_PERF_EVENT_OPEN, thread, -1, -1, _CLOSE_ON_EXEC))
    return int(ctypes.CDLL(None).syscall(number, attributes, *arguments))
