"""`arena check`."""

import textwrap
from typing import Annotated

import typer

from arena.cli.options import BOT_HELP, ClockOptions, GameName, Json, ProcessOptions
from arena.cli.output import print_json
from arena.match.check.examination import Finding, check
from arena.match.config import MatchConfig
from arena.text import printable


def command(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    clock: ClockOptions,
    process: ProcessOptions,
    game: GameName = None,
    json: Json = False,
) -> None:
    """Test a bot's use of the wire, and say what to fix.

    The exit status is 0 if it conforms and 1 if not.

    Example: arena check "python bot.py" --game catan
    """
    conforms = True
    config = MatchConfig.for_bots([bot], game, **clock.clock_keywords, **process.limit_keywords)
    for finding in check(config.game, bot, config.clock, config.limits):
        conforms = conforms and not finding.fails
        (print_json if json else _print_finding)(finding)
    if conforms and not json:
        typer.echo("\nThe bot conforms.")
    raise typer.Exit(int(not conforms))


def _print_finding(finding: Finding) -> None:
    if finding.problem is None:
        typer.echo(f"{typer.style('ok', fg='green')}      {finding.probe}")
        return
    label, colour = ("warning", "yellow") if finding.warning else ("FAILED ", "red")
    typer.echo(f"{typer.style(label, fg=colour, bold=True)} {finding.probe}\n")
    if stderr := finding.stderr.strip():
        typer.echo(textwrap.indent(printable(stderr, keep="\n\t"), "  stderr | ") + "\n")
    typer.echo(printable(f"{finding.problem}: {finding.evidence}."))
    typer.echo(
        "This matters only if it is to play such a match.\n" if finding.warning else f"Fix: {finding.fix}"
    )
