"""Whether a bot is waiting for input. Only Linux tells."""

from arena.process import tree

# Parts of the names of the kernel functions in which a thread waits for a pipe, a lock, a child or a signal.
_IDLE_WAITS = (b"pipe_read", b"ep_poll", b"epoll", b"futex", b"do_wait", b"sigsuspend", b"sigtimedwait")


def blocked_on_stdin(supervisor: int) -> bool:
    """Whether one of a bot's threads sleeps until stdin has more, and the others only wait for that one.

    A `tee` in front of a bot that sleeps, or waits for a disk or a server, does not count.
    """
    waits = {}
    for pid, threads in tree.descendants(supervisor).items() if tree.HAS_PROC else ():
        for thread in threads:
            folder = f"/proc/{pid}/task/{thread}"
            wait = waits[folder] = tree.read(f"{folder}/wchan")
            if tree.is_runnable(pid, thread) or not any(name in wait for name in _IDLE_WAITS):
                return False
    return any(_awaits_stdin(folder, wait) for folder, wait in waits.items())


def _awaits_stdin(thread: str, wait: bytes) -> bool:
    arguments = [int(word, 16) for word in tree.read(f"{thread}/syscall").split()[1:5]]
    if len(arguments) < 4:
        return False
    if b"pipe_read" in wait:
        return arguments[0] == 0
    # An event loop, such as Node's, with stdin in its set and no timer running.
    untimed = b"poll" in wait and arguments[3] & 0xFFFFFFFF == 0xFFFFFFFF
    return untimed and b"tfd: 0 " in b" ".join(tree.read(f"{thread}/fdinfo/{arguments[0]}").split())
