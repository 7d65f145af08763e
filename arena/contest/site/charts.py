"""Where to draw things in the pages' SVG. Positions are percentages, so a chart fits any width."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from arena.contest.models import RatingPoint
from arena.stats.intervals import Estimate

_TICKS = 4


class Scale:
    """From the values that are shown to 0 to 100, with a margin at each end."""

    def __init__(self, values: Iterable[float]) -> None:
        listed = list(values) or [0.0]
        margin = (max(listed) - min(listed)) * 0.04 or 1.0
        self._low, self._high = min(listed) - margin, max(listed) + margin

    def __call__(self, value: float) -> float:
        return round(100 * (value - self._low) / (self._high - self._low), 2)

    def ticks(self) -> list[float]:
        rough = (self._high - self._low) / _TICKS
        power = 10 ** math.floor(math.log10(rough))
        step = power * min((1, 2, 5, 10), key=lambda factor: abs(math.log(factor * power / rough)))
        return [step * n for n in range(math.ceil(self._low / step), math.floor(self._high / step) + 1)]


def interval_scale(estimates: Iterable[Estimate]) -> Scale:
    return Scale(end for each in estimates for end in (each.low, each.high) if end is not None)


class Line(NamedTuple):
    """`band` outlines the interval, or is empty."""

    label: str
    points: str
    band: str


class Chart(NamedTuple):
    """`ticks` pairs a height with its rating."""

    lines: list[Line]
    ticks: list[tuple[float, float]]
    start: datetime
    end: datetime


def history_chart(series: Mapping[str, Sequence[RatingPoint]], *, bands: bool) -> Chart | None:
    every = [point for points in series.values() for point in points]
    if not every:
        return None
    # Evenly spaced, so that a pause or a night takes no room.
    times = sorted({point.time for point in every})
    spread = Scale((0, len(times) - 1))
    across = {time: spread(place) for place, time in enumerate(times)}
    up = interval_scale(p.rating for p in every) if bands else Scale(p.rating.value for p in every)

    def trace(points: Sequence[RatingPoint], end: str) -> str:
        heights = (100 - up(getattr(point.rating, end)) for point in points)
        return " ".join(f"{across[p.time]},{y:.2f}" for p, y in zip(points, heights, strict=True))

    lines = [
        Line(
            label,
            trace(points, "value"),
            f"{trace(points, 'low')} {trace(points[::-1], 'high')}" if bands else "",
        )
        for label, points in series.items()
        if points
    ]
    return Chart(lines, [(round(100 - up(tick), 2), tick) for tick in up.ticks()], times[0], times[-1])
