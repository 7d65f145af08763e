"""The `arena` command. Each subcommand's module is imported only when it is called."""

import functools
import gc
import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, cast

import typer
from typer.core import TyperGroup

import arena
from arena.cli.flag_group import FlagGroup
from arena.cli.output import complain, remark
from arena.errors import ArenaError, describe, exit_status
from arena.games.registry import replay_suffixes

COMMANDS = {
    "run": "run:command",
    "tournament": "tournament:command",
    "league": "league:COMMANDS",
    "compare": "compare:command",
    "tune": "tune:command",
    "new": "new:command",
    "check": "check:command",
    "debug": "debug:command",
    "view": "view:command",
    "verify": "records:verify",
    "export": "records:export",
    "games": "listing:games",
    "bots": "listing:bots",
    "bot": "listing:bot",
    "train": "train:command",
    "evaluate": "evaluate:command",
    "serve": "serve:command",
    "submit": "submit:command",
    "doctor": "doctor:command",
}


def _with_groups_expanded(function: Callable[..., None]) -> Callable[..., None]:
    """A parameter whose type is a `FlagGroup` stands for that group's flags."""
    parameters = inspect.signature(function, eval_str=True).parameters
    groups = {
        name: parameter.annotation.flags()
        for name, parameter in parameters.items()
        if isinstance(parameter.annotation, type) and issubclass(parameter.annotation, FlagGroup)
    }
    flat = [
        member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in parameters.items()
        for member in (groups[name].values() if name in groups else [parameter])
    ]

    @functools.wraps(function)
    def expanded(**values: Any) -> None:
        for name, members in groups.items():
            values[name] = parameters[name].annotation(**{member: values.pop(member) for member in members})
        gc.freeze()  # or Python would search all that is imported for cycles, several times as it exits
        function(**values)

    expanded.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return expanded


class _LazyCommands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        code = resolve_name(f"arena.cli.{COMMANDS[name]}")
        single = typer.Typer(name=name, add_completion=False, rich_markup_mode=None)
        if callable(code):
            single.command(name)(_with_groups_expanded(code))
        else:  # a function that describes the command, and then its subcommands
            single.callback(no_args_is_help=True)(code[0])
            for subcommand in code[1:]:
                single.command()(_with_groups_expanded(subcommand))
        return typer.main.get_command(single)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _LazyGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**{**settings, "commands": cast(Any, _LazyCommands())})

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)


app = typer.Typer(
    cls=_LazyGroup,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        compiled = any(Path(arena.__file__).parent.glob("compiled_*.so"))
        print(f"arena {arena.__version__} ({'compiled' if compiled else 'interpreted'})")
        raise typer.Exit


@app.callback()
def _arena(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Play bots against each other, each in a process of its own.

    Example: arena run "./bot1" @miner
    """


def _with_lists_spread(arguments: Sequence[str]) -> Iterator[str]:
    """A flag takes one value, so `--against A B` becomes `--against A --against B`.

    `--from` takes the records that follow it in the same way, since the shell has expanded `book/*.arena`.
    """
    flag = None
    for previous, word in pairwise(["", *arguments]):
        if word.startswith("-") or (
            flag == "--from" and not word.lower().endswith((".arena", *replay_suffixes()))
        ):
            flag = word if word in ("--against", "--from") else None
        elif flag and previous != flag:
            yield flag
        yield word


def _lost_current_folder(error: Exception) -> bool:
    """The error for that names no file."""
    if isinstance(error, FileNotFoundError):
        try:
            Path.cwd()
        except FileNotFoundError:
            return True
    return False


def run(arguments: Sequence[str]) -> int:
    """The exit status."""
    warnings.showwarning = lambda message, *_, **__: remark(f"warning: {message}")
    try:
        app(list(_with_lists_spread(arguments)), prog_name="arena")
    except (ArenaError, OSError) as error:
        gone = _lost_current_folder(error)
        complain("the current folder has been deleted: cd to one that exists" if gone else describe(error))
        return exit_status(error)
    return 0
