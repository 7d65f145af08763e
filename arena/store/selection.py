"""Choosing some of a database's matches: by number, by who played, by how it went, or by a condition."""

import json
import operator
import re
import sqlite3
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct, structs

from arena.errors import UsageError

ALL = range(2**63 - 1)
"""Every match number."""

_CONDITION = re.compile(r"\s*([^<>=!]*[^<>=!\s])\s*(<=|>=|!=|==?|<|>)\s*([^<>=\s].*?)\s*")
_OPERATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OF_THE_MATCH = {"seats": "json_array_length(lineup)", "turns": "turns"}
_OTHER_SEATS = "SELECT 1 FROM seats AS other WHERE other.match = seats.match AND other.seat != seats.seat"
_RESULTS = {
    "won": f"rank = 1 AND NOT EXISTS ({_OTHER_SEATS} AND other.rank = 1)",
    "drew": f"rank = 1 AND EXISTS ({_OTHER_SEATS} AND other.rank = 1)",
    "lost": "rank > 1",
    "fault": "fault IS NOT NULL",
}

Sql = tuple[str, list[object]]
"""A condition, and the values of its question marks."""


class Condition(Struct, frozen=True):
    """Such as `width>=48`."""

    name: str
    operator: str
    value: str

    def number(self) -> float:
        try:
            return float(self.value)
        except ValueError:
            raise UsageError(f"{self.name} {self.operator} takes a number, not {self.value!r}") from None

    def holds_for(self, option: Any) -> bool:
        if isinstance(option, int | float) and not isinstance(option, bool):
            return bool(_OPERATORS[self.operator](option, self.number()))
        text = option if isinstance(option, str) else json.dumps(option)
        equal = text.lower() == self.value.lower()
        return self.operator == ("=" if equal else "!=")


def parse_conditions(texts: str | Sequence[str]) -> list[Condition]:
    """Each text may hold several, with commas between them."""
    conditions = []
    for text in filter(str.strip, (texts if isinstance(texts, str) else ",".join(texts)).split(",")):
        if not (found := _CONDITION.fullmatch(text)):
            raise UsageError(f"a condition is such as width=32, seats=4 or 'ships>10', not {text!r}")
        conditions.append(Condition(found[1], found[2].replace("==", "="), found[3]))
    return conditions


class Selection(Struct, frozen=True):
    """The matches that meet all of these.

    where:     conditions on a game option, `seats`, `turns`, a metric's mean (`NAME`, or `NAME.mean`), or its
               last value (`NAME.last`).
    bot:       the id of a version that played. `result` and the metrics are then its own, not just anyone's.
    opponent:  the id of a version in another seat.
    among:     particular match numbers.
    """

    numbers: range = ALL
    where: str | Sequence[str] = ()
    bot: int | None = None
    opponent: int | None = None
    result: Literal["won", "drew", "lost", "fault"] | None = None
    among: Sequence[int] | None = None

    @property
    def is_span(self) -> bool:
        """Whether only the numbers matter."""
        return not self.where and Selection(self.numbers) == structs.replace(self, where=())

    def of_matches(self, connection: sqlite3.Connection) -> Sql:
        """The condition on a row of `matches`."""
        of_match, of_seat = self._parts(connection)
        if of_seat:
            text, values = _all_of(of_seat)
            of_match.append((f"EXISTS (SELECT 1 FROM seats WHERE match = number AND {text})", values))
        return _all_of([("number >= ? AND number < ?", [self.numbers.start, self.numbers.stop]), *of_match])

    def of_seats(self, connection: sqlite3.Connection) -> Sql:
        """The condition on a row of `seats`."""
        of_match, of_seat = self._parts(connection)
        if of_match:
            text, values = _all_of(of_match)
            of_seat.append((f"EXISTS (SELECT 1 FROM matches WHERE number = match AND {text})", values))
        return _all_of([("match >= ? AND match < ?", [self.numbers.start, self.numbers.stop]), *of_seat])

    def _parts(self, connection: sqlite3.Connection) -> tuple[list[Sql], list[Sql]]:
        of_match: list[Sql] = []
        of_seat: list[Sql] = []
        if self.bot is not None:
            of_seat.append(("entrant = ?", [self.bot]))
        if self.among is not None:
            of_seat.append(("match IN (SELECT value FROM json_each(?))", [json.dumps(self.among)]))
        if self.opponent is not None:
            of_seat.append((f"EXISTS ({_OTHER_SEATS} AND other.entrant = ?)", [self.opponent]))
        if self.result is not None:
            if self.result not in _RESULTS:
                raise UsageError(f"a result is one of {', '.join(_RESULTS)}, not {self.result!r}")
            of_seat.append((_RESULTS[self.result], []))
        for condition in parse_conditions(self.where):
            sets = {id: json.loads(text) for id, text in connection.execute("SELECT * FROM option_sets")}
            options = sorted({name for each in sets.values() for name in each})
            name = condition.name.lower().replace("-", "_")
            if name in _OF_THE_MATCH:
                of_match.append((f"{_OF_THE_MATCH[name]} {condition.operator} ?", [condition.number()]))
            elif name in options:
                ids = [id for id, each in sets.items() if condition.holds_for(each.get(name))]
                of_match.append((f"option_set IN ({', '.join(map(str, ids))})", []))
            elif sets:
                of_seat.append(_of_metric(connection, condition, [*_OF_THE_MATCH, *options]))
        return of_match, of_seat


def _of_metric(connection: sqlite3.Connection, condition: Condition, other_names: list[str]) -> Sql:
    column = "last_metrics" if condition.name.endswith(".last") else "metrics"
    name = re.sub(r"\.(last|mean)\Z", "", condition.name)
    names = "FROM seats, json_each(metrics) WHERE metrics IS NOT NULL"
    if not connection.execute(f"SELECT 1 {names} AND key = ?", [name]).fetchone():
        known = [key for (key,) in connection.execute(f"SELECT DISTINCT key {names} LIMIT 32")] + other_names
        raise UsageError(f"there is no option or metric {name!r}. A condition can name {', '.join(known)}")
    test = f"SELECT 1 FROM json_each({column}) WHERE key = ? AND value {condition.operator} ?"
    return f"EXISTS ({test})", [name, condition.number()]


def _all_of(parts: list[Sql]) -> Sql:
    return " AND ".join(text for text, _ in parts), [value for _, values in parts for value in values]


EVERY_MATCH = Selection()
