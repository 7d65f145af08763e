# compiled: graphwar
"""A formula, read from untrusted text, that can be evaluated at a point or bounded over a step."""

from typing import Any, Final, final

from arena.games.graphwar.nodes import INF, Node
from arena.games.graphwar.parser import Parser, formula_error, tokenize

MAX_LENGTH: Final = 1000
MODES: Final = ("y", "y'", "y''")


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise formula_error(MAX_LENGTH + 1, f"longer than {MAX_LENGTH} characters")


@final
class Formula:
    """A parsed formula that can be called.

    `Formula("2sin(x)")(0.5)` is its value at 0.5. Bad text raises ValueError, and an undefined value is NaN.

    In mode `y'` the text may use `y`, and in mode `y''` also `y'`. With `parameters=N` it may use `#0` to
    `#N-1`, which are set through `parameters[i].fix(value)`: a family of curves is then parsed only once.
    """

    def __init__(self, text: str, mode: str = "y", parameters: int = 0) -> None:
        if mode not in MODES:
            raise ValueError(f"there is no mode {mode!r}; choose from: {', '.join(MODES)}")
        check_length(text)
        self.text = text
        self.mode = mode
        self.x = Node()
        self.y = Node()
        self.slope = Node()
        self.parameters = [Node() for _ in range(parameters)]
        names = {f"#{index}": node for index, node in enumerate(self.parameters)}
        names["x"] = self.x
        if mode != "y":
            names["y"] = self.y
        if mode == "y''":
            names["y'"] = self.slope
        parser = Parser(tokenize(text), names)
        self.root = parser.parse(mode)
        self.steps = parser.steps

    def __call__(self, x: float, y: float = 0.0, slope: float = 0.0) -> float:
        return self.at(x, y, slope)

    def __repr__(self) -> str:
        return f"Formula({self.text!r}, {self.mode!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self.text, self.mode, len(self.parameters))

    def at(self, x: float, y: float, slope: float) -> float:
        self.x.value = x
        self.y.value = y
        self.slope.value = slope
        for node in self.steps:
            node.evaluate()
        return self.root.value

    def settle(self) -> None:
        """The point evaluated last becomes the start of the next step."""
        self.x.start = self.x.value
        self.y.start = self.y.value
        self.slope.start = self.slope.value
        for node in self.steps:
            node.start = node.value

    def stray(self, x: float, y: float, slope: float) -> float:
        """Evaluate at a step's end, and bound the distance from the chord; INF if it may be undefined."""
        self.x.move(x)
        self.y.move(y)
        self.slope.move(slope)
        for node in self.steps:
            node.evaluate()
            if not node.enclose():
                return INF
        return self.root.error
