# compiled: catan
"""What chance can do with an action, in the words of the library."""

from typing import Any

from mypy_extensions import i64

from arena.games.catan.engine.board import PIPS
from arena.games.catan.engine.codes import BUY_DEV, ROLL, action_of
from arena.games.catan.engine.errors import IllegalAction
from arena.games.catan.engine.piles import KINDS, count, size
from arena.games.catan.engine.rules import BY_CHANCE, chance_pile, dice_for
from arena.games.catan.engine.state import State
from arena_protocol.catan import CARDS, RESOURCES


def list_outcomes(state: State, code: i64) -> list[tuple[int | str | None, float]]:
    if code == ROLL:
        return [(total, PIPS[total] / 36) for total in range(2, 13)]
    pile = chance_pile(state, code)
    if not pile:
        return [(None, 1.0)]
    names = CARDS if code == BUY_DEV else RESOURCES
    return [
        (names[kind], int(count(pile, kind)) / int(size(pile))) for kind in range(KINDS) if count(pile, kind)
    ]


def forced_outcome(state: State, code: i64, outcome: Any) -> i64:
    """The outcome as `rules.apply` takes it. A roll may be a total or two dice."""
    if outcome is None:
        return BY_CHANCE
    dice = list(outcome) if code == ROLL and isinstance(outcome, tuple | list) else []
    if len(dice) == 2 and all(die in range(1, 7) for die in dice):
        return 8 * int(dice[0]) + int(dice[1])
    possible: list[Any] = [each[0] for each in list_outcomes(state, code)]
    if isinstance(outcome, str):
        outcome = outcome.strip().upper()
    if outcome not in possible:
        known = ", ".join([str(each) for each in possible])
        raise IllegalAction(f"{action_of(code)} cannot have the outcome {outcome!r}; it can have: {known}")
    if code == ROLL:
        return dice_for(int(outcome))
    return (CARDS if code == BUY_DEV else RESOURCES).index(outcome)
