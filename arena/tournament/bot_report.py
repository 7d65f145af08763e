"""Why a bot lost: its worst losses, its faults, its slowest turns and its metrics.

Each function reports on the seats that a `Selection` chooses, which is usually `Selection(bot=ID)`.
"""

from collections import defaultdict
from statistics import fmean

import msgspec
import numpy as np
from msgspec import Struct

from arena.games.interface import Fault
from arena.store.database import Store
from arena.store.record_budget import WORST_LOSSES
from arena.store.selection import Selection
from arena.tournament.summary import SlowTurn

CURVE_MATCHES, CURVE_POINTS = 500, 100

Curve = list[tuple[int, float]]


class Loss(Struct):
    """A match that a bot lost. `deficit` is how far its score lay under the best at the table."""

    match: int
    seed: int
    seat: int
    rank: int
    deficit: float
    winner: str
    fault: str | None
    replay: str | None


class Ejection(Struct):
    """A match in which a bot had a fault."""

    match: int
    seed: int
    seat: int
    fault: Fault
    replay: str | None
    log: str | None


class MetricMeans(Struct):
    """Over a bot's matches: a metric's mean, its last value, and its mean where the bot came first or not."""

    mean: float
    last: float | None
    when_first: float | None
    when_beaten: float | None


class MetricCurves(Struct):
    """A metric's mean by turn: over all matches, over those in which the bot came first, and the rest."""

    matches: int
    mean: Curve
    when_first: Curve
    when_beaten: Curve


def worst_losses(store: Store, selection: Selection, limit: int = WORST_LOSSES) -> list[Loss]:
    """The lowest ranks first, and among equals the largest deficit."""
    deficit = "(SELECT max(score) FROM seats AS other WHERE other.match = seats.match) - score"
    rest = f"AND rank > 1 ORDER BY rank DESC, {deficit} DESC, match LIMIT {limit:d}"
    names = {version.id: version.name for version in store.entrants()}
    return [loss_in(store, n, seat, names) for n, seat in store.seat_rows("match, seat", selection, rest)]


def loss_in(store: Store, number: int, seat: int, names: dict[int, str]) -> Loss:
    entry = store.existing_entry(number)
    result, loser = entry.result, entry.result.players[seat]
    winner = names[entry.lineup[min(result.players, key=lambda player: player.rank).seat]]
    deficit = max(player.score for player in result.players) - loser.score
    fault = loser.fault.kind if loser.fault else None
    return Loss(number, result.seed, seat, loser.rank, deficit, winner, fault, result.replay)


def faults(store: Store, selection: Selection, limit: int) -> list[Ejection]:
    """The newest first."""
    found = []
    rest = f"AND fault IS NOT NULL ORDER BY match DESC LIMIT {limit:d}"
    for number, seat in store.seat_rows("match, seat", selection, rest):
        result = store.existing_entry(number).result
        player = result.players[seat]
        assert player.fault is not None
        found.append(Ejection(number, result.seed, seat, player.fault, result.replay, player.log))
    return found


def slowest_turns(store: Store, selection: Selection, limit: int) -> list[SlowTurn]:
    """The slowest first, and at most one a match."""
    rest = f"AND max_ms IS NOT NULL ORDER BY max_ms DESC LIMIT {limit:d}"
    rows = store.seat_rows("match, seat", selection, rest)
    return [SlowTurn.of(number, store.existing_entry(number).result, seat) for number, seat in rows]


def metric_means(store: Store, selection: Selection) -> dict[str, MetricMeans]:
    def values(column: str, condition: str) -> dict[str, list[float]]:
        joined = store.seat_rows(f"group_concat({column})", selection, condition)[0][0]
        by_name = defaultdict(list)
        for metrics in msgspec.json.decode(f"[{joined or ''}]"):
            for name, value in metrics.items():
                by_name[name].append(value)
        return by_name

    first, beaten = values("metrics", "AND rank = 1"), values("metrics", "AND rank > 1")
    parts = values("last_metrics", ""), first, beaten
    return {
        name: MetricMeans(
            fmean(first[name] + beaten[name]), *(fmean(part[name]) if part[name] else None for part in parts)
        )
        for name in sorted({*first, *beaten})
    }


def metric_curves(store: Store, selection: Selection, limit: int = CURVE_MATCHES) -> dict[str, MetricCurves]:
    """Over the newest `limit` matches that have metrics."""
    column = "(SELECT curves FROM curves WHERE (curves.match, curves.seat) = (seats.match, seats.seat))"
    rest = f"AND last_metrics IS NOT NULL ORDER BY match DESC LIMIT {limit:d}"
    by_name: dict[str, list[tuple[bool, Curve]]] = defaultdict(list)
    for rank, text in store.seat_rows(f"rank, {column}", selection, rest):
        for name, curve in msgspec.json.decode(text or "{}").items():
            if curve:
                by_name[name].append((rank == 1, curve))
    return {name: _mean_curves(curves) for name, curves in sorted(by_name.items())}


def _mean_curves(curves: list[tuple[bool, Curve]]) -> MetricCurves:
    """A match counts from its first point to its last, with straight lines between its points."""
    points = [np.array(curve).T for _, curve in curves]
    turns = np.unique(np.concatenate([each[0] for each in points]))
    turns = turns[:: -(1 + (len(turns) - 1) // CURVE_POINTS)][::-1]
    table = np.array([np.interp(turns, at, values, np.nan, np.nan) for at, values in points])
    first = np.array([came_first for came_first, _ in curves])

    def mean(rows: np.ndarray) -> Curve:
        columns = zip(
            turns.tolist(), np.nansum(rows, 0).tolist(), np.isfinite(rows).sum(0).tolist(), strict=True
        )
        return [(int(turn), total / count) for turn, total, count in columns if count]

    return MetricCurves(len(curves), mean(table), mean(table[first]), mean(table[~first]))
