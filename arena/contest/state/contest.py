"""A contest as a whole: its folder, its settings and its phase."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import UNSET, structs

from arena.contest.limits import Refusal
from arena.contest.models import Options, Overview, Settings, SettingsChange
from arena.contest.state.database import Database, Row
from arena.contest.state.events import Events
from arena.contest.state.health import Health
from arena.errors import UsageError
from arena.games.interface import Game
from arena.games.registry import find_game
from arena.match.config import MatchConfig
from arena.store.record_budget import RecordBudget


@dataclass
class Shared:
    """What the daemon's threads share, apart from the database: the folder, and what is going on now."""

    folder: Path
    runtimes: tuple[str, ...] = ()
    events: Events = field(default_factory=Events)
    playing: frozenset[int] = frozenset()
    budget: RecordBudget | None = None
    health: Health = field(default_factory=Health)

    def upload(self, version: int) -> Path:
        return self.folder / "uploads" / f"{version}.zip"

    def build_folder(self, version: int) -> Path:
        return self.folder / "bots" / str(version)

    def record(self, match: int) -> Path:
        return self.folder / "records" / str(match // 1000) / f"{match}.arena"

    @property
    def incoming(self) -> Path:
        return self.folder / "incoming"

    @property
    def live_logs(self) -> Path:
        return self.folder / "live"

    def live_log(self, match: int) -> Path:
        return self.live_logs / str(match)


@dataclass(frozen=True)
class Contest:
    """A contest, seen through one database connection. The daemon has one to write and one to read."""

    shared: Shared
    db: Database

    def announce(self, name: str, data: object) -> None:
        """Publish an event, once the transaction that causes it is committed."""
        self.db.after_commit(lambda: self.shared.events.publish(name, data))

    @property
    def settings(self) -> Settings:
        return msgspec.json.decode(self.db.value("SELECT settings FROM contest"), type=Settings)

    @property
    def game(self) -> Game:
        return find_game(self.settings.game)

    @property
    def config(self) -> MatchConfig:
        return self.config_with(self.settings.options)

    def config_with(self, options: Options) -> MatchConfig:
        """The contest's conditions with other game options. Raises `UsageError` for any that are wrong."""
        settings = self.settings
        return MatchConfig.of(
            settings.game,
            options=options,
            turn_timeout=settings.turn_timeout,
            init_timeout=settings.init_timeout,
            time_bank=settings.time_bank,
            memory=settings.memory_mb,
            sandbox=True,
            runtimes=self.shared.runtimes,
        )

    @property
    def final(self) -> Row | None:
        return self.db.row("SELECT id, state FROM tournaments WHERE final AND state != 'cancelled'")

    @property
    def phase(self) -> Literal["open", "closed", "final", "over"]:
        if final := self.final:
            return "final" if final["state"] == "running" else "over"
        deadline = self.settings.deadline
        return "closed" if deadline and datetime.now(UTC) >= deadline else "open"

    def require_open(self) -> None:
        if (phase := self.phase) != "open":
            raise Refusal(409, "the deadline has passed" if phase == "closed" else "the final has begun")

    def overview(self) -> Overview:
        final, playing = self.final, sorted(self.shared.playing)
        matches = self.db.value("SELECT finished_matches FROM contest")
        queued = max(0, self.db.value("SELECT count(*) FROM queue") - len(playing))
        return Overview(self.settings, self.phase, final and final["id"], matches, queued, playing)

    def change(self, change: SettingsChange) -> None:
        """New options and seats hold for matches that are queued from now on."""
        given = {name: value for name, value in structs.asdict(change).items() if value is not UNSET}
        with self.db.transaction():
            before = self.settings
            game = find_game(given.pop("game", before.game))
            name = clean_name(given.pop("name", before.name))
            if game.name != before.game:
                if self.db.row("SELECT 1 FROM versions LIMIT 1"):
                    raise Refusal(409, f"this contest has {before.game} bots: start another in a new folder")
                given = {"options": {}, "seats": max(2, game.seats[0]), **given}
            after = structs.replace(before, game=game.name, name=name, **given)
            self.db.execute("UPDATE contest SET settings = ?", msgspec.json.encode(after).decode())
            self.config.start(after.seats, 0)  # refuses what cannot be played
            self.db.store.put_settings(game=game.name)
            self.announce("contest", after)


def clean_name(name: str) -> str:
    words = " ".join(name.split())
    if not words or not words.isprintable():
        raise UsageError("a name must be printable text, and not blank")
    return words
