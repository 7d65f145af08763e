"""Everything that is said about a pool of bots, derived from a store."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arena.stats.blas import one_thread
from arena.stats.intervals import Estimate
from arena.stats.openskill import Skills
from arena.stats.plackett_luce import Floats, Ints, RankedMatches, fit_elo
from arena.store.database import Store
from arena.store.record_budget import WORST_LOSSES
from arena.store.selection import EVERY_MATCH, Selection
from arena.tournament.bot_report import Loss, MetricMeans, loss_in, metric_means
from arena.tournament.summary import SlowTurn

HISTORY_POINTS = 60


class Totals(Struct):
    """A bot's results in some of its matches. A draw is a shared first place."""

    matches: int
    wins: int
    draws: int
    mean_rank: float
    mean_score: float


class Meetings(Struct):
    """How often a bot finished ahead of another, level with it, and behind."""

    ahead: int
    level: int
    behind: int


class Rating(Struct):
    """One bot's row. `against` is keyed by name, and `by_options` by text such as `width=32`.

    `repeats` counts its matches that were the same game as an earlier one. `history` has its OpenSkill rating
    after so many of the leaderboard's matches.
    """

    id: int
    name: str
    command: str
    retired: bool
    elo: Estimate
    openskill: Estimate
    total: Totals
    repeats: int
    faults: dict[str, int]
    against: dict[str, Meetings]
    by_seat: dict[int, Totals]
    by_table_size: dict[int, Totals]
    by_options: dict[str, Totals]
    worst_losses: list[Loss]
    slowest_turn: SlowTurn | None
    metrics: dict[str, MetricMeans]
    history: list[tuple[int, Estimate]]


class Leaderboard(Struct):
    """The standings of a stored run. `ratings` has every bot that has played, the best Elo first.

    `places` is the final order of a Swiss or a knockout, each name with its points or last stage.
    `waiting` names the bots that are not retired and have played none of these matches.
    """

    matches: int
    repeats: int
    unscored: int
    ratings: list[Rating]
    places: list[tuple[str, str]]
    waiting: list[str]
    db: str


class _Seats:
    """A column for each field of every scored seat, in match order. Entrants become indices into `ids`."""

    def __init__(self, store: Store, selection: Selection) -> None:
        # A match without a fingerprint gets one that no other has.
        about_matches = ["number", "seed", "option_set", "coalesce(fingerprint, -1 - number)"]
        number, seed, option_set, fingerprint = _columns(store.match_rows, about_matches, selection)
        about_seats = [
            "match",
            "seat",
            "entrant",
            "rank",
            "CAST(coalesce(max_ms, -1) * 1000 AS INT)",
            "score",
        ]
        columns = _columns(store.seat_rows, about_seats, Selection(selection.numbers))
        order = np.lexsort((columns[1], columns[0]))
        order = order[np.isin(columns[0][order], number)]
        self.match, self.seat, entrant, self.rank, self.slowest, self.score = (
            each[order] for each in columns
        )
        self.unscored = len(number) - int((self.seat == 0).sum())
        self.ids = np.flatnonzero(np.bincount(entrant))
        self.entrant = np.searchsorted(self.ids, entrant)
        self.starts = np.flatnonzero(self.seat == 0)
        self.sizes = np.diff(self.starts, append=len(self.match))
        by_number = np.argsort(number, kind="stable")
        rows = by_number[np.searchsorted(number[by_number], self.match[self.starts])]
        self.seeds = seed[rows]
        self.option_set = np.repeat(option_set[rows], self.sizes)
        self.first = self.rank == 1
        self.alone = self.over_match(np.add, self.first.astype(np.int64)) == 1
        self.repeated, self.weights = self._repeats(fingerprint[rows])

    def _repeats(self, fingerprints: Ints) -> tuple[NDArray[np.bool_], Floats]:
        """For each match, whether it is a repeat, and the share of its table's matches that are not."""
        # Sums of random codes stand for sets: of entrants for a table, and of seated entrants for a lineup.
        shape = len(self.ids), 1 + self.sizes.max(initial=0)
        codes = np.random.default_rng(0).integers(1 << 62, size=shape)
        lineups = np.add.reduceat(codes[self.entrant, 1 + self.seat], self.starts)
        tables = np.unique(np.add.reduceat(codes[self.entrant, 0], self.starts), return_inverse=True)[1]
        repeated = np.ones(len(tables), bool)
        repeated[np.unique(lineups ^ fingerprints, return_index=True)[1]] = False
        return repeated, (np.bincount(tables, ~repeated) / np.bincount(tables))[tables]

    def over_match(self, operation: np.ufunc, column: Ints) -> Ints:
        """For each seat, the sum or maximum of a column over its match."""
        return np.repeat(operation.reduceat(column, self.starts), self.sizes)

    def tables(self) -> Iterator[RankedMatches]:
        for size in np.unique(self.sizes):
            chosen = self.sizes == size
            cells = self.starts[chosen, None] + np.arange(size)
            yield RankedMatches(
                self.entrant[cells], self.rank[cells], self.seeds[chosen], self.weights[chosen]
            )

    def skills(self) -> Iterator[tuple[int, Skills]]:
        """The ratings at even steps up to the last match, each with the number of matches so far."""
        order = np.lexsort((self.rank, self.match))
        entrants, ranks = self.ids[self.entrant[order]].tolist(), self.rank[order].tolist()
        skills, done = Skills(), 0
        for steps in filter(len, np.array_split(np.arange(len(self.starts)), HISTORY_POINTS)):
            new, done = steps[~self.repeated[steps]], done + len(steps)
            starts = self.starts[new]
            for start, end in zip(starts.tolist(), (starts + self.sizes[new]).tolist(), strict=True):
                skills.rate_placed(entrants[start:end], ranks[start:end])
            yield done, skills

    def totals(self, labels: Ints) -> list[dict[int, Totals]]:
        """By entrant, the results under each label that it met."""
        width = int(labels.max()) + 1
        cells = self.entrant * width + labels
        columns = (None, self.first & self.alone, self.first & ~self.alone, self.rank, self.score)
        sums = np.column_stack([np.bincount(cells, column) for column in columns]).tolist()
        totals: list[dict[int, Totals]] = [{} for _ in self.ids]
        for cell, (count, wins, draws, ranks, scores) in enumerate(sums):
            if count:
                tally = Totals(int(count), int(wins), int(draws), ranks / count, scores / count)
                totals[cell // width][cell % width] = tally
        return totals

    def by_entrant(self) -> list[Ints]:
        """The rows of each."""
        rows = np.argsort(self.entrant.astype(np.min_scalar_type(len(self.ids))), kind="stable")
        return np.split(rows, np.cumsum(np.bincount(self.entrant))[:-1])

    def places(self, rows: Ints) -> list[tuple[int, int]]:
        """The match and the seat of each of these rows."""
        return list(zip(self.match[rows].tolist(), self.seat[rows].tolist(), strict=True))


def _columns(query: Callable[..., list[Any]], names: Sequence[str], selection: Selection) -> list[Any]:
    """Each column comes as one string with commas, which is several times faster than a tuple a row."""
    texts = query(", ".join(f"coalesce(group_concat({name}), '')" for name in names), selection)[0]
    return [np.fromstring(text, np.float64 if "." in text else np.int64, sep=",") for text in texts]


def _meetings(groups: list[RankedMatches], names: list[str]) -> list[dict[str, Meetings]]:
    count = len(names)
    tally = np.zeros(count * count * 3, np.int64)
    for tables in groups:
        for seat in range(1, tables.ranks.shape[1]):
            pairs = tables.entrants[:, seat, None] * count + tables.entrants[:, :seat]
            outcomes = np.sign(tables.ranks[:, seat, None] - tables.ranks[:, :seat]) + 1
            tally += np.bincount((pairs * 3 + outcomes).ravel(), minlength=len(tally))
    one_way = tally.reshape(count, count, 3)
    both_ways = (one_way + one_way.transpose(1, 0, 2)[:, :, ::-1]).tolist()
    return [
        {names[rival]: Meetings(*met) for rival, met in enumerate(row) if rival != own and any(met)}
        for own, row in enumerate(both_ways)
    ]


def leaderboard(
    store: Store, selection: Selection = EVERY_MATCH, *, history: bool = False, metrics: bool = True
) -> Leaderboard:
    """The standings over the selected matches. A rating's `history` and `metrics` are empty unless wanted."""
    with store.transaction(write=False), one_thread():
        seats = _Seats(store, selection)
        ratings = list(_ratings(store, seats, history)) if len(seats.ids) else []
        ratings.sort(key=lambda rating: -round(rating.elo.value, 6))
        if metrics and store.seat_rows("1", Selection(selection.numbers), "AND metrics IS NOT NULL LIMIT 1"):
            for rating in ratings:
                played = seats.match[seats.entrant == seats.ids.searchsorted(rating.id)].tolist()
                rating.metrics = metric_means(store, Selection(bot=rating.id, among=played))
        rated = {rating.id for rating in ratings}
        return Leaderboard(
            matches=len(seats.starts),
            repeats=int(seats.repeated.sum()),
            unscored=seats.unscored,
            ratings=ratings,
            places=[(name, note) for name, note in store.settings().get("places", []) if selection.is_span],
            waiting=[each.name for each in store.entrants() if each.id not in rated and not each.retired],
            db=str(store.path),
        )


def openskill_ratings(store: Store) -> Skills:
    """After all the stored matches, for a league to go on from."""
    with store.transaction(write=False):
        steps = list(_Seats(store, EVERY_MATCH).skills())
    return steps[-1][1] if steps else Skills()


def _ratings(store: Store, seats: _Seats, with_history: bool) -> Iterator[Rating]:
    versions = {version.id: version for version in store.entrants()}
    names = {id: version.name for id, version in versions.items()}
    ids, groups, label = seats.ids.tolist(), list(seats.tables()), store.option_label()
    labels = {id: label(options) or "all" for id, options in store.option_sets().items()}
    history: dict[int, list[tuple[int, Estimate]]] = defaultdict(list)
    for matches, skills in seats.skills():
        for id in skills.mu if with_history else ():
            history[id].append((matches, skills.estimate(id)))
    faults = _faults(store, seats)
    elos, meetings = fit_elo(groups, len(ids)), _meetings(groups, [names[id] for id in ids])
    sizes, repeated = np.repeat(seats.sizes, seats.sizes), np.repeat(seats.repeated, seats.sizes)
    total, by_seat, by_size, by_options = map(seats.totals, (0 * sizes, seats.seat, sizes, seats.option_set))
    deficits = seats.over_match(np.maximum, seats.score) - seats.score
    for index, (id, rows) in enumerate(zip(ids, seats.by_entrant(), strict=True)):
        lost, timed = rows[~seats.first[rows]], rows[seats.slowest[rows] >= 0]
        worst = lost[np.lexsort((-deficits[lost], -seats.rank[lost]))[:WORST_LOSSES]]
        slowest = None
        if len(timed):
            ((number, seat),) = seats.places(timed[[seats.slowest[timed].argmax()]])
            slowest = SlowTurn.of(number, store.existing_entry(number).result, seat)
        yield Rating(
            id=id,
            name=names[id],
            command=versions[id].command,
            retired=versions[id].retired,
            elo=elos[index],
            openskill=skills.estimate(id),
            total=total[index][0],
            repeats=int(repeated[rows].sum()),
            faults=dict(faults[id]),
            against=meetings[index],
            by_seat=by_seat[index],
            by_table_size=by_size[index],
            by_options=dict(sorted((labels[each], totals) for each, totals in by_options[index].items())),
            worst_losses=[loss_in(store, number, seat, names) for number, seat in seats.places(worst)],
            slowest_turn=slowest,
            metrics={},
            history=history[id],
        )


def _faults(store: Store, seats: _Seats) -> dict[int, Counter[str]]:
    """By entrant, how often each kind of fault came."""
    query = "SELECT entrant, fault, group_concat(match) FROM seats WHERE fault IS NOT NULL GROUP BY 1, 2"
    faults: dict[int, Counter[str]] = defaultdict(Counter)
    for id, kind, text in store.connection.execute(query):
        numbers = np.fromstring(text, np.int64, sep=",")
        if count := int((seats.match.take(seats.match.searchsorted(numbers), mode="clip") == numbers).sum()):
            faults[id][kind] = count
    return faults
