"""A process's descendants, and the memory that they hold.

Linux lists a process's children in /proc. psutil scans every process of the machine instead, which is too
slow to repeat while bots are timed, so it serves only where /proc has no such list.
"""

import os

HAS_PROC = os.path.exists(f"/proc/self/task/{os.getpid()}/children")
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


def read(path: str) -> bytes:
    """A file in /proc; empty once its process has gone."""
    try:
        fd = os.open(path, os.O_RDONLY)
        try:
            content = b""
            while part := os.read(fd, 4096):
                content += part
            return content
        finally:
            os.close(fd)
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return b""


def stat(pid: int, thread: int | None = None) -> list[bytes]:
    """The fields of a stat file from the third on, which is the state; see proc_pid_stat(5)."""
    path = f"/proc/{pid}/stat" if thread is None else f"/proc/{pid}/task/{thread}/stat"
    return read(path).rpartition(b") ")[2].split()


def cpu_clock(pid: int) -> int:
    """The id of a process's CPU clock, as clock_getcpuclockid(3) gives it."""
    return ~pid << 3 | 2


def is_runnable(pid: int, thread: int) -> bool:
    """Whether a thread is on a core or waits for one."""
    return stat(pid, thread)[:1] == [b"R"]


def threads(pid: int) -> list[int]:
    try:
        return [int(thread) for thread in os.listdir(f"/proc/{pid}/task")]
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return []


def descendants(root: int, but: "set[int] | tuple[()]" = ()) -> dict[int, list[int]]:
    """The processes below one, parents first, each with its threads. The branches in `but` are left out."""
    if not HAS_PROC:
        return _scan_for_descendants(root, but)
    found: dict[int, list[int]] = {}
    queue, seen = [root], set(but)
    for pid in queue:
        if pid not in seen:  # gVisor lists each thread of a child as a child
            found[pid] = threads(pid)
            seen.update(found[pid], [pid])
            for thread in found[pid]:
                queue += sorted(map(int, read(f"/proc/{pid}/task/{thread}/children").split()))
    del found[root]
    return found


def _scan_for_descendants(root: int, but: "set[int] | tuple[()]") -> dict[int, list[int]]:
    import psutil

    children: dict[int, list[int]] = {}
    for process in psutil.process_iter(["ppid"]):
        if process.pid not in but:
            children.setdefault(process.info["ppid"], []).append(process.pid)
    found = [root]
    for pid in found:
        found += children.pop(pid, [])
    return {pid: [] for pid in found[1:]}


def resident_bytes(pid: int) -> int:
    if HAS_PROC:  # any living thread tells; one that has exited, even the first, reads 0
        pages = (int((read(f"/proc/{pid}/task/{each}/statm") or b"0 0").split()[1]) for each in threads(pid))
        return next(filter(None, pages), 0) * PAGE_BYTES
    import psutil

    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.Error:
        return 0


def proportional_bytes(pid: int) -> int:
    """Resident memory, with each shared page divided among those who share it. This is slow to find."""
    _, found, rest = (read(f"/proc/{pid}/smaps_rollup") if HAS_PROC else b"").partition(b"\nPss:")
    return int(rest.split()[0]) * 1024 if found else resident_bytes(pid)
