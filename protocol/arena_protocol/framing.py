"""The envelope that every game but Halite uses: a config line, counted blocks and a last frame."""

from __future__ import annotations

TYPE_CHECKING = False  # importing typing would double a bot's start-up time
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any

    ReadLine = Callable[[], bytes]

VERSION = 1
END = b"end\n"
AGAIN = b"again"


def block(lines: Sequence[str]) -> bytes:
    return "\n".join([str(len(lines)), *lines, ""]).encode()


def read_block(readline: ReadLine) -> list[bytes]:
    """The lines of a block, each with its newline. Raises EOFError once the arena has hung up."""
    count = readline()
    if not count:
        raise EOFError
    lines = [readline() for _ in range(int(count))]
    if lines and not lines[-1]:
        raise EOFError
    return lines


def opening(config: Mapping[str, Any], players: int, seat: int, setup: Sequence[str]) -> bytes:
    import json

    return f"{json.dumps(config, separators=(',', ':'))}\n{players} {seat}\n".encode() + block(setup)


def read_opening(readline: ReadLine) -> tuple[dict[str, Any], int, int, list[bytes]]:
    """The config, the number of players, the reader's seat and the setup lines."""
    import json

    config, seating = readline(), readline()
    if not seating:
        raise EOFError
    players, seat = map(int, seating.split())
    return json.loads(config), players, seat, read_block(readline)


def closing(ranks: Iterable[int], scores: Iterable[float], rest: Sequence[str] = ()) -> bytes:
    return block(["end", " ".join(map(str, ranks)), " ".join(map(str, scores)), *rest])


def read_closing(lines: Sequence[bytes]) -> tuple[list[int], list[Any], Sequence[bytes]]:
    """Ranks, scores and the game's own lines, from a block that starts with `END`."""
    scores = [int(word) if word.lstrip(b"-").isdigit() else float(word) for word in lines[2].split()]
    return [*map(int, lines[1].split())], scores, lines[3:]
