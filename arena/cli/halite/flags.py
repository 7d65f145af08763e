"""The official command line. It uses argparse, which starts several times faster than typer."""

import argparse
from collections.abc import Sequence
from typing import NoReturn

import arena
from arena.errors import UsageError
from arena.games.halite.snapshot import ENGINE_VERSION

_VALUE_FLAGS = (
    (("--width",), int, "N", "the map's width; by default the seed picks it"),
    (("--height",), int, "N", "the map's height"),
    (("-s", "--seed"), int, "N", "the map's seed, 0 to 4294967295"),
    (("-n", "--players"), int, "N", "make the map for this many players"),
    (("--turn-limit",), int, "N", "the game's length"),
    (("-i", "--replay-directory"), str, "DIR", "where the replay and logs go; by default here"),
    (("-c", "--constants-file"), str, "FILE", "JSON with any of the keys of --print-constants"),
    (("-m", "--map-type"), str, "TYPE", "fractal, blur_tile or basic"),
    (("--from-snapshot",), str, "TEXT", "start from a snapshot, such as a result's final_snapshot"),
    (("--memory",), int, "MB", "eject a bot whose processes hold more than this"),
)
_NAME_FLAGS = ("-o", "--override-names")
_SWITCHES = {
    "--no-timeout": "give the bots all the time they want",
    "--no-replay": "write no replay",
    "--no-logs": "write logs only for ejected players",
    "--no-compression": "write the replay as plain JSON",
    "--results-as-json": "print the results as JSON, and no log lines",
    "--sandbox": "confine every bot; see arena doctor",
    "--strict": "end the game at the first warning",
    "--print-constants": "print the constants and exit",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see halite --help")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="halite",
        description="Play Halite III with the official engine's flags and files.",
        epilog='Example: halite --width 32 --height 32 "python3 MyBot.py" @miner',
        allow_abbrev=False,
    )
    parser.add_argument("bots", nargs="*", metavar="BOT", help="a command for sh -c, or a built-in: @miner")
    for names, kind, metavar, purpose in _VALUE_FLAGS:
        parser.add_argument(*names, type=kind, metavar=metavar, help=purpose)
    parser.add_argument(
        *_NAME_FLAGS, action="append", default=[], metavar="NAME", help="rename the next player"
    )
    for name, purpose in _SWITCHES.items():
        parser.add_argument(name, action="store_true", help=purpose)
    parser.add_argument("-v", "--verbosity", action="count", help="-v errors, -vv warnings too, -vvv all")
    version = f"halite version: {ENGINE_VERSION} (Arena {arena.__version__})"
    parser.add_argument("--version", action="version", version=version)

    flags = parser.parse_intermixed_args([_joined(argument) for argument in arguments])
    # argparse takes any argument with a space for a positional one.
    if mistyped := [bot for bot in flags.bots if bot.startswith("-")]:
        parser.error(f"unrecognized arguments: {mistyped[0]}")
    if not flags.bots and not flags.print_constants:
        parser.error("give a command for each bot")
    if flags.memory is not None and flags.memory < 1:
        parser.error("--memory must be at least 1")
    return flags


def _joined(argument: str) -> str:
    """Scripts pass `"--width 32"` as one argument."""
    flag, space, value = argument.partition(" ")
    takes_value = flag in _NAME_FLAGS or any(flag in names for names, *_ in _VALUE_FLAGS)
    return f"{flag}={value}" if space and takes_value else argument
