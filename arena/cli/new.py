"""`arena new`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.options import GameName, Json
from arena.cli.output import print_json, remark
from arena.games.registry import DEFAULT_GAME, open_game
from arena.kits.starter import find_language, missing_programs, play_command, write_starter
from arena.match.manifest import read_manifest

LANGUAGE_HELP = "python, rust, cpp, javascript or java. A game may have more, such as shell."


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it is missing.")],
    game: GameName = DEFAULT_GAME,
    lang: Annotated[str, typer.Option(metavar="NAME", help=LANGUAGE_HELP)] = "python",
    json: Json = False,
) -> None:
    """Write a starter bot with its SDK, and print the command that plays it. No file is overwritten.

    With --json, print the commands that build and run the bot in DIR instead.

    Example: arena new mybot --game catan --lang rust
    """
    rules = open_game(game or DEFAULT_GAME)
    language = find_language(rules, lang)
    write_starter(
        folder, rules, language, os.path.expanduser(game.strip()) if game and rules.source else None
    )
    if missing := missing_programs(language):
        remark(f"This bot needs {' and '.join(missing)} on PATH: install what is missing.")
    if json:
        manifest = read_manifest(folder)
        print_json({"build": manifest.build or "", "run": manifest.run})
    else:
        remark(f"Wrote a bot for {rules.name} in {language} to {folder}. Play it:")
        typer.echo(play_command(folder, rules))
