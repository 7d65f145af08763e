"""The six learners: what each is shown, and how its outputs become a formula.

Every output is in [-1, 1]. The first turns the shot off the straight line, the rest shape the curve, and all
zeros is the straight line. Sizes are in board units, and places are shares of the way to the target.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.games.graphwar.features import input_indices

Array = NDArray[np.floating]
Numbers = list[Array | float]

# A full turn would pass the target this far to the side.
TURN = 24.0


@dataclass(frozen=True)
class Line:
    """The way to the target. `side` is -1 where the learner was shown the board upside down."""

    dx: Array
    dy: Array
    side: Array

    def slope(self, turn: Array) -> Array:
        return (self.dy + self.side * TURN * turn) / self.dx


def _gaussians(line: Line, out: Array) -> Numbers:
    width = 0.2 * line.dx
    first = [6 * line.side * out[1], line.dx * (0.27 + 0.2 * out[2]), width]
    second = [6 * line.side * out[3], line.dx * (0.73 + 0.2 * out[4]), width]
    return [line.slope(out[0]), *first, *second]


def _sines(line: Line, out: Array) -> Numbers:
    half_wave = np.pi / line.dx
    first = [4 * line.side * out[1], half_wave * (2 + 0.5 * out[2]), out[5]]
    second = [3 * line.side * out[3], half_wave * (3 + 0.5 * out[4])]
    return [line.slope(out[0]), *first, *second]


def _resonances(line: Line, out: Array) -> Numbers:
    numbers: Numbers = [line.slope(out[0])]
    for place, (size, shift, breadth) in ((0.27, out[1:4]), (0.73, out[4:7])):
        damping = (line.dx * (0.2 + 0.1 * breadth)) ** 2
        numbers += [7 * line.side * size * damping, line.dx * (place + 0.2 * shift), damping]
    return numbers


def _roots(line: Line, out: Array) -> Numbers:
    """The slope takes up each term's own rise, so that one output bends the curve in one place."""
    root = 12 * line.side * out[1] / np.sqrt(line.dx)
    slope = line.slope(out[0]) - root / np.sqrt(line.dx)
    numbers: Numbers = [root]
    for middle, (size, shift) in ((0.22, out[2:4]), (0.5, out[4:6]), (0.78, out[6:8])):
        place = middle + 0.15 * shift
        kink = -2.5 * line.side * size / (line.dx * place * (1 - place))
        slope = slope - kink * (1 - 2 * place)
        numbers += [kink, line.dx * place]
    return [slope, *numbers]


def _steps(line: Line, out: Array) -> Numbers:
    rise, fall = 8 * line.side * out[1], -8 * line.side * out[3]
    sharpness = 25 / line.dx
    first = [rise, sharpness, line.dx * (0.22 + 0.2 * out[2])]
    second = [fall, sharpness, line.dx * (0.78 + 0.2 * out[4])]
    return [line.slope(out[0]) - (rise + fall) / line.dx, *first, *second]


def _bump(line: Line, out: Array) -> Numbers:
    return [line.slope(out[0]), 8 * line.side * out[1], line.dx * (0.5 + 0.45 * out[2]), 0.2 * line.dx]


@dataclass(frozen=True)
class Family:
    """A kind of formula that a learner fires, such as a sum of two sines.

    `shape` gives the numbers `#0`, `#1`... of `terms`. With `jumps`, the last two outputs jump.
    """

    name: str
    method: str
    grids: tuple[str, ...]
    hidden: tuple[int, ...]
    outputs: int
    terms: str
    shape: Callable[[Line, Array], Numbers]
    jumps: bool = False
    ally_cost: float = 1.0

    @property
    def inputs(self) -> list[int]:
        return input_indices(self.grids)

    @property
    def layers(self) -> tuple[int, ...]:
        return (len(self.inputs), *self.hidden, self.outputs)

    def numbers(self, line: Line, outputs: Array) -> Array:
        """For a `ShotBuilder`: outputs[..., output] becomes numbers[..., number]."""
        out = np.moveaxis(outputs.astype(np.float64), -1, 0)
        jump = [np.clip(1.5 * out[-2], 0, 1), line.dx * (1 + 0.06 * out[-1])] if self.jumps else [0.0, 1.0]
        columns = [*self.shape(line, out), *jump]
        numbers = np.empty((*outputs.shape[:-1], len(columns)))
        for index, column in enumerate(columns):
            numbers[..., index] = column
        return numbers


# fmt: off
FAMILIES = {family.name: family for family in (
    Family("evolution", "genetic algorithm", ("blocked",), (8,), 5,
           "#0*x + #1*exp(-((x - #2)/#3)^2) + #4*exp(-((x - #5)/#6)^2)", _gaussians),
    Family("pole-zero", "evolution strategies", ("blocked", "allies"), (16,), 7,
           "#0*x + #1/((x - #2)^2 + #3) + #4/((x - #5)^2 + #6)", _resonances),
    Family("fly", "cross-entropy method", ("blocked",), (8,), 6,
           "#0*x + #1*sin(#2*x + #3) + #4*sin(#5*x)", _sines),
    Family("irrational", "PPO", ("blocked", "allies"), (64, 64), 8,
           "#0*x + #1*sqrt(x) + #2*abs(x - #3) + #4*abs(x - #5) + #6*abs(x - #7)", _roots),
    Family("peace", "PPO", ("blocked", "allies", "enemies"), (64, 64), 5,
           "#0*x + #1/(1 + exp(#2*(#3 - x))) + #4/(1 + exp(#5*(#6 - x)))", _steps, ally_cost=3.0),
    Family("3d", "PPO", ("blocked", "height", "allies"), (64, 64), 5,
           "#0*x + #1*exp(-((x - #2)/#3)^2)", _bump, jumps=True),
)}
# fmt: on
