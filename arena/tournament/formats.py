"""Who meets whom. A *table* is a set of entrants; it plays one seed from every rotation of its seats."""

import math
import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Protocol

from arena.errors import UsageError
from arena.games.record import Result
from arena.games.registry import unknown
from arena.games.seeds import derive_seed
from arena.match.config import MatchConfig
from arena.stats.openskill import Skills
from arena.stats.repeats import Repeats
from arena.store.database import Entry
from arena.tournament.ladder import pick_table
from arena.tournament.seating import Seats, rotations, table_sizes

# A ladder picks a table without the results of the last few. The number is fixed, so that the picks
# do not depend on how many workers there are; it grows as single results come to matter less.
LADDER_LAG = range(4, 257)
MAX_BOTS = 1000
MAX_TABLES_A_ROUND = 1_000_000

Places = list[tuple[int, str]]
"""Entrants from first to last, each with its points or its last stage."""


class Schedule(Protocol):
    """Where a format asks for matches, and waits for them: see `arena.tournament.run.Run`."""

    seed: int

    def play(self, lineups: Sequence[tuple[int, ...]], config: MatchConfig) -> range: ...

    def results(self, numbers: Sequence[int]) -> list[Entry]: ...


@dataclass(frozen=True)
class Field:
    """A tournament among entrants 0 to `size - 1`. Make one with `arrange`, which checks it.

    The rounds go through the table sizes in `seats`, and the tables through the `configs`.
    """

    format: str
    size: int
    seats: tuple[int, ...]
    rounds: int
    configs: Sequence[MatchConfig]

    @property
    def matches(self) -> int:
        tables, step = FORMATS[self.format].tables_a_round, len(self.seats)
        return sum(
            len(range(first, self.rounds, step)) * tables(self.size, seats) * seats
            for first, seats in enumerate(self.seats)
        )

    def play(self, run: Schedule) -> Places:
        return FORMATS[self.format].play(run, self)

    def seats_in(self, round: int) -> int:
        return self.seats[round % len(self.seats)]

    def play_table(self, run: Schedule, table: Sequence[int], round: int, index: int = 0) -> range:
        """The option sets come round for each table size, and the order of the neighbours once a cycle."""
        cycle, place = divmod(round // len(self.seats) + index, len(self.configs))
        return run.play(rotations(table, cycle), self.configs[place])


def arrange(
    format: str,
    size: int,
    seats: Seats,
    configs: Sequence[MatchConfig],
    rounds: int | None = None,
    games: int | None = None,
) -> Field:
    """Its length is `rounds`, the fewest rounds that hold `games` matches, or the format's default."""
    format, sizes = format.strip().lower().replace("_", "-"), table_sizes(seats)
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if size < max(sizes):
        raise UsageError(f"a table has {max(sizes)} seats, so name at least {max(sizes)} bots, not {size}")
    if size > MAX_BOTS:
        raise UsageError(f"a tournament takes up to {MAX_BOTS} bots, not {size}")
    if format == "knockout" and len(sizes) > 1:
        raise UsageError("a knockout has tables of one size")
    if (tables := max(FORMATS[format].tables_a_round(size, each) for each in sizes)) > MAX_TABLES_A_ROUND:
        raise UsageError(f"one round would have {tables:,} tables: use the swiss or the ladder format")
    if rounds is not None and games is not None:
        raise UsageError("give the number of rounds or of games, not both")
    field = Field(format, size, sizes, len(sizes), configs)
    if games is not None:
        rounds = (games - 1) // field.matches * len(sizes)
        while replace(field, rounds=rounds).matches < games:
            rounds += 1
    elif rounds is None:
        rounds = len(sizes) * FORMATS[format].default_rounds(size, max(sizes))
    if rounds < 1:
        raise UsageError("the number of rounds or games must be at least 1")
    return replace(field, rounds=rounds)


def share_beaten(result: Result, seat: int) -> float:
    """The share of the other seats that this one finished ahead of. A tie counts half."""
    own = result.players[seat].rank
    beaten = sum((other.rank > own) + (other.rank == own) / 2 for other in result.players)
    return (beaten - 0.5) / max(1, len(result.players) - 1)


def _random(run: Schedule, purpose: str) -> random.Random:
    return random.Random(derive_seed(run.seed, purpose))


def _repeat(run: Schedule, field: Field, tables: Callable[[int], Iterable[tuple[int, ...]]]) -> Places:
    """Each round is shuffled, so that a run that is stopped early has favoured nobody."""
    by_size = {seats: list(enumerate(tables(seats))) for seats in field.seats}
    for number in range(field.rounds):
        numbered = by_size[field.seats_in(number)]
        _random(run, f"round {number}").shuffle(numbered)
        for index, table in numbered:
            field.play_table(run, table, number, index)
    return []


def round_robin(run: Schedule, field: Field) -> Places:
    return _repeat(run, field, lambda seats: combinations(range(field.size), seats))


def gauntlet(run: Schedule, field: Field) -> Places:
    others = range(1, field.size)
    return _repeat(run, field, lambda seats: ((0, *rest) for rest in combinations(others, seats - 1)))


def _totals(run: Schedule, numbers: Sequence[int]) -> tuple[Counter[int], Counter[int]]:
    """Each entrant's points, at most one a match, and its total score."""
    points: Any = Counter()
    scores: Any = Counter()
    for entry in run.results(numbers):
        for entrant, player in zip(entry.lineup, entry.result.players, strict=False):
            points[entrant] = round(points[entrant] + share_beaten(entry.result, player.seat), 9)
            scores[entrant] += player.score
    return points, scores


def swiss(run: Schedule, field: Field) -> Places:
    """Equals in points meet, strangers first. A bye is worth a win from every seat."""
    points, byes = [0.0] * field.size, [0] * field.size
    met: list[Counter[int]] = [Counter() for _ in points]
    order = list(range(field.size))
    _random(run, "draw").shuffle(order)
    for number in range(field.rounds):
        last_first, seats = order[::-1], field.seats_in(number)
        resting = sorted(last_first, key=byes.__getitem__)[: field.size % seats]
        for entrant in resting:
            byes[entrant] += 1
            points[entrant] += seats
        matches: list[int] = []
        for table in _swiss_tables([each for each in order if each not in resting], seats, met):
            matches += field.play_table(run, table, number)
            for entrant in table:
                met[entrant].update(other for other in table if other != entrant)
        for entrant, gained in _totals(run, matches)[0].items():
            points[entrant] = round(points[entrant] + gained, 6)
        # Among equals, Buchholz's rule: the points of those that each has met.
        order.sort(key=lambda each: (-points[each], -sum(points[other] for other in met[each].elements())))
    return [(entrant, f"{points[entrant]:.4g} points") for entrant in order]


def _swiss_tables(waiting: list[int], seats: int, met: list[Counter[int]]) -> list[list[int]]:
    def repeats(table: list[int]) -> int:
        return sum(met[first][second] for first, second in combinations(table, 2))

    tables = []
    while waiting:
        table = [waiting.pop(0)]
        while len(table) < seats:
            table.append(min(waiting, key=lambda each: sum(met[each][seated] for seated in table)))
            waiting.remove(table[-1])
        tables.append(table)
    # The last tables had no choice. Exchange a seat with the nearest table where that avoids a repeat.
    for index, table in enumerate(tables):
        for other in reversed(tables[:index]):
            for seat, their_seat in ((a, b) for a in range(seats) for b in range(seats) if repeats(table)):
                before = repeats(table) + repeats(other)
                table[seat], other[their_seat] = other[their_seat], table[seat]
                if repeats(table) + repeats(other) >= before:
                    table[seat], other[their_seat] = other[their_seat], table[seat]
    return tables


def _stages(size: int, seats: int) -> Iterator[tuple[int, int]]:
    """The tables and the number eliminated in each stage before the final. Every table is full."""
    while size > seats:
        target = seats << ((size - 1) // seats).bit_length() - 1
        tables = min(math.ceil((size - target) / (seats // 2)), size // seats)
        out = min(size - target, tables * (seats // 2))
        yield tables, out
        size -= out


def knockout(run: Schedule, field: Field) -> Places:
    """Entrants are seeded as listed: the first get the byes, meet the last, and go on after a dead heat."""
    alive: list[int] = list(range(field.size))
    fallen: Places = []
    (seats,) = field.seats
    for stage, (count, out) in enumerate(_stages(field.size, seats), 1):
        playing = alive[len(alive) - count * seats :]
        rows = [playing[row * count : (row + 1) * count][:: -1 if row % 2 else 1] for row in range(seats)]
        ranked = _play_ties(run, field, list(zip(*rows, strict=True)))
        from_the_bottom = [table[place] for place in reversed(range(seats)) for table in reversed(ranked)]
        losers = from_the_bottom[:out]
        fallen = [(entrant, f"out in stage {stage}") for entrant in reversed(losers)] + fallen
        alive = [entrant for entrant in alive if entrant not in losers]
    winner, *finalists = _play_ties(run, field, [alive])[0]
    return [(winner, "winner"), *((entrant, "finalist") for entrant in finalists), *fallen]


def _play_ties(run: Schedule, field: Field, tables: Sequence[Sequence[int]]) -> list[list[int]]:
    """Each table after `rounds` seeds, by points and then by total score."""
    matches = [
        n for turn in range(field.rounds) for table in tables for n in field.play_table(run, table, turn)
    ]
    points, scores = _totals(run, matches)
    return [
        sorted(table, key=lambda each: (-round(points[each], 6), -scores[each], each)) for table in tables
    ]


def ladder(run: Schedule, field: Field) -> Places:
    """Each round is one table, picked from the ratings so far."""
    skills, repeats, rng = Skills(), Repeats(), _random(run, "ladder")
    unrated: deque[tuple[list[int], range]] = deque()
    for number in range(field.rounds):
        while len(unrated) > min(max(LADDER_LAG[0], number // 4), LADDER_LAG[-1]):
            for entry in run.results(unrated.popleft()[1]):
                if not entry.unscored and not repeats.add(entry.lineup, entry.fingerprint):
                    skills.rate(entry.lineup, [player.rank for player in entry.result.players])
        pending = (entrant for table, _ in unrated for entrant in table)
        table = pick_table(skills, range(field.size), field.seats_in(number), rng, pending)
        unrated.append((table, field.play_table(run, table, number)))
    return []


@dataclass(frozen=True)
class Format:
    """A way to run a tournament. The two counts take the numbers of entrants and of seats.

    One that is `extendable` can be resumed with more rounds.
    """

    play: Callable[[Schedule, Field], Places]
    tables_a_round: Callable[[int, int], int]
    default_rounds: Callable[[int, int], int]
    extendable: bool = True


FORMATS = {
    "round-robin": Format(round_robin, math.comb, lambda size, seats: 10),
    "gauntlet": Format(gauntlet, lambda size, seats: math.comb(size - 1, seats - 1), lambda size, seats: 10),
    "swiss": Format(
        swiss, lambda size, seats: size // seats, lambda size, seats: (size - 1).bit_length() + 2
    ),
    "knockout": Format(
        knockout,
        lambda size, seats: 1 + sum(tables for tables, _ in _stages(size, seats)),
        lambda size, seats: 5,
        extendable=False,
    ),
    "ladder": Format(ladder, lambda size, seats: 1, lambda size, seats: math.ceil(50 * size / seats**2)),
}
