"""Where to draw things in a page's SVG. Positions are percentages, so that a chart fits any width."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from arena.stats.intervals import Estimate

_TICKS = 4


class Scale:
    """Maps the values that are shown onto 0 to 100, with a margin at each end."""

    def __init__(self, values: Iterable[float]) -> None:
        listed = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(listed), max(listed)
        margin = max((high - low) * 0.04, abs(high) * 1e-6) if high > low else max(1.0, abs(high) * 1e-6)
        self._low, self._high = low - margin, high + margin

    def __call__(self, value: float) -> float:
        return round(min(100, max(0, 100 * (value - self._low) / (self._high - self._low))), 2)

    def ticks(self, *, whole: bool = False) -> list[float]:
        """A few round values within the scale."""
        rough = max((self._high - self._low) / _TICKS, 1 if whole else 1e-300)
        power = 10 ** math.floor(math.log10(rough))
        step = power * min((1, 2, 5, 10), key=lambda factor: abs(math.log(factor * power / rough)))
        return [step * n for n in range(math.ceil(self._low / step), math.floor(self._high / step) + 1)]


def interval_scale(estimates: Iterable[Estimate]) -> Scale:
    return Scale(end for each in estimates for end in (each.value, each.low, each.high) if end is not None)


class Point(NamedTuple):
    """A value at `x`, perhaps with its interval. One with a `title` gets a dot, and may be a link."""

    x: float
    y: float
    low: float | None = None
    high: float | None = None
    title: str = ""
    href: str = ""


class Line(NamedTuple):
    """One series, in percentages from the top left. `band` outlines its intervals, or is empty."""

    label: str
    points: str
    band: str
    dots: list[Point]


class Chart(NamedTuple):
    """What the `chart` macro draws. Each tick and level pairs a position with its label."""

    lines: list[Line]
    x_ticks: list[tuple[float, str | datetime]]
    y_ticks: list[tuple[float, str]]
    levels: list[tuple[float, str]]


def chart(
    series: Mapping[str, Sequence[Point]],
    *,
    joined: bool = True,
    levels: Mapping[str, float] = {},
    span: Sequence[float] = (),
    x_labels: Mapping[float, str | datetime] | None = None,
) -> Chart | None:
    """Lines through the series or, unless `joined`, only their dots. None if there is no point.

    `levels` are drawn as labelled horizontal lines, and `span` has further heights to keep in view.
    `x_labels` stand in for the numbers along the bottom.
    """
    every = [point for points in series.values() for point in points]
    if not every:
        return None
    heights = [y for point in every for y in (point.y, point.low, point.high) if y is not None]
    across, up = (
        Scale([*(point.x for point in every), *(x_labels or ())]),
        Scale([*heights, *levels.values(), *span]),
    )

    def down(value: float) -> float:
        return round(100 - up(value), 2)

    def trace(pairs: Iterable[tuple[float, float | None]]) -> str:
        return " ".join(f"{across(x)},{down(y)}" for x, y in pairs if joined and y is not None)

    lines = [
        Line(
            label,
            trace((point.x, point.y) for point in points),
            trace([*((p.x, p.low) for p in points), *((p.x, p.high) for p in reversed(points))]),
            [p._replace(x=across(p.x), y=down(p.y)) for p in points if p.title or len(points) == 1],
        )
        for label, points in series.items()
        if points
    ]
    whole = all(float(point.x).is_integer() for point in every)
    x_labels = x_labels or {tick: short(tick) for tick in across.ticks(whole=whole)}
    return Chart(
        lines,
        [(across(x), label) for x, label in x_labels.items()],
        [(down(tick), short(tick)) for tick in up.ticks()],
        [(down(level), label) for label, level in levels.items()],
    )


def short(value: float) -> str:
    """A number as people write it: `12,500`, `0.25`, and never `-0`."""
    return f"{value:z,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:z.4g}"
