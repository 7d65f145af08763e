"""Starting a program in a session of its own. A supervisor does this, so it imports little.

`os.posix_spawn` cannot do it on every Python: conda's has no `setsid`.
"""

import errno
import fcntl
import os
import signal
from collections.abc import Callable, Mapping

Environment = Mapping[str, str] | Mapping[bytes, bytes]


def spawn(argv: list[str], env: Environment, descriptors: list[int], prepare: Callable[[], None]) -> int:
    """Start a program with these descriptors as 0, 1, 2..., and return its id.

    `prepare` runs in the new process first. Raises `OSError` where that or the start fails.
    """
    readable, writable = os.pipe()
    try:
        try:
            if not (pid := os.fork()):
                _become(argv, env, descriptors, prepare, writable)
        finally:
            os.close(writable)
        code = os.read(readable, 16)  # a successful exec closes the pipe
    finally:
        os.close(readable)
    if code:
        os.waitpid(pid, 0)
        raise OSError(int(code), os.strerror(int(code)))
    return pid


def _become(
    argv: list[str], env: Environment, descriptors: list[int], prepare: Callable[[], None], errors: int
) -> None:
    try:
        # Above the numbers that they are to take, so that none is overwritten before its turn.
        errors, *raised = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 10) for fd in (errors, *descriptors)]
        os.setsid()
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on
        prepare()
        for number, fd in enumerate(raised):
            os.dup2(fd, number)
        try:
            os.execve(argv[0], argv, env)
        except OSError as error:
            if error.errno != errno.ENOEXEC:
                raise
        os.execve("/bin/sh", ["/bin/sh", *argv], env)  # a script without #!, as a shell would run it
    except BaseException as error:
        os.write(errors, b"%d" % (getattr(error, "errno", None) or errno.EINVAL))
    finally:
        os._exit(1)
