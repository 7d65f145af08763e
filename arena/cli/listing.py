"""`arena games`, `arena bots` and `arena bot`."""

import io
import re
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
import typer

from arena.cli.options import Json
from arena.cli.output import print_json, print_table, remark
from arena.errors import UsageError
from arena.games.builtins import choose_builtin, is_builtin
from arena.games.interface import Game, load
from arena.games.registry import (
    DEFAULT_GAME,
    find_game,
    game_names,
    installed_games,
    load_failures,
)

OneGame = Annotated[
    str | None, typer.Option("--game", metavar="NAME", help="Only this game.", autocompletion=game_names)
]


def name_broken_games() -> None:
    for failure in load_failures():
        remark(f"warning: {failure}")


def _chosen(name: str | None) -> Sequence[Game]:
    if name:
        return [find_game(name)]
    name_broken_games()
    return installed_games()


def _options(game: Game) -> dict[str, Any]:
    """Each option's JSON schema."""
    _, components = msgspec.json.schema_components([game.options])
    options: dict[str, Any] = components[game.options.__name__]["properties"]
    return options


def games(game: OneGame = None, json: Json = False) -> None:
    """List the games, with the options that --set takes.

    Example: arena games --game catan
    """
    for each in _chosen(game):
        seats = [each.seats[0], each.seats[-1]]
        if json:
            print_json(
                {"game": each.name, "summary": each.summary, "players": seats, "options": _options(each)}
            )
            continue
        typer.secho(f"{each.name}: {each.summary} ({' to '.join(map(str, dict.fromkeys(seats)))} players)\n")
        rows = [
            (
                name,
                msgspec.json.encode(schema.get("default")).decode().strip('"').replace("null", "-"),
                schema.get("description", "")
                + (f" [{', '.join(schema['enum'])}]" if "enum" in schema else ""),
            )
            for name, schema in _options(each).items()
        ]
        print_table(("Option", "Default", "Meaning"), rows)
        typer.echo()


def bots(game: OneGame = None, json: Json = False) -> None:
    """List the built-in bots, with their arguments.

    Example: arena bots --game catan
    """
    found = [(each.name, builtin) for each in _chosen(game) for builtin in each.builtins]
    if json:
        for name, builtin in found:
            fields = {key: getattr(builtin, key) for key in ("name", "aliases", "arguments", "summary")}
            print_json({"game": name, **fields})
        return
    rows = [
        (name, f"@{b.name}", " ".join(f"@{alias}" for alias in b.aliases), b.arguments, b.summary)
        for name, b in found
    ]
    print_table(("Game", "Bot", "Also", "Arguments", "Plays"), rows)


def bot(
    name: Annotated[str, typer.Argument(metavar="NAME[:ARG...]", help="See `arena bots`.")],
    game: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="By default, the game that the config line names."),
    ] = None,
) -> None:
    """Be a built-in bot, over stdin and stdout.

    Example: arena run "arena bot miner" @random
    """
    rules = find_game(game or _announced_game(name))
    chosen = choose_builtin(rules, name)
    if chosen.builtin.interactive or not rules.serve:
        raise UsageError(f"@{chosen.builtin.name} plays only inside `arena run`")
    load(rules.serve)(chosen.create(), chosen.name, sys.stdin.buffer, sys.stdout.buffer)


def _announced_game(label: str) -> str:
    """The game that the waiting config line names, without taking the line."""
    if not any(is_builtin(game, label) for game in installed_games()):
        raise UsageError(f"there is no built-in @{label.removeprefix('@')}; `arena bots` lists them")
    assert isinstance(sys.stdin.buffer, io.BufferedReader)
    named = re.match(rb'\{"game":"([^"]+)"', sys.stdin.buffer.peek(200))
    return named[1].decode() if named else DEFAULT_GAME
