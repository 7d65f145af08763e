"""Ways to follow a match."""

from arena.games.interface import Match
from arena.games.record import Record, Result, Step


class Watcher:
    """Follows a match as it is played, between steps and never while a clock runs. `record` grows."""

    def started(self, match: Match, record: Record) -> None:
        pass

    def stepped(self, match: Match, step: Step) -> None:
        pass

    def finished(self, match: Match, record: Record) -> None:
        pass


class Hook:
    """Follows the matches of a run once they are over. Override any of its methods.

    `match` is the game's own object: read it, and leave it as it is.
    """

    def before_all(self) -> None:
        pass

    def before(self, match: Match, result: Result) -> None:
        """`result` says who sits where, since the seats rotate."""

    def step(self, match: Match, step: Step) -> None:
        """`match` is the position in which the replies of `step` are about to be played."""

    def after(self, match: Match, result: Result) -> None:
        pass

    def after_all(self) -> None:
        pass


class Tap:
    """Sees the bytes that pass to and from each subprocess."""

    def sent(self, seat: int, data: bytes) -> None:
        pass

    def received(self, seat: int, line: bytes, seconds: float) -> None:
        pass

    def stderr(self, seat: int, chunk: bytes) -> None:
        pass
