"""Why a bot lost, ready for its template: losses, faults, slowest turns and metrics, each with its link."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from arena.store.database import Entry, Store
from arena.tournament import bot_report
from arena.tournament.summary import SlowTurn
from arena.viewer.results.matches import fault_label, match_link
from arena.viewer.results.query import Query
from arena.web.charts import Chart, Point, chart, short
from arena.web.responses import number_in
from arena.web.rows import Link

T = TypeVar("T")
FIRST_ROWS, MOST_ROWS, MORE_ROWS = 5, 3125, 5
CHARTED_MATCHES = 2


class ListedMatch(Struct):
    """A line of one of the lists. `where` leads to the turn, and has no address if no record was kept."""

    where: Link
    what: str
    detail: str


class Findings(Struct):
    """One of the lists. `more` is the address at which it is longer, if it can be."""

    rows: list[ListedMatch]
    more: str


def report(store: Store, query: Query) -> dict[str, Any]:
    selection = query.selection

    def listed(name: str, found: Callable[[int], Sequence[T]], line: Callable[[T], ListedMatch]) -> Findings:
        limit = min(number_in(query.parameters, name) or FIRST_ROWS, MOST_ROWS)
        rows = found(limit + 1)
        more = f"{query.page(**{name: limit * MORE_ROWS})}#{name}" if MOST_ROWS > limit < len(rows) else ""
        return Findings([line(row) for row in rows[:limit]], more)

    def where(entry: Entry, turn: int | None, seat: int | None) -> Link:
        return Link(f"Match {entry.number}", match_link(query, entry, turn, seat))

    def rivals(entry: Entry, seat: int) -> str:
        names = [query.names[id] for other, id in enumerate(entry.lineup) if other != seat]
        return f"against {', '.join(names)}" if len(names) < 4 else f"at a table of {len(entry.lineup)}"

    def loss(lost: bot_report.Loss) -> ListedMatch:
        entry = store.existing_entry(lost.match)
        fault = entry.result.players[lost.seat].fault
        link = where(entry, fault.turn, lost.seat) if fault else where(entry, entry.result.turns, None)
        what = f"#{lost.rank} of {len(entry.lineup)}, {short(lost.deficit)} behind"
        return ListedMatch(link, what, f"{lost.winner} won" + (f" · {fault_label(fault)}" if fault else ""))

    def ejection(found: bot_report.Ejection) -> ListedMatch:
        link = where(store.existing_entry(found.match), found.fault.turn, found.seat)
        return ListedMatch(link, fault_label(found.fault), found.fault.detail)

    def slow_turn(slow: SlowTurn) -> ListedMatch:
        entry = store.existing_entry(slow.match)
        what = f"{short(slow.ms)} ms" + ("" if slow.turn is None else f", turn {slow.turn}")
        return ListedMatch(where(entry, slow.turn, slow.seat), what, rivals(entry, slow.seat))

    return {
        "losses": listed("losses", lambda limit: bot_report.worst_losses(store, selection, limit), loss),
        "faults": listed("faults", lambda limit: bot_report.faults(store, selection, limit), ejection),
        "slowest": listed(
            "slowest", lambda limit: bot_report.slowest_turns(store, selection, limit), slow_turn
        ),
        "metrics": _metric_charts(store, query),
    }


def _metric_charts(store: Store, query: Query) -> dict[str, Chart | None]:
    """Each metric's mean in wins and in losses, and its curve in single matches, which leads to each turn."""
    curves = bot_report.metric_curves(store, query.selection)
    singles = _single_matches(store, query) if curves else []
    charts = {}
    for name, means in curves.items():
        series = {
            "Mean when first": [Point(*point) for point in means.when_first],
            "Mean when beaten": [Point(*point) for point in means.when_beaten],
        }
        for entry, seat in singles:
            player = entry.result.players[seat]
            label = f"Match {entry.number}, {'first' if player.rank == 1 else 'beaten'}"
            series[label] = [
                Point(
                    turn,
                    y,
                    title=f"{label}, turn {turn}: {short(y)}",
                    href=match_link(query, entry, turn, seat),
                )
                for turn, y in (player.metrics[name].curve if name in player.metrics else ())
            ]
        charts[name] = chart(series)
    return charts


def _single_matches(store: Store, query: Query) -> list[tuple[Entry, int]]:
    """The worst losses that have a record or, failing those, the newest matches. Each comes with the seat."""
    losses = [
        (loss.match, loss.seat) for loss in bot_report.worst_losses(store, query.selection) if loss.replay
    ]
    kept = "AND (SELECT record FROM matches WHERE number = match) IS NOT NULL"
    newest = store.seat_rows(
        "match, seat", query.selection, f"{kept} ORDER BY match DESC LIMIT {CHARTED_MATCHES}"
    )
    chosen = list(dict([*losses, *map(tuple, newest)]).items())[:CHARTED_MATCHES]
    return [(store.existing_entry(number), seat) for number, seat in chosen]
