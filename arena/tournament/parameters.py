"""The parameters that `tune` searches, and the command that a choice of them makes."""

import math
import re
import shlex
from collections.abc import Mapping, Sequence

from msgspec import Struct, structs

from arena.errors import UsageError
from arena.match.bots import BotSpec

Value = int | float | str
Values = dict[str, Value]

MAX_PARAMETERS = 200
_PLACEHOLDER = re.compile(r"(?<!\$)\{([A-Za-z_]\w*)\}")


class Range(Struct, frozen=True):
    """The values of a numeric parameter: whole numbers where both ends are whole."""

    low: int | float
    high: int | float
    log: bool = False

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def rounded(self, value: float) -> int | float:
        """Short enough to read, and still in the range."""
        span = min(value, self.high - self.low) if self.log else self.high - self.low
        short = round(value) if self.whole else round(value, 3 - math.floor(math.log10(span)))
        return min(max(short, self.low), self.high)

    def middle(self) -> int | float:
        return self.rounded(
            math.sqrt(self.low) * math.sqrt(self.high) if self.log else self.low / 2 + self.high / 2
        )

    def value_at(self, place: float) -> int | float:
        """`place` goes from -1 at `low` to 1 at `high`."""
        share = (place + 1) / 2
        if self.log:
            return self.rounded(self.low * (self.high / self.low) ** share)
        return self.rounded(self.low + (self.high - self.low) * share)

    def place_of(self, value: float) -> float:
        if self.log:
            return 2 * math.log(value / self.low) / math.log(self.high / self.low) - 1
        return 2 * (value - self.low) / (self.high - self.low) - 1


Parameter = Range | tuple[str, ...]


def parse_parameter(name: str, text: str) -> Parameter:
    """`0.1:2`, `1:8`, `0.001:1:log` or `red,green,blue`."""
    choices = tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
    if len(choices) > 1:
        return choices
    ends = [part.strip().lower() for part in text.split(":")]
    log = ends[2:] == ["log"]
    try:
        low, high = (
            int(end) if end.lstrip("+-").isdigit() else float(end) for end in ends[: 2 if log else 3]
        )
    except ValueError:
        raise UsageError(f"{name}={text}: write LOW:HIGH, LOW:HIGH:log, or choices such as a,b,c") from None
    if not -1e15 < low < high < 1e15 or (log and low <= 0):
        raise UsageError(f"{name}={text}: LOW must be below HIGH, both within ±1e15, and above 0 with :log")
    return Range(low, high, log)


class Space:
    """All the parameters of a search. A *point* is their values as `arena.stats.optimiser` takes them."""

    def __init__(self, ranges: Mapping[str, str]) -> None:
        if len(ranges) > MAX_PARAMETERS:
            raise UsageError(f"a search takes up to {MAX_PARAMETERS} parameters, not {len(ranges)}")
        self._parameters = {name: parse_parameter(name, text) for name, text in sorted(ranges.items())}

    def choices(self) -> list[int]:
        return [0 if isinstance(each, Range) else len(each) for each in self._parameters.values()]

    def middle(self) -> Values:
        return {
            name: each.middle() if isinstance(each, Range) else each[0]
            for name, each in self._parameters.items()
        }

    def values(self, point: Sequence[float]) -> Values:
        return {
            name: each.value_at(place) if isinstance(each, Range) else each[int(place)]
            for (name, each), place in zip(self._parameters.items(), point, strict=True)
        }

    def point(self, values: Values) -> list[float]:
        return [
            each.place_of(float(values[name])) if isinstance(each, Range) else each.index(str(values[name]))
            for name, each in self._parameters.items()
        ]


def check_placeholders(template: BotSpec, names: set[str]) -> None:
    used = set(_PLACEHOLDER.findall(" ".join([template.command, *template.env.values()])))
    if not names:
        raise UsageError("name a parameter to tune, such as --param greed=0.1:2")
    if unused := sorted(names - used):
        raise UsageError(f"the command has no {{{unused[0]}}}, so that parameter would change nothing")
    if unknown := sorted(used - names):
        raise UsageError(
            f"the command has {{{unknown[0]}}}: give its range with --param {unknown[0]}=LOW:HIGH"
        )


def fill(template: BotSpec, values: Mapping[str, Value]) -> BotSpec:
    """In a shell command, a value stays one word."""
    quote = str if template.is_builtin else shlex.quote
    command = _PLACEHOLDER.sub(lambda found: quote(str(values[found[1]])), template.command)
    env = {
        key: _PLACEHOLDER.sub(lambda found: str(values[found[1]]), text) for key, text in template.env.items()
    }
    return structs.replace(template, command=command, env=env)
