"""What a BOT argument stands for."""

import os
import shutil
import subprocess
import tempfile
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from msgspec import Struct

from arena.errors import UsageError
from arena.games.interface import Game, Match, load
from arena.games.registry import find_builtin
from arena.match.manifest import FILE_NAME, read_manifest
from arena.process.launch import SCRIPT_SUFFIXES, Launch, obstacle, shell_argv, words_of
from arena.process.limits import Limits
from arena.text import printable

__all__ = ["Bot", "BotLike", "ExternalPlayer", "Entrant", "build", "read_manifest", "resolve"]

MAX_BUILD_OUTPUT = 8000


class Bot(Struct, frozen=True):
    """A BOT as it is typed, with the folder that it is typed in and additions to its environment.

    `name` replaces the name that it sends. `confined` puts it in the sandbox. `shell` makes the command
    one for `sh -c`, whatever it looks like.
    """

    command: str
    name: str | None = None
    folder: str | None = None
    env: dict[str, str] = {}
    confined: bool = False
    shell: bool = False

    def __hash__(self) -> int:
        return hash(self.command)


class ExternalPlayer(ABC):
    """A person in a seat. No clock runs for them."""

    name = "human"

    @abstractmethod
    def reply(self, match: Match, seat: int) -> bytes: ...


BotLike = str | os.PathLike[str] | Bot | ExternalPlayer | Any
"""The last stands for a game's own player objects."""


class Entrant(Struct, frozen=True):
    """A bot that is ready to be seated: one of `launch`, `player` and `external` is set.

    `name` stands until the bot has sent its own, or for good if `keeps_name`.
    """

    command: str
    name: str
    keeps_name: bool = True
    launch: Launch | None = None
    player: Any = None
    external: ExternalPlayer | None = None


def _typed(bot: BotLike) -> Bot | None:
    if isinstance(bot, str | os.PathLike):
        return Bot(os.fspath(bot))
    return bot if isinstance(bot, Bot) else None


def resolve(game: Game, bot: BotLike) -> Entrant:
    if isinstance(bot, ExternalPlayer):
        return Entrant(f"@{bot.name}", bot.name, external=bot)
    typed = _typed(bot)
    if typed is None:
        return Entrant(type(bot).__name__, str(getattr(bot, "name", "") or type(bot).__name__), player=bot)
    command = _as_text(typed.command)
    if command.startswith("@") and not typed.shell:
        name, *arguments = command[1:].strip().split(":")
        builtin = find_builtin(game, name)
        player = load(builtin.create)(arguments)
        return Entrant(command, typed.name or ":".join([builtin.name, *arguments]), player=player)
    if not typed.shell and _lacks_its_at_sign(game, typed):
        raise UsageError(f"cannot start {command}: it was not found. For the built-in, write @{command}")
    launch, name = _launch(typed)
    return Entrant(command, _as_text(typed.name or name), typed.name is not None, launch)


def _lacks_its_at_sign(game: Game, bot: Bot) -> bool:
    names = {name.lower() for builtin in game.builtins for name in (builtin.name, *builtin.aliases)}
    return bot.command.partition(":")[0].lower() in names and not (
        shutil.which(bot.command, path=bot.env.get("PATH")) or Path(bot.folder or "", bot.command).exists()
    )


def _as_text(argument: str) -> str:
    """A path need not be UTF-8, but a result must be."""
    return os.fsencode(argument).decode(errors="replace")


def _launch(bot: Bot) -> tuple[Launch, str]:
    """How to start a bot, and what to call it until it has said."""
    cwd = os.path.abspath(bot.folder or ".")
    if not os.path.isdir(cwd):
        raise UsageError(f"cannot start {bot.command}: the folder {bot.folder} was not found")
    if not bot.shell:
        if not bot.command.strip():
            raise UsageError("a bot's command is empty")
        if folder := _manifest_folder(bot):
            manifest = read_manifest(folder)
            argv = shell_argv(manifest.run, folder, bot.env, confined=bot.confined)
            return Launch(argv, folder, bot.env, folder, bot.confined), manifest.name or Path(folder).name
        path = os.path.join(cwd, bot.command)
        if os.path.isfile(path) or (os.path.isdir(path) and "/" in bot.command):
            if cause := obstacle(Path(bot.folder or "", bot.command)):
                raise UsageError(f"cannot start {bot.command}: {cause}")
            program = os.path.normpath(path)
            return Launch((program,), cwd, bot.env, os.path.dirname(program), bot.confined), bot.command
    argv = shell_argv(bot.command, cwd, bot.env)
    return Launch(argv, cwd, bot.env, _own_folder(bot, cwd), bot.confined), bot.command


def _manifest_folder(bot: Bot) -> str | None:
    folder = os.path.abspath(os.path.join(bot.folder or "", bot.command))
    return folder if os.path.isfile(os.path.join(folder, FILE_NAME)) else None


def _own_folder(bot: Bot, cwd: str) -> str | None:
    """The folder that was given, or else that of the command's script, its program, or the one it names."""
    if bot.folder:
        return cwd
    paths = [os.path.normpath(os.path.join(cwd, word)) for word in words_of(bot.command) if word]
    files = [path for path in paths if os.path.isfile(path)]
    own = [path for path in files if path.endswith(SCRIPT_SUFFIXES)] or [
        path for path in files if os.path.basename(os.path.dirname(path)) != "bin"
    ]
    return os.path.dirname(own[0]) if own else next(filter(os.path.isdir, paths), None)


def build(bot: BotLike, limits: Limits = Limits()) -> str:
    """Run the `build` command of a bot that is a folder with one, and return its output.

    Do so once, before any match.
    """
    typed = _typed(bot)
    folder = None if typed is None or typed.shell else _manifest_folder(typed)
    if typed is None or folder is None or not (command := read_manifest(folder).build):
        return ""
    if typed.confined or limits.sandbox:
        from arena.process.sandbox.building import build_confined

        status, output = build_confined(command, folder, typed.env, limits)
    else:
        status, output = _build_unconfined(command, folder, typed.env)
    output = printable(output[-MAX_BUILD_OUTPUT:].rstrip(), keep="\n\t")
    if status != 0:
        how = "ran out of time" if status is None else f"failed with status {status}"
        raise UsageError(f"the build of {typed.command} {how}:\n{output}")
    return output


def _build_unconfined(command: str, folder: str, env: dict[str, str]) -> tuple[int | None, str]:
    # A file, since a build daemon such as Gradle's would hold a pipe open for good.
    with tempfile.TemporaryFile() as output:
        status = subprocess.call(
            command,
            shell=True,
            cwd=folder,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        output.seek(max(0, output.tell() - MAX_BUILD_OUTPUT))
        return status, output.read(MAX_BUILD_OUTPUT).decode(errors="replace")
