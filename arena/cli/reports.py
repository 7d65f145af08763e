"""Printing and exporting what a stored run found, for `tournament`, `league`, `compare` and `tune`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from arena.cli.batch import fault_tally, interval, print_slowest_turns, score_interval
from arena.cli.flag_group import FlagGroup
from arena.cli.output import print_table, repeats_note
from arena.stats.intervals import Estimate
from arena.text import printable

if TYPE_CHECKING:
    from arena.tournament.bot_report import Loss, MetricMeans
    from arena.tournament.export import Rows
    from arena.tournament.leaderboard import Leaderboard, Rating, Totals

MAX_CROSS_TABLE = 12


class LeaderboardOptions(FlagGroup):
    where: Annotated[
        list[str] | None,
        Option(
            metavar="CONDITION", help="Count only these matches: width=32, seats=4, 'METRIC>9'. Repeatable."
        ),
    ] = None
    export: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Write the leaderboard to a .json, .csv or .html. Repeatable."),
    ] = None
    export_matches: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Write every match to a .json or .csv. Repeatable.")
    ] = None

    def check(self) -> None:
        """Find a mistake before the matches are played, and not after."""
        from arena.store.selection import parse_conditions
        from arena.tournament.export import check_suffix

        parse_conditions(self.where or ())
        for path in self.export or ():
            check_suffix(path, [".json", ".csv", ".html"])
        for path in self.export_matches or ():
            check_suffix(path)

    def write(self, board: "Leaderboard") -> None:
        from arena.store.database import Store
        from arena.store.selection import Selection
        from arena.tournament.export import export_matches, leaderboard_rows

        for path in self.export or ():
            export_report(path, board, board.db, leaderboard_rows(board), self.where or ())
        for path in self.export_matches or ():
            with Store(board.db) as store:
                export_matches(path, store, Selection(where=self.where or ()))


def print_ratings(board: "Leaderboard", where: Sequence[str] | None = None) -> None:
    chosen = printable(f" where {', '.join(where)}") if where else ""
    unscored = f", and {board.unscored:,} unscored" if board.unscored else ""
    print(f"{board.matches:,} matches{chosen}{unscored}. Intervals are 95%.")
    if board.repeats:
        print(repeats_note(board.matches, board.repeats))
    if board.waiting:
        print(printable(f"No matches yet: {', '.join(board.waiting)}"))
    if not (ratings := board.ratings):
        return
    header = ("#", "Bot", "Elo", "OpenSkill", "Matches", "Wins", "Draws", "Mean rank", "Mean score", "Faults")
    print()
    print_table(
        header, [(n, *_cells(rating)) for n, rating in enumerate(ratings, 1)], right=(0, *range(2, 9))
    )


def export_report(path: Path, report: object, db: str, rows: "Rows" = (), where: Sequence[str] = ()) -> None:
    """Write the report as JSON, its rows as CSV, or the database's pages as HTML, by the file's suffix."""
    if path.suffix.lower() == ".html":
        from arena.viewer.results.export import export_page

        export_page(Path(db), path, where=where)
    else:
        from arena.tournament.export import export

        export(path, report, rows)


def print_leaderboard(board: "Leaderboard", where: Sequence[str] | None = None) -> None:
    print_ratings(board, where)
    ratings = [rating for rating in board.ratings if not rating.retired]
    if not ratings:
        return
    if board.places:
        print("\nFinal places")
        print_table(("#", "Bot", ""), [(n, *place) for n, place in enumerate(board.places, 1)], right=(0,))
    _print_meetings(board.ratings[:MAX_CROSS_TABLE], len(board.ratings))
    _print_breakdown("seat", {r.name: {f"Seat {n}": t for n, t in r.by_seat.items()} for r in ratings})
    _print_breakdown(
        "table size", {r.name: {f"{n} seats": t for n, t in r.by_table_size.items()} for r in ratings}
    )
    _print_breakdown("options", {rating.name: rating.by_options for rating in ratings})
    print_metrics({rating.name: rating.metrics for rating in ratings})
    print_slowest_turns({rating.name: rating.slowest_turn for rating in ratings})
    print_losses({rating.name: rating.worst_losses for rating in ratings})


def _cells(rating: "Rating") -> list[object]:
    total, name = rating.total, rating.name + " (retired)" * rating.retired
    estimates = interval(rating.elo, ".0f"), interval(rating.openskill, ".1f")
    means = f"{total.mean_rank:.2f}", score_interval(Estimate(total.mean_score))
    return [name, *estimates, total.matches, total.wins, total.draws, *means, fault_tally(rating.faults)]


def _print_meetings(ratings: list["Rating"], total: int) -> None:
    def cell(rating: "Rating", rival: "Rating") -> str:
        met = rating.against.get(rival.name)
        return f"{met.ahead}-{met.level}-{met.behind}" if met else "."

    among = f", among the first {len(ratings)} (--export has all)" if total > len(ratings) else ""
    print(f"\nHead to head{among}: ahead-level-behind")
    rows = [
        (n, rating.name, *(cell(rating, rival) for rival in ratings)) for n, rating in enumerate(ratings, 1)
    ]
    places = [f"#{n}" for n in range(1, len(ratings) + 1)]
    print_table(("#", "Bot", *places), rows, right=(0, *range(2, len(places) + 2)))


def _print_breakdown(title: str, by_bot: dict[str, dict[str, "Totals"]]) -> None:
    columns = list(dict.fromkeys(label for by_label in by_bot.values() for label in by_label))
    columns.sort(key=lambda label: (len(label), label))
    if len(columns) < 2:
        return

    def cell(totals: "Totals | None") -> str:
        return f"{totals.wins}/{totals.matches} ({totals.mean_rank:.2f})" if totals else "."

    print(f"\nBy {title}: wins/matches (mean rank)")
    rows = [(name, *(cell(by_label.get(label)) for label in columns)) for name, by_label in by_bot.items()]
    print_table(("Bot", *map(printable, columns)), rows, right=range(1, len(columns) + 1))


def print_metrics(by_bot: Mapping[str, Mapping[str, "MetricMeans"]]) -> None:
    rows = [
        (bot, name, *("" if x is None else f"{x:.5g}" for x in (m.mean, m.when_first, m.when_beaten, m.last)))
        for bot, metrics in by_bot.items()
        for name, m in metrics.items()
    ]
    if rows:
        print("\nMetrics")
        print_table(
            ("Bot", "Metric", "Mean", "When first", "When beaten", "At the end"), rows, right=range(2, 6)
        )


def print_losses(by_bot: Mapping[str, Sequence["Loss"]]) -> None:
    rows = [
        (bot, loss.match, loss.seed, loss.seat, loss.rank, f"{loss.deficit:.10g}", loss.winner)
        + (loss.fault or "", loss.replay or "")
        for bot, losses in by_bot.items()
        for loss in losses
    ]
    if rows:
        print("\nWorst losses")
        columns = ("Bot", "Match", "Seed", "Seat", "Rank", "Behind by", "Winner", "Fault", "Record")
        print_table(columns, rows, right=range(1, 6))
