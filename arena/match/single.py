"""One match in one call."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from arena.errors import ArenaError, UsageError
from arena.games.interface import Clock
from arena.games.record import Result
from arena.games.registry import DEFAULT_GAME, find_game, parse_options, plain
from arena.games.seeds import draw_seed
from arena.match.bots import BotLike, build
from arena.match.records import save
from arena.match.referee import Referee
from arena.match.watchers import Observer
from arena.process.limits import Limits


def run(
    bots: Sequence[BotLike],
    game: str = DEFAULT_GAME,
    *,
    seed: int | None = None,
    options: Mapping[str, Any] | None = None,
    turn_timeout: float | None = 2.0,
    init_timeout: float | None = 30.0,
    time_bank: float = 0.0,
    memory: int | None = 4096,
    sandbox: bool = False,
    runtimes: Sequence[str | os.PathLike[str]] = (),
    replay_directory: str | os.PathLike[str] | None = None,
    observers: Sequence[Observer] = (),
    **more_options: Any,
) -> Result:
    """Play one match, and return what `arena run --json` prints.

    Game options go in `options`, or stand as keywords: `width=32`. Files are written only where
    `replay_directory` is given. Raises `UsageError` for a wrong call or a bot that cannot be started.
    """
    if isinstance(bots, str):
        raise UsageError("pass the bots as a list, such as ['./bot1', './bot2']")
    rules = find_game(game)
    typed_options = parse_options(rules, {**(options or {}), **more_options})
    clock = Clock(plain(turn_timeout), plain(init_timeout), plain(time_bank))
    limits = Limits(memory, sandbox, tuple(map(os.path.abspath, runtimes)))
    for bot in bots:
        build(bot, limits)
    with Referee(rules, clock, limits, keep_bots=False) as referee:
        played = referee.play(
            bots,
            draw_seed(rules.seed_bits) if seed is None else plain(seed),
            typed_options,
            record=replay_directory is not None,
            observers=observers,
            must_start=True,
        )
    if replay_directory is not None:
        try:
            save(played, replay_directory)
        except ArenaError as error:
            warnings.warn(str(error), stacklevel=2)
    return played.result
