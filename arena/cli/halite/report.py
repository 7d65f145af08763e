"""What the `halite` command leaves after a game: files, log lines and the results."""

import argparse
import os
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from arena.files import write_new
from arena.games.halite.hlt_export import HltMatch
from arena.games.halite.match import HaliteMatch
from arena.games.record import PlayerResult
from arena.match.referee import Played
from arena.match.stderr_log import StderrLog
from arena.match.watchers import Tap
from arena.text import printable

ERROR, WARN, INFO = 1, 2, 3
_LABELS = {ERROR: ("error", "1;31"), WARN: ("warn", "1;33"), INFO: ("info", "36")}


class Console:
    """Prints the levels up to `verbosity`."""

    def __init__(self, verbosity: int) -> None:
        self._verbosity = verbosity

    def log(self, level: int, message: str, seat: int | None = None, turn: int = 0) -> None:
        if level > self._verbosity:
            return
        label, colour = _LABELS[level]
        if sys.stderr.isatty():
            label = f"\x1b[{colour}m{label}\x1b[0m"
        prefix = f"[{label}] " + (f"[{turn}] " if turn else "") + ("" if seat is None else f"[P{seat}] ")
        sys.stderr.write("".join(f"{prefix}{printable(line)}\n" for line in message.split("\n")))


_STDERR_LINES_SHOWN = 20
_NAME_BYTES = 30


class Stderr(Tap):
    """Keeps every bot's stderr for its log.

    The referee keeps a log only for a fault; the official engine, for any output.
    """

    def __init__(self) -> None:
        self.of: dict[int, StderrLog] = defaultdict(StderrLog)

    def stderr(self, seat: int, chunk: bytes) -> None:
        self.of[seat].feed(chunk)


class Report:
    """Writes one game's replay, logs and results. `failed` says that a file could not be written."""

    def __init__(
        self, flags: argparse.Namespace, console: Console, match: HaliteMatch, played: Played, stderr: Stderr
    ) -> None:
        self.failed = False
        self._flags, self._console, self._match, self._played = flags, console, match, played
        self._players = played.result.players
        self._stderr = [printable(stderr.of[player.seat].text(), keep="\n\t") for player in self._players]
        start = match.start
        self._stem = f"{time.strftime('%Y%m%d-%H%M%S%z')}-{start.seed}-{start.width}-{start.height}"

    def publish(self, milliseconds: int) -> dict[str, Any]:
        """Write the files and log lines, and return what `--results-as-json` prints."""
        match, start = self._match, self._match.start
        for player in self._players:
            self._log_trouble(player)
        self._console.log(INFO, "Game has ended", turn=match.turn() + 1)
        results: dict[str, Any] = {
            "error_logs": {},
            "execution_time": milliseconds,
            "final_snapshot": match.snapshot().text(),
            "map_generator": start.map_type,
            "map_height": start.height,
            "map_seed": start.seed,
            "map_total_halite": sum(start.halite),
            "map_width": start.width,
            "stats": {str(p.seat): {"rank": p.rank, "score": p.score} for p in self._players},
            "terminated": {},
        }
        names = [self._name(player) for player in self._players]
        if isinstance(match, HltMatch):
            replay = match.replay(names, milliseconds, not self._flags.no_compression)
            if path := self._write(f"replay-{self._stem}.hlt", replay):
                results["replay"] = path
                self._console.log(INFO, f"Opening a file at {path}")
        for p, name in zip(self._players, names, strict=True):
            self._console.log(
                INFO, f"Player {p.seat}, '{printable(name)}', was rank {p.rank} with {p.score} halite"
            )
        for player in self._players:
            self._write_log(player, results)
        return results

    def _name(self, player: PlayerResult) -> str:
        if player.seat < len(self._flags.override_names):
            return os.fsencode(self._flags.override_names[player.seat]).decode(errors="replace")
        if player.fault and player.fault.turn == 0:
            return "(failed to initialize)"
        return player.name.encode()[:_NAME_BYTES].decode(errors="ignore")

    def _log_trouble(self, player: PlayerResult) -> None:
        seat, fault = player.seat, player.fault
        level = ERROR if self._match.state.aborted else WARN
        for turn, warning in self._match.warnings(seat):
            self._console.log(level, warning, seat, turn)
        if fault:
            self._console.log(ERROR, f"{fault.kind}: {fault.detail}", seat, fault.turn)
            for line in self._stderr[seat].splitlines()[-_STDERR_LINES_SHOWN:]:
                self._console.log(ERROR, line.expandtabs(), seat, fault.turn)
            self._console.log(WARN, "Killing player", seat, fault.turn)

    def _write_log(self, player: PlayerResult, results: dict[str, Any]) -> None:
        seat = player.seat
        log = "".join(f"turn {turn}: warning: {warning}\n" for turn, warning in self._match.warnings(seat))
        log += self._played.logs.get(seat) or (self._stderr[seat] and f"stderr:\n{self._stderr[seat]}")
        if not log:
            return
        results["terminated"][str(seat)] = player.fault is not None
        if self._flags.no_logs and player.fault is None:
            self._console.log(INFO, "Player has log output, but log was suppressed.", seat)
        elif path := self._write(f"errorlog-{self._stem}-{seat}.log", log.encode()):
            results["error_logs"][str(seat)] = path
            self._console.log(INFO, f"Player has log output. Writing a log at {path}", seat)

    def _write(self, name: str, data: bytes) -> str | None:
        folder = self._flags.replay_directory or "."
        try:
            return os.path.join(folder, write_new(Path(folder, name), data).name)
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            Console(ERROR).log(ERROR, f"cannot write {name} to the folder {folder}: {cause}")
            self.failed = True
            return None
