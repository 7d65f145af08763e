"""A bot's files, packed for another machine and named by their content.

A worker unpacks a bundle under a folder of its own, at the files' absolute paths, so that the relative
paths in a command lead where they did.
"""

import hashlib
import io
import os
import re
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, structs

from arena.errors import UsageError
from arena.match.bots import BotSpec
from arena.store.bot_files import Footprint, footprint, own_files

MAX_BYTES = 256 << 20
MAX_FILES = 20_000


class Shipped(Struct, frozen=True):
    """A bot as a worker is told of it. `paths` are the absolute ones in its command that the bundle holds."""

    bot: BotSpec
    digest: str
    cwd: str
    paths: tuple[str, ...]

    def at(self, root: Path) -> BotSpec:
        """The bot, where its bundle is unpacked."""
        command = self.bot.command
        if self.paths:
            pattern = rf"(?<![\w/.~-])(?={'|'.join(map(re.escape, self.paths))})"
            command = re.sub(pattern, lambda _: str(root), command)
        return structs.replace(self.bot, command=command, folder=f"{root}{self.cwd}")


def pack(bot: BotSpec) -> tuple[Shipped, bytes]:
    """The same files give the same bytes."""
    found = footprint(bot)
    homes = _homes(found)
    # What the command names is the bot itself, even where Git ignores it as a product of the build.
    named = [path for path in found.programs if any(_is_plainly_in(path, home) for home in homes)]
    named += [
        path for path in found.declared if not path.name.startswith(".env") and ".git" not in path.parts
    ]
    files: dict[Path, int] = {path: path.stat().st_size for path in named}
    total = 0
    for home in homes:
        for path in own_files(home):
            files[path] = path.stat().st_size
            total += files[path]
            if total > MAX_BYTES or len(files) > MAX_FILES:
                raise UsageError(
                    f"{home} holds over {MAX_BYTES >> 20} MiB or {MAX_FILES} files, too much to send with "
                    f"{bot.command}: give the bot a folder of its own, or a .gitignore"
                )
    cwd = os.path.abspath(bot.folder or ".")
    data = _archive(sorted(files), [Path(cwd), *homes])
    paths = [*map(str, named), *(f"{home}" for home in homes if _names_folder(bot.command, home))]
    return Shipped(bot, hashlib.sha256(data).hexdigest(), cwd, tuple(paths)), data


def _names_folder(command: str, folder: Path) -> bool:
    return re.search(rf"{re.escape(str(folder))}/?(?![\w/.-])", command) is not None


def _is_plainly_in(path: Path, home: Path) -> bool:
    """Not so an interpreter in `.venv`, which must be on the worker already."""
    return path.is_relative_to(home) and not any(part[0] == "." for part in path.relative_to(home).parts)


def _homes(found: Footprint) -> list[Path]:
    """The bot's own folder, or else that of its script or executable, unless that is an installed program."""
    if found.home:
        return [found.home]
    installed = os.get_exec_path()
    homes = [path.parent for path in found.programs[-1:] if str(path.parent) not in installed]
    if any(Path.home().is_relative_to(home) for home in homes):
        raise UsageError(f"sending {found.command} would send all of {homes[0]}: give it a folder of its own")
    return homes


def _archive(files: list[Path], folders: list[Path]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for folder in folders:
            member = tarfile.TarInfo(f".{folder}")
            member.type = tarfile.DIRTYPE
            archive.addfile(member)
        for path in files:
            member = tarfile.TarInfo(f".{path}")
            member.size, member.mode = path.stat().st_size, 0o755 if os.access(path, os.X_OK) else 0o644
            with path.open("rb") as file:
                archive.addfile(member, file)
    return buffer.getvalue()


def unpack(data: bytes, root: Path) -> None:
    """`root` appears whole or not at all."""
    root.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=root.parent) as draft,
        tarfile.open(fileobj=io.BytesIO(data)) as archive,
    ):
        # Not `extractall`: its `filter` is missing from Debian 12's Python.
        for member in archive:
            path = Path(draft, "files", os.path.normpath(f"/{member.name}").lstrip("/"))
            (path if member.isdir() else path.parent).mkdir(parents=True, exist_ok=True)
            if member.isfile() and (file := archive.extractfile(member)):
                path.write_bytes(file.read())
                path.chmod(member.mode & 0o755)
        with suppress(FileExistsError):
            Path(draft, "files").rename(root)
