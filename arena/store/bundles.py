"""Archives of a bot's files, and the bundles that carry a bot to a cluster's workers.

The same files give the same bytes, so an archive can be named by its content.
"""

import hashlib
import io
import os
import re
import tarfile
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from shutil import copyfileobj
from typing import IO

from msgspec import Struct, structs

from arena.errors import UsageError
from arena.match.bots import BotSpec
from arena.store.bot_files import footprint, sendable_files

MAX_BYTES = 256 << 20
MAX_FILES = 20_000


class Shipped(Struct, frozen=True):
    """A bot as a worker is told of it. `cwd` is where in the bundle its command runs.

    `paths` are the absolute ones in its command that the bundle holds.
    """

    bot: BotSpec
    digest: str
    cwd: str
    paths: tuple[str, ...] = ()

    def at(self, root: Path) -> BotSpec:
        """The bot, where its bundle is unpacked."""
        command, folder = self.bot.command, str(root / self.cwd)
        if self.bot.source:
            return structs.replace(
                self.bot, folder=None, source=structs.replace(self.bot.source, path=folder)
            )
        if self.paths:
            pattern = rf"(?<![\w/.~-])(?={'|'.join(map(re.escape, self.paths))})"
            command = re.sub(pattern, lambda _: str(root), command)
        return structs.replace(self.bot, command=command, folder=folder)


def pack(bot: BotSpec) -> tuple[Shipped, bytes]:
    """A bot's bundle. That of a frozen bot is cut from its working copy."""
    found, source = footprint(bot), bot.bot_folder()
    home = found.folder()
    if home and not found.home and Path.home().is_relative_to(home):
        raise UsageError(f"sending {found.command} would send all of {home}: give it a folder of its own")
    # What the command names is the bot itself, even where Git ignores it as a product of the build.
    named = [path for path in found.programs if home and _is_plainly_in(path, home)]
    named += [
        path for path in found.declared if not path.name.startswith(".env") and ".git" not in path.parts
    ]
    files, total = set(named), 0
    for path in sendable_files(home) if home else ():
        files.add(path)
        total += path.stat().st_size
        if total > MAX_BYTES or len(files) > MAX_FILES:
            raise UsageError(
                f"{home} holds over {MAX_BYTES >> 20} MiB or {MAX_FILES} files, too much to send with "
                f"{bot.command}: give the bot a folder of its own, or a .gitignore"
            )
    # A plain command's files keep their absolute paths, so that its relative ones lead where they did.
    top = Path(os.path.commonpath([found.cwd.parent, *files]) if source else "/")
    buffer = io.BytesIO()
    write_archive(buffer, top, [found.cwd], sorted(files))
    digest, cwd = hashlib.sha256(buffer.getvalue()).hexdigest(), str(found.cwd.relative_to(top))
    paths = [*named, *([home] if home and _names_folder(bot.command, home) else [])]
    return Shipped(
        structs.replace(bot, source=source), digest, cwd, tuple(map(str, paths))
    ), buffer.getvalue()


def _names_folder(command: str, folder: Path) -> bool:
    return re.search(rf"{re.escape(str(folder))}/?(?![\w/.-])", command) is not None


def _is_plainly_in(path: Path, home: Path) -> bool:
    """Not so an interpreter in `.venv`, which must be on the worker already."""
    return path.is_relative_to(home) and not any(part[0] == "." for part in path.relative_to(home).parts)


def write_archive(target: IO[bytes], top: Path, folders: list[Path], files: list[Path]) -> None:
    """Members are named from `top`, and the folders come first."""
    with tarfile.open(fileobj=target, mode="w") as archive:
        for folder in folders:
            member = tarfile.TarInfo(str(folder.relative_to(top)))
            member.type = tarfile.DIRTYPE
            archive.addfile(member)
        for path in files:
            # Read whole, since a file that is being saved changes its size.
            member, data = tarfile.TarInfo(str(path.relative_to(top))), path.read_bytes()
            member.size, member.mode = len(data), 0o755 if os.access(path, os.X_OK) else 0o644
            archive.addfile(member, io.BytesIO(data))


def unpack(source: IO[bytes], root: Path) -> None:
    """`root` appears whole or not at all. Its files all get one time, so that `make` finds nothing to do."""
    root.parent.mkdir(parents=True, exist_ok=True)
    now = time.time()
    with tempfile.TemporaryDirectory(dir=root.parent) as draft, tarfile.open(fileobj=source) as archive:
        # Not `extractall`: its `filter` is missing from Debian 12's Python.
        for member in archive:
            path = Path(draft, "files", os.path.normpath(f"/{member.name}").lstrip("/"))
            (path if member.isdir() else path.parent).mkdir(parents=True, exist_ok=True)
            if member.isfile() and (file := archive.extractfile(member)):
                with path.open("wb") as copy:
                    copyfileobj(file, copy)
                path.chmod(member.mode & 0o755)
                os.utime(path, (now, now))
        with suppress(FileExistsError):
            Path(draft, "files").rename(root)
