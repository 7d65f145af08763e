"""What a bot writes to stderr: annotations, and text of which a bounded part is kept."""

import re
from math import isfinite
from typing import Annotated

import msgspec

from arena.games.record import Metric, Note, Reply

EDGE_BYTES = 16 << 10
TEXT_BYTES_A_TURN, TEXT_BYTES_A_MATCH = 2 << 10, 256 << 10
ANNOTATION_BYTES_A_TURN, ANNOTATION_BYTES_A_MATCH = 64 << 10, 2 << 20
MAX_METRICS = 32
MAX_POINTS_A_CURVE, MAX_POINTS = 100, 800
_MAX_ANNOTATION_LINE = 4 << 10
_PREFIX = b"@arena "
_ANNOTATION_LINE = re.compile(rb"^@arena (\{.*)\n", re.MULTILINE)


class _Annotation(msgspec.Struct, forbid_unknown_fields=True):
    at: Annotated[tuple[float, ...], msgspec.Meta(max_length=2)] = ()
    text: str = ""
    color: Annotated[str, msgspec.Meta(pattern=r"^(#[0-9a-fA-F]{3,8}|[a-zA-Z]{0,24})\Z")] = ""
    metric: Annotated[str, msgspec.Meta(max_length=40)] = ""
    value: float | None = None


_decode = msgspec.json.Decoder(_Annotation).decode


def thinned(curve: list[tuple[int, float]], curves: int) -> list[tuple[int, float]]:
    """One of a seat's curves, thinned evenly to its share of the points. It keeps its last point."""
    step = 1 + max(0, len(curve) - 1) // min(MAX_POINTS_A_CURVE, MAX_POINTS // curves)
    return curve[::-step][::-1]


class StderrLog:
    """One seat's stderr over one match. `fresh` says that something came since the last `attach`."""

    def __init__(self) -> None:
        self.fresh = False
        self._head = self._tail = self._held_back = b""
        self._length = 0
        self._text_left, self._annotations_left = TEXT_BYTES_A_MATCH, ANNOTATION_BYTES_A_MATCH
        self._sums: dict[str, tuple[float, int]] = {}
        self._curves: dict[str, dict[int, float]] = {}
        self.start_turn()

    def start_turn(self) -> None:
        self._text = b""
        self._text_length = self._notes_left_out = 0
        self._notes: list[Note] = []
        self._metrics: dict[str, float] = {}
        self._turn_annotations_left = ANNOTATION_BYTES_A_TURN

    def feed(self, chunk: bytes) -> bytes:
        """Take more of the output, and return what of it is text."""
        self.fresh = True
        chunk, self._held_back = self._held_back + chunk, b""
        last_line = chunk[chunk.rfind(b"\n") + 1 :]
        if 0 < len(last_line) < _MAX_ANNOTATION_LINE and _PREFIX.startswith(last_line[: len(_PREFIX)]):
            chunk, self._held_back = chunk[: -len(last_line)], last_line
        if _PREFIX in chunk and self._turn_annotations_left > 0:
            chunk = _ANNOTATION_LINE.sub(self._take_annotation, chunk)
        elif _PREFIX in chunk:
            self._notes_left_out += (b"\n" + chunk).count(b"\n" + _PREFIX + b"{")
        self._length += len(chunk)
        room = EDGE_BYTES - len(self._head)
        self._head += chunk[:room]
        self._tail = (self._tail + chunk[room:])[-EDGE_BYTES:]
        self._text = (self._text + chunk)[-EDGE_BYTES:]
        self._text_length += len(chunk)
        return chunk

    def _take_annotation(self, line: re.Match[bytes]) -> bytes:
        """Keep an annotation, and leave anything else in the text."""
        size = len(line[0])
        self._turn_annotations_left -= size
        if self._turn_annotations_left < 0 or size > _MAX_ANNOTATION_LINE:
            self._notes_left_out += self._turn_annotations_left < 0
            return line[0]
        try:
            annotation = _decode(line[1])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return line[0]
        if annotation.metric:
            if annotation.value is None or not isfinite(annotation.value * 1e9):  # so that sums stay finite
                return line[0]
            self._count(annotation.metric, annotation.value)
        elif size <= self._annotations_left:
            self._annotations_left -= size
            self._notes.append(Note(annotation.at, annotation.text[:200], annotation.color))
        else:
            self._notes_left_out += 1
        return b""

    def _count(self, metric: str, value: float) -> None:
        if metric in self._sums or len(self._sums) < MAX_METRICS:
            total, count = self._sums.get(metric, (0.0, 0))
            self._sums[metric] = total + value, count + 1
            self._metrics[metric] = value

    def attach(self, reply: Reply, turn: int) -> None:
        """Give a reply what came since the last one. Of too much text it gets the end, for a traceback."""
        room = EDGE_BYTES if reply.fault else min(TEXT_BYTES_A_TURN, self._text_left)
        kept = self._text[max(0, len(self._text) - room) :]
        gap = _gap(self._text_length - len(kept)).lstrip()
        reply.stderr, reply.notes_left_out = (gap + kept).decode(errors="replace"), self._notes_left_out
        reply.notes, reply.metrics = self._notes, self._metrics
        for name, value in self._metrics.items():
            self._curves.setdefault(name, {})[turn] = value
        self._text_left = max(0, self._text_left - len(kept))
        self.fresh = False
        self.start_turn()

    def metrics(self) -> dict[str, Metric]:
        found = {}
        for name, (total, count) in self._sums.items():
            points = list(self._curves.get(name, {}).items())
            last = self._metrics[name] if name in self._metrics else points[-1][1]
            found[name] = Metric(total / count, last, thinned(points, len(self._sums)))
        return found

    def text(self) -> str:
        """All of the text, or its head and tail."""
        gap = _gap(self._length - len(self._head) - len(self._tail))
        return (self._head + gap + self._tail + self._held_back).decode(errors="replace")


def _gap(left_out: int) -> bytes:
    return f"\n[... {left_out:,} bytes left out ...]\n".encode() if left_out else b""
