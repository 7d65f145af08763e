"""A contest as a whole: its folder, its settings and its phase."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec

from arena.contest.limits import Refusal
from arena.contest.models import MatchLimits, Options, Overview, Settings
from arena.contest.state.database import Database, Row
from arena.contest.state.events import Events
from arena.contest.state.health import Health
from arena.games.interface import Game
from arena.games.registry import find_game
from arena.match.config import MatchConfig
from arena.store.record_budget import RecordBudget

_CLOSED = {"closed": "the deadline has passed", "final": "the final has begun", "over": "the contest is over"}


@dataclass
class Shared:
    """What the daemon's threads share, apart from the database: the folder, and what is going on now."""

    folder: Path
    runtimes: tuple[str, ...] = ()
    events: Events = field(default_factory=Events)
    playing: frozenset[int] = frozenset()
    spoilt: dict[int, str] = field(default_factory=dict)
    """Why each of these tournament matches, which are still queued, could not be scored."""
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

    def config_with(self, options: Options, limits: MatchLimits | None = None) -> MatchConfig:
        """The contest's game under other conditions. Raises `UsageError` for any that are wrong."""
        limits = limits or self.settings
        return MatchConfig.of(
            self.game,
            options=options,
            turn_timeout=limits.turn_timeout,
            init_timeout=limits.init_timeout,
            time_bank=limits.time_bank,
            memory=limits.memory_mb,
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
            raise Refusal(409, _CLOSED[phase])

    def overview(self) -> Overview:
        final, playing = self.final, sorted(self.shared.playing)
        matches = self.db.value("SELECT finished_matches FROM contest")
        queued = max(0, self.db.value("SELECT count(*) FROM queue") - len(playing))
        return Overview(self.settings, self.phase, final and final["id"], matches, queued, playing)
