"""`@champion[:BUDGET][:NAME=VALUE...]` as a Halite `Player`."""

from collections.abc import Mapping, Sequence

from arena.bots.halite.champion import parameters
from arena.bots.halite.champion.strategy import Strategy
from arena.errors import UsageError
from arena.games.halite.player import Player
from arena.games.halite.state import Orders, State
from arena.games.registry import unknown

BUDGET = 2000
LEAST_BUDGET = 5
MOST_BUDGET = 5000


class Champion(Player):
    """`budget` is the most cells that a ship looks at to choose one. `changes` replace tuned parameters."""

    def __init__(self, budget: int = BUDGET, changes: Mapping[str, float] | None = None) -> None:
        if not LEAST_BUDGET <= budget <= MOST_BUDGET:
            raise _bad_budget(budget)
        self.budget = budget
        self.changes = dict(changes or {})
        for name, value in self.changes.items():
            if name not in parameters.names():
                raise unknown("@champion parameter", name, parameters.names())
            least, most = parameters.limits(name)
            if not least <= value <= most:
                raise UsageError(f"@champion's {name} must be from {least:g} to {most:g}, not {value:g}")

    def __reduce__(self) -> tuple[object, ...]:
        return Champion, (self.budget, self.changes)

    def start(self, state: State, seat: int) -> None:
        tuned = parameters.Parameters(len(state.seats))
        for name, value in self.changes.items():
            setattr(tuned, name, float(value))
        self.strategy = Strategy(state, seat, tuned, self.budget)

    def choose(self, state: State, seat: int) -> Orders:
        return self.strategy.play(state)


def _bad_budget(given: object) -> UsageError:
    return UsageError(
        f"the budget must be a whole number from {LEAST_BUDGET} to {MOST_BUDGET}, not {given!r}"
    )


def create(arguments: Sequence[str]) -> Champion:
    words = [word.strip() for word in arguments if word.strip()]
    budget = BUDGET
    if words and "=" not in words[0]:
        first = words.pop(0)
        if not (first.isdecimal() and len(first) < 10):
            raise _bad_budget(first)
        budget = int(first)
    changes = {}
    for word in words:
        name, _, value = word.partition("=")
        try:
            changes[name.strip().lower()] = float(value)
        except ValueError:
            raise UsageError(f"@champion takes a budget and then NAME=NUMBER, not {word!r}") from None
    return Champion(budget, changes)
