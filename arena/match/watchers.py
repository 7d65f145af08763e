"""Ways to follow a match while it is played."""

from arena.games.interface import Match
from arena.games.record import Record, Step


class Observer:
    """Called between steps, never while a bot's clock runs. `record` grows as the match goes on."""

    def started(self, match: Match, record: Record) -> None:
        pass

    def stepped(self, match: Match, step: Step) -> None:
        pass

    def finished(self, match: Match, record: Record) -> None:
        pass


class Tap:
    """Sees the bytes that pass to and from each subprocess."""

    def sent(self, seat: int, data: bytes) -> None:
        pass

    def received(self, seat: int, line: bytes, seconds: float) -> None:
        pass

    def stderr(self, seat: int, chunk: bytes) -> None:
        pass
