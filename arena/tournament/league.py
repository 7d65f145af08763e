"""A league: a pool of bot versions that grows, and is rated for as long as its owner lets it play."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from msgspec import structs

from arena.errors import UsageError
from arena.games.registry import DEFAULT_GAME, unknown
from arena.games.seeds import draw_seed
from arena.match.book import record_paths
from arena.match.bots import BotLike, BotSpec
from arena.match.config import MatchConfig, declared_game
from arena.runner.settings import RunSettings
from arena.runner.tasks import open_referee
from arena.runner.versions import FROZEN_COPY
from arena.store.database import Store
from arena.store.selection import Selection
from arena.tournament.leaderboard import Leaderboard, leaderboard
from arena.tournament.league_play import LeaguePlay, active_versions
from arena.tournament.run import BUILTINS_KEY, OnResult, builtins_version, referee_programs, stored_settings
from arena.tournament.seating import table_sizes

DEFAULT_DB = "league.sqlite"
_REFEREE_KEY = "the referee's programs"
_LASTING = ("game", "referee")
# Matches are played either here or on a cluster, so a new choice replaces the remembered one.
_REPLACES = {"cluster": ("jobs", "pin"), "jobs": ("cluster",), "pin": ("cluster",)}
_PATH_KEYWORDS = ("replay_directory", "runtimes", "code", "book")


class AlreadyEntered(UsageError):
    """A version was added that is in the league already."""


class League:
    """The league in one database. Its frozen bots are in the folder `DB-bots`, beside it.

    `add`, `retire` and `leaderboard` may be called from any process while `run` plays in another.
    """

    def __init__(self, db: str | os.PathLike[str] = DEFAULT_DB) -> None:
        self.db = Path(db)
        self._bots_folder = Path(f"{self.db.resolve()}-bots")

    def remembered(self) -> dict[str, Any]:
        """The keywords that `run` has been given so far, and the game."""
        settings = stored_settings(self.db)
        if settings.get("command", "league") != "league":
            raise UsageError(f"{self.db} holds the results of `arena {settings['command']}`, not a league")
        return dict(settings.get("keywords", {}))

    def add(self, bot: BotLike, name: str | None = None, game: str | None = None, **keywords: Any) -> str:
        """Enter a bot as it is now, and return its name. The league is created if need be.

        The keywords are remembered, as those of `run` are. A version that was retired comes back.
        """
        spec = BotSpec.of(bot)
        if spec.player is not None:
            raise UsageError("a league cannot keep a player object: give a command, a folder or a built-in")
        spec = structs.replace(spec, folder=os.path.abspath(spec.folder or ".") if spec.folder else None)
        names_referee = "referee" in keywords
        keywords = self._merged(keywords | ({"game": game} if game else {}))
        if not (game or keywords.get("referee")):
            declared = declared_game([spec], bool(keywords.get("sandbox")))
            keywords["game"] = declared or keywords.get("game", DEFAULT_GAME)
        settings = _settings_of(keywords)
        self._check_rules(settings.config, names_referee)
        if not settings.config.referee and spec.is_person(settings.config.game):
            raise UsageError("a league plays unattended, so it cannot take a person")
        with settings.versions(self._bots_folder) as versions, open_referee(settings.config) as referee:
            (fixed,) = versions.fix_all([spec])
            referee.try_start(fixed.bot, settings.config.options)
            versions.excuse_changes([fixed.bot])
        identity = dict(fixed.identity)
        if spec.is_builtin:
            identity[BUILTINS_KEY] = builtins_version(settings.config.game, [spec])
        if spec.is_program and FROZEN_COPY not in identity:
            warnings.warn(
                f"{spec.text} will sit out if it is edited. Only a folder with a bot.toml is frozen",
                stacklevel=2,
            )
        elif data := [path for path in identity if _is_outside_data(path) and path not in versions.outputs]:
            warnings.warn(
                f"{spec.text} will sit out if {data[0]} changes. To freeze it, list it in bot.toml's `files`",
                stacklevel=2,
            )
        self.db.parent.mkdir(parents=True, exist_ok=True)
        with Store(self.db, write=True, exclusive=False) as store, store.transaction():
            _remember(store, settings, keywords)
            store.add_outputs(versions.outputs)
            return _enter(store, spec, name or spec.name, identity)

    def retire(self, *names: str) -> None:
        """These versions play no more. Their results stay."""
        with self._open(exclusive=False) as store, store.transaction():
            ids = {version.name.casefold(): version.id for version in store.entrants()}
            for name in names:
                if name.strip().casefold() not in ids:
                    raise unknown("version", name, [version.name for version in store.entrants()])
                store.set_retired(ids[name.strip().casefold()], True)

    def leaderboard(self, where: str | Sequence[str] = ()) -> Leaderboard:
        self._require()
        with Store(self.db) as store:
            return leaderboard(store, Selection(where=where))

    def run(
        self,
        games: int | None = None,
        *,
        forget: bool = False,
        on_result: OnResult = None,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
        **keywords: Any,
    ) -> Leaderboard:
        """Play whole tables until there are `games` more matches, or for good.

        The other keywords are `seats`, `option_sets`, those of `RunSettings`, and game options. They are
        remembered for later calls; `forget` first drops those of earlier ones.
        """
        if games is not None and games < 1:
            raise UsageError(f"the number of games must be at least 1, not {games}")
        with self._open() as store:
            given, keywords = keywords, self._merged(keywords, forget)
            try:
                settings, sizes, configs = _conditions(keywords)
            except UsageError as error:
                _conditions(self._merged(given, forget=True))  # raises, if the new flags are wrong alone
                raise UsageError(
                    f"{error}. The flags of earlier runs count too: --forget drops them"
                ) from None
            self._check_rules(settings.config, "referee" in given)
            if (playing := len(active_versions(store))) < min(sizes):
                raise UsageError(f"a table has {min(sizes)} seats, and the league {playing} bots: add more")
            # Not before play begins, or a mistyped --cluster would spoil every later run.
            remember = cache(lambda: _remember(store, settings, keywords))
            play = LeaguePlay(store, settings, sizes, configs, games, on_result, on_progress, remember)
            while not play.is_over:
                with settings.versions(self._bots_folder) as versions:
                    play.until_the_bots_change(versions)
            return leaderboard(store)

    def _require(self) -> None:
        if not self.remembered():
            raise UsageError(f"there is no league in {self.db}: begin one with `arena league add BOT`")

    def _open(self, exclusive: bool = True) -> Store:
        self._require()
        return Store(self.db, write=True, exclusive=exclusive)

    def _merged(self, given: Mapping[str, Any], forget: bool = False) -> dict[str, Any]:
        """The remembered keywords with these on top, in a form that can be used from any folder."""
        known = {key: value for key, value in self.remembered().items() if key in _LASTING or not forget}
        known = still_holding(known, given)
        merged = known | {key: _absolute(x) if key in _PATH_KEYWORDS else x for key, x in given.items()}
        merged["options"] = {**known["options"], **(given.get("options") or {})}
        if given.get("book"):
            merged["book"] = record_paths(merged["book"])
        if "game" in given:
            merged["game"] = _absolute_game(given["game"])
        return merged

    def _check_rules(self, config: MatchConfig, names_referee: bool) -> None:
        """They must be those of the results so far, unless a changed referee is named again."""
        stored, game = stored_settings(self.db), config.game
        if stored.get("game", game.name) != game.name:
            raise UsageError(f"{self.db} is a league of {stored['game']}, not {game.name}: give another --db")
        if stored.get("rules version", game.rules_version) != game.rules_version:
            raise UsageError(
                f"the rules of {game.name} have changed since {self.db} began: "
                "restore them, or give another --db"
            )
        programs = referee_programs(config)
        if changed := [
            name for name, was in stored.get(_REFEREE_KEY, {}).items() if programs.get(name) != was
        ]:
            change = f"the referee of {self.db} has changed, or is not in this folder ({', '.join(changed)})"
            if not names_referee:
                raise UsageError(f"{change}. Restore it, or give --referee again to go on with this one")
            warnings.warn(f"{change}. The earlier results still count", stacklevel=3)


def still_holding(remembered: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The remembered keywords that the given ones do not replace. It always has `options`."""
    replaced = {*given, *(old for key, value in given.items() if value for old in _REPLACES.get(key, ()))}
    options = remembered.get("options", {}).items()
    return {key: value for key, value in remembered.items() if key not in replaced} | {
        "options": {key: value for key, value in options if key not in (given.get("options") or ())}
    }


def _is_outside_data(key: str) -> bool:
    """Whether a key of a frozen bot's identity is a watched file, other than an installed program."""
    return os.path.isabs(key) and not os.access(key, os.X_OK)


def _absolute(paths: Any) -> Any:
    if isinstance(paths, str | os.PathLike):
        return os.path.abspath(paths)
    return paths and [os.path.abspath(path) for path in paths]


def _absolute_game(game: Any) -> str:
    if not isinstance(game, str | os.PathLike):
        raise UsageError("a league takes its game by name or as a file, so that later runs can find it")
    return os.path.abspath(game) if str(game).lower().endswith(".py") else str(game)


def _settings_of(keywords: dict[str, Any]) -> RunSettings:
    rest = {key: value for key, value in keywords.items() if key not in ("game", "seats", "option_sets")}
    return RunSettings.of(keywords.get("game"), rest)


def _conditions(keywords: dict[str, Any]) -> tuple[RunSettings, Sequence[int], list[MatchConfig]]:
    settings, sizes = _settings_of(keywords), table_sizes(keywords.get("seats", 2))
    return settings, sizes, settings.configs(sizes, keywords.get("option_sets", ()))


def _remember(store: Store, settings: RunSettings, keywords: dict[str, Any]) -> None:
    game = settings.config.game
    # A game option has one place, so that a later value replaces it however that is given.
    loose = {key: keywords[key] for key in keywords if key in game.options.__struct_fields__}
    kept = {key: keywords[key] for key in keywords if key not in loose}
    kept["options"] = keywords["options"] | loose
    seed = store.settings().get("seed", draw_seed()) if settings.seed is None else settings.seed
    terms = {"command": "league", "game": game.name, "rules version": game.rules_version, "seed": seed}
    terms[_REFEREE_KEY] = referee_programs(settings.config)
    store.put_settings(**terms, keywords=msgspec.to_builtins(kept, enc_hook=lambda number: number.item()))


def _enter(store: Store, spec: BotSpec, name: str | None, identity: dict[str, str]) -> str:
    source, versions = spec.bot_folder(), store.entrants()
    # With its `source`, a folder bot starts wherever the league is run, and after the original has gone.
    launch = msgspec.to_builtins(structs.replace(spec, name=None, source=source))
    for version in versions:
        if version.identity == identity and _essence(version.launch) == _essence(launch):
            if not version.retired:
                raise AlreadyEntered(
                    f"this version of {spec.text} is in the league already, as {version.name}"
                )
            store.set_retired(version.id, False)
            return version.name
    taken = {version.name.casefold() for version in versions}
    if name is None:
        stem = f"{Path(source.path).name} {source.arguments}".strip() if source else spec.text
        names = (f"{stem}-{n}" if source or n > 1 else stem for n in count(1))
        name = next(each for each in names if each.casefold() not in taken)
    if not (name := name.strip()) or name.casefold() in taken:
        raise UsageError(f"the name {name!r} is {'taken' if name else 'empty'}: give another --name")
    store.add_entrant(name, spec.text, identity, launch)
    return name


def _essence(launch: Any) -> object:
    """What, beside its files, makes a version: `./bot` and `./bot@HEAD` may be the same one."""
    source = launch["source"]
    return source["arguments"] if source else launch["command"], msgspec.convert(launch, BotSpec).own_clock
