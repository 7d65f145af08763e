"""Holding each bot of a run to one version, while its author goes on editing."""

import hashlib
import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, structs

from arena.errors import UsageError
from arena.match.bot_copies import PARENT_LEVELS
from arena.match.bots import BotSpec
from arena.match.building import built
from arena.match.manifest import BotFolder
from arena.process.limits import Limits
from arena.store import frozen
from arena.store.bot_files import Footprint, file_digest, footprint, stamp
from arena.store.neighbours import is_script, neighbours_used
from arena.store.watched import WatchedFiles

FROZEN_COPY = "frozen copy"
"""The key of an identity under which a frozen copy's digest stands."""
# An author may save a file twice in the time of one match, but hardly during each of two.
_REPLAYS = 2


class Fixed(Struct, frozen=True):
    """A bot as a run is to play it. `identity` has a hash for each thing that makes it this version."""

    bot: BotSpec
    identity: dict[str, str]


class VersionChanged(UsageError):
    """A bot is no longer the version that a run began with."""

    def __init__(self, bot: BotSpec, changes: Iterable[str]) -> None:
        self.bot, self.changes = bot, sorted(changes)[:5]
        if bot.bot_folder():
            is_outside = any(map(os.path.isabs, self.changes))
            advice = ". A file up to three folders up is frozen if `files` in bot.toml lists it" * is_outside
        else:
            advice = "" if bot.shell else ". A folder with a bot.toml may be edited during a run"
        super().__init__(
            f"{bot.name or bot.text} has changed since the run began ({', '.join(self.changes)}), "
            f"and versions must not mix. Restore it to go on, or start afresh{advice}"
        )


class Versions:
    """The version of each bot that a run plays. Close it when the run is over.

    A folder bot is played from a frozen copy, and what it writes there ends up under `output_folder`. Any
    other program is watched. Frozen copies go to the cache, unless `keep_in` names a folder for them.
    """

    def __init__(
        self, limits: Limits, output_folder: str | os.PathLike[str] | None = None, keep_in: Path | None = None
    ) -> None:
        self.outputs: set[str] = set()
        """The watched files that bots have been seen to write themselves."""
        self._limits = limits
        self._output_folder = None if output_folder is None else Path(output_folder)
        self._left_out = [Path(os.path.abspath(path)) for path in (output_folder, keep_in) if path]
        self._frozen = frozen.FrozenCopies(keep_in)
        self._kept_for_good = keep_in is not None
        self._digests: dict[tuple[object, ...], tuple[str | None, Path]] = {}
        self._copies: dict[tuple[str, Path], tuple[str, frozen.WorkingCopy]] = {}
        self._neighbours: dict[Path, list[Path]] = {}
        self._watches: dict[tuple[Path, ...], WatchedFiles] = {}
        self._watched: dict[BotSpec, WatchedFiles] = {}
        self._plain_programs: list[Path] = []

    def close(self) -> None:
        copies, self._copies = self._copies, {}
        for (digest, _), (label, copy) in copies.items():
            name = f"{copy.folder.name}-{digest[:8]}"
            if kept := copy.close(self._output_folder and self._output_folder / "written" / name):
                warnings.warn(
                    f"{label} played from a copy, and the files that it wrote are in {kept}", stacklevel=2
                )
        self._frozen.close()

    def fix_all(self, bots: Sequence[BotSpec], stored: Sequence[Mapping[str, str]] = ()) -> list[Fixed]:
        """`stored` has the identities of the first bots, where the run is a resumed one."""
        plain = [bot for bot in bots if bot.is_program and not bot.bot_folder()]
        self._plain_programs += [path for bot in plain for path in footprint(bot).programs]
        return [self.fix(bot, stored[n] if n < len(stored) else None) for n, bot in enumerate(bots)]

    def fix(self, bot: BotSpec, stored: Mapping[str, str] | None = None) -> Fixed:
        """Build and freeze a bot, or begin to watch it. It must be the `stored` version, if one is given."""
        if not bot.is_program:
            identity = _class_identity(bot)
        else:
            identity = {f"${key}": _digest(value) for key, value in bot.env.items()}
            if source := bot.bot_folder():
                bot = self._from_copy(bot, source, stored, identity)
            identity |= self._watch(bot, is_frozen=FROZEN_COPY in identity)
        if stored is not None and (changes := self._differences(bot, stored, identity)):
            raise VersionChanged(bot, changes)
        return Fixed(bot, identity)

    def _from_copy(
        self, bot: BotSpec, source: BotFolder, stored: Mapping[str, str] | None, identity: dict[str, str]
    ) -> BotSpec:
        """The bot in its working copy, whose digest is added to `identity`."""
        digest, original = (stored or {}).get(FROZEN_COPY), Path(source.path)
        if digest is None or not self._frozen.path(digest).exists():
            digest, original = self._freeze(bot, source, resumed=stored is not None)
        else:  # a resumed tuning enters this folder again, with other arguments
            self._digests[self._key(bot, source)] = digest, original
        if digest is None:
            return structs.replace(bot, source=BotFolder(str(original), source.arguments))
        if (digest, original) not in self._copies:
            copy = frozen.WorkingCopy(self._frozen.path(digest), original, self._is_confined(bot))
            self._copies[digest, original] = bot.text, copy
            if not self._is_confined(bot):
                files = footprint(structs.replace(bot, source=BotFolder(str(copy.folder)), files=()))
                self._neighbours[copy.folder] = neighbours_used(files, copy.top, self._left_out)
            if stored and not (self._kept_for_good or source.revision) and copy.differs_from(original):
                warnings.warn(
                    f"{bot.text} has changed, and the run goes on with its earlier version", stacklevel=2
                )
        identity[FROZEN_COPY] = digest
        folder = self._copies[digest, original][1].folder
        cwd = Path(os.path.abspath(bot.folder or "."))
        outside = [
            glob for glob in bot.files if not Path(os.path.normpath(cwd / glob)).is_relative_to(source.path)
        ]
        return structs.replace(bot, files=tuple(outside), source=BotFolder(str(folder), source.arguments))

    def _freeze(self, bot: BotSpec, source: BotFolder, resumed: bool) -> tuple[str | None, Path]:
        """The digest of a new frozen copy, or None where the folder is to be watched, and that folder."""
        key = self._key(bot, source)
        if key not in self._digests:
            # Building again could change a program that the run has been playing.
            files = footprint(bot if resumed and not source.revision else built(bot, self._limits))
            # The sandbox hides a rival's files from a bot by their paths, which a copy would not have.
            rivals = [path.parent for path in self._plain_programs if self._is_confined(bot)]
            if not self._is_confined(bot):
                files.declared += self._neighbours_to_freeze(files, source)
            digest = None
            try:
                if not any(folder.is_relative_to(files.cwd) for folder in rivals):
                    digest = self._frozen.freeze(files, self._left_out, self._is_confined(bot))
            except frozen.TooMuchToCopy:
                warnings.warn(
                    f"{bot.text} holds over {frozen.MAX_BYTES >> 20} MiB or {frozen.MAX_FILES} files, "
                    "too much to copy, so an edit to it will stop the run",
                    stacklevel=2,
                )
            self._digests[key] = digest, files.cwd
        return self._digests[key]

    def _neighbours_to_freeze(self, files: Footprint, source: BotFolder) -> list[Path]:
        """Data may be large, or the bot's own to write, so it is only watched, except in a revision."""
        top = Path(os.path.normpath(files.cwd / ("../" * PARENT_LEVELS)))
        used = neighbours_used(files, top, self._left_out)
        return used if source.revision else list(filter(is_script, used))

    def _key(self, bot: BotSpec, source: BotFolder) -> tuple[object, ...]:
        return source.path, source.revision, bot.files, self._is_confined(bot)

    def _is_confined(self, bot: BotSpec) -> bool:
        return bot.confined or self._limits.sandbox

    def _watch(self, bot: BotSpec, is_frozen: bool) -> dict[str, str]:
        """Watch what a bot uses outside its working copy, and return the hashes of that."""
        files = footprint(bot)
        if is_frozen:
            files.arguments += self._neighbours.get(files.cwd, ())
            copies = [copy.top.resolve() for _, copy in self._copies.values()]
            for paths in (files.programs, files.arguments, files.declared):
                paths[:] = [
                    path for path in map(Path.resolve, paths) if not any(map(path.is_relative_to, copies))
                ]
            files.cwd = Path("/")
            folder = None
        else:
            folder = files.folder()
        key = (files.cwd, *files.programs, *files.arguments, *files.declared, *filter(None, [folder]))
        if key not in self._watches:
            self._watches[key] = WatchedFiles(files, folder, self._left_out)
        if self._watches[key].paths:
            self._watched[bot] = self._watches[key]
        return self._watches[key].hashes

    def watch_referee(self, referee: BotSpec) -> None:
        """Only the programs that it names: the author's own sources often lie beside them."""
        self._watched[referee] = WatchedFiles(structs.replace(footprint(referee), arguments=[]), None, ())

    def _differences(self, bot: BotSpec, stored: Mapping[str, str], identity: dict[str, str]) -> list[str]:
        """A file that is new does not count: it may be the bot's log, and no old file uses it."""
        base = footprint(bot).cwd if bot.is_program else Path()
        changes = [key for key in identity if key.startswith("$") and key not in stored]
        for key, digest in stored.items():
            path = Path(os.path.normpath(base / key))
            now = identity.get(key) or file_digest(path)
            if now != digest and str(path) not in self.outputs:
                changes.append("its files, and the cache has lost their copy" if key == FROZEN_COPY else key)
        return changes

    def look_changed(self, bots: Iterable[BotSpec]) -> bool:
        return bool(self._watched and self._changed_data(bots))

    def require_unchanged(self, bots: Iterable[BotSpec], replay: Callable[[], object]) -> None:
        """Raise `VersionChanged` unless whatever has changed was written by the bots.

        `replay` plays the last matches again. A file that a bot writes then changes again, and one that its
        author saved does not.
        """
        suspects = self._changed_data(bots)
        for _ in range(_REPLAYS if suspects else 0):
            before = {path: stamp(path) for path in suspects}
            replay()
            for path, (bot, name) in suspects.items():
                if stamp(path) == before[path]:
                    raise VersionChanged(bot, [name])
        self.outputs.update(map(str, suspects))

    def excuse_changes(self, bots: Iterable[BotSpec]) -> None:
        """Take the data files that changed while these bots were first started for their own."""
        self.outputs.update(map(str, self._changed_data(bots)))

    def _changed_data(self, bots: Iterable[BotSpec]) -> dict[Path, tuple[BotSpec, str]]:
        """The data files that have changed, with their bots and names. A changed program is an error."""
        found: dict[Path, tuple[BotSpec, str]] = {}
        for watch, bot in {self._watched[bot]: bot for bot in bots if bot in self._watched}.items():
            changed = watch.changed(self.outputs)
            if programs := [name for name, path in changed.items() if path in watch.programs]:
                raise VersionChanged(bot, programs)
            found |= {path: (bot, name) for name, path in changed.items()}
        return found


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()


def _class_identity(bot: BotSpec) -> dict[str, str]:
    with suppress(OSError, TypeError):  # a built-in, or a class that was typed at a prompt
        return {f"class {bot.command}": _digest(inspect.getsource(type(bot.player)))}
    return {}
