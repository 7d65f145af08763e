"""What the macros of `templates/results.html` are given. Every link is an address, or empty for none."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from arena.stats.intervals import Estimate


class Link(Struct, frozen=True):
    """Text that may lead somewhere. `aside` follows it in small print, as a bot's version does."""

    text: str
    href: str = ""
    aside: str = ""


class BotRow(Struct, kw_only=True):
    """A line of a leaderboard. The columns for `owner` and `note` appear once any row has one."""

    place: int
    bot: Link
    rating: Estimate
    matches: int
    wins: int
    faults: int
    owner: str = ""
    note: str = ""
    is_mine: bool = False


class Meeting(Struct):
    """A cell of the head-to-head table: how often the row's bot was ahead of the column's, level, behind."""

    ahead: int
    level: int
    behind: int
    href: str = ""

    @property
    def share(self) -> float:
        return (self.ahead + self.level / 2) / (self.ahead + self.level + self.behind)


class SeatRow(Struct, kw_only=True):
    """One bot in one match. `fault` says what it did and when, and leads there. `detail` is the cause."""

    seat: int
    bot: Link
    rank: int | None = None
    score: float | None = None
    fault: Link | None = None
    detail: str = ""
    links: Sequence[Link] = ()


class MatchRow(Struct, kw_only=True):
    """A line of a list of matches. `match` leads to its page, and `remark` says why it has no result."""

    match: Link
    seats: Sequence[SeatRow]
    note: str = ""
    turns: int | None = None
    finished: datetime | None = None
    is_live: bool = False
    remark: str = ""
    links: Sequence[Link] = ()


class Filter(Struct):
    """A menu in the bar of filters. `name` is its query parameter, and `choices` are labels by value."""

    name: str
    label: str
    choices: dict[str, str]
    chosen: str = ""
