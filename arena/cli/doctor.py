"""`arena doctor`: what the sandbox can do on this machine."""

import typer

from arena.cli.options import Json, ProcessOptions
from arena.cli.output import print_json, print_table
from arena.match.config import MatchConfig


def command(process: ProcessOptions, json: Json = False) -> None:
    """Try the sandbox, and each language in it. The status is 1 where bots cannot be confined.

    Example: arena doctor --runtime /opt/numpy-env
    """
    from arena.process.sandbox.diagnosis import diagnose

    found = diagnose(MatchConfig.of(**process.limit_keywords).limits)
    if json:
        print_json(found)
    else:
        tables = {"Mechanism": found.mechanisms, "Language": found.toolchains, "CPU clock": found.clocks}
        for title, findings in tables.items():
            if findings:
                rows = [(each.name, "yes" if each.works else "no", each.detail) for each in findings]
                print_table((title, "Works", ""), rows)
                typer.echo()
        typer.echo(
            f"Bots are confined with {found.sandbox}." if found.sandbox else "Bots cannot be confined."
        )
    raise typer.Exit(0 if found.sandbox else 1)
