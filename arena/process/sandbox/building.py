"""A build in the sandbox. It runs on a copy of the folder, and what it made is then written back."""

import os
import tarfile
import tempfile
from pathlib import Path, PurePosixPath
from typing import IO

from msgspec import structs

from arena.errors import UsageError
from arena.files import write_atomic
from arena.process.launch import SHELL, Launch
from arena.process.launcher import Launcher
from arena.process.limits import Limits
from arena.process.sandbox.contents import MAX_COPIED_FILES, Contents, is_common_ground, is_private
from arena.process.sandbox.planner import SandboxPlanner, lay_out
from arena.process.sandbox.runtimes import is_within
from arena.process.supervisor import MACHINE_TROUBLE

BUILD_SECONDS = 300
BUILD_SCRATCH_MB = 1024
BUILD_MEMORY_MB = 2048
MAX_PRODUCT_BYTES = 256 << 20
MAX_DEPTH = 32

_SCRIPT = 'sh -c "$1" >&2 && tar --create --format=posix --one-file-system --file=- .'


def build_confined(command: str, folder: str, env: dict[str, str], limits: Limits) -> tuple[int | None, str]:
    """The exit status, which is None for a build that ran out of time, and the output."""
    if is_common_ground(folder):
        raise UsageError(f"the sandbox does not show {folder} to a build: give the bot a folder of its own")
    memory_mb = limits.memory_mb and max(limits.memory_mb, BUILD_MEMORY_MB)
    limits = structs.replace(limits, memory_mb=memory_mb, scratch_mb=BUILD_SCRATCH_MB)
    launch = Launch((SHELL, "-c", _SCRIPT, "build", command), folder, env, folder)
    layout = lay_out(launch, (), limits.runtimes, build=True)
    with tempfile.TemporaryFile() as archive, Launcher(limits) as launcher:
        plan = SandboxPlanner(launcher.mechanism(), limits).plan(launch, layout)
        status, output = launcher.run(plan, BUILD_SECONDS, archive)
        if status == 0:
            archive.seek(0)
            _write_back(archive, Path(folder), layout.contents)
    return status, output


def _write_back(archive: IO[bytes], folder: Path, shown: Contents) -> None:
    """The build wrote the archive, so nothing in it is trusted."""
    total, closed = 0, [*shown.withheld, *shown.shared, *(path for path, _ in shown.links)]
    try:
        with tarfile.open(fileobj=archive, mode="r:") as products:
            for count, member in enumerate(products):
                if count > 2 * MAX_COPIED_FILES:
                    raise UsageError(f"the build left over {2 * MAX_COPIED_FILES} files")
                path = _destination(member, folder, closed)
                if path is None or _is_unchanged(member, path) or not (file := products.extractfile(member)):
                    continue
                data = b"" if member.size > MAX_PRODUCT_BYTES else file.read(MAX_PRODUCT_BYTES - total + 1)
                total += max(len(data), member.size)
                if total > MAX_PRODUCT_BYTES:
                    raise UsageError(f"the build left over {MAX_PRODUCT_BYTES >> 20} MiB of files")
                write_atomic(path, data)
                # Under Landlock a build cannot mark what it made as executable.
                path.chmod(0o755 if member.mode & 0o100 or data.startswith((b"\x7fELF", b"#!")) else 0o644)
                os.utime(path, (member.mtime, member.mtime))
    except (tarfile.TarError, OSError, KeyError, ValueError, OverflowError, RecursionError) as error:
        if getattr(error, "errno", None) in MACHINE_TROUBLE:
            raise
        raise UsageError(f"cannot keep what the build made: {error}") from None


def _destination(member: tarfile.TarInfo, folder: Path, closed: list[str]) -> Path | None:
    """Only plain files come back, and only to places that the build was shown."""
    name = PurePosixPath(member.name)
    if not (member.isreg() or member.islnk()) or name.is_absolute() or not 0 < len(name.parts) <= MAX_DEPTH:
        return None
    if name.parts[0][0] == "." or any(part in ("..", "bot.toml") or is_private(part) for part in name.parts):
        return None
    path = folder / name
    return None if any(is_within(str(path), place) for place in closed) else path


def _is_unchanged(member: tarfile.TarInfo, path: Path) -> bool:
    return path.is_file() and abs(path.stat().st_mtime - member.mtime) < 1e-5
