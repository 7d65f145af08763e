"""`arena submit`: upload a bot to a contest."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from arena.cli.options import Json
from arena.cli.output import print_json, remark
from arena.text import printable


def command(
    folder: Annotated[
        Path, Argument(metavar="PATH", help="A folder with a bot.toml, FOLDER@REV, a zip or a source file.")
    ],
    server: Annotated[str, Option(metavar="URL", envvar="ARENA_SERVER", help="The contest's address.")],
    token: Annotated[
        str, Option(metavar="TEXT", envvar="ARENA_TOKEN", help="From the organiser. Or set ARENA_TOKEN.")
    ],
    name: Annotated[str | None, Option(metavar="TEXT", help="Default: the name in bot.toml.")] = None,
    no_wait: Annotated[bool, Option("--no-wait", help="Do not wait for the build.")] = False,
    json: Json = False,
) -> None:
    """Upload a bot to a contest, and show the log of its build. The status is 1 if that failed.

    Example: arena submit mybot --server http://127.0.0.1:8377 --token arena_3f9c...
    """
    from arena.contest.client import Client
    from arena.contest.models import BuildReport

    client = Client(server, token)
    version = client.upload(folder, name)
    if not no_wait:
        remark(f"Uploaded {version.bot}, version {version.number}. Waiting for its build...")
    report = BuildReport(version, "") if no_wait else client.await_build(version)
    if json:
        print_json(report)
    else:
        verdict = f"Version {version.number}: {report.version.status}. {client.server}/bots/{version.bot}"
        typer.echo(printable(f"{report.log}\n{verdict}".lstrip(), keep="\n\t"))
    raise typer.Exit(1 if report.version.status == "failed" else 0)
