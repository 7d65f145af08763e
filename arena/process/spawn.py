"""Starting a program in a session of its own. A supervisor does this, so it imports little."""

import errno
import fcntl
import os
import signal
from collections.abc import Callable, Mapping
from contextlib import suppress

Environment = Mapping[str, str] | Mapping[bytes, bytes]
_RESET = (signal.SIGPIPE, signal.SIGXFSZ)  # Python ignores these, and exec would pass that on


def spawn(
    argv: list[str], env: Environment, descriptors: list[int], prepare: Callable[[], None] | None = None
) -> int:
    """Start a program with these descriptors as 0, 1, 2..., and return its id.

    `prepare` runs in the new process first. Raises `OSError` where that or the start fails.
    """
    # Above the numbers that they are to take, so that none is overwritten before its turn.
    raised = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 10) for fd in descriptors]
    try:
        if prepare is None:
            actions = [(os.POSIX_SPAWN_DUP2, fd, number) for number, fd in enumerate(raised)]
            # A millisecond quicker than a fork of Python, but conda's build cannot start a session this way.
            with suppress(NotImplementedError):
                return os.posix_spawn(argv[0], argv, env, file_actions=actions, setsid=True, setsigdef=_RESET)
        return _fork_and_exec(argv, env, raised, prepare)
    except ValueError:  # a NUL in the command
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL)) from None
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
        return spawn(["/bin/sh", *argv], env, descriptors, prepare)  # a script without #!, as a shell runs it
    finally:
        for fd in raised:
            os.close(fd)


def _fork_and_exec(
    argv: list[str], env: Environment, raised: list[int], prepare: Callable[[], None] | None
) -> int:
    readable, errors = os.pipe()
    if not (pid := os.fork()):
        try:
            errors = fcntl.fcntl(errors, fcntl.F_DUPFD_CLOEXEC, 10)
            os.setsid()
            for number in _RESET:
                signal.signal(number, signal.SIG_DFL)
            if prepare:
                prepare()
            for target, fd in enumerate(raised):
                os.dup2(fd, target)
            os.execve(argv[0], argv, env)
        except BaseException as error:
            os.write(errors, b"%d" % (getattr(error, "errno", None) or errno.EINVAL))
        finally:
            os._exit(1)
    os.close(errors)
    with open(readable, "rb") as pipe:
        code = pipe.read()  # a successful exec closes the pipe
    if code:
        os.waitpid(pid, 0)
        raise OSError(int(code), os.strerror(int(code)))
    return pid
