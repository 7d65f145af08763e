"""The `halite` command. As in the official engine, a bot that cannot start loses and the status is 0."""

import argparse
import json
import time
from collections.abc import Sequence
from typing import Any

import msgspec

from arena.cli.halite import flags as command_line
from arena.cli.halite.report import ERROR, INFO, Console, Report, Stderr
from arena.errors import ArenaError, UsageError, describe, exit_status
from arena.files import read_text
from arena.games.halite.descriptor import GAME
from arena.games.halite.hlt_export import HltMatch
from arena.games.halite.match import HaliteMatch
from arena.games.halite.options import Options, constants_as_options, official_constants
from arena.games.interface import Match, Setup
from arena.games.registry import parse_options, unknown
from arena.games.seeds import draw_seed
from arena.match.bots import BotSpec
from arena.match.config import MatchConfig
from arena.runner.single import play_one
from arena.runner.tasks import MatchRequest


def _constants(path: str) -> dict[str, Any]:
    text = read_text(path)
    try:
        given = msgspec.convert(json.loads(text), dict[str, Any])  # its errors give the line
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise UsageError(f"{path} is not a JSON object of constants: {error}") from None
    constants = {key.strip().upper(): value for key, value in given.items()}
    known = official_constants(Options())
    # The last three are in the line that a bot is sent, which people save as a constants file.
    if strange := constants.keys() - {*known, "GAME_SEED", "MAP_WIDTH", "MAP_HEIGHT"}:
        raise UsageError(f"{path}: {unknown('constant', min(strange), known)}")
    return constants_as_options(constants)


def _options(flags: argparse.Namespace, values: dict[str, Any]) -> Options:
    given = {
        "width": flags.width,
        "height": flags.height,
        "turn_limit": flags.turn_limit,
        "map_type": flags.map_type,
        "map_players": flags.players,
        "snapshot": flags.from_snapshot,
        "strict_errors": flags.strict or None,
    }
    options: Options = parse_options(GAME, values | {k: v for k, v in given.items() if v is not None})
    return options


def _play(flags: argparse.Namespace, options: Options) -> int:
    started = time.perf_counter()
    console = Console(0 if flags.results_as_json else flags.verbosity or INFO)

    def begin(setup: Setup) -> Match:
        """The official log names the map's seed before any bot is launched."""
        match = HaliteMatch(setup) if flags.no_replay else HltMatch(setup)
        console.log(INFO, f"Map seed is {match.start.seed}")
        for seat, command in enumerate(flags.bots):
            console.log(INFO, f"Launching with command {command}", seat)
        return match

    game = msgspec.structs.replace(GAME, start=begin)
    clock: dict[str, Any] = {"turn_timeout": None, "init_timeout": None} if flags.no_timeout else {}
    config = MatchConfig.of(game, memory=flags.memory, sandbox=flags.sandbox, **clock)
    config = msgspec.structs.replace(config, options=options)
    bots = [BotSpec(command, shell=BotSpec(command).is_program) for command in flags.bots]
    seed = draw_seed(GAME.seed_bits) if flags.seed is None else flags.seed
    stderr = Stderr()
    played = play_one(MatchRequest(0, config, bots, seed), record=False, tap=stderr, must_start=False)
    assert isinstance(played.match, HaliteMatch)
    report = Report(flags, console, played.match, played, stderr)
    results = report.publish(round(1000 * (time.perf_counter() - started)))
    if flags.results_as_json:
        print(json.dumps(results, indent=4, sort_keys=True), flush=True)
    return ArenaError.exit_status if report.failed else 0


def run(arguments: Sequence[str]) -> int:
    """The exit status."""
    try:
        flags = command_line.parse(arguments)
        constants = {} if flags.constants_file is None else _constants(flags.constants_file)
        if flags.print_constants:  # as in the official engine, no other flag counts
            options = parse_options(GAME, constants)
            print(json.dumps(official_constants(options), separators=(",", ":")), flush=True)
            return 0
        return _play(flags, _options(flags, constants))
    except BrokenPipeError:
        return ArenaError.exit_status
    except (ArenaError, OSError) as error:
        Console(ERROR).log(ERROR, describe(error))
        return exit_status(error)
