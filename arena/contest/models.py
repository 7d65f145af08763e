"""What the API takes and gives. The OpenAPI description is made from these, docstrings included."""

import unicodedata
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from arena.errors import UsageError
from arena.games.interface import FaultKind
from arena.games.record import Timing
from arena.games.registry import DEFAULT_GAME
from arena.match.config import DEFAULT_CLOCK
from arena.stats.intervals import Estimate
from arena.text import excerpt

MAX_LABEL = 60
_JOINERS = "\u200c\u200d"  # invisible, but part of Persian and Indian names, and of emoji

Number = Annotated[int, Meta(ge=0, le=2**53)]
BotName = Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,29}$(?!\n)")]
Label = Annotated[str, Meta(min_length=1, max_length=MAX_LABEL)]
Pick = Annotated[
    str, Meta(max_length=60, description="`NAME` for a bot's current version, or `NAME:NUMBER`.")
]
Pause = Annotated[float, Meta(ge=0, le=3600)]
TableSize = Annotated[int, Meta(ge=2, le=64)]
Seats = TableSize | Annotated[list[TableSize], Meta(min_length=1, max_length=16)]
Moment = Annotated[datetime, Meta(tz=True)]
Options = dict[str, str | int | float | bool | None]
MatchKind = Literal["ladder", "friendly", "tournament", "final"]
FormatName = Literal["round-robin", "gauntlet", "swiss", "knockout"]


def moment(unix_time: float) -> datetime:
    return datetime.fromtimestamp(round(unix_time, 3), UTC)


def clean_name(name: str) -> str:
    words = " ".join(unicodedata.normalize("NFC", name).split())
    if not words.strip(_JOINERS):
        raise UsageError("a name must not be blank")
    if not all(letter.isprintable() or letter in _JOINERS for letter in words):
        raise UsageError(f"a name must be printable text, unlike {excerpt(words)}")
    return words


class Body(Struct, forbid_unknown_fields=True):
    pass


class ErrorBody(Struct):
    error: str


class HealthReport(Struct):
    """Whether uploads are built, and matches played, scored and stored. The organiser is told why not."""

    status: Literal["ok", "degraded"]
    problem: str | None


class MatchLimits(Struct):
    """What each bot may use in a match: seconds, and megabytes of memory."""

    turn_timeout: float | None = DEFAULT_CLOCK.turn_timeout
    init_timeout: float | None = DEFAULT_CLOCK.init_timeout
    time_bank: float = DEFAULT_CLOCK.time_bank
    memory_mb: int = 1024


class Settings(MatchLimits):
    """A contest's rules. `seats` is a table size, or a list of sizes to mix.

    `ladder_interval` is the least number of seconds from one ladder table to the next.
    """

    name: Label = "Arena contest"
    game: str = DEFAULT_GAME
    options: Options = {}
    seats: Seats = 2
    deadline: Moment | None = None
    paused: bool = False
    ladder: bool = True
    ladder_interval: Pause = 1.0

    @property
    def table_sizes(self) -> list[int]:
        return [self.seats] if isinstance(self.seats, int) else sorted(set(self.seats))

    @property
    def limits(self) -> MatchLimits:
        return MatchLimits(self.turn_timeout, self.init_timeout, self.time_bank, self.memory_mb)


class SettingsChange(Body):
    """A change of the settings. What is left out stays as it is.

    If a setting in `expected` has another value by now, nothing changes and the status is 409.
    """

    name: Label | UnsetType = UNSET
    game: Annotated[str, Meta(min_length=1, max_length=200)] | UnsetType = UNSET
    options: Options | UnsetType = UNSET
    seats: Seats | UnsetType = UNSET
    turn_timeout: float | UnsetType = UNSET
    init_timeout: float | UnsetType = UNSET
    time_bank: float | UnsetType = UNSET
    memory_mb: int | UnsetType = UNSET
    deadline: Moment | None | UnsetType = UNSET
    paused: bool | UnsetType = UNSET
    ladder: bool | UnsetType = UNSET
    ladder_interval: Pause | UnsetType = UNSET
    expected: dict[str, Any] = {}


class Overview(Struct):
    """The state of the contest. Entrants may upload while it is `open`. `final` is a tournament's id."""

    settings: Settings
    phase: Literal["open", "closed", "final", "over"]
    final: int | None
    matches: int
    queued: int
    playing: list[int]


class Entrant(Struct):
    """A person or team. `finalist` is the version that would play the final now."""

    id: int
    name: str
    has_token: bool
    disqualified: bool
    finalist: str | None


class NewEntrant(Body):
    name: Label


class EntrantChange(Body):
    disqualified: bool


class Credential(Struct):
    """An entrant with their token, which is shown this once: only its hash is kept."""

    entrant: Entrant
    token: str


class Enrolment(Struct):
    """What became of a class list: those who got a token, and the names of those who were in already."""

    credentials: list[Credential]
    existing: list[str]


class Identity(Struct):
    role: Literal["visitor", "entrant", "organiser"]
    entrant: Entrant | None


class FinalistChoice(Body):
    """With null, the entrant's newest version that is ready plays the final."""

    version: Pick | None


class Version(Struct):
    """One upload of a bot, with its figures on the ladder. An `archived` one has made room for newer."""

    bot: str
    number: int
    status: Literal["pending", "ready", "failed", "archived"]
    uploaded: datetime
    rating: Estimate
    matches: int
    wins: int
    faults: int


class BuildReport(Struct):
    version: Version
    log: str


class BotSummary(Struct):
    """A bot. `entrant` is null for the organiser's bots. `current` is the version on the ladder."""

    name: str
    entrant: str | None
    retired: bool
    disqualified: bool
    current: int | None


class BotDetail(BotSummary):
    versions: list[Version]


class NewHouseBot(Body):
    builtin: Annotated[str, Meta(max_length=200, examples=["@random"])]


class BotChange(Body):
    """Its owner may retire a bot from the ladder. Only the organiser may disqualify one."""

    retired: bool | UnsetType = UNSET
    disqualified: bool | UnsetType = UNSET


class LadderRow(Struct):
    """A row of the ladder, which is ordered by the low end of the OpenSkill rating's 95% interval."""

    place: int
    entrant: str | None
    version: Version


class RatingPoint(Struct):
    version: int
    matches: int
    time: datetime
    rating: Estimate


class SeatFault(Struct):
    """A bot's fault. Its owner and the organiser get `detail`, once every match on the seed is over."""

    kind: FaultKind
    turn: int
    detail: str | None


class Player(Struct):
    seat: int
    bot: str
    version: int
    entrant: str | None
    rank: int | None = None
    score: int | float | None = None
    fault: SeatFault | None = None
    time_ms: Timing | None = None


class MatchReport(Struct):
    """A match. `seed` and the times are null until every match on that seed is over.

    Only the organiser is told why a match went `unscored`.
    """

    number: int
    kind: MatchKind
    state: Literal["queued", "playing", "finished", "unscored"]
    tournament: int | None
    options: Options
    players: list[Player]
    seed: int | None = None
    turns: int | None = None
    finished: datetime | None = None
    has_record: bool = False
    unscored: str | None = None


class MatchPage(Struct):
    """A page of matches. `next` continues it, as `before` for results and as `after` for the queue."""

    matches: list[MatchReport]
    next: int | None


class NewMatch(Body):
    """A match that counts for no rating. An entrant's must seat one of their bots, and takes no options."""

    bots: Annotated[list[Pick], Meta(min_length=1, max_length=64)]
    options: Options = {}


class Pairings(Body):
    """In a round, each table plays one seed from every rotation of its seats.

    Without `seats`, the rounds go through the contest's table sizes.
    """

    format: FormatName = "round-robin"
    rounds: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    seats: TableSize | None = None


class NewFinal(Pairings):
    """Entrants' uploads that are not built yet keep the final from starting, unless `cancel_builds`."""

    cancel_builds: bool = False


class LeftOut(Struct):
    entrant: str
    reason: str


class FinalField(Struct):
    """Who would play a final that began now, best seeded first, who would not, and the unbuilt uploads."""

    finalists: list[LadderRow]
    left_out: list[LeftOut]
    pending: list[Version]


class NewTournament(Pairings):
    """Without `bots`, all those on the ladder play."""

    name: Label = "Tournament"
    bots: Annotated[list[Pick], Meta(max_length=1000)] | None = None


class Standing(Struct):
    """A bot's place in a tournament, and its Elo there. `note` has its Swiss points or knockout stage.

    `repeats` counts its matches that were the same game as an earlier one. Elo counts each game once.
    """

    place: int
    entrant: str | None
    bot: str
    version: int
    elo: Estimate
    matches: int
    wins: int
    mean_rank: float
    mean_score: float
    faults: int
    note: str
    repeats: int = 0


class Tournament(Struct):
    """A tournament's progress. `forfeited` counts the matches that a disqualification left unplayed."""

    id: int
    name: str
    final: bool
    state: Literal["running", "finished", "cancelled"]
    format: FormatName
    rounds: int
    matches: int
    played: int
    unscored: int
    forfeited: int


class TournamentDetail(Tournament):
    """A tournament with the rules that it began with, and its standings."""

    seats: list[int]
    options: Options
    limits: MatchLimits
    standings: list[Standing]
