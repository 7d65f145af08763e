# compiled: graphwar
"""Reads a formula as people type it: into tokens of one spelling each, and then into nodes.

Nodes are listed as they are made, which is an order to evaluate them in. The grammar is:

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}
signed  = ("+" | "-") signed | power
power   = atom ["^" signed]
atom    = number | name | "(" sum ")" | "|" sum "|" | function ["^" number] (bracketed atom | power {power})
"""

import math
import re
import unicodedata
from typing import Final, final

from arena.games.graphwar.nodes import (
    INF,
    Absolute,
    Arctangent,
    Constant,
    Difference,
    Exponential,
    FixedPower,
    Function,
    Hyperbolic,
    HyperbolicTangent,
    InverseWave,
    Logarithm,
    Negation,
    Node,
    Operator,
    Power,
    Product,
    Quotient,
    Square,
    Sum,
    Tangent,
    Wave,
)

NUMBER: Final = "number"
END: Final = "end"
FUNCTIONS: Final = [
    "sqrt",
    "abs",
    "exp",
    "ln",
    "log",
    "log10",
    "log2",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
]

NUMERAL: Final = r"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+−]?[0-9]+)?"
_FRACTIONS: Final = "¼-¾⅐-⅞"
_TOKEN: Final = re.compile(
    rf"([0-9]*[{_FRACTIONS}]|{NUMERAL})|([⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|((?ai:sqrt|abs|exp|ln|a(?:rc)?(?:sin|sen|cos|tan|tg)|(?:sin|sen|cos|tan|tg)h?"
    # `log2x` is `log(2x)`, as `sin2x` is `sin(2x)`.
    r"|log(?:₂|₁₀|_(?:2|10)(?![0-9.,])|(?:2|10)(?=\s*[(\[{]|[\s|]+[a-z]))?|pi|e|x"
    r"""|y\(x\)(?=\s*=)|y(?:['’′]{1,2}|["″])?|f ?\(x\))"""
    r"|\*\*|[-+*/^()\[\]{}|=×·⋅∗÷πΠ√]|#[0-9]+)"
    r"|([^\s\ufeff\u200b])"
)
_LOOSE_COMMA: Final = re.compile(r"(?<![0-9]),|,(?![0-9])")
# Unicode's dashes and minus signs but for the wavy ones, and its slashes.
_HYPHENS_AND_SLASHES: Final = {
    **dict.fromkeys([0x2D7, 0x58A, 0x5BE, 0x1400, 0x1806, *range(0x2010, 0x2016), 0x2043, 0x208B], "-"),
    **dict.fromkeys([0x2212, 0x2796, 0x2E17, 0x2E1A, 0x2E3A, 0x2E3B, 0x2E40, 0x2E5D, 0x30A0], "-"),
    **dict.fromkeys([0xFE31, 0xFE32, 0xFE58, 0xFE63, 0x10EAD], "-"),
    **dict.fromkeys([0x2044, 0x2215, 0x2571, 0x2797, 0x27CB, 0x29F8, 0x1F67C], "/"),
}
_FUNCTION_SPELLING: Final = re.compile("^arc|sen|tg|_|₂|₁₀")
_FUNCTION_PARTS: Final = {"arc": "a", "sen": "sin", "tg": "tan", "_": "", "₂": "2", "₁₀": "10"}
_WORD: Final = re.compile(r"[^\W\d]+")
_PRIMES: Final = str.maketrans({"’": "'", "′": "'", '"': "''", "″": "''", " ": ""})
_PLAIN_DIGITS: Final = str.maketrans("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹,−", "+-0123456789.-")
# Full-width characters, from an input method, and italic letters, from a pasted equation.
_PLAIN_FORMS: Final = {
    point: unicodedata.normalize("NFKC", chr(point))
    for point in [*range(0xFF01, 0xFF5F), *range(0x1D434, 0x1D468), ord("𝜋")]
}
_SPELLINGS: Final = {
    "∗": "*",
    "y(x)": "f(x)",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "÷": "/",
    "**": "^",
    "π": "pi",
    "√": "sqrt",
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
    if not numeral[-1].isdigit() and numeral[-1].isnumeric():  # such as 1½
        return float(numeral[:-1] or "0") + unicodedata.numeric(numeral[-1])
    return float(numeral.translate(_PLAIN_DIGITS))


def plain_forms(text: str) -> str:
    return text.translate(_PLAIN_FORMS)


def tokenize(text: str) -> list[Token]:
    tokens = []
    text = text if text.isascii() else plain_forms(text).translate(_HYPHENS_AND_SLASHES)
    if "," in text and (comma := _LOOSE_COMMA.search(text)):  # `log(2,x)` must not quietly mean `log(2x)`
        raise formula_error(
            comma.start() + 1, "a comma must stand between digits; a function takes one argument"
        )
    for match in _TOKEN.finditer(text):
        column, group, spelling = match.start() + 1, match.lastindex, match.group()
        if group == 1:
            tokens.append(Token(NUMBER, column, read_number(spelling)))
        elif group == 2:
            tokens += [Token("^", column), Token(NUMBER, column, read_number(spelling))]
        elif group == 3:
            spelling = spelling.lower()
            if len(spelling) > 1 and spelling not in _FUNCTIONS:
                spelling = _FUNCTION_SPELLING.sub(_usual_part, spelling.translate(_PRIMES))
            tokens.append(Token(_SPELLINGS.get(spelling, spelling), column))
        else:
            raise _stray(text, column - 1)
    tokens.append(Token(END, len(text.rstrip()) + 1))
    return tokens


def _usual_part(found: re.Match[str]) -> str:
    return _FUNCTION_PARTS[found.group()]


def _stray(text: str, index: int) -> ValueError:
    for word in _WORD.finditer(text):
        if word.start() <= index < word.end():
            return formula_error(word.start() + 1, f"unknown name {word.group()[:20]!r}")
    return formula_error(index + 1, f"unexpected {text[index]!r}")


MAX_NESTING: Final = 40
_CLOSERS: Final = {"(": ")", "[": "]", "{": "}", "|": "|"}
_FUNCTIONS: Final = frozenset(FUNCTIONS)
_CONSTANTS: Final = {"e": math.e, "pi": math.pi}
_WORDS: Final = frozenset([NUMBER, "e", "pi", "x", "y", "y'", "y''"])


def _function(name: str, operand: Node) -> Function:
    if name == "sqrt":
        return FixedPower(operand, 0.5)
    if name == "exp":
        return Exponential(operand, math.e)
    if name in ("ln", "log", "log10", "log2"):
        return Logarithm(operand, math.e if name == "ln" else 2.0 if name == "log2" else 10.0)
    if name in ("asin", "acos"):
        return InverseWave(operand, name == "acos")
    if name in ("sinh", "cosh"):
        return Hyperbolic(operand, name == "cosh")
    if name in ("atan", "tanh"):
        return Arctangent(operand) if name == "atan" else HyperbolicTangent(operand)
    if name in ("sin", "cos"):
        return Wave(operand, name == "cos")
    return Tangent(operand) if name == "tan" else Absolute(operand)


def _describe(token: Token) -> str:
    return {END: "the end", NUMBER: "a number"}.get(token.kind, repr(token.kind))


@final
class Parser:
    """Reads one formula into nodes, by recursive descent."""

    def __init__(self, tokens: list[Token], names: dict[str, Node]) -> None:
        self.tokens = tokens
        self.names = names
        self.position = 0
        self.depth = 0
        self.closer = END
        self.steps: list[Node] = []

    def parse(self, mode: str) -> Node:
        if len(self.tokens) > 2 and self.tokens[1].kind == "=":
            left = self._take()
            if left.kind not in (mode, "f(x)"):
                raise formula_error(left.column, f'this match takes "{mode} = ..."')
            self._take()
        return self._enclosed(END)

    def _peek(self) -> str:
        return self.tokens[self.position].kind

    def _take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def _emit(self, node: Node, constant: bool) -> Node:
        if constant:
            node.evaluate()
            return Constant(node.value)
        self.steps.append(node)
        return node

    def _binary(self, node: Operator) -> Node:
        return self._emit(node, isinstance(node.left, Constant) and isinstance(node.right, Constant))

    def _unary(self, node: Function) -> Node:
        return self._emit(node, isinstance(node.operand, Constant))

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise formula_error(self.tokens[self.position - 1].column, f"nested more than {MAX_NESTING} deep")

    def _enclosed(self, closer: str) -> Node:
        outer, self.closer = self.closer, closer
        node = self._product()
        while self._peek() in ("+", "-"):
            adding = self._take().kind == "+"
            right = self._product()
            node = self._binary(Sum(node, right) if adding else Difference(node, right))
        token = self._take()
        if token.kind != closer:
            wanted = "an operator" if closer == END else repr(closer)
            raise formula_error(token.column, f"expected {wanted}, found {_describe(token)}")
        self.closer = outer
        return node

    def _product(self) -> Node:
        node = self._signed()
        while True:
            kind = self._peek()
            if kind in ("*", "/"):
                self._take()
                right = self._signed()
                node = self._binary(Product(node, right) if kind == "*" else Quotient(node, right))
            elif kind in _FUNCTIONS or self._word_follows() or (kind in _CLOSERS and kind != self.closer):
                node = self._binary(Product(node, self._power()))
            else:
                return node

    def _word_follows(self) -> bool:
        """Two numbers in a row, as in `1.2.3`, are a slip and no product."""
        kind = self._peek()
        return kind in _WORDS and not (kind == NUMBER and self.tokens[self.position - 1].kind == NUMBER)

    def _signed(self) -> Node:
        negative = False
        while self._peek() in ("+", "-"):
            negative = negative != (self._take().kind == "-")
        node = self._power()
        return self._unary(Negation(node)) if negative else node

    def _power(self) -> Node:
        base = self._atom()
        if self._peek() != "^":
            return base
        self._take()
        self._descend()
        exponent = self._signed()
        self.depth -= 1
        if isinstance(exponent, Constant):
            return self._raised(base, exponent.value)
        if isinstance(base, Constant) and 0.0 < base.value < INF:
            return self._unary(Exponential(exponent, base.value))
        return self._binary(Power(base, exponent))

    def _raised(self, base: Node, exponent: float) -> Node:
        return self._unary(Square(base) if exponent == 2.0 else FixedPower(base, exponent))

    def _call(self, function: Token) -> Node:
        """`sin²(x)` is `sin(x)²`. `sin⁻¹(x)` is refused, since most who type it mean the inverse."""
        name = function.kind
        if self._peek() != "^":
            return self._unary(_function(name, self._argument(function)))
        caret, exponent = self._take(), self._take()
        if exponent.kind != NUMBER or not 0.0 < exponent.number < INF:
            raise formula_error(caret.column, f"only a positive number can follow {name}^")
        return self._raised(self._unary(_function(name, self._argument(function))), exponent.number)

    def _atom(self) -> Node:
        token = self._take()
        kind = token.kind
        if kind == NUMBER:
            if abs(token.number) == INF:
                raise formula_error(token.column, "the number is too large")
            return Constant(token.number)
        if kind in self.names:
            return self.names[kind]
        if kind in _CONSTANTS:
            return Constant(_CONSTANTS[kind])
        if kind in _FUNCTIONS:
            return self._call(token)
        if kind in _CLOSERS:
            self._descend()
            node = self._enclosed(_CLOSERS[kind])
            self.depth -= 1
            return self._unary(Absolute(node)) if kind == "|" else node
        if kind in _WORDS:
            raise formula_error(token.column, f"{kind} cannot be used in this mode")
        raise formula_error(token.column, f"expected a value, found {_describe(token)}")

    def _argument(self, function: Token) -> Node:
        if self._peek() in _CLOSERS:
            return self._atom()
        self._descend()
        node = self._signed()
        while self._word_follows():
            node = self._binary(Product(node, self._power()))
        self.depth -= 1
        if self._peek() == "(":  # `log3(x)` must not quietly mean `log(3) * x`
            raise formula_error(function.column, f"put the whole argument of {function.kind} in brackets")
        return node
