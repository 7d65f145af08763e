# compiled: graphwar
"""The operations of a formula, each able to bound itself over a step of the tracer.

Over a step a node goes from `start` to `value`. `enclose` proves that in between it stays within
[`low`, `high`], and within `error` of the straight chord from `start` to `value`. The range survives
overflow, as in a steep sigmoid; the chord error shrinks with the square of the step, so steps can be long.
An undefined value is NaN, and `enclose` returns False unless the whole step is known to be defined.
"""

import math
from typing import Final, final

INF: Final = math.inf
NAN: Final = math.nan
LARGEST_EXPONENT: Final = 709.78
# A root's operand may seem this far below zero: bounds are a little wide where a curve only touches zero.
DOMAIN_SLACK: Final = 1e-9


def power(base: float, exponent: float) -> float:
    if base != base or exponent != exponent:
        return NAN
    try:
        return math.pow(base, exponent)
    except ValueError:
        return NAN
    except OverflowError:
        return -INF if base < 0.0 and exponent % 2.0 == 1.0 else INF


class Node:
    """One operation of a formula, with its bounds over the present step.

    On its own, a leaf: a variable or a parameter that is set from outside.
    """

    def __init__(self) -> None:
        self.start = 0.0
        self.value = 0.0
        self.low = 0.0
        self.high = 0.0
        self.error = 0.0

    def fix(self, value: float) -> None:
        self.start = self.value = self.low = self.high = value

    def move(self, value: float) -> None:
        """Go from `start` to this value in a straight line."""
        self.value = value
        self.low = min(self.start, value)
        self.high = max(self.start, value)

    def evaluate(self) -> None:
        """Set `value` from the operands' values."""

    def enclose(self) -> bool:
        return True

    def nearest(self) -> float:
        """The least absolute value over the step."""
        return max(0.0, max(self.low, -self.high))

    def farthest(self) -> float:
        return max(-self.low, self.high)

    def bound(self, low: float, high: float, error: float) -> bool:
        """Keep a range and a chord error, each tightened by the other. NaN fails every comparison."""
        least = min(self.start, self.value)
        most = max(self.start, self.value)
        spread = max(high - least, most - low)
        if not error <= spread:
            error = spread if spread == spread else INF
        self.low = least - error if least - error > low else low
        self.high = most + error if most + error < high else high
        self.error = error
        return low <= high and self.value == self.value

    def bound_corners(self, a: float, b: float, c: float, d: float, error: float) -> bool:
        defined = a == a and b == b and c == c and d == d
        return defined and self.bound(min(min(a, b), min(c, d)), max(max(a, b), max(c, d)), error)


@final
class Constant(Node):
    def __init__(self, value: float) -> None:
        super().__init__()
        self.start = self.value = self.low = self.high = value


class Operator(Node):
    """An operation with two operands."""

    def __init__(self, left: Node, right: Node) -> None:
        super().__init__()
        self.left = left
        self.right = right


@final
class Sum(Operator):
    def evaluate(self) -> None:
        self.value = self.left.value + self.right.value

    def enclose(self) -> bool:
        error = self.left.error + self.right.error
        return self.bound(self.left.low + self.right.low, self.left.high + self.right.high, error)


@final
class Difference(Operator):
    def evaluate(self) -> None:
        self.value = self.left.value - self.right.value

    def enclose(self) -> bool:
        error = self.left.error + self.right.error
        return self.bound(self.left.low - self.right.high, self.left.high - self.right.low, error)


@final
class Product(Operator):
    def evaluate(self) -> None:
        self.value = self.left.value * self.right.value

    def enclose(self) -> bool:
        a, b = self.left, self.right
        error = (
            abs((a.value - a.start) * (b.value - b.start)) * 0.25
            + max(abs(a.start), abs(a.value)) * b.error
            + max(abs(b.low), abs(b.high)) * a.error
        )
        return self.bound_corners(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high, error)


@final
class Quotient(Operator):
    def evaluate(self) -> None:
        self.value = self.left.value / self.right.value if self.right.value != 0.0 else NAN

    def enclose(self) -> bool:
        a, b = self.left, self.right
        if not (b.low > 0.0 or b.high < 0.0) or b.low == 0.0 or b.high == 0.0:
            return False
        # What is left of the numerator after taking away the denominator times this node's chord.
        residue = (
            abs((self.value - self.start) * (b.value - b.start)) * 0.25
            + max(abs(self.start), abs(self.value)) * b.error
            + a.error
        )
        error = residue / min(abs(b.low), abs(b.high))
        return self.bound_corners(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high, error)


@final
class Power(Operator):
    """A power whose base and exponent both vary."""

    def evaluate(self) -> None:
        self.value = power(self.left.value, self.right.value)

    def enclose(self) -> bool:
        a, b = self.left, self.right
        return a.low >= 0.0 and self.bound_corners(
            power(a.low, b.low), power(a.low, b.high), power(a.high, b.low), power(a.high, b.high), INF
        )


class Function(Node):
    """An operation with one operand."""

    def __init__(self, operand: Node) -> None:
        super().__init__()
        self.operand = operand

    def apply(self, u: float) -> float:
        raise NotImplementedError

    def evaluate(self) -> None:
        self.value = self.apply(self.operand.value)

    def at(self, u: float) -> float:
        """`apply`, for free where the operand's extreme is at an end of the step, as it mostly is."""
        if u == self.operand.value:
            return self.value
        return self.start if u == self.operand.start else self.apply(u)

    def bound_smooth(self, low: float, high: float, slope: float, bend: float) -> bool:
        """`slope` and `bend` bound the first two derivatives over the operand's range."""
        run = self.operand.value - self.operand.start
        return self.bound(low, high, slope * self.operand.error + bend * run * run * 0.125)


@final
class Negation(Function):
    def apply(self, u: float) -> float:
        return -u

    def enclose(self) -> bool:
        return self.bound(-self.operand.high, -self.operand.low, self.operand.error)


@final
class Absolute(Function):
    def apply(self, u: float) -> float:
        return abs(u)

    def enclose(self) -> bool:
        u = self.operand
        error = u.error
        if u.start < 0.0 < u.value or u.value < 0.0 < u.start:
            error += 2.0 * self.start * self.value / (self.start + self.value)
        return self.bound(u.nearest(), u.farthest(), error)


@final
class Square(Function):
    def apply(self, u: float) -> float:
        return u * u

    def enclose(self) -> bool:
        near, far = self.operand.nearest(), self.operand.farthest()
        return self.bound_smooth(near * near, far * far, 2.0 * far, 2.0)


@final
class FixedPower(Function):
    """A power with a constant exponent."""

    def __init__(self, operand: Node, exponent: float) -> None:
        super().__init__(operand)
        self.exponent = exponent
        self.whole = abs(exponent) < INF and exponent % 1.0 == 0.0

    def apply(self, u: float) -> float:
        if self.exponent == 0.5:
            return math.sqrt(u) if u >= 0.0 else NAN
        return power(u, self.exponent)

    def enclose(self) -> bool:
        p, low, high = self.exponent, self.operand.low, self.operand.high
        if not self.whole and -DOMAIN_SLACK <= low < 0.0:
            low = 0.0
        a, b = self.at(low), self.at(high)
        if a != a or b != b:
            return False
        if low <= 0.0 <= high:
            far, zero = max(-low, high), self.apply(0.0)
            size = max(abs(a), abs(b))
            gentle = p >= 2.0 and far > 0.0
            slope = p * size / far if gentle else INF
            bend = slope * (p - 1.0) / far if gentle else INF
            return zero == zero and self.bound_smooth(min(zero, min(a, b)), max(zero, max(a, b)), slope, bend)
        slope = abs(p) * max(abs(a / low), abs(b / high))
        bend = abs(p * (p - 1.0)) * max(abs(a / low / low), abs(b / high / high))
        return self.bound_smooth(min(a, b), max(a, b), slope, bend)


@final
class Exponential(Function):
    def __init__(self, operand: Node, base: float) -> None:
        super().__init__(operand)
        self.base = base
        self.rate = abs(math.log(base))

    def apply(self, u: float) -> float:
        if self.base != math.e:
            return power(self.base, u)
        return INF if u > LARGEST_EXPONENT else math.exp(u)

    def enclose(self) -> bool:
        a, b = self.at(self.operand.low), self.at(self.operand.high)
        high = max(a, b)
        return self.bound_smooth(min(a, b), high, high * self.rate, high * self.rate * self.rate)


@final
class Logarithm(Function):
    """A logarithm to the base e, 10 or 2."""

    def __init__(self, operand: Node, base: float) -> None:
        super().__init__(operand)
        self.base = base

    def apply(self, u: float) -> float:
        if not u > 0.0:
            return NAN
        return math.log10(u) if self.base == 10.0 else math.log2(u) if self.base == 2.0 else math.log(u)

    def enclose(self) -> bool:
        low, high = self.operand.low, self.operand.high
        scale = 1.5 if self.base == 2.0 else 1.0  # at least 1 / ln(base)
        return low > 0.0 and self.bound_smooth(self.at(low), self.at(high), scale / low, scale / low / low)


@final
class Wave(Function):
    """A sine or a cosine."""

    def __init__(self, operand: Node, cosine: bool) -> None:
        super().__init__(operand)
        self.cosine = cosine

    def apply(self, u: float) -> float:
        if not abs(u) < INF:
            return NAN
        return math.cos(u) if self.cosine else math.sin(u)

    def enclose(self) -> bool:
        return self.bound_smooth(-1.0, 1.0, 1.0, 1.0)


@final
class Tangent(Function):
    def apply(self, u: float) -> float:
        return math.tan(u) if abs(u) < INF else NAN

    def enclose(self) -> bool:
        # Over less than a period the ends are in order unless a pole lies between them.
        if not self.operand.high - self.operand.low < 3.0:
            return False
        low, high = self.at(self.operand.low), self.at(self.operand.high)
        size = max(-low, high)
        slope = 1.0 + size * size
        return self.bound_smooth(low, high, slope, 2.0 * size * slope)


@final
class InverseWave(Function):
    """An arcsine or an arccosine."""

    def __init__(self, operand: Node, cosine: bool) -> None:
        super().__init__(operand)
        self.cosine = cosine

    def apply(self, u: float) -> float:
        if not abs(u) <= 1.0:
            return NAN
        return math.acos(u) if self.cosine else math.asin(u)

    def enclose(self) -> bool:
        far = self.operand.farthest()
        if not far <= 1.0 + DOMAIN_SLACK:
            return False
        a, b = self.at(max(self.operand.low, -1.0)), self.at(min(self.operand.high, 1.0))
        slope = 1.0 / math.sqrt(1.0 - far * far) if far < 1.0 else INF
        return self.bound_smooth(min(a, b), max(a, b), slope, far * slope * slope * slope)


@final
class Arctangent(Function):
    def apply(self, u: float) -> float:
        return math.atan(u)

    def enclose(self) -> bool:
        near = self.operand.nearest()
        slope = 1.0 / (1.0 + near * near)
        bend = min(0.65, 2.0 * slope * math.sqrt(slope))
        return self.bound_smooth(self.at(self.operand.low), self.at(self.operand.high), slope, bend)


@final
class Hyperbolic(Function):
    """A hyperbolic sine or cosine. Neither it nor a derivative of it is ever larger than the cosine."""

    def __init__(self, operand: Node, cosine: bool) -> None:
        super().__init__(operand)
        self.cosine = cosine

    def apply(self, u: float) -> float:
        if abs(u) > LARGEST_EXPONENT:
            return INF if self.cosine or u > 0.0 else -INF
        return math.cosh(u) if self.cosine else math.sinh(u)

    def enclose(self) -> bool:
        a, b = self.at(self.operand.low), self.at(self.operand.high)
        size = max(abs(a), abs(b)) + (0.0 if self.cosine else 1.0)
        low = self.at(self.operand.nearest()) if self.cosine else a
        return self.bound_smooth(low, max(a, b), size, size)


@final
class HyperbolicTangent(Function):
    def apply(self, u: float) -> float:
        return math.tanh(u)

    def enclose(self) -> bool:
        slope = min(1.0, 4.0 * math.exp(-2.0 * self.operand.nearest()))
        return self.bound_smooth(self.at(self.operand.low), self.at(self.operand.high), slope, 2.0 * slope)
