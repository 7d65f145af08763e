# compiled: graphwar
"""Cuts a formula, as people type it, into tokens of one spelling each."""

import re
import unicodedata
from typing import Final, final

NUMBER: Final = "number"
END: Final = "end"
FUNCTIONS: Final = ["sqrt", "abs", "exp", "ln", "log", "sin", "cos", "tan"]

NUMERAL: Final = r"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+−]?[0-9]+)?"
_TOKEN: Final = re.compile(
    rf"({NUMERAL})|([⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"""|((?ai:sqrt|abs|exp|ln|log|sin|sen|cos|tan|tg|pi|e|x"""
    r"""|y\(x\)(?=\s*=)|y(?:['’′]{1,2}|["″])?|f ?\(x\))"""
    r"|\*\*|[-+*/^()\[\]{}|=−–—×·⋅∗÷πΠ√]|#[0-9]+)"
    r"|([^\s\ufeff\u200b])"
)
_WORD: Final = re.compile(r"[^\W\d]+")
_PRIMES: Final = str.maketrans({"’": "'", "′": "'", '"': "''", "″": "''", " ": ""})
_PLAIN_DIGITS: Final = str.maketrans("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹,−", "+-0123456789.-")
# Full-width characters, from an input method, and italic letters, from a pasted equation.
_PLAIN_FORMS: Final = {
    point: unicodedata.normalize("NFKC", chr(point))
    for point in [*range(0xFF01, 0xFF5F), *range(0x1D434, 0x1D468), ord("𝜋")]
}
_SPELLINGS: Final = {
    "−": "-",
    "–": "-",
    "—": "-",
    "∗": "*",
    "y(x)": "f(x)",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "÷": "/",
    "**": "^",
    "π": "pi",
    "√": "sqrt",
    "sen": "sin",
    "tg": "tan",
}


@final
class Token:
    """A number, name or sign, with the column where it was typed."""

    def __init__(self, kind: str, column: int, number: float = 0.0) -> None:
        self.kind = kind
        self.column = column
        self.number = number


def formula_error(column: int, problem: str) -> ValueError:
    return ValueError(f"column {column}: {problem}")


def read_number(numeral: str) -> float:
    return float(numeral.translate(_PLAIN_DIGITS))


def tokenize(text: str) -> list[Token]:
    tokens = []
    text = text if text.isascii() else text.translate(_PLAIN_FORMS)
    for match in _TOKEN.finditer(text):
        column, group, spelling = match.start() + 1, match.lastindex, match.group()
        if group == 1:
            tokens.append(Token(NUMBER, column, read_number(spelling)))
        elif group == 2:
            tokens += [Token("^", column), Token(NUMBER, column, read_number(spelling))]
        elif group == 3:
            spelling = spelling.lower() if len(spelling) == 1 else spelling.lower().translate(_PRIMES)
            tokens.append(Token(_SPELLINGS.get(spelling, spelling), column))
        else:
            raise _stray(text, column - 1)
    tokens.append(Token(END, len(text.rstrip()) + 1))
    return tokens


def _stray(text: str, index: int) -> ValueError:
    for word in _WORD.finditer(text):
        if word.start() <= index < word.end():
            return formula_error(word.start() + 1, f"unknown name {word.group()[:20]!r}")
    return formula_error(index + 1, f"unexpected {text[index]!r}")
