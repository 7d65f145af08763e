"""What a BOT argument stands for."""

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from arena.errors import UsageError
from arena.games.builtins import choose_builtin, is_builtin
from arena.games.interface import Clock, Game, Match
from arena.match.manifest import BotFolder, find_bot_folder, read_manifest
from arena.process.launch import SCRIPT_SUFFIXES, Launch, obstacle, shell_argv, words_of


class ExternalPlayer(ABC):
    """A seat that is answered from outside the match, by a person or a learner. No clock runs for it."""

    name = "human"

    @abstractmethod
    def reply(self, match: Match, seat: int) -> bytes: ...


class BotSpec(Struct, frozen=True):
    """One bot as its user named it. The library offers this class as `arena.Bot`.

    command:   a BOT as it is typed: `@NAME:ARG`, a file, a folder with a `bot.toml`, or a shell command.
    name:      replaces the name that the bot sends.
    folder:    where the command is typed.
    env:       additions to its environment.
    confined:  puts it in the sandbox.
    shell:     makes the command one for `sh -c`, whatever it looks like.
    files:     globs, relative to `folder`, of further files that belong to this version of it.
    player:    an object that plays in this process. `command` then only describes it.
    source:    the copy that a folder bot is played from, once its version is fixed.

    `turn_timeout`, `init_timeout` and `time_bank` give a program a clock of its own, in place of the match's.
    """

    command: str
    name: str | None = None
    folder: str | None = None
    env: dict[str, str] = {}
    confined: bool = False
    shell: bool = False
    files: tuple[str, ...] = ()
    player: Any = None
    source: BotFolder | None = None
    turn_timeout: float | None = None
    init_timeout: float | None = None
    time_bank: float | None = None

    def __post_init__(self) -> None:
        for text in (self.command, self.name or "", *self.env, *self.env.values()):
            if not isinstance(text, (str, os.PathLike)):
                raise UsageError(f"a bot's command, name and env must be text, not {text!r}")
        structs.force_setattr(self, "command", os.fspath(self.command))
        if own := self.own_clock:
            if not self.is_program:
                raise UsageError(
                    f"{self.text} plays inside the arena, where no clock runs: leave its clock out"
                )
            Clock(**own)

    @property
    def own_clock(self) -> dict[str, float]:
        """The limits in which its clock differs from the match's."""
        return {name: limit for name in Clock.__struct_fields__ if (limit := getattr(self, name)) is not None}

    def __hash__(self) -> int:
        return hash(self.command)

    @staticmethod
    def of(bot: "BotLike") -> "BotSpec":
        if isinstance(bot, BotSpec):
            return bot
        if isinstance(bot, str | os.PathLike):
            return BotSpec(os.fspath(bot))
        if isinstance(bot, ExternalPlayer):
            return BotSpec(f"@{bot.name}", bot.name, player=bot)
        if bot is None or isinstance(bot, bytes | int | float | list | tuple | dict | type):
            raise UsageError(f"a bot is a command, a path, an arena.Bot or a player object, not {bot!r}")
        return BotSpec(type(bot).__name__, str(getattr(bot, "name", "") or "") or None, player=bot)

    @property
    def text(self) -> str:
        """The command as a result shows it."""
        return _as_text(self.command)

    @property
    def is_builtin(self) -> bool:
        return self.player is None and not self.shell and self.command.startswith("@")

    @property
    def is_program(self) -> bool:
        """Whether it runs in a process of its own."""
        return self.player is None and not self.is_builtin

    def bot_folder(self) -> BotFolder | None:
        """Its folder, if it is a folder bot."""
        if self.source or self.shell or not self.is_program:
            return self.source
        return find_bot_folder(self.command, self.folder or ".")

    def is_person(self, game: Game) -> bool:
        if self.is_builtin:
            return choose_builtin(game, self.command).builtin.interactive
        return isinstance(self.player, ExternalPlayer)


BotLike = str | os.PathLike[str] | BotSpec | ExternalPlayer | Any
"""The last stands for a game's own player objects."""


def specs_of(bots: Sequence[BotLike]) -> list[BotSpec]:
    if isinstance(bots, str | os.PathLike | BotSpec):
        raise UsageError("pass the bots as a list, such as ['./bot1', './bot2']")
    return [BotSpec.of(bot) for bot in bots]


def labels(bots: Sequence[BotLike]) -> list[str]:
    """A distinct name for each bot. The name that it sends would not tell two versions of it apart."""
    names: dict[str, None] = {}
    for bot in specs_of(bots):
        name = first = bot.name or bot.text
        copy = 1
        while name in names:
            copy += 1
            name = f"{first} #{copy}"
        names[name] = None
    return list(names)


class ReadyBot(Struct, frozen=True):
    """A bot that can be seated as it is: one of `launch`, `player` and `external` is set.

    `name` stands until the bot has sent its own, or for good if `keeps_name`.
    """

    command: str
    name: str
    keeps_name: bool = True
    launch: Launch | None = None
    player: Any = None
    external: ExternalPlayer | None = None
    own_clock: Mapping[str, float] = {}

    def clock(self, usual: Clock) -> Clock:
        """Where the match's clocks are switched off, so is its own."""
        if not self.own_clock or (usual.turn_timeout is None and usual.init_timeout is None):
            return usual
        return Clock(**{**structs.asdict(usual), **self.own_clock})


def resolve(game: Game, bot: BotLike) -> ReadyBot:
    """Create a built-in, or work out how to start a program, which must have been built."""
    spec = BotSpec.of(bot)
    command = spec.text
    if isinstance(spec.player, ExternalPlayer):
        return ReadyBot(command, spec.name or command, external=spec.player)
    if spec.player is not None:
        return ReadyBot(command, spec.name or command, player=spec.player)
    if spec.is_builtin:
        chosen = choose_builtin(game, command)
        return ReadyBot(command, spec.name or chosen.name, player=chosen.create())
    if lacks_its_at_sign(game, spec):
        raise UsageError(f"cannot start {command}: it was not found. For the built-in, write @{command}")
    launch, name = _launch(spec)
    return ReadyBot(
        command, _as_text(spec.name or name), spec.name is not None, launch, own_clock=spec.own_clock
    )


def lacks_its_at_sign(game: Game, bot: BotSpec) -> bool:
    """Whether it has the name of a built-in, and no program does."""
    return (bot.is_program and not bot.shell and is_builtin(game, bot.command)) and not (
        shutil.which(bot.command, path=bot.env.get("PATH")) or Path(bot.folder or "", bot.command).exists()
    )


def _as_text(argument: str) -> str:
    """A path need not be UTF-8, but a result must be."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _launch(bot: BotSpec) -> tuple[Launch, str]:
    """How to start a bot, and what to call it until it has said."""
    cwd = os.path.abspath(bot.folder or ".")
    if not os.path.isdir(cwd):
        raise UsageError(f"cannot start {bot.command}: the folder {bot.folder} was not found")
    if not bot.shell:
        if not bot.command.strip():
            raise UsageError("a bot's command is empty")
        if source := bot.bot_folder():
            assert source.revision is None, "a revision is checked out when the bot is built"
            folder, name = source.path, read_manifest(source.path).name or Path(source.path).name
            argv = shell_argv(source.run_command(), folder, bot.env, confined=bot.confined)
            return Launch(argv, folder, bot.env, folder, bot.confined), name
        path = os.path.join(cwd, bot.command)
        if os.path.isfile(path) or (os.path.isdir(path) and "/" in bot.command):
            if cause := obstacle(Path(bot.folder or "", bot.command)):
                raise UsageError(f"cannot start {bot.command}: {cause}")
            program = os.path.normpath(path)
            return Launch((program,), cwd, bot.env, os.path.dirname(program), bot.confined), bot.command
    argv = shell_argv(bot.command, cwd, bot.env)
    return Launch(argv, cwd, bot.env, _own_folder(bot, cwd), bot.confined), bot.command


def _own_folder(bot: BotSpec, cwd: str) -> str | None:
    """The folder that was given, or else that of the command's script, its program, or the one it names."""
    if bot.folder:
        return cwd
    paths = [os.path.normpath(os.path.join(cwd, word)) for word in words_of(bot.command) if word]
    files = [path for path in paths if os.path.isfile(path)]
    own = [path for path in files if path.endswith(SCRIPT_SUFFIXES)] or [
        path for path in files if os.path.basename(os.path.dirname(path)) != "bin"
    ]
    return os.path.dirname(own[0]) if own else next(filter(os.path.isdir, paths), None)
