"""A run whose every result is stored: what tournaments, comparisons and tuning are built on.

Its owner asks for matches in an order that depends only on the seed and on results that it has waited
for. So any number of workers plays the same matches, and resuming is asking again from the start:
a match that is in the store is not played.
"""

import os
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from itertools import takewhile
from pathlib import Path
from typing import Any

import msgspec

from arena.errors import ArenaError, UsageError
from arena.games.builtins import choose_builtin
from arena.games.interface import Game
from arena.games.seeds import draw_seed
from arena.match import book
from arena.match.bots import BotLike, BotSpec, labels, specs_of
from arena.match.config import MatchConfig
from arena.match.watchers import Hook
from arena.runner.runner import Runner
from arena.runner.settings import RunSettings
from arena.runner.tasks import MatchRequest, Outcome
from arena.runner.versions import Fixed, Versions
from arena.store.bot_files import file_digest, footprint
from arena.store.database import Entry, Store
from arena.user_code import defined_classes

Database = str | os.PathLike[str] | None
OnResult = Callable[[Entry], None] | None

MAX_UNSCORED_IN_A_ROW = 20
BUILTINS_KEY = "version of the built-ins"
"""The key of a run's terms, or of a bot's identity, under which `builtins_version` stands."""
_START_AFRESH = "Restore it to resume, or leave out --db to start afresh"


class RunPlan(msgspec.Struct, kw_only=True):
    """What a run is. A resumed run must have the same `terms`, and `lengths` that are no smaller."""

    kind: str
    bots: Sequence[BotLike]
    seats: Sequence[int]
    configs: Sequence[MatchConfig]
    most_matches: int
    terms: Mapping[str, Any] = {}
    lengths: Mapping[str, int] = {}


def new_database(kind: str) -> Path:
    return Path(f"{kind}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.sqlite")


def stored_settings(db: Database) -> dict[str, Any]:
    """Those of the run that is to be resumed. A new run has none."""
    if db is None or not (os.path.isfile(db) and os.path.getsize(db)):
        return {}
    with Store(db) as store:
        return store.settings()


def settings_for(
    db: Database, game: str | None, keywords: dict[str, Any], bots: Sequence[BotLike]
) -> RunSettings:
    """A resumed run keeps to the records that its book began with: its own may have joined them since."""
    if keywords.get("book") and (begun := set(stored_settings(db).get("book", ()))):
        paths = book.record_paths(keywords["book"])
        keywords = {**keywords, "book": [path for path in paths if os.path.abspath(path) in begun] or paths}
    return RunSettings.of(game, keywords, bots)


@contextmanager
def open_run(
    plan: RunPlan, settings: RunSettings, db: Database, on_result: OnResult = None
) -> Iterator["Run"]:
    """Start a run or resume it. The plan's bots are its first entrants."""
    bots, path = specs_of(plan.bots), Path(db or new_database(plan.kind))
    with settings.versions() as versions:
        fixed = versions.fix_all(bots, _stored_identities(path, bots, versions))
        with (
            settings.open_runner(
                versions, [each.bot for each in fixed], max(plan.seats), plan.configs
            ) as runner,
            Store(path, write=True) as store,
        ):
            with store.transaction():
                seed = _agree(store, plan, settings)
                run = Run(store, runner, versions, settings, seed, plan.most_matches, on_result)
                for bot, name, each in zip(bots, labels(bots), fixed, strict=True):
                    run.enter(bot, name, each)
            run.report_progress()
            yield run


def _stored_identities(path: Path, bots: Sequence[BotSpec], versions: Versions) -> list[dict[str, str]]:
    """Those of the first bots, as far as the database has the same ones. It also says what they write."""
    if not (path.is_file() and path.stat().st_size):
        return []
    with Store(path) as store:
        versions.outputs.update(store.settings().get("outputs", ()))
        pairs = zip(store.entrants(), bots, strict=False)
        return [known.identity for known, _ in takewhile(lambda pair: pair[0].command == pair[1].text, pairs)]


def referee_programs(config: MatchConfig) -> dict[str, str]:
    """A hash of each program that an outside referee's command names, by the file's name."""
    programs = footprint(config.referee).programs if config.referee else []
    return {path.name: file_digest(path)[:16] for path in programs}


def builtins_version(game: Game, bots: Sequence[BotSpec]) -> str:
    """The releases that last changed the built-ins among these bots."""
    releases = {choose_builtin(game, bot.command).builtin.revised for bot in bots if bot.is_builtin}
    return " and ".join(sorted(releases)) or "0.1.0"


def _agree(store: Store, plan: RunPlan, settings: RunSettings) -> int:
    """Store what the run is, or hold it against what is stored. Returns the run's seed."""
    config = settings.config
    stored, rules, code = store.settings(), config.game, config.code
    seed: int = stored.get("seed", draw_seed()) if settings.seed is None else settings.seed
    terms = {"command": plan.kind, "game": rules.name, "rules version": rules.rules_version, "seed": seed}
    seats = plan.seats if len(plan.seats) > 1 else plan.seats[0]
    terms |= {"number of bots": len(plan.bots), "seats": seats, **plan.terms}
    terms |= {"number of option sets": len(plan.configs)}
    terms["the book"] = book.digest(settings.positions) if settings.positions else None
    for index, options in enumerate(each.options for each in plan.configs if not each.position):
        place = f" of set {index + 1}" if index else ""
        terms |= {f"option {key}{place}": value for key, value in msgspec.to_builtins(options).items()}
    terms |= msgspec.to_builtins(config.clock)
    terms |= {
        "memory": config.limits.memory_mb,
        "sandbox": config.limits.sandbox,
        "--code file": code and code.digest[:16],
    }
    terms["--referee"] = config.referee and config.referee.command
    terms |= {f"referee's {name}": digest for name, digest in referee_programs(config).items()}
    for number, bot in enumerate(specs_of(plan.bots), 1):
        terms[f"the clock of bot {number}"] = bot.own_clock or None
    if not all(bot.is_program for bot in specs_of(plan.bots)):
        terms[BUILTINS_KEY] = builtins_version(rules, specs_of(plan.bots))
    terms = msgspec.json.decode(msgspec.json.encode(terms))
    if stored.get("command", plan.kind) != plan.kind:
        raise UsageError(f"{store.path} holds the results of `arena {stored['command']}`: give another --db")
    for key, value in terms.items() if stored else ():
        if stored.get(key) != value:
            was, now = ("unset" if each is None else each for each in (stored.get(key), value))
            raise UsageError(f"{store.path} was begun with {key} {was}, not {now}. {_START_AFRESH}")
    for key, length in plan.lengths.items():
        if length < stored.get(key, 0):
            raise UsageError(
                f"{store.path} was begun with {key} {stored[key]}: it may grow, not drop to {length}"
            )
    store.put_settings(**terms, **plan.lengths)
    if settings.positions:
        store.put_settings(book=[os.path.abspath(position.path) for position in settings.positions])
    return seed


class Run:
    """A run in progress. It has its matches played, unless they are stored already, and stores them."""

    def __init__(
        self,
        store: Store,
        runner: Runner,
        versions: Versions,
        settings: RunSettings,
        seed: int,
        most: int,
        on_result: OnResult,
    ) -> None:
        self.store = store
        self.seed = seed
        self.samples = self.matches = 0
        """The seeds and the matches that have been asked for."""
        self._runner = runner
        self._versions = versions
        self._outputs_stored = 0
        self._settings = settings
        self._most = most
        self._on_result = on_result
        self._known = store.entrants()
        self._entrants: dict[int, BotSpec] = {}
        self._playing: dict[int, tuple[tuple[int, ...], MatchConfig]] = {}
        self._undelivered: dict[int, Entry] = {}
        self._delivered = self._unscored_in_a_row = 0
        self._finished = store.count()
        self._first_new = max((last.number + 1 for last in store.entries(limit=1, newest=True)), default=0)
        self._files = settings.files(store.bytes_kept(), store.forget_files)
        if (code := settings.config.code) and (hooks := defined_classes(code.load(), Hook)):
            warnings.warn(f"only `arena run` calls hooks, so {min(hooks)} is left out", stacklevel=2)

    @property
    def window(self) -> int:
        """How many unfinished matches keep every worker busy."""
        return self._runner.window

    def enter(self, bot: BotSpec, name: str, fixed: Fixed | None = None) -> int:
        """Add an entrant and return its id, or check it against the stored one."""
        id = len(self._entrants)
        known = self._known[id] if id < len(self._known) else None
        if known and (known.name, known.command) != (name, bot.text):
            was, now = (known.name, name) if known.command == bot.text else (known.command, bot.text)
            raise UsageError(
                f"{self.store.path} was begun with {was} as bot {id + 1}, not {now}. {_START_AFRESH}"
            )
        fixed = fixed or self._versions.fix(bot, known.identity if known else None)
        self._entrants[id] = fixed.bot
        return id if known else self.store.add_entrant(name, bot.text, fixed.identity)

    def go_on_with(self, bots: Mapping[int, BotSpec]) -> None:
        """For a league: play these stored entrants, by id, and number the matches after those stored."""
        self._entrants = dict(bots)
        self.samples = self.matches = self._delivered = self._first_new

    def play(self, lineups: Sequence[tuple[int, ...]], config: MatchConfig) -> range:
        """Ask for each lineup to be played on one fresh seed. Returns the matches' numbers."""
        seed = config.seed_for(self.seed, self.samples)
        numbers = range(self.matches, self.matches + len(lineups))
        self.samples, self.matches = self.samples + 1, numbers.stop
        for number, lineup in zip(numbers, lineups, strict=True):
            if number < self._first_new and (entry := self.store.entry(number)):
                if (entry.lineup, entry.result.seed) != (lineup, seed):
                    raise UsageError(
                        f"match {number} of {self.store.path} is not the one that this run plays"
                    )
                self._deliver(entry)
                continue
            while len(self._playing) >= self.window:
                self._collect()
            self._playing[number] = lineup, config
            self._runner.submit(MatchRequest(number, config, [self._entrants[id] for id in lineup], seed))
        return numbers

    def results(self, numbers: Sequence[int]) -> list[Entry]:
        """Wait for these matches, and read them from the store."""
        for number in numbers:
            while number in self._playing:
                self._collect()
        return list(filter(None, map(self.store.entry, numbers)))

    def finish(self) -> None:
        self.results(list(self._playing))

    def report_progress(self) -> None:
        self._settings.on_progress(self._finished, max(self._most, self._finished))

    def _collect(self) -> None:
        outcomes = self._runner.collect()
        if len(outputs := self._versions.outputs) > self._outputs_stored:
            self.store.add_outputs(outputs)
            self._outputs_stored = len(outputs)
        entries, failure = [], None
        # One commit for them all, as a commit takes as long as a quick match.
        with self.store.transaction() if outcomes else nullcontext():
            try:
                for outcome in outcomes:
                    entries.append(self._keep(outcome))
            except ArenaError as error:
                failure = error  # the matches before it are still committed
        for entry in entries:
            self._deliver(entry)
        if failure:
            raise failure
        self.report_progress()

    def _keep(self, outcome: Outcome) -> Entry:
        lineup, config = self._playing.pop(outcome.number)
        if outcome.error:
            raise outcome.error
        self._unscored_in_a_row = self._unscored_in_a_row + 1 if outcome.unscored else 0
        if self._unscored_in_a_row > MAX_UNSCORED_IN_A_ROW:
            raise ArenaError(f"no match can be scored any more: {outcome.unscored}. Try fewer --jobs")
        entry = Entry(
            outcome.number, lineup, config.options_on(outcome.result.seed), outcome.result, outcome.unscored
        )
        entry.attempts, entry.fingerprint = outcome.attempts, outcome.fingerprint
        if config.position:
            entry.position = f"{config.position.path}, turn {config.position.turn}"
        try:
            entry.size = self._files.keep(outcome, lineup) if self._files else 0
        except ArenaError:
            self.store.add(entry)  # the result may fit where its record did not
            raise
        self.store.add(entry)
        self._finished += 1
        return entry

    def _deliver(self, entry: Entry) -> None:
        if self._on_result:
            self._undelivered[entry.number] = entry
            while self._delivered in self._undelivered:
                self._on_result(self._undelivered.pop(self._delivered))
                self._delivered += 1
