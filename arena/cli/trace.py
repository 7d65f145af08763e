"""`--trace` and `--show-stderr`: the wire and the bots' stderr, as they happen."""

from collections import defaultdict
from time import perf_counter

from arena.cli.output import remark
from arena.match.watchers import Tap

_LONGEST_HELD_LINE = 4096


class PrintingTap(Tap):
    """Prints what passes between the referee and the bots."""

    def __init__(self, wire: bool, stderr: bool) -> None:
        self._wire, self._stderr = wire, stderr
        self._started = perf_counter()
        self._unfinished: dict[int, bytes] = defaultdict(bytes)

    def _show(self, prefix: str, lines: list[bytes]) -> None:
        if lines:
            remark("\n".join(prefix + line.decode(errors="backslashreplace") for line in lines))

    def _stamp(self, seat: int) -> str:
        return f"{perf_counter() - self._started:9.4f} [{seat}]"

    def sent(self, seat: int, data: bytes) -> None:
        if self._wire:
            self._show(f"{self._stamp(seat)} << ", data.splitlines())

    def received(self, seat: int, line: bytes, seconds: float) -> None:
        if self._wire:
            self._show(f"{self._stamp(seat)} >> ", [line + f"  ({seconds * 1000:.2f} ms)".encode()])

    def stderr(self, seat: int, chunk: bytes) -> None:
        if self._stderr:
            *lines, rest = (self._unfinished[seat] + chunk).split(b"\n")
            if len(rest) > _LONGEST_HELD_LINE:
                lines, rest = [*lines, rest], b""
            self._unfinished[seat] = rest
            self._show(f"[{seat}] ", lines)

    def flush(self) -> None:
        for seat, rest in self._unfinished.items():
            self._show(f"[{seat}] ", [rest] if rest else [])
