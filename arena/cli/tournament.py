"""`arena tournament`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from msgspec.structs import astuple
from typer import Argument, Option

from arena.cli.batch import fault_tally, interval, match_lines
from arena.cli.options import BOT_HELP, MatchOptions, key_values
from arena.cli.output import print_table, repeats_note
from arena.cli.progress import Progress
from arena.cli.stored import StoredOptions, report_stream, stored_run
from arena.errors import UsageError
from arena.text import printable

if TYPE_CHECKING:
    from arena.tournament.leaderboard import Leaderboard, Rating, Totals

MAX_CROSS_TABLE = 12


@dataclass(frozen=True)
class PoolOptions:
    format: Annotated[
        str, Option("--format", metavar="NAME", help="round-robin, gauntlet, swiss, knockout or ladder.")
    ] = "round-robin"
    seats: Annotated[int, Option(metavar="N", help="Bots at a table.")] = 2
    rounds: Annotated[
        int | None, Option(metavar="N", help="A table plays one seed a round, from every seat.")
    ] = None
    games: Annotated[int | None, Option(metavar="N", help="Play the fewest rounds that hold N matches.")] = (
        None
    )
    cycle: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE,...", help="An option set; the tables go through the sets. Repeatable."),
    ] = None


def command(
    pool: PoolOptions,
    match: MatchOptions,
    stored: StoredOptions,
    bots: Annotated[
        list[str] | None,
        Argument(metavar="BOT...", help=f"{BOT_HELP} A FILE.toml lists several.", show_default=False),
    ] = None,
    export: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Write the leaderboard to a .json or .csv. Repeatable."),
    ] = None,
    export_matches: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Write every match to a .json or .csv. Repeatable.")
    ] = None,
) -> None:
    """Rate a pool of bots. With --db and no bots, show the leaderboard so far.

    Example: arena tournament ./v1 ./v2 @miner --cycle width=32,height=32 --cycle width=48,height=48
    """
    from arena.store.database import Store
    from arena.tournament import export as exports

    for path in [*(export or ()), *(export_matches or ())]:
        exports.check_suffix(path)
    if bots:
        board = _play(bots, pool, match, stored)
    elif stored.db:
        board = _read(stored.db, match.json)
    else:
        raise UsageError("name the bots, or a TOML file of them, or a --db to show")
    with report_stream(match):
        print_leaderboard(board)
    for path in export or ():
        exports.export(path, board, exports.leaderboard_rows(board))
    for path in export_matches or ():
        with Store(board.db) as store:
            exports.export_matches(path, store)


def _play(
    arguments: list[str], pool: PoolOptions, match: MatchOptions, stored: StoredOptions
) -> "Leaderboard":
    from arena.tournament.bot_file import read_bot_file
    from arena.tournament.tournament import run_tournament

    bots: list[Any] = []
    option_sets: list[dict[str, Any]] = []
    for argument in arguments:
        # `./bot settings.toml` is a command.
        if argument.lower().endswith(".toml") and (" " not in argument or Path(argument).is_file()):
            listed = read_bot_file(argument)
            bots += listed.bots
            option_sets += listed.option_sets
        else:
            bots.append(argument)
    if pool.cycle:
        option_sets = [
            key_values([pair for pair in each.split(",") if pair.strip()], "--cycle") for each in pool.cycle
        ]
    with stored_run("tournament", match, stored) as keywords:
        keywords |= {"format": pool.format, "seats": pool.seats, "rounds": pool.rounds, "games": pool.games}
        return run_tournament(bots, option_sets=option_sets, **keywords)


def _read(db: Path, as_json: bool) -> "Leaderboard":
    from arena.store.database import Store
    from arena.tournament.leaderboard import leaderboard

    with Store(db) as store:
        with match_lines(as_json, Progress()) as print_line:
            if print_line:
                for entry in store:
                    print_line(entry.result)
        return leaderboard(store)


def print_leaderboard(board: "Leaderboard") -> None:
    unscored = f", and {board.unscored:,} unscored" if board.unscored else ""
    print(f"{board.matches:,} matches{unscored}. Intervals are 95%.\n")
    if board.repeats:
        print(repeats_note(board.matches, board.repeats), end="\n\n")
    if not board.ratings:
        return
    rows = [
        (place, r.name, interval(r.elo, ".0f"), interval(r.openskill, ".1f"), r.total.matches, r.total.wins)
        + (r.total.draws, f"{r.total.mean_rank:.2f}", f"{r.total.mean_score:.1f}", fault_tally(r.faults))
        for place, r in enumerate(board.ratings, 1)
    ]
    header = ("#", "Bot", "Elo", "OpenSkill", "Matches", "Wins", "Draws", "Mean rank", "Mean score", "Faults")
    print_table(header, rows, right=(0, *range(2, 9)))
    if board.places:
        print("\nFinal places")
        print_table(("#", "Bot", ""), [(n, *place) for n, place in enumerate(board.places, 1)], right=(0,))
    _print_meetings(board.ratings[:MAX_CROSS_TABLE], len(board.ratings))
    _print_breakdown("seat", {r.name: {f"Seat {n}": t for n, t in r.by_seat.items()} for r in board.ratings})
    _print_breakdown("options", {rating.name: rating.by_options for rating in board.ratings})
    losses = [
        (r.name, *("" if cell is None else cell for cell in astuple(loss)))
        for r in board.ratings
        for loss in r.worst_losses
    ]
    if losses:
        print("\nWorst losses")
        columns = ("Bot", "Match", "Seed", "Rank", "Behind by", "Winner", "Fault", "Record")
        print_table(columns, losses, right=range(1, 5))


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


def _print_breakdown(title: str, totals: dict[str, dict[str, "Totals"]]) -> None:
    columns = list(dict.fromkeys(label for by_label in totals.values() for label in by_label))
    if len(columns) < 2:
        return

    def cell(tally: "Totals | None") -> str:
        return f"{tally.wins}/{tally.matches} ({tally.mean_rank:.2f})" if tally else "."

    print(f"\nBy {title}: wins/matches (mean rank)")
    rows = [(name, *(cell(by_label.get(label)) for label in columns)) for name, by_label in totals.items()]
    print_table(("Bot", *map(printable, columns)), rows, right=range(1, len(columns) + 1))
