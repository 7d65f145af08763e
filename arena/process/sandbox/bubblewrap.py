"""Confinement in namespaces: the bot's whole file system is one small tmpfs, with read-only mounts in it."""

import os
import signal

from arena.process.sandbox.confinement import MAX_NEW_FILES, Confinement
from arena.process.spawn import spawn

_NAMESPACES = ("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--hostname", "arena")
_DEVICES = ("null", "full", "random", "urandom")
# A shared map of the real /dev/zero would hold memory that no process is charged for.
_DEVICE_LINKS = {"zero": "full", "fd": "../proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2"}
_MERGED_INTO_USR = ("/bin", "/lib", "/lib64")


class Bubblewrap(Confinement):
    """A bot that `bwrap` has put in namespaces of its own."""

    _scratch = ""

    def spawn(self, descriptors: list[int]) -> int:
        argv = [self.plan.tools["bwrap"], "--seccomp", str(len(descriptors)), *self._options(), "--"]
        argv += self.gated_command(self.plan.processes, "--inh-caps=-all")
        program, writable = os.pipe()
        try:
            with open(writable, "wb", buffering=0) as pipe:
                pipe.write(self.plan.seccomp)
            return spawn(argv, self.plan.env, [*descriptors, program])
        finally:
            os.close(program)

    def _options(self) -> list[str]:
        plan = self.plan
        options = [*_NAMESPACES, "--die-with-parent", "--cap-drop", "ALL"]
        if self.user is None:
            options += ["--unshare-user"]
        else:
            options += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        options += ["--size", str(plan.scratch_bytes), "--tmpfs", "/", "--proc", "/proc"]
        options += ["--perms", "1777", "--dir", "/dev/shm"]
        for name in _DEVICES:
            options += ["--dev-bind", f"/dev/{name}", f"/dev/{name}"]
        for name, target in _DEVICE_LINKS.items():
            options += ["--symlink", target, f"/dev/{name}"]
        for path in plan.readable:
            if path in _MERGED_INTO_USR and os.path.islink(path):
                options += ["--symlink", os.path.realpath(path)[1:], path]
            else:
                options += ["--perms", "0755", "--dir", os.path.dirname(path), "--ro-bind-try", path, path]
        return [*options, "--dir", plan.cwd, "--chdir", plan.cwd]

    def scratch(self, processes: list[int]) -> str:
        self._scratch = f"/proc/{processes[1]}/root"
        return self._scratch

    def overuse(self, pids: list[int]) -> str | None:
        try:
            usage = os.statvfs(self._scratch)
        except OSError:
            return None
        made = usage.f_files - usage.f_ffree - len(self.plan.files) - len(self.plan.folders)
        return f"over {MAX_NEW_FILES} files" if made > MAX_NEW_FILES else None

    def exit_status(self, status: int) -> int:
        """Bubblewrap reports a death by signal as a shell does."""
        return 128 - status if 128 < status < 128 + signal.NSIG else status
