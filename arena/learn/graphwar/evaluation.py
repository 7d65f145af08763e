"""`arena evaluate` for Graphwar: one shot on each fresh situation, played by the ordinary runner."""

import shlex
from collections.abc import Mapping
from contextlib import closing
from itertools import chain
from typing import Any

from arena.errors import ArenaError, UsageError
from arena.games.graphwar.match import first_board
from arena.games.interface import Fault
from arena.games.seeds import derive_seed
from arena.match.bots import specs_of
from arena.match.config import MatchConfig
from arena.runner.executor import InProcess
from arena.runner.runner import Runner
from arena.runner.tasks import MatchRequest, Wanted
from arena.runner.versions import Versions
from arena.stats.intervals import wilson

FIXED_OPTIONS = {"situation": True, "turn_limit": 1}
# A bot that fails on this many maps from the start is broken, and each timeout takes seconds.
HOPELESS = 5


def evaluate(
    config: MatchConfig, options: Mapping[str, Any], bot: str, maps: int, seed: int
) -> dict[str, Any]:
    """A fault counts as a miss, and a map that went unscored is left out. The intervals are Wilson's."""
    for key in options:
        if key.lower().replace("-", "_") in (*FIXED_OPTIONS, "soldiers"):
            raise UsageError(f"{key} cannot be set: an evaluation is one shot among 1 to 3 soldiers a side")
    config = config.with_options({**options, **FIXED_OPTIONS})
    scored = hits = allies = 0
    faults: list[Fault] = []
    with (
        closing(Versions(config.limits)) as versions,
        Runner(InProcess(), Wanted(must_start=True), versions=versions) as runner,
    ):
        bots = [fixed.bot for fixed in versions.fix_all(specs_of([bot, "@dot"]))]
        requests = (MatchRequest(n, config, bots, derive_seed(seed, f"situation {n}")) for n in range(maps))
        for outcome in chain.from_iterable(runner.in_order(requests)):
            if outcome.error:
                raise outcome.error
            if outcome.unscored:
                continue
            (us, them), board = outcome.result.players, first_board(outcome.result.seed, config.options)
            scored += 1
            hits += them.score < len(board.enemies)
            allies += us.score < len(board.team)
            faults += [us.fault] if us.fault else []
            if len(faults) == scored == HOPELESS:
                check = shlex.join(["arena", "check", "--game", config.game.name, bot])
                raise UsageError(
                    f"{bot} failed on the first {HOPELESS} maps: {faults[0].detail}. To see why, run: {check}"
                )
    if not scored:
        raise ArenaError(f"no map was scored: {outcome.unscored}")
    summary: dict[str, Any] = {"bot": bot, "maps": scored, "seed": seed}
    for name, count in (("hit_rate", hits), ("ally_rate", allies)):
        estimate = wilson(count / scored, scored)
        summary |= {name: estimate.value, f"{name}_interval": [estimate.low, estimate.high]}
    summary |= {"faults": len(faults)} | ({"unscored": maps - scored} if scored < maps else {})
    return summary | ({"first_fault": f"{faults[0].kind}: {faults[0].detail}"} if faults else {})
