"""@champion as a player: it trades, searches for a plan, and follows that plan through its turn."""

import os
from collections.abc import Sequence
from pathlib import Path

from arena.bots.catan.champion.evaluator import Evaluator
from arena.bots.catan.champion.lockstep import before_the_roll
from arena.bots.catan.champion.network import SHIPPED, read_network
from arena.bots.catan.champion.plans import TurnPlanner, position_key
from arena.bots.catan.champion.search import Search
from arena.bots.catan.champion.trading import NO_OFFER, Trader
from arena.errors import UsageError
from arena.games.catan.engine.codes import END_TURN
from arena.games.catan.engine.rules import BY_CHANCE, apply
from arena.games.catan.engine.state import ANSWERING, CONFIRMING, ROLLING, State
from arena.games.catan.library.game import View
from arena.games.catan.library.player import Strategy
from arena.stats.blas import one_thread

BUDGET = 40_000
MOST_BUDGET = 1_000_000


class Champion(Strategy):
    """The strongest built-in: a search over guesses at the hidden cards, valued by a small network.

    `budget` is about how many positions it values for a hard choice. `weights` is a file or a folder that
    `arena train champion` wrote.
    """

    def __init__(self, budget: int = BUDGET, weights: str | os.PathLike[str] = SHIPPED) -> None:
        if not isinstance(budget, int) or not 1 <= budget <= MOST_BUDGET:
            raise UsageError(f"the budget must be a whole number from 1 to {MOST_BUDGET:,}, not {budget!r}")
        path = Path(weights).expanduser()
        self.budget = budget
        self._network = read_network(path)
        self._intended: dict[int, int] = {}  # the rest of the last plan, by position
        self._offered: set[int] = set()  # this turn

    def reset(self) -> None:
        self._intended = {}

    def pick(self, view: View) -> int:
        # BLAS threads gain nothing on batches this small, and would spin on the other bots' cores.
        with one_thread():
            return self._pick(view, view.deal(), TurnPlanner(Evaluator(self._network)))

    def _pick(self, view: View, world: State, planner: TurnPlanner) -> int:
        if world.phase == ROLLING:
            return before_the_roll(world, view.moves)
        if world.phase == ANSWERING:
            return Trader(view, planner).answer() if view.moves.count > 1 else view.moves.codes[0]
        if world.phase == CONFIRMING:
            return Trader(view, planner).confirm(world.accepted)
        code = self._intended.get(position_key(world))
        if code in (None, END_TURN) and view.offers_left:
            if not world.offers_made:
                self._offered = set()
            if (offer := Trader(view, planner).offer(world, self._offered)) != NO_OFFER:
                self._offered.add(offer)
                return offer
        if view.moves.count == 1:
            return view.moves.codes[0]
        if code is not None and view.moves.has(code):
            return code
        plan = Search(view, planner, self.budget).best_plan()
        self._intended = {}
        for earlier, later in zip(plan, plan[1:], strict=False):
            apply(world, earlier, BY_CHANCE)
            self._intended[position_key(world)] = later
        return plan[0]


def create(arguments: Sequence[str]) -> Champion:
    """From `@champion[:BUDGET][:WEIGHTS]`. The path may have colons."""
    first = arguments[0].strip() if arguments else ""
    if not first or first.lstrip("+-").replace(".", "", 1).isdecimal():
        if first and not (first.isdecimal() and len(first) < 10):
            raise UsageError(f"the budget must be a whole number from 1 to {MOST_BUDGET:,}, not {first!r}")
        return Champion(int(first or BUDGET), ":".join(arguments[1:]) or SHIPPED)
    return Champion(BUDGET, ":".join(arguments))
