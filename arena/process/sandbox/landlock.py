"""Confinement without namespaces: Landlock closes the file system, and the scratch area is a real folder."""

import ctypes
import os
import stat
import struct
import sys

from arena.process.sandbox.confinement import MAX_NEW_FILES, Confinement
from arena.process.spawn import spawn

# The first version that guards truncation, and the first that guards signals.
OLDEST_VERSION, SIGNALS_VERSION = 3, 6

# From linux/landlock.h, prctl.h and seccomp.h. These calls have the same numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES, _TRUNCATE, _EVERYTHING = 1 << 6 | 1 << 11, 1 << 14, (1 << 15) - 1
_SCOPE_SOCKETS_AND_SIGNALS = 3
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _PR_SET_NO_NEW_PRIVS = 22, 2, 38

_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_MACHINE_FACTS = ("/dev/random", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu")
# An ordinary user's processes are counted together, so their limit is only a backstop for `enforce_limits`.
_BACKSTOP_FACTOR = 4

_libc = ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: int | bytes | None) -> int:
    widened = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_libc, function)(*widened)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def version() -> int:
    """Of the kernel's Landlock; 0 where it has none."""
    try:
        return _call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


class Landlock(Confinement):
    """A bot that may open only the paths in its plan, and works in a temporary folder."""

    def spawn(self, descriptors: list[int]) -> int:
        os.mkdir(self.plan.root, 0o700)
        os.makedirs(self.plan.root + self.plan.cwd, exist_ok=True)
        return spawn(self._command(), self.plan.env, descriptors, self._restrict)

    def _command(self) -> list[str]:
        if self.user is not None:
            # The runtimes may lie behind a folder that only root can enter. Landlock has the last word.
            kept = ("--inh-caps=-all,+dac_override", "--ambient-caps=+dac_override")
            return self.gated_command(self.plan.processes, "--securebits=+no_setuid_fixup", *kept)
        with open("/proc/loadavg") as file:
            threads_of_machine = int(file.read().split()[3].partition("/")[2])
        return self.gated_command(threads_of_machine + _BACKSTOP_FACTOR * self.plan.processes)

    def _restrict(self) -> None:
        os.chdir(self.plan.root + self.plan.cwd)
        scope = _SCOPE_SOCKETS_AND_SIGNALS if version() >= SIGNALS_VERSION else 0
        handled = struct.pack("=QQQ", _EVERYTHING, 0, scope)
        ruleset = _call("syscall", _CREATE_RULESET, handled, len(handled), 0)
        for path in (*self.plan.readable, *_MACHINE_FACTS, "/proc/self", "/proc/sys/kernel/cap_last_cap"):
            _allow(ruleset, path, _READ)
        _allow(ruleset, "/dev/null", _READ_FILE | _WRITE_FILE | _TRUNCATE)
        _allow(ruleset, "/dev/zero", _READ_FILE)
        _allow(ruleset, self.plan.root, _EVERYTHING & ~_MAKE_DEVICES)
        _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        _call("syscall", _RESTRICT_SELF, ruleset, 0)
        program = ctypes.create_string_buffer(self.plan.seccomp)
        header = struct.pack("HP", len(self.plan.seccomp) // 8, ctypes.addressof(program))
        _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header, 0, 0)

    def scratch(self, processes: list[int]) -> str:
        return self.plan.root

    def overuse(self, pids: list[int]) -> str | None:
        plan = self.plan
        most = MAX_NEW_FILES + len(plan.files) + len(plan.folders)
        sizes, folders = _deleted_but_open(pids), [plan.root]
        for folder in folders:
            try:
                with os.scandir(folder) as entries:
                    for entry in entries:
                        status = entry.stat(follow_symlinks=False)
                        sizes[status.st_ino] = status.st_blocks * 512
                        if stat.S_ISDIR(status.st_mode):
                            folders.append(entry.path)
                        if len(sizes) > most:
                            return f"over {MAX_NEW_FILES} files"
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                return "a folder that cannot be measured"
        return (
            f"over {plan.scratch_bytes >> 20} MB of files"
            if sum(sizes.values()) > plan.scratch_bytes
            else None
        )

    def close(self) -> None:
        super().close()
        # These go to any depth, and through folders that were made without permissions.
        script = 'rm -rf "$0" || { chmod -R u+rwX "$0"; rm -rf "$0"; }'
        os.waitpid(os.posix_spawn("/bin/sh", ["sh", "-c", script, self.plan.root], {"PATH": os.defpath}), 0)


def _allow(ruleset: int, path: str, rights: int) -> None:
    assert sys.platform == "linux"
    try:
        fd = os.open(path, os.O_PATH)
    except FileNotFoundError:
        return
    try:
        rights &= _EVERYTHING if stat.S_ISDIR(os.fstat(fd).st_mode) else _FILE_RIGHTS
        _call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, fd), 0)
    finally:
        os.close(fd)


def _deleted_but_open(pids: list[int]) -> dict[int, int]:
    """Their sizes, by inode."""
    sizes = {}
    for pid in pids:
        try:
            for fd in os.listdir(f"/proc/{pid}/fd"):
                status = os.stat(f"/proc/{pid}/fd/{fd}")
                if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                    sizes[status.st_ino] = status.st_blocks * 512
        except OSError:
            continue
    return sizes
