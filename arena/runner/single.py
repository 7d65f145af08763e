"""One match in one call."""

import os
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

from arena.errors import ArenaError
from arena.games.record import Result
from arena.games.registry import plain
from arena.games.seeds import draw_seed
from arena.match.bots import BotLike, specs_of
from arena.match.building import all_built
from arena.match.config import MatchConfig
from arena.match.records import save
from arena.match.referee import Played
from arena.match.watchers import Tap, Watcher
from arena.runner.executor import InProcess
from arena.runner.runner import Runner
from arena.runner.tasks import MatchRequest, Outcome, Wanted, Worker, open_referee


def play_one(
    request: MatchRequest,
    *,
    record: bool = True,
    watchers: Sequence[Watcher] = (),
    tap: Tap | None = None,
    must_start: bool = True,
) -> Played:
    """Play a match in this process, with bots that have been built. Raises `ArenaError` if it is unscored."""

    def warn(outcome: Outcome) -> None:
        warnings.warn(f"the match is played again: {outcome.unscored}", stacklevel=2)

    wanted = Wanted(
        record=record,
        producers=[lambda _, played: played],
        watchers=lambda _: watchers,
        must_start=must_start,
    )
    with Runner(InProcess(Worker(partial(open_referee, keep_bots=False, tap=tap))), wanted, warn) as runner:
        ((outcome,),) = runner.in_order([request])
    if outcome.unscored:
        raise outcome.error or ArenaError(f"no result in {outcome.attempts} attempts: {outcome.unscored}")
    played: Played = outcome.products[0]
    if played.disturbed:
        warnings.warn(played.disturbed, stacklevel=2)
    return played


def run(
    bots: Sequence[BotLike],
    game: str | None = None,
    *,
    seed: int | None = None,
    replay_directory: str | os.PathLike[str] | None = None,
    watchers: Sequence[Watcher] = (),
    **keywords: Any,
) -> Result:
    """Play one match, and return what `arena run --json` prints.

    The other keywords are those of `MatchConfig.of`, and game options: `turn_timeout=1, width=32`. Files are
    written only where `replay_directory` is given. Raises `UsageError` for a wrong call or a bot that cannot
    be started.
    """
    config = MatchConfig.for_bots(bots, game, **keywords)
    specs = all_built(specs_of(bots), config.limits)
    request = MatchRequest(
        0, config, specs, draw_seed(config.game.seed_bits) if seed is None else plain(seed)
    )
    played = play_one(request, record=replay_directory is not None, watchers=watchers)
    if replay_directory is not None:
        try:
            save(played, replay_directory)
        except ArenaError as error:
            warnings.warn(str(error), stacklevel=2)
    return played.result
