"""A process-isolated bot arena.

Names load on first use: every command, and the process that guards the bots, imports this package.
"""

import sys

from arena.learn.registration import register_with_gymnasium
from arena.version import __version__ as __version__

if sys.platform == "win32":
    raise SystemExit("Arena needs Linux or macOS. On Windows, install it inside WSL: run `wsl --install`.")

register_with_gymnasium()

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena.errors import ArenaError as ArenaError
    from arena.errors import IllegalAction as IllegalAction
    from arena.errors import UsageError as UsageError
    from arena.games.record import Record as Record
    from arena.games.record import Result as Result
    from arena.games.small import State as State
    from arena.learn.datasets import Dataset as Dataset
    from arena.learn.environments.agents import AECEnv as AECEnv
    from arena.learn.environments.agents import ParallelEnv as ParallelEnv
    from arena.learn.environments.encoding import policy_bot as policy_bot
    from arena.learn.environments.enemies import EnemyPool as EnemyPool
    from arena.match.bots import BotSpec
    from arena.match.records import load as load
    from arena.match.verify import verify as verify
    from arena.match.watchers import Hook as Hook
    from arena.runner.single import run as run
    from arena.stats.sprt import Sprt as Sprt
    from arena.store.database import Store as Store
    from arena.store.selection import Selection as Selection
    from arena.tournament.batch import run_batch as run_batch
    from arena.tournament.comparison import compare as compare
    from arena.tournament.leaderboard import leaderboard as leaderboard
    from arena.tournament.league import League as League
    from arena.tournament.tournament import run_tournament as run_tournament
    from arena.tournament.tuning import tune as tune
    from arena.viewer import view as view

    Bot = BotSpec

_HOMES = {
    "ArenaError": "arena.errors",
    "UsageError": "arena.errors",
    "Record": "arena.games.record",
    "Result": "arena.games.record",
    "State": "arena.games.small",
    "Bot": "arena.match.bots",
    "load": "arena.match.records",
    "run": "arena.runner.single",
    "verify": "arena.match.verify",
    "Dataset": "arena.learn.datasets",
    "AECEnv": "arena.learn.environments.agents",
    "ParallelEnv": "arena.learn.environments.agents",
    "EnemyPool": "arena.learn.environments.enemies",
    "policy_bot": "arena.learn.environments.encoding",
    "IllegalAction": "arena.errors",
    "view": "arena.viewer",
    "run_batch": "arena.tournament.batch",
    "Hook": "arena.match.watchers",
    "run_tournament": "arena.tournament.tournament",
    "compare": "arena.tournament.comparison",
    "tune": "arena.tournament.tuning",
    "League": "arena.tournament.league",
    "Selection": "arena.store.selection",
    "Sprt": "arena.stats.sprt",
    "Store": "arena.store.database",
    "leaderboard": "arena.tournament.leaderboard",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    return getattr(__import__(_HOMES[name], fromlist=[name]), "BotSpec" if name == "Bot" else name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
