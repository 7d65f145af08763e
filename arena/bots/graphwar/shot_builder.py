# compiled: graphwar
"""A family of formulas, parsed once, with the aiming aid."""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.graphwar.features import Features
from arena.games.graphwar.formula import Formula
from arena.games.graphwar.tracer import Shot

JUMP_NUMBERS: Final = 2


@final
class ShotBuilder:
    """Turns the numbers that a learner gives into shots, without parsing a formula for each.

    A shot is given by `width` numbers: those of the terms `#0`, `#1`..., then the jump's height and span.

    The aid adds the one multiple of `x^2` that lands the curve on the target. That leaves the firing angle
    as it was chosen.
    """

    def __init__(self, terms: str, aid: bool) -> None:
        count = terms.count("#")
        self.count: i64 = count
        self.width: i64 = count + JUMP_NUMBERS
        self.aid = aid
        self.numbers = vec[float]()
        self.shot = Shot(Formula(f"{terms} + #{count}*x^2" if aid else terms, "y", count + 1))

    def take_shots(self, numbers: Any) -> None:
        """Take a `vec[float]` of shots. It is `Any` because mypyc 2.5 leaks a vec that Python passes."""
        self.numbers = numbers

    def load(self, sight: Features, which: i64) -> Shot:
        """The builder's one `Shot`, set to one of those that it has taken."""
        shot, formula, numbers, first = self.shot, self.shot.formula, self.numbers, which * self.width
        for index in range(self.count):
            formula.parameters[index].fix(numbers[first + index])
        shot.height = numbers[first + self.count] * sight.board.max_jump
        shot.span = numbers[first + self.count + 1]
        if self.aid:
            correction = formula.parameters[self.count]
            correction.fix(0.0)
            miss = sight.dy - formula.at(sight.dx, 0.0, 0.0) + formula.at(0.0, 0.0, 0.0)
            correction.fix(miss / (sight.dx * sight.dx))
        return shot
