"""Random formulas, each with the same expression for NumPy, so that a test has a second opinion."""

import numpy as np
from hypothesis import strategies as st

_NAMES = {name: getattr(np, name) for name in ("sin", "cos", "tan", "exp", "sqrt", "abs", "float64")}
_NAMES |= {"ln": np.log, "log": np.log10, "log2": np.log2, "asin": np.arcsin, "acos": np.arccos}
_NAMES |= {"atan": np.arctan, "sinh": np.sinh, "cosh": np.cosh, "tanh": np.tanh}
_NUMBERS = st.sampled_from([0.05, 0.3, 0.5, 1.0, 2.0, 3.0, 7.25, 20.0, 150.0])


def _wrap(shape):
    return lambda parts: tuple(shape.format(*sides) for sides in zip(*parts, strict=True))


def _grow(inner):
    shapes = [f"{name}({{}})" for name in _NAMES if name != "float64"]
    shapes += ["(-{})", "({}**2)", "({}**3)", "({}**-1)", "({}**1.5)", "(2**{})"]
    unary = st.sampled_from(shapes).flatmap(lambda shape: st.tuples(inner).map(_wrap(shape)))
    pairs = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} ** {})"]
    return unary | st.sampled_from(pairs).flatmap(lambda shape: st.tuples(inner, inner).map(_wrap(shape)))


_LEAVES = st.sampled_from([("x", "x"), ("(x - 4)", "(x - 4)"), ("(x/9 + 1)", "(x/9 + 1)")])
EXPRESSIONS = st.recursive(_LEAVES | _NUMBERS.map(lambda n: (str(n), f"float64({n})")), _grow, max_leaves=6)


def values(source, x):
    """`source` is this module's own text."""
    with np.errstate(all="ignore"):
        return eval(source, {**_NAMES, "x": x}) + np.zeros_like(x)
