"""`arena league` and its subcommands."""

import inspect
from contextlib import suppress
from copy import copy
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

from typer import Argument, Context, Option

from arena.cli.batch import BatchOptions, WorkOptions, keywords, match_lines
from arena.cli.flag_group import FlagGroup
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
_UNREMARKED = ("game", "replay_directory")
# The flags that set each keyword, where that is not just the flag of its name.
_FLAGS = {
    "options": ("settings", "width", "height", "turn_limit"),
    "option_sets": ("cycle",),
    "turn_timeout": ("turn_timeout", "no_timeout"),
    "init_timeout": ("init_timeout", "no_timeout"),
    "runtimes": ("runtime",),
    "keep_records": ("no_replay",),
}


class _FlagsOfRun(FlagGroup):
    """Those that `add` lacks. It takes them, hidden, so as to say where they belong."""

    @classmethod
    @cache
    def flags(cls) -> dict[str, inspect.Parameter]:
        shared = {*ProcessOptions.flags(), "game", "code", "referee"}
        flags = {}
        for name, flag in (TableOptions.flags() | MatchOptions.flags() | BatchOptions.flags()).items():
            if name not in shared:
                kind, option = get_args(flag.annotation)
                option = copy(option)
                option.hidden = True
                flags[name] = flag.replace(annotation=Annotated[kind, option])
        return flags


def about() -> None:
    """Keep rating the versions of your bots as you add them.

    Example: arena league add ./bot @miner && arena league run --games 200
    """


def _league(db: Path) -> "League":
    from arena.tournament.league import League

    return League(db)


def _typed_flags(context: Context) -> set[str]:
    sources = {name: context.get_parameter_source(name) for name in context.params}
    return {name for name, source in sources.items() if source and source.name != "DEFAULT"}


def _typed(context: Context, values: dict[str, Any]) -> dict[str, Any]:
    """Those that the command line gave. For the rest, the league remembers what it was given before."""
    typed = _typed_flags(context)
    return {key: value for key, value in values.items() if typed.intersection(_FLAGS.get(key, [key]))}


def add(
    context: Context,
    bots: Annotated[list[str], Argument(metavar="BOT...", help=f"{BOT_HELP} A FILE.toml lists several.")],
    limits: ProcessOptions,
    misplaced: _FlagsOfRun,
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
    from arena.tournament.league import AlreadyEntered

    stray = _typed_flags(context) & misplaced.flags().keys()
    for flag in context.command.params:
        if flag.name in stray:
            raise UsageError(f"{flag.opts[0]} belongs to `arena league run`, not to `add`")
    listed = read_bots(bots).bots
    if name is not None and len(listed) > 1:
        raise UsageError("--name is for one bot at a time")
    given = _typed(context, {**limits.limit_keywords, "code": code, "referee": referee})
    known = 0
    for bot in listed:
        try:
            print(printable(f"Added {_league(db).add(bot, name, game, **given)} to {db}."))
        except AlreadyEntered as error:
            known += 1
            if known == len(listed):
                raise
            remark(f"Skipped: {error}.")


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
    from arena.tournament.league import still_holding

    league, progress = _league(db), Progress()
    given = _typed(context, keywords(match, work) | tables.keywords())
    earlier = {} if forget else league.remembered()
    if "replay_directory" not in earlier:
        given.setdefault("replay_directory", match.replay_directory)
    kept = still_holding(earlier, given)
    if kept := kept.pop("options") | {key: x for key, x in kept.items() if key not in _UNREMARKED}:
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
