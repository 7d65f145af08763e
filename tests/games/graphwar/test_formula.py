import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games.graphwar import Formula
from tests.games.graphwar.formulas import EXPRESSIONS, values


def test_every_row_of_the_shared_table_holds(shared):
    rows = [line.split("\t") for line in (shared / "graphwar/formulas.tsv").read_text().splitlines()[1:]]
    assert len(rows) > 30
    for text, *expected, _ in rows:
        if expected[0] == "error":
            with pytest.raises(ValueError, match="column"):
                Formula(text)
        else:
            found = [Formula(text)(x) for x in (0.5, 3, 12.25)]
            assert found == pytest.approx([*map(float, expected)], rel=1e-13, abs=0, nan_ok=True), text


@pytest.mark.parametrize(
    "text, at_three",
    {
        "2x": 6,
        "xsin(x)": 3 * math.sin(3),
        "SIN(X)": math.sin(3),
        "0,5x": 1.5,
        " Y = .5x\r": 1.5,
        "f(x)=x": 3,
        "Y(x) = x": 3,
        "sin²(x) + cos^2 x": 1,
        "2sin^3(x)x": 6 * math.sin(3) ** 3,
        "２ｘ＋１": 7,
        "𝑦 = 𝜋𝑥²": 9 * math.pi,
        "2∗x—1": 5,
        "\ufeffx\u00a0+ 1": 4,
        "x**2": 9,
        "exp(\u2011x*x)": math.exp(-9),
        "x\u20101\u20121\ufe631": 0,
        "1e\u20111x": 0.3,
        "x\u20442\u22153": 0.5,
        "½x + 1¾": 3.25,
        "x^½": math.sqrt(3),
        "asin(x/6) + ArcSen(x/6)": math.pi / 3,
        "acos(x/6) + arccos(1)": math.pi / 3,
        "atan(x) + arctan x + arctg(x)": 3 * math.atan(3),
        "cosh²(x) - sinh²(x) + tanh(x)": 1 + math.tanh(3),
        "log2(x+5) + log₂ 4 + log_2(2) + log2|x-5|": 7,
        "log10(x+97) + log10 x": 2 + math.log10(3),
        "log2x + log 2 + log100": math.log10(12) + 2,
        "1/cosh(999x) + tanh(sinh(-999x))": -1,
        "x²": 9,
        "2x⁻¹": 2 / 3,
        "−x×2÷4·3": -4.5,
        "|x-5|": 2,
        "2|x-5||1-x|": 8,
        "||x-5|-9|": 7,
        "|(2|x|)|": 6,
        "πx": 3 * math.pi,
        "pix": 3 * math.pi,
        "√(x+1)": 2,
        "sin 2x cos x": math.sin(6) * math.cos(3),
        "sin(x)^2": math.sin(3) ** 2,
        "sen(x)+tg(x)": math.sin(3) + math.tan(3),
        "log(100)+ln(e)": 3,
        "[x+1]{x-1}": 8,
        "x/5x": 1.8,
        "x/2/2": 0.75,
        "-x^2": -9,
        "2^x^2": 512,
        "2^-x": 0.125,
        "x^x": 27,
        "x*-2 + --1": -5,
        "1e2x": 300,
        "2.5E-01x": 0.75,
        "2e-x": 2 * math.e - 3,
        "ex": 3 * math.e,
        "(-x)^3": -27,
        "1/(1+exp(1000x))": 0,
        "(-x)^999": -math.inf,
    }.items(),
)
def test_formulas_are_taken_as_people_type_them(text, at_three):
    assert Formula(text)(3) == pytest.approx(at_three)


@pytest.mark.parametrize("text", ["1/(x-3)", "ln(x-3)", "sqrt(-x)", "(-x)^0.5", "sin(exp(999x))", "(0/0)^0"])
def test_an_undefined_value_is_nan(text):
    assert math.isnan(Formula(text)(3))


@pytest.mark.parametrize(
    "text, message",
    {
        "": "column 1: expected a value, found the end",
        "x+": "column 3: expected a value",
        "(x": r"column 3: expected '\)'",
        "(x]": r"column 3: expected '\)'",
        "x)": "column 2: expected an operator",
        "|x": r"column 3: expected '\|'",
        "1.2.3": "column 4: expected an operator",
        "2 + coth(x)": "column 5: unknown name 'coth'",
        "log(2,x)": "column 6: a comma must stand between digits",
        "log(x,2)": "column 6: a comma",
        "log(2, 8)": "column 6: a comma",
        "1.5½": "column 4: expected an operator",
        "sin⁻¹(x)": "column 4: only a positive number",
        "sin^-1(x)": "column 4: only a positive number",
        "sin^": "column 4: only a positive number",
        "sin²": "column 5: expected a value",
        "sin²" * 200 + "x": "nested more than 40 deep",
        "log3(x)": "column 1: put the whole argument of log in brackets",
        "x\x1b": r"column 2: unexpected '\\x1b'",
        "x+y": "column 3: y cannot be used in this mode",
        "y' = x": 'column 1: this match takes "y = ..."',
        "1e999": "column 1: the number is too large",
        "#0": "column 1: expected a value",
        "__import__('os')": "column 1: unknown name",
        "x+" * 500 + "x": "column 1001: longer than 1000",
        "(" * 41 + "x" + ")" * 41: "column 41: nested more than 40 deep",
        "x^" * 400 + "x": "nested more than 40 deep",
        "√" * 900 + "x": "nested more than 40 deep",
    }.items(),
    ids=lambda text: ascii(text[:16]),
)
def test_bad_text_names_its_column(text, message):
    with pytest.raises(ValueError, match=message):
        Formula(text)


def test_derivative_modes_have_more_variables_and_a_formula_can_be_pickled():
    formula = pickle.loads(pickle.dumps(Formula("y″ = x + 10y + 100y′", "y''")))
    assert formula(1, 2, 3) == 321


PIECES = [*"xye0123456789.,+-*/^()[]|= ²⁻π−√'#", "sin", "exp", "ln", "tan", "**", "1e308", "9" * 200]


@settings(max_examples=1000)
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.floats())
def test_any_text_is_a_formula_or_a_value_error(text, x):
    try:
        formula = Formula(text, "y''")
    except ValueError as error:
        assert str(error).startswith("column ")
    else:
        assert isinstance(formula(x, x, x), float)


@settings(max_examples=500)
@given(EXPRESSIONS, st.floats(0, 12), st.sampled_from([1e-3, 0.05, 0.6, 5.0]))
def test_the_bounds_of_a_step_hold_the_whole_curve(expression, start, step):
    formula = Formula(expression[0])
    first = formula(start)
    formula.settle()
    error = formula.stray(start + step, 0.0, 0.0)
    if math.isfinite(error) and math.isfinite(first) and math.isfinite(last := formula(start + step)):
        curve = values(expression[1], np.linspace(start, start + step, 400))
        assert np.abs(curve - np.linspace(first, last, 400)).max() <= error + 1e-7 * (1 + np.abs(curve).max())


def test_y_before_a_bracket_is_still_a_product():
    assert Formula("y(x)", "y'")(3, 2) == 6
