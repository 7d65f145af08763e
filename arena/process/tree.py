"""A process's descendants, and what they use.

Linux lists a process's children directly. psutil scans every process instead, which is too slow to
repeat while bots are timed, so it serves only where /proc has no such list.
"""

import os

HAS_CHILD_LISTS = os.path.exists(f"/proc/self/task/{os.getpid()}/children")
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
# Parts of the names of the kernel functions in which a thread waits for a pipe, a lock, a child or a signal.
_IDLE_WAITS = (b"pipe_read", b"ep_poll", b"epoll", b"futex", b"do_wait", b"sigsuspend", b"sigtimedwait")


def _read(path: str) -> bytes:
    """A file in /proc; empty once its process has gone."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""


def _threads(pid: int) -> list[str]:
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def children(pid: int) -> list[int]:
    if HAS_CHILD_LISTS:
        return [int(child) for thread in _threads(pid) for child in _read(f"{thread}/children").split()]
    import psutil

    try:
        return [child.pid for child in psutil.Process(pid).children()]
    except psutil.Error:
        return []


def descendants(pid: int) -> list[int]:
    found = children(pid)
    for member in found:
        found += children(member)
    return found


def _resident_bytes(pid: int) -> int:
    if HAS_CHILD_LISTS:  # any living thread tells; one that has exited, even the first, reads 0
        pages = (int((_read(f"{thread}/statm") or b"0 0").split()[1]) for thread in _threads(pid))
        return next(filter(None, pages), 0) * PAGE_BYTES
    import psutil

    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.Error:
        return 0


def _proportional_bytes(pid: int) -> int:
    _, found, rest = _read(f"/proc/{pid}/smaps_rollup").partition(b"\nPss:")
    return int(rest.split()[0]) * 1024 if found else _resident_bytes(pid)


def memory_over(pids: list[int], limit: int) -> int:
    """The bytes that these processes hold together, if that is over the limit; else 0."""
    held = sum(map(_resident_bytes, pids))
    if held > limit and len(pids) > 1:  # a fork shares pages, which must count once
        held = sum(map(_proportional_bytes, pids))
    return held if held > limit else 0


def scheduling(pid: int) -> dict[str, tuple[float, float, bool]]:
    """For each thread below a process: seconds on a core, seconds queued for one, and if it wants one.

    Only Linux tells. A wait that is still going on is not counted yet (sched-stats.rst in its docs).
    """
    threads = {}
    for member in descendants(pid) if HAS_CHILD_LISTS else ():
        for thread in _threads(member):
            runnable = _read(f"{thread}/stat").rpartition(b") ")[2].startswith(b"R")
            if counts := _read(f"{thread}/schedstat").split():
                threads[thread] = (int(counts[0]) / 1e9, int(counts[1]) / 1e9, runnable)
    return threads


def blocked_on_stdin(pid: int) -> bool:
    """Whether a thread below a process sleeps until stdin has more, and the others only wait for that one.

    Only Linux tells. A `tee` in front of a bot that sleeps, or waits for a disk or a server, does not count.
    """
    threads = scheduling(pid)
    waits = {thread: _read(f"{thread}/wchan") for thread in threads}
    idle = all(
        not runnable and any(name in waits[thread] for name in _IDLE_WAITS)
        for thread, (_, _, runnable) in threads.items()
    )
    return idle and any(_awaits_stdin(thread, wait) for thread, wait in waits.items())


def _awaits_stdin(thread: str, wait: bytes) -> bool:
    arguments = [int(word, 16) for word in _read(f"{thread}/syscall").split()[1:5]]
    if len(arguments) < 4:
        return False
    if b"pipe_read" in wait:
        return arguments[0] == 0
    # An event loop, such as Node's, with stdin in its set and no timer running.
    untimed = b"poll" in wait and arguments[3] & 0xFFFFFFFF == 0xFFFFFFFF
    return untimed and b"tfd: 0 " in b" ".join(_read(f"{thread}/fdinfo/{arguments[0]}").split())
