"""Runs of matches to watch: the same table without end, or one bot challenging the rest."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from msgspec import Struct
from msgspec.structs import replace

from arena.errors import UsageError
from arena.games.builtins import choose_builtin
from arena.games.interface import Game
from arena.games.record import Result
from arena.games.seeds import derive_seed
from arena.match.bots import BotLike, BotSpec
from arena.viewer.feed import Series, WinCount


class SeriesMatch(Struct):
    """A match to play. `number` is 0 for one that stands alone, and a `seed` of None is to be drawn.

    In a series, the first bot that was given has `seat`, against the opponents numbered `table`.
    `total` is the length of the series, or 0 if it has no end.
    """

    bots: list[BotLike]
    seed: int | None = None
    number: int = 0
    seat: int = 0
    table: int = 0
    total: int = 0

    @property
    def more(self) -> bool:
        return self.number != self.total


def plan_matches(
    game: Game, bots: Sequence[BotLike], seed: int | None, *, endless: bool, challenge: bool
) -> Iterator[SeriesMatch]:
    """The matches to play. In a series the first bot takes each seat in turn, always on a new seed."""
    if not (endless or challenge):
        yield SeriesMatch(list(bots), seed)
        return
    tables = _challenges(game, bots) if challenge else [list(bots)]
    seatings = [(table, seat) for table, seated in enumerate(tables) for seat in range(len(seated))]
    for number, (table, seat) in enumerate(cycle(seatings) if endless else seatings, 1):
        rotated = tables[table][-seat:] + tables[table][:-seat]
        own_seed = (
            seed if seed is None or number == 1 else derive_seed(seed, f"match {number}", game.seed_bits)
        )
        yield SeriesMatch(rotated, own_seed, number, seat, table, 0 if endless else len(seatings))


def _challenges(game: Game, bots: Sequence[BotLike]) -> list[list[BotLike]]:
    """The first bot against each of the others or, where it is alone, against each other built-in."""
    first, *rivals = bots
    if not rivals:
        itself = (
            choose_builtin(game, spec.command).builtin if (spec := BotSpec.of(first)).is_builtin else None
        )
        rivals = [f"@{each.name}" for each in game.builtins if not each.interactive and each != itself]
    if not rivals:
        raise UsageError(f"{game.name} has no built-in to challenge: name the rivals after the first bot")
    return [[first] + [rival] * max(1, game.seats[0] - 1) for rival in rivals]


class SeriesScore:
    """Counts the first bot's wins, draws and losses against each set of opponents."""

    def __init__(self) -> None:
        self._counts: dict[int, WinCount] = {}

    def open(self, planned: SeriesMatch, result: Result) -> Series | None:
        if not planned.number:
            return None
        opponents = ", ".join(player.name for player in result.players if player.seat != planned.seat)
        self._counts.setdefault(planned.table, WinCount(opponents))
        return Series(
            result.players[planned.seat].name,
            planned.number,
            planned.total,
            planned.more,
            [*self._counts.values()],
        )

    def close(self, planned: SeriesMatch, result: Result) -> Series | None:
        series = self.open(planned, result)
        if series is None:
            return None
        winners = [player.seat for player in result.players if player.rank == 1]
        outcome = "lost" if planned.seat not in winners else "drawn" if len(winners) > 1 else "won"
        count = self._counts[planned.table]
        self._counts[planned.table] = replace(count, **{outcome: getattr(count, outcome) + 1})
        after = [*self._counts.values()]
        return replace(series, after=after, summary="" if planned.more else _summary(series.bot, after))


def _summary(bot: str, counts: list[WinCount]) -> str:
    won, drawn, lost = (
        sum(column) for column in zip(*((c.won, c.drawn, c.lost) for c in counts), strict=True)
    )
    return f"The challenge is over: {bot} won {won}, drew {drawn} and lost {lost}."
