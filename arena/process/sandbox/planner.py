"""From a command to the plan that confines it."""

import os
import re
import shutil
from collections.abc import Collection, Sequence
from typing import NamedTuple

from arena.process.launch import SHELL, Launch, words_of
from arena.process.limits import Limits
from arena.process.sandbox.confinement import LANDLOCK, Plan
from arena.process.sandbox.contents import Contents, FolderScan, is_common_ground
from arena.process.sandbox.runtimes import SDK_PACKAGES, Runtimes, find_runtimes, is_within, package_folder

_SDK_FOLDER = "/tmp/.sdk"
_MAX_KNOWN_LAYOUTS = 256


class Mechanism(NamedTuple):
    name: str
    tools: dict[str, str]
    seccomp: bytes


class Layout(NamedTuple):
    argv: list[str]
    runtimes: Runtimes
    contents: Contents


class SandboxPlanner:
    """A folder is scanned once: files that appear in it later, such as records, stay out of sight."""

    def __init__(self, mechanism: Mechanism, limits: Limits) -> None:
        self._mechanism = mechanism
        self._limits = limits
        self._layouts: dict[object, Layout] = {}

    def layout(self, launch: Launch, lineup: Collection[Launch] = ()) -> Layout:
        key = tuple((each.argv, each.cwd, each.folder) for each in (launch, *_neighbours(launch, lineup)))
        if key not in self._layouts:
            if len(self._layouts) >= _MAX_KNOWN_LAYOUTS:
                self._layouts.clear()
            self._layouts[key] = lay_out(launch, lineup, self._limits.runtimes)
        return self._layouts[key]

    def plan(self, launch: Launch, layout: Layout) -> Plan:
        argv, runtimes, contents = layout
        root = ""
        if self._mechanism.name == LANDLOCK:  # it has no mounts, so the bot's files move
            import tempfile

            root = os.path.join(os.path.realpath(tempfile.gettempdir()), f"arena-{os.urandom(8).hex()}")
            argv = _moved(argv, [*contents.folders[:1], *contents.files], root)
        links = [*contents.links, *((f"{_SDK_FOLDER}/{name}", package_folder(name)) for name in SDK_PACKAGES)]
        return Plan(
            mechanism=self._mechanism.name,
            tools=self._mechanism.tools,
            seccomp=self._mechanism.seccomp,
            root=root,
            argv=argv,
            cwd=launch.cwd,
            env={**_environment(runtimes, root), **launch.env},
            readable=list(dict.fromkeys([*runtimes.readable, *contents.shared])),
            folders=[
                *("/tmp", _SDK_FOLDER, *([] if runtimes.show(launch.cwd) else [launch.cwd])),
                *contents.folders,
            ],
            files=contents.files,
            links=links + [(path, path) for path in contents.shared if root],
            scratch_bytes=(self._limits.scratch_mb << 20) + contents.size + 4096 * len(contents.files),
            processes=self._limits.processes,
        )


def lay_out(
    launch: Launch, lineup: Collection[Launch], added: tuple[str, ...], *, build: bool = False
) -> Layout:
    named = _named_files(launch)
    environments = tuple(prefix for path in named if (prefix := _environment_of(path)))
    runtimes = find_runtimes(added, environments, compilers=build)
    argv = [_installed(launch.argv[0], runtimes), *launch.argv[1:]]
    contents, folder = Contents(), launch.folder
    if folder and not is_common_ground(folder) and not runtimes.show(folder):
        contents = FolderScan(
            folder, _opponent_paths(launch, lineup, folder), runtimes.readable, copy=build
        ).contents()
    replaced = None if argv[0] == launch.argv[0] else launch.argv[0]
    _add_named(contents, [path for path in named if path != replaced and not runtimes.show(path)])
    return Layout(argv, runtimes, contents)


def _add_named(contents: Contents, named: list[str]) -> None:
    """The first is the program. A link among the others is the bot's own, and may lead to anything."""
    for path in named:
        is_shown = path in contents.files or any(is_within(path, shared) for shared in contents.shared)
        links = [link for link in contents.links if is_within(path, link[0])]
        if not is_shown and (path == named[0] or not links):
            contents.links = [link for link in contents.links if link not in links]
            contents.add_file(path, os.stat(path))


def _opponent_paths(launch: Launch, lineup: Collection[Launch], folder: str) -> set[str]:
    """The other bots' files and folders, but for any that this one is started from too."""
    own = [*_named_files(launch), *(os.path.normpath(os.path.join(folder, word)) for word in _words(launch))]
    theirs = {path for other in _neighbours(launch, lineup) for path in (other.folder, *_named_files(other))}
    return {path for path in theirs if path and not any(is_within(mine, path) for mine in own)}


def _words(launch: Launch) -> Sequence[str]:
    return words_of(launch.argv[2]) if launch.argv[:2] == (SHELL, "-c") else launch.argv


def _environment_of(program: str) -> str | None:
    """The Python virtual environment that a program belongs to."""
    folder = os.path.dirname(program)
    prefix = os.path.dirname(folder)
    return prefix if os.path.basename(folder) == "bin" and os.path.exists(f"{prefix}/pyvenv.cfg") else None


def _neighbours(launch: Launch, lineup: Collection[Launch]) -> list[Launch]:
    mine = launch.folder
    return [other for other in lineup if mine and other.folder and is_within(other.folder, mine)]


def _named_files(launch: Launch) -> list[str]:
    """Those in a command that the user typed. A bot.toml is the bot's own word, and opens nothing to it."""
    if launch.folder == launch.cwd and os.path.exists(f"{launch.cwd}/bot.toml"):
        return []
    paths = (os.path.normpath(os.path.join(launch.cwd, word)) for word in _words(launch))
    return list(dict.fromkeys(filter(os.path.isfile, paths)))


def _installed(program: str, runtimes: Runtimes) -> str:
    """For a program that was found on the arena's PATH, its namesake on the bot's."""
    folder, name = os.path.split(program)
    if folder not in os.get_exec_path():
        return program
    return shutil.which(name, path=os.pathsep.join(runtimes.path)) or program


def _environment(runtimes: Runtimes, root: str) -> dict[str, str]:
    return {
        "PATH": os.pathsep.join(runtimes.path),
        "HOME": f"{root}/tmp",
        "TMPDIR": f"{root}/tmp",
        "LANG": "C.UTF-8",
        "PYTHONPATH": root + _SDK_FOLDER,
        # Numeric libraries would start a thread for every core of the machine.
        "OMP_NUM_THREADS": "1",
    }


def _moved(argv: list[str], paths: list[str], root: str) -> list[str]:
    mentioned = [re.escape(path) for path in paths if any(path in word for word in argv)]
    if not mentioned:
        return argv
    start = re.compile(rf"(?<![\w/.-])(?=(?:{'|'.join(mentioned)})(?![\w.-]))")
    return [start.sub(lambda _: root, word) for word in argv]
