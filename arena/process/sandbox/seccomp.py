"""The system calls that a confined bot may make, compiled by libseccomp.

Any other call fails with ENOSYS, which makes C libraries fall back on an older one. So there are no
sockets, ptrace, namespaces, mounts, io_uring or keyrings, and no memory that is not resident anywhere
(memfd, System V, shared anonymous maps).
"""

import ctypes
import errno
import fcntl
import mmap
import os
import socket
import termios
from collections.abc import Iterator
from functools import cache

_ALWAYS = """
read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile copy_file_range
open openat creat close close_range dup dup2 dup3 pipe pipe2 flock fsync fdatasync fadvise64 readahead
stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents getdents64
readlink readlinkat getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
link linkat symlink symlinkat truncate ftruncate
brk munmap mremap mprotect madvise mincore msync membarrier get_mempolicy
fork vfork execve execveat exit exit_group wait4 waitid prctl arch_prctl
futex set_tid_address set_robust_list rseq restart_syscall sched_yield
sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu
getpid getppid gettid getpgrp getpgid setpgid getsid getpriority getrlimit setrlimit getrusage times
getuid geteuid getgid getegid getgroups getresuid getresgid capget uname sysinfo getrandom
setuid setgid setresuid setresgid setgroups capset
rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack pause
clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time alarm getitimer setitimer
timer_create timer_settime timer_gettime timer_getoverrun timer_delete
timerfd_create timerfd_settime timerfd_gettime eventfd eventfd2 signalfd signalfd4
poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
"""
# A new session would get a share of the CPU to itself. The others could reach another process.
_IGNORED = "setsid sched_setaffinity sched_setscheduler setpriority chown fchown lchown fchownat"
_METADATA = "chmod fchmod fchmodat utime utimes utimensat"
_SIGNALS = "kill tkill tgkill"
_REFUSED = {"socket": errno.EACCES, "fallocate": errno.EOPNOTSUPP}

_FCNTLS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL),
    *(fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW),
)
_IOCTLS = ("TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX")
_CLONE_NAMESPACES = 0x7E02_0000
_SOCKET_TYPE = 0xF
_ALL_BITS = 2**64 - 1

_ALLOW, _ERRNO, _MASKED_EQUAL = 0x7FFF_0000, 0x0005_0000, 7  # from seccomp.h


class _Comparison(ctypes.Structure):
    _fields_ = [
        ("argument", ctypes.c_uint),
        ("operation", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    ]


def _where(argument: int, value: int, mask: int = _ALL_BITS) -> _Comparison:
    return _Comparison(argument, _MASKED_EQUAL, mask, value)


def _rules(metadata: bool, signals: bool) -> Iterator[tuple[str, int, _Comparison | None]]:
    yield from ((name, _ALLOW, None) for name in _ALWAYS.split())
    yield from ((name, _ERRNO, None) for name in _IGNORED.split())
    yield from ((name, _ERRNO | code, None) for name, code in _REFUSED.items())
    yield from ((name, _ALLOW if metadata else _ERRNO, None) for name in _METADATA.split())
    yield from ((name, _ALLOW if signals else _ERRNO | errno.EPERM, None) for name in _SIGNALS.split())
    yield from (("fcntl", _ALLOW, _where(1, command)) for command in _FCNTLS)
    yield from (("ioctl", _ALLOW, _where(1, getattr(termios, request))) for request in _IOCTLS)
    # A pair of datagram sockets could send to any socket in the file system.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        yield "socketpair", _ALLOW, _where(1, kind, _SOCKET_TYPE)
    for flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
        yield "mmap", _ALLOW, _where(3, 0, flag)
    yield "clone", _ALLOW, _where(0, 0, _CLONE_NAMESPACES)
    yield "prlimit64", _ALLOW, _where(0, 0)


@cache
def compile_filter(*, metadata: bool, signals: bool) -> bytes:
    """The BPF program. Raises `OSError` where libseccomp is missing.

    Without `metadata`, a change of a file's mode or times does nothing; without `signals`, none can be sent.
    """
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ERRNO | errno.ENOSYS))
    try:
        for name, action, comparison in _rules(metadata, signals):
            number = library.seccomp_syscall_resolve_name(name.encode())
            if number >= 0:  # not every architecture has every call
                array = comparison and ctypes.byref(comparison)
                _check(library.seccomp_rule_add_array(context, action, number, bool(array), array))
        readable, writable = os.pipe()  # the program is a few kilobytes, which a pipe holds
        with open(readable, "rb") as program:
            with open(writable, "wb"):
                _check(library.seccomp_export_bpf(context, writable))
            return program.read()
    finally:
        library.seccomp_release(context)


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, f"libseccomp: {os.strerror(-result)}")
