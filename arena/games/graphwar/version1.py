"""Replies in version 1 records, which were read by a grammar with fewer functions and looser commas."""

import re

from arena.games.graphwar.parser import plain_forms

_UNKNOWN_THEN = re.compile(
    r"(?ai:a(?:rc)?(?:sin|sen|cos|tan|tg)|(?:sin|sen|cos|tan|tg)h|log_)"
    r"|[^\x00-\x7f\s\ufeff\u200b⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹’′″−–—×·⋅∗÷πΠ√]"
)


def respell(reply: str) -> str:
    """The reply as it is written today. Raises `ValueError` for one that could not be read then."""
    formula, semicolon, clauses = reply.partition(";")
    formula = plain_forms(formula)
    if unknown := _UNKNOWN_THEN.search(formula):
        raise ValueError(f"column {unknown.start() + 1}: unexpected {unknown[0]!r}")
    formula = re.sub("(?<=[eE])[–—]", " -", formula.replace(",", "."))
    return re.sub(r"(?i)log(?=2|10)", "log ", formula) + semicolon + clauses
