"""`arena serve`: run a contest."""

import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer
from typer import Option

from arena.cli.flag_group import FlagGroup
from arena.cli.options import key_values
from arena.cli.output import remark
from arena.errors import UsageError


class ContestOptions(FlagGroup):
    """These are stored with the contest, so one that is left out stays as it was."""

    name: Annotated[str | None, Option(metavar="TEXT", help="The contest's title.")] = None
    game: Annotated[str | None, Option(metavar="NAME", help="A name or a file. At first: halite.")] = None
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A game option. Repeatable.")
    ] = None
    seats: Annotated[str | None, Option(metavar="N", help="Bots at a table; 2,4 mixes. At first: 2.")] = None
    deadline: Annotated[
        str | None,
        Option(metavar="TIME", help="When uploads end, such as '2030-05-01 18:00', in local time."),
    ] = None
    turn_timeout: Annotated[float | None, Option(metavar="S", help="Seconds for a turn. At first: 2.")] = None
    init_timeout: Annotated[float | None, Option(metavar="S", help="Seconds to start. At first: 30.")] = None
    time_bank: Annotated[float | None, Option(metavar="S", help="Seconds a match for long turns.")] = None
    memory: Annotated[int | None, Option(metavar="MB", help="Memory for each bot. At first: 1024.")] = None

    def changes(self) -> dict[str, Any]:
        values = {
            **{name: getattr(self, name) for name in ("name", "game")},
            **{name: getattr(self, name) for name in ("turn_timeout", "init_timeout", "time_bank")},
            "options": key_values(self.settings) or None,
            "deadline": self.deadline and _local_time(self.deadline),
            "seats": None if self.seats is None else _sizes(self.seats),
            "memory_mb": self.memory,
        }
        return {name: value for name, value in values.items() if value is not None}


def _sizes(text: str) -> int | list[int]:
    from arena.tournament.seating import table_sizes

    sizes = sorted(table_sizes(text))
    return sizes if len(sizes) > 1 else sizes[0]


def _local_time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError):
        raise UsageError(f"--deadline takes a time such as '2030-05-01 18:00', not {text!r}") from None


def _host_name(text: str) -> str:
    """The name in an address such as `https://contest.example.org:8443/`. Only it is compared with `Host`."""
    found = re.fullmatch(r"(?:https?://)?(\*|(?:\*\.)?[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?/?", text.strip())
    if found is None:
        raise UsageError(
            f"--public-name takes a name such as contest.example.org, with no path, not {text!r}"
        )
    return found[1]


def command(
    data: Annotated[Path, Option(metavar="DIR", help="The contest's folder. It is made at the first start.")],
    contest: ContestOptions,
    builtin: Annotated[
        list[str] | None, Option(metavar="@NAME", help="Enter a built-in on the ladder. Repeatable.")
    ] = None,
    port: Annotated[int, Option(metavar="P", help="0 takes any free one.")] = 8377,
    host: Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    public_name: Annotated[
        list[str] | None, Option(metavar="HOST", help="The name of a reverse proxy in front. Repeatable.")
    ] = None,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", metavar="J", min=1, max=1024, help="Matches at once.")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
    ] = None,
    runtime: Annotated[
        list[Path] | None, Option(metavar="DIR", exists=True, help="A further folder for bots to read.")
    ] = None,
    disk_budget: Annotated[
        int | None, Option(metavar="MB", min=0, help="Room for records. At first: 1024.")
    ] = None,
    rate: Annotated[int, Option(metavar="N", min=1, max=10**6, help="Requests a second for a client.")] = 20,
) -> None:
    """Run a contest: uploads, a ladder, a final, and pages to follow them. Every upload is confined.

    Example: arena serve --data contest --game halite --builtin @miner
    """
    from arena.contest.daemon import Hosting, serve
    from arena.contest.models import SettingsChange
    from arena.contest.wording import explain

    if cluster and jobs:
        raise UsageError("a cluster's workers set how many matches run at once: leave out --jobs")
    try:
        change = msgspec.convert(contest.changes(), SettingsChange)
    except msgspec.ValidationError as error:
        raise UsageError(explain(error, "a setting")) from None

    def on_ready(url: str, remarks: list[str]) -> None:
        typer.echo(url)
        for each in remarks:
            remark(each)

    runtimes = tuple(str(path.absolute()) for path in runtime or ())
    names = [_host_name(text) for text in public_name or ()]
    hosting = Hosting(data, host, port, names, jobs, cluster, runtimes, disk_budget, rate)
    serve(hosting, change, builtin or (), on_ready)
