"""`arena evaluate` for Graphwar: one shot on each fresh situation, judged by the ordinary referee."""

from typing import Any

from arena.errors import UsageError
from arena.games.graphwar.descriptor import GAME, Options
from arena.games.graphwar.match import first_board
from arena.games.interface import Fault
from arena.games.registry import parse_options
from arena.games.seeds import derive_seed
from arena.learn.requests import Evaluation
from arena.match.bots import build
from arena.match.referee import Played, Referee
from arena.stats.intervals import wilson

FIXED_OPTIONS = {"situation": True, "turn_limit": 1}
# A bot that fails on this many maps from the start is broken, and each timeout takes seconds.
HOPELESS = 5


def evaluate(request: Evaluation) -> dict[str, Any]:
    """A fault counts as a miss. The intervals are Wilson's, at 95%."""
    options = _options(request)
    build(request.bot, request.limits)
    hits = allies = 0
    faults: list[Fault] = []
    with Referee(GAME, request.clock, request.limits) as referee:
        for number in range(request.maps):
            seed = derive_seed(request.seed, f"situation {number}")
            us, them = _play(referee, request.bot, seed, options).result.players
            board = first_board(seed, options)
            hits += them.score < len(board.enemies)
            allies += us.score < len(board.team)
            faults += [us.fault] if us.fault else []
            if len(faults) == number + 1 == HOPELESS:
                raise UsageError(f"{request.bot} failed on the first {HOPELESS} maps: {faults[0].detail}")
    summary: dict[str, Any] = {"bot": request.bot, "maps": request.maps, "seed": request.seed}
    for name, count in (("hit_rate", hits), ("ally_rate", allies)):
        estimate = wilson(count / request.maps, request.maps)
        summary |= {name: estimate.value, f"{name}_interval": [estimate.low, estimate.high]}
    first_fault = {"first_fault": f"{faults[0].kind}: {faults[0].detail}"} if faults else {}
    return summary | {"faults": len(faults)} | first_fault


def _options(request: Evaluation) -> Options:
    for key in request.options:
        if key.lower().replace("-", "_") in (*FIXED_OPTIONS, "soldiers"):
            raise UsageError(f"{key} cannot be set: an evaluation is one shot among 1 to 3 soldiers a side")
    options: Options = parse_options(GAME, {**request.options, **FIXED_OPTIONS})
    return options


def _play(referee: Referee, bot: str, seed: int, options: Options) -> Played:
    for _ in range(2):
        played = referee.play([bot, "@dot"], seed, options, record=False, must_start=True)
        if not played.disturbed:
            break
    return played
