"""Everything that is said about a pool of bots, derived from a store."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arena.stats.intervals import Estimate
from arena.stats.openskill import Skills
from arena.stats.plackett_luce import Floats, Ints, RankedMatches, fit_elo
from arena.store.database import ALL, Store
from arena.store.record_budget import WORST_LOSSES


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


class Loss(Struct):
    """A match that a bot lost. `deficit` is how far the score lay under the best at the table."""

    match: int
    seed: int
    rank: int
    deficit: int
    winner: str
    fault: str | None
    replay: str | None


class Rating(Struct):
    """One bot's row. `against` is keyed by name, and `by_options` by text such as `width=32`.

    `repeats` counts its matches that were the same game as an earlier one.
    """

    id: int
    name: str
    command: str
    elo: Estimate
    openskill: Estimate
    total: Totals
    repeats: int
    faults: dict[str, int]
    against: dict[str, Meetings]
    by_seat: dict[int, Totals]
    by_options: dict[str, Totals]
    worst_losses: list[Loss]


class Leaderboard(Struct):
    """The standings of a stored run. `ratings` has every bot that has played, the best Elo first.

    `places` is the final order of a Swiss or a knockout, each name with its points or last stage.
    """

    matches: int
    repeats: int
    unscored: int
    ratings: list[Rating]
    places: list[tuple[str, str]]
    db: str


class _Seats:
    """A column for each field of every scored seat, in match order. Entrants become indices into `ids`."""

    def __init__(self, store: Store, numbers: range) -> None:
        match, seat, entrant, rank, score = _arrays(
            store.columns("seats", "match", ["seat", "entrant", "rank", "score"], numbers)
        )
        order = np.lexsort((seat, match))
        self.match, self.seat, self.rank, self.score = match[order], seat[order], rank[order], score[order]
        self.ids = np.flatnonzero(np.bincount(entrant))
        self.entrant = np.searchsorted(self.ids, entrant[order])
        self.starts = np.flatnonzero(self.seat == 0)
        self.sizes = np.diff(self.starts, append=len(match))
        about_matches = ["seed", "option_set", "coalesce(fingerprint, -1 - number)"]
        number, seed, option_set, fingerprint = _arrays(
            store.columns("matches", "number", about_matches, numbers)
        )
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

    def skills(self) -> Skills:
        order = np.lexsort((self.rank, self.match))
        entrants, ranks = self.ids[self.entrant[order]].tolist(), self.rank[order].tolist()
        skills = Skills()
        starts, ends = self.starts[~self.repeated], (self.starts + self.sizes)[~self.repeated]
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            skills.rate_placed(entrants[start:end], ranks[start:end])
        return skills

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

    def worst_losses(self) -> list[list[tuple[int, int]]]:
        """By entrant, the match and seat of its lowest ranks, the largest deficit first among equals."""
        deficits = self.over_match(np.maximum, self.score) - self.score
        lost = np.flatnonzero(~self.first)
        lost = lost[np.argsort(self.entrant[lost], kind="stable")]
        worst = []
        for rows in np.split(lost, np.searchsorted(self.entrant[lost], np.arange(1, len(self.ids)))):
            rows = rows[np.lexsort((-deficits[rows], -self.rank[rows]))[:WORST_LOSSES]]
            worst.append(list(zip(self.match[rows].tolist(), self.seat[rows].tolist(), strict=True)))
        return worst


def _arrays(columns: list[str]) -> list[Ints]:
    return [np.fromstring(text, np.int64, sep=",") for text in columns]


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


def _loss(store: Store, number: int, seat: int, names: dict[int, str]) -> Loss:
    entry = store.entry(number)
    assert entry is not None
    result, loser = entry.result, entry.result.players[seat]
    winner = min(result.players, key=lambda player: player.rank)
    deficit = max(player.score for player in result.players) - loser.score
    fault = loser.fault.kind if loser.fault else None
    return Loss(
        number, result.seed, loser.rank, deficit, names[entry.lineup[winner.seat]], fault, result.replay
    )


def leaderboard(store: Store, numbers: range = ALL) -> Leaderboard:
    """The standings after the matches with these numbers."""
    with store.transaction(write=False):
        seats = _Seats(store, numbers)
        ratings = list(_ratings(store, seats, store.faults(numbers))) if len(seats.ids) else []
        ratings.sort(key=lambda rating: -round(rating.elo.value, 6))
        places = [(name, note) for name, note in store.settings().get("places", [])]
        repeats = int(seats.repeated.sum())
        return Leaderboard(
            len(seats.starts), repeats, store.unscored(numbers), ratings, places, str(store.path)
        )


def _ratings(store: Store, seats: _Seats, faults: dict[int, Counter[str]]) -> Iterator[Rating]:
    entrants = {entrant.id: entrant for entrant in store.entrants()}
    names = {id: entrant.name for id, entrant in entrants.items()}
    ids, groups = seats.ids.tolist(), list(seats.tables())
    skills, label = seats.skills(), store.option_label()
    labels = {id: label(options) or "all" for id, options in store.option_sets().items()}
    for id, elo, total, repeats, against, by_seat, by_options, worst in zip(
        ids,
        fit_elo(groups, len(ids)),
        seats.totals(np.zeros_like(seats.seat)),
        np.bincount(seats.entrant, np.repeat(seats.repeated, seats.sizes)).astype(int).tolist(),
        _meetings(groups, [names[id] for id in ids]),
        seats.totals(seats.seat),
        seats.totals(seats.option_set),
        seats.worst_losses(),
        strict=True,
    ):
        yield Rating(
            id=id,
            name=names[id],
            command=entrants[id].command,
            elo=elo,
            openskill=skills.estimate(id),
            total=total[0],
            repeats=repeats,
            faults=dict(faults.get(id, Counter())),
            against=against,
            by_seat=by_seat,
            by_options=dict(sorted((labels[option_set], tally) for option_set, tally in by_options.items())),
            worst_losses=[_loss(store, number, seat, names) for number, seat in worst],
        )
