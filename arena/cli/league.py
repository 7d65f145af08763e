"""`arena league` and its subcommands."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from arena.cli.batch import WorkOptions, keywords, match_lines
from arena.cli.options import BOT_HELP, GameName, Json, MatchOptions, ProcessOptions
from arena.cli.output import print_json, remark
from arena.cli.progress import Progress
from arena.cli.reports import LeaderboardOptions, print_leaderboard, print_ratings
from arena.cli.stored import TableOptions, report_stream
from arena.errors import UsageError
from arena.text import printable

if TYPE_CHECKING:
    from arena.tournament.league import League

DatabaseOption = Annotated[Path, Option(metavar="FILE", help="The league's SQLite file.")]
DEFAULT_DB = Path("league.sqlite")
# The flags that set each keyword, where that is not just the flag of its name.
_FLAGS = {
    "options": ("settings", "width", "height", "turn_limit"),
    "option_sets": ("cycle",),
    "turn_timeout": ("turn_timeout", "no_timeout"),
    "init_timeout": ("init_timeout", "no_timeout"),
    "runtimes": ("runtime",),
    "keep_records": ("no_replay",),
}


def about() -> None:
    """Keep rating the versions of your bots as you add them.

    Example: arena league add ./bot @miner && arena league run --games 200
    """


def _league(db: Path) -> "League":
    from arena.tournament.league import League

    return League(db)


def _typed(context: Context, values: dict[str, Any]) -> dict[str, Any]:
    """Those that the command line gave. For the rest, the league remembers what it was given before."""
    sources = {name: context.get_parameter_source(name) for name in context.params}
    typed = {name for name, source in sources.items() if source and source.name != "DEFAULT"}
    return {key: value for key, value in values.items() if typed.intersection(_FLAGS.get(key, [key]))}


def add(
    context: Context,
    bots: Annotated[list[str], Argument(metavar="BOT...", help=f"{BOT_HELP} A FILE.toml lists several.")],
    limits: ProcessOptions,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Default: the folder's, with a number.")
    ] = None,
    game: GameName = None,
    code: Annotated[Path | None, Option(metavar="FILE", help="A Python file of players.")] = None,
    referee: Annotated[str | None, Option(metavar="COMMAND", help="As for `arena run`.")] = None,
    db: DatabaseOption = DEFAULT_DB,
) -> None:
    """Freeze a bot as it is now, and enter it. This works while the league runs."""
    from arena.tournament.bot_file import read_bots

    listed = read_bots(bots).bots
    if name is not None and len(listed) > 1:
        raise UsageError("--name is for one bot at a time")
    given = _typed(context, {**limits.limit_keywords, "code": code, "referee": referee})
    for bot in listed:
        added = _league(db).add(bot, name, game, **given)
        print(printable(f"Added {added} to {db}."))


def run(
    context: Context,
    tables: TableOptions,
    match: MatchOptions,
    work: WorkOptions,
    games: Annotated[
        int | None, Option(metavar="N", help="Play N more matches. Default: until Ctrl-C.")
    ] = None,
    forget: Annotated[bool, Option("--forget", help="Drop the flags of earlier runs.")] = False,
    db: DatabaseOption = DEFAULT_DB,
) -> None:
    """Play matches, most of them with the newest versions. The flags are remembered for later runs."""
    league, progress = _league(db), Progress()
    earlier = {} if forget else league.remembered()
    given = _typed(context, keywords(match, work) | tables.keywords())
    if "replay_directory" not in earlier:
        given.setdefault("replay_directory", match.replay_directory)
    kept = {key: x for key, x in earlier.items() if key not in ("game", "options", "replay_directory")}
    if kept := earlier.get("options", {}) | kept:
        remark("From earlier runs: " + ", ".join(f"{key}={value}"[:200] for key, value in kept.items()))
    with match_lines(match.json, progress) as print_line, progress, suppress(KeyboardInterrupt):
        on_result = (lambda entry: print_line(entry.result)) if print_line else None
        league.run(games, forget=forget, on_result=on_result, on_progress=progress, **given)
    with report_stream(match):
        print_ratings(league.leaderboard())


def show(report: LeaderboardOptions, json: Json = False, db: DatabaseOption = DEFAULT_DB) -> None:
    """Print the leaderboard so far."""
    report.check()
    board = _league(db).leaderboard(report.where or ())
    if json:
        print_json(board)
    else:
        print_leaderboard(board, report.where)
    report.write(board)


def retire(names: Annotated[list[str], Argument(metavar="NAME...")], db: DatabaseOption = DEFAULT_DB) -> None:
    """Let versions play no more. Their results stay."""
    _league(db).retire(*names)
    print(printable(f"Retired {', '.join(names)}."))


COMMANDS = (about, add, run, show, retire)
