"""`arena tournament`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from arena.cli.batch import match_lines
from arena.cli.flag_group import FlagGroup
from arena.cli.options import BOT_HELP, MatchOptions
from arena.cli.progress import Progress
from arena.cli.reports import LeaderboardOptions, print_leaderboard
from arena.cli.stored import StoredOptions, TableOptions, report_stream, stored_run
from arena.errors import UsageError

if TYPE_CHECKING:
    from arena.tournament.leaderboard import Leaderboard


class FormatOptions(FlagGroup):
    format: Annotated[
        str, Option("--format", metavar="NAME", help="round-robin, gauntlet, swiss, knockout or ladder.")
    ] = "round-robin"
    rounds: Annotated[
        int | None, Option(metavar="N", help="A table plays one seed a round, from every seat.")
    ] = None
    games: Annotated[int | None, Option(metavar="N", help="Play the fewest rounds that hold N matches.")] = (
        None
    )


def command(
    length: FormatOptions,
    tables: TableOptions,
    match: MatchOptions,
    stored: StoredOptions,
    report: LeaderboardOptions,
    bots: Annotated[
        list[str] | None,
        Argument(metavar="BOT...", help=f"{BOT_HELP} A FILE.toml lists several.", show_default=False),
    ] = None,
) -> None:
    """Rate a pool of bots. With --db and no bots, show the leaderboard so far.

    Example: arena tournament ./v1 ./v2 @miner --cycle width=32,height=32 --cycle width=48,height=48
    """
    from arena.tournament.bot_file import read_bots
    from arena.tournament.tournament import run_tournament

    report.check()
    if bots:
        listed = read_bots(bots)
        with stored_run("tournament", match, stored) as keywords:
            keywords |= vars(length) | tables.keywords(listed.option_sets)
            board = run_tournament(listed.bots, where=report.where or (), **keywords)
    elif stored.db:
        if length.rounds is not None or length.games is not None:
            raise UsageError(f"without bots, {stored.db} is only shown: to play on, repeat the first command")
        board = _read(stored.db, match.json, report.where or [])
    else:
        raise UsageError("name the bots, or a TOML file of them, or a --db to show")
    with report_stream(match):
        print_leaderboard(board, report.where)
    report.write(board)


def _read(db: Path, as_json: bool, where: list[str]) -> "Leaderboard":
    from arena.store.database import Store
    from arena.store.selection import Selection
    from arena.tournament.leaderboard import leaderboard

    with Store(db) as store:
        with match_lines(as_json, Progress()) as print_line:
            if print_line:
                for entry in store.walk(Selection(where=where)):
                    print_line(entry.result)
        return leaderboard(store, Selection(where=where))
