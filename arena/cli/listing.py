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
from arena.errors import UsageError, require_extra
from arena.games.builtins import choose_builtin, is_builtin
from arena.games.interface import Game, load
from arena.games.registry import (
    DEFAULT_GAME,
    OPENSPIEL,
    find_game,
    game_names,
    installed_games,
    load_failures,
    open_game,
)

OneGame = Annotated[
    str | None, typer.Option("--game", metavar="NAME", help="Only this game.", autocompletion=game_names)
]


def name_broken_games() -> None:
    for failure in load_failures():
        remark(f"warning: {failure}")


def _chosen(name: str | None) -> Sequence[Game]:
    if name:
        return [open_game(name)]
    name_broken_games()
    return installed_games()


def _options(game: Game) -> dict[str, Any]:
    """Each option's JSON schema."""
    _, components = msgspec.json.schema_components([game.options])
    options: dict[str, Any] = components[game.options.__name__]["properties"]
    return options


def games(game: OneGame = None, json: Json = False) -> None:
    """List the games, with the options that --set takes.

    `--game openspiel` lists OpenSpiel's games.

    Example: arena games --game catan
    """
    if game and f"{game.strip().lower().rstrip(':')}:" == OPENSPIEL:
        return _list_openspiel(json)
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


def _list_openspiel(json: bool) -> None:
    require_extra("openspiel", "pyspiel")
    from arena.games.small.openspiel import kinds

    rows = []
    for name, kind in sorted(kinds().items()):
        row = {"game": OPENSPIEL + name, "summary": kind.long_name, "players": None, "refused": None}
        try:
            seats = find_game(OPENSPIEL + name).seats
            row["players"] = [seats[0], seats[-1]]
        except UsageError as error:
            row["refused"] = str(error).partition("cannot be played: ")[2]
        if json:
            print_json(row)
        players = " to ".join(map(str, dict.fromkeys(row["players"] or ())))
        rows.append(
            (row["game"], players, f"Refused: {row['refused']}" if row["refused"] else kind.long_name)
        )
    if not json:
        print_table(("Game", "Players", "Summary"), rows)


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
    rules = open_game(game) if game else _announced_game(name)
    chosen = choose_builtin(rules, name)
    if chosen.builtin.interactive or not rules.serve:
        raise UsageError(f"@{chosen.builtin.name} plays only inside `arena run`")
    load(rules.serve)(chosen.create(), chosen.name, sys.stdin.buffer, sys.stdout.buffer)


def _announced_game(label: str) -> Game:
    """The game that the waiting config line names, without taking the line."""
    if not any(is_builtin(game, label) for game in installed_games()):
        raise UsageError(f"there is no built-in @{label.removeprefix('@')}; `arena bots` lists them")
    assert isinstance(sys.stdin.buffer, io.BufferedReader)
    named = re.match(rb'\{"game":"([^"]+)"(,"wire":"small")?', sys.stdin.buffer.peek(400))
    if named and named[2] and named[1].decode() not in game_names():
        from arena.games.small.descriptor import ANY_SMALL_GAME

        return ANY_SMALL_GAME
    return find_game(named[1].decode() if named else DEFAULT_GAME)
