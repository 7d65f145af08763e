"""The interpreters, compilers and libraries that a confined bot may read."""

import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from glob import glob
from typing import NamedTuple

SDK_PACKAGES = ("arena_sdk", "arena_protocol")

_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
# Not all of /usr, where /usr/src/app and /usr/local/var hold people's own files.
_SYSTEM = (
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include", "/usr/share"),
    *("/usr/local/bin", "/usr/local/lib", "/usr/local/include", "/bin", "/lib", "/lib64"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/java*", "/etc/ssl/openssl.cnf"),
)
_PARTS = ("bin", "lib", "lib64", "pyvenv.cfg")
_JAVA_PARTS = ("bin", "lib", "conf")


class Runtimes(NamedTuple):
    readable: list[str]
    path: list[str]

    def show(self, path: str) -> bool:
        return any(is_within(path, root) for root in self.readable)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def package_folder(name: str) -> str:
    spec = importlib.util.find_spec(name)
    assert spec is not None and spec.origin is not None
    return os.path.dirname(spec.origin)


@cache
def find_runtimes(
    added: tuple[str, ...], environments: tuple[str, ...] = (), *, compilers: bool = False
) -> Runtimes:
    """The system's programs, Arena's own Python, and the toolchains on PATH, after those that were `added`.

    `environments` are the virtual ones that a command names. A version manager's shims need the user's home,
    so a bot's PATH leads straight to the installations.
    """
    readable = [path for pattern in _SYSTEM for path in glob(pattern)]
    for folder in added:
        readable += [folder, *_python_behind(folder)]
    for prefix in (*environments, sys.prefix, sys.base_prefix):
        readable += [*_parts(prefix), *_python_behind(prefix)]
    readable += map(package_folder, ("arena", *SDK_PACKAGES))
    prefixes = [*added, sys.prefix]
    toolchains = [(_prefix_of("node"), _PARTS), (_prefix_of("java"), _JAVA_PARTS)]
    if compilers:
        toolchains.append((_rust_prefix(), _PARTS))
    for home, parts in toolchains:
        if home and home not in ("/usr", "/usr/local"):
            readable += _parts(home, parts)
            prefixes.append(home)
    path = [folder for prefix in prefixes if os.path.isdir(folder := os.path.join(prefix, "bin"))]
    return Runtimes(_outermost(readable), list(dict.fromkeys([*path, *_SYSTEM_PATH])))


def _parts(prefix: str, names: Iterable[str] = _PARTS) -> Iterator[str]:
    """Never a prefix as a whole: it may be the user's home, or a project with an environment at its top."""
    for path in (os.path.join(prefix, name) for name in names):
        if os.path.exists(path) and is_within(os.path.realpath(path), os.path.realpath(prefix)):
            yield path


def _python_behind(environment: str) -> Iterator[str]:
    """The installations that a virtual environment's interpreter links to."""
    program = os.path.join(environment, "bin", "python3")
    while os.path.islink(program) and os.path.exists(program):
        program = os.path.normpath(os.path.join(os.path.dirname(program), os.readlink(program)))
        yield from _parts(os.path.dirname(os.path.dirname(program)))


def _prefix_of(program: str) -> str | None:
    folder = os.path.dirname(os.path.realpath(found)) if (found := shutil.which(program)) else ""
    return os.path.dirname(folder) if os.path.basename(folder) == "bin" else None


def _rust_prefix() -> str | None:
    with suppress(OSError, subprocess.SubprocessError):
        # From /, so that no bot's rust-toolchain file picks the program that rustup runs.
        command = ["rustc", "--print", "sysroot"]
        return subprocess.check_output(command, cwd="/", text=True, stderr=subprocess.DEVNULL).strip()
    return None


def _outermost(paths: list[str]) -> list[str]:
    distinct = set(paths)
    return sorted(path for path in distinct if not any(is_within(path, other) for other in distinct - {path}))
