"""Reading what an outside referee prints: the JSON of cgarena or psyleague, or cg-brutaltester's scores."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from json import JSONDecoder
from typing import Annotated, Any

import msgspec

from arena.games.record import Metric
from arena.match.stderr_log import MAX_METRICS, thinned

_NUMBERS = re.compile(r"^[ \t]*[-+]?\d{1,18}(?:[ \t]+[-+]?\d{1,18})*[ \t\r]*$", re.MULTILINE)
_OPENING = re.compile(r"^[ \t]*\{", re.MULTILINE)
_MAX_OBJECTS_TRIED = 100
_SCORE_NAMES = ("score", "final_score")
_MAX_NAME = 40


class Attribute(msgspec.Struct):
    """A fact about a match or, with `player`, about one seat."""

    name: str
    value: Any = None
    player: int | None = None
    turn: Annotated[int, msgspec.Meta(ge=0, le=10**9)] | None = None


class _Json(msgspec.Struct):
    ranks: list[float]
    errors: list[float | bool] | None = None
    scores: list[float] | None = None
    attributes: list[Attribute] = []
    test_data: dict[str, Any] = {}
    player_data: list[dict[str, Any]] = []


class SeatReport(msgspec.Struct):
    """What a referee said of one seat. Rank 1 is best."""

    rank: int
    score: int | float
    failed: bool
    metrics: dict[str, Metric] = {}


def read_report(output: str, seats: int) -> list[SeatReport]:
    """By seat. Raises `ValueError`, with the cause, for output that holds no result."""
    if '"ranks"' in output:
        return _from_json(_last_object(output), seats)
    scores = [int(word) for line in _NUMBERS.findall(output) for word in line.split()][:seats]
    if len(scores) < seats:
        printed = f"Its output ends: {output.strip()[-200:]!r}" if output.strip() else "Its output is empty"
        raise ValueError(
            f'it printed neither JSON with "ranks" nor a whole number for each of {seats} seats. {printed}'
        )
    return [
        SeatReport(rank, score, score < 0)
        for rank, score in zip(_ranks([-n for n in scores]), scores, strict=True)
    ]


def _last_object(output: str) -> _Json:
    """The object may span lines, with other lines before and after it."""
    starts = [opening.end() - 1 for opening in _OPENING.finditer(output)]
    for start in [*starts[::-1][:_MAX_OBJECTS_TRIED], *starts[:_MAX_OBJECTS_TRIED]]:
        found = {}
        with suppress(ValueError, RecursionError):
            found = JSONDecoder().raw_decode(output, start)[0]
        if "ranks" in found:
            try:
                return msgspec.convert(found, _Json)
            except msgspec.ValidationError as error:
                raise ValueError(f"its JSON is wrong: {error}") from None
    raise ValueError("its JSON cannot be read")


def _from_json(found: _Json, seats: int) -> list[SeatReport]:
    for key in ("ranks", "errors", "scores", "player_data"):
        values = getattr(found, key) or ()
        if len(values) != seats and (values or key == "ranks"):
            raise ValueError(f'its "{key}" are for {len(values)} seats, and the table has {seats}')
    if not all(map(math.isfinite, [*found.ranks, *(found.scores or ())])):
        raise ValueError("a rank or a score is not a finite number")
    attributes = [*found.attributes, *(Attribute(*pair) for pair in found.test_data.items())]
    attributes += [
        Attribute(*pair, seat) for seat, data in enumerate(found.player_data) for pair in data.items()
    ]
    ranks, reports = _ranks(found.ranks), []
    for seat, rank in enumerate(ranks):
        metrics = _metrics([each for each in attributes if each.player in (None, seat)])
        named = [each.last for name, each in metrics.items() if name.lower() in _SCORE_NAMES]
        score = found.scores[seat] if found.scores else named[0] if named else sum(r > rank for r in ranks)
        reports.append(
            SeatReport(rank, _whole(score or 0), bool(found.errors and found.errors[seat]), metrics)
        )
    return reports


def _whole(score: float) -> int | float:
    return int(score) if score == int(score) and abs(score) < 2**53 else score


def _ranks(places: Sequence[float]) -> list[int]:
    return [1 + sum(other < place for other in places) for place in places]


def _metrics(attributes: list[Attribute]) -> dict[str, Metric]:
    samples: dict[str, list[tuple[int | None, float]]] = {}
    for name, value, turn in _numbers(attributes):
        if name[:_MAX_NAME] in samples or len(samples) < MAX_METRICS:
            samples.setdefault(name[:_MAX_NAME], []).append((turn, value))
    metrics = {}
    for name, points in samples.items():
        curve = sorted({turn: value for turn, value in points if turn is not None}.items())
        mean, last = sum(value for _, value in points) / len(points), (curve or points)[-1][1]
        metrics[name] = Metric(mean, last, thinned(curve, len(samples)))
    return metrics


def _numbers(attributes: list[Attribute]) -> Iterator[tuple[str, float, int | None]]:
    """A word becomes part of the name, so that it can be counted and filtered by: `map.desert` is 1."""
    for each in attributes:
        try:
            if math.isfinite((value := float(each.value)) * 1e9):
                yield each.name, value, each.turn
        except ValueError:
            yield f"{each.name}.{each.value}", 1.0, each.turn
        except (TypeError, OverflowError):
            continue
