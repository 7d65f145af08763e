"""Running an outside referee, one match at a time."""

import os
import shlex
import tempfile
from collections.abc import Sequence
from math import inf
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, UsageError
from arena.games.interface import Fault
from arena.games.record import PlayerResult, Result
from arena.match.bots import BotLike, BotSpec
from arena.match.config import MatchConfig, check_seats_and_seed
from arena.match.outside.command import check_template, fill
from arena.match.outside.report import SeatReport, read_report
from arena.match.referee import Played, Referee
from arena.match.stderr_log import StderrLog
from arena.process.child import Child, wait_for
from arena.process.launch import NOT_EXECUTABLE, NOT_FOUND, Launch, shell_argv, words_of
from arena.text import excerpt, printable

MAX_OUTPUT_BYTES = 16 << 20
# A referee that fails this often before its first result is broken, and waiting for more would be in vain.
HOPELESS = 3
_STDERR_SHOWN = 2000


class OutsideReferee(Referee):
    """Has another program play each match. The rules, the clock and the bots' limits are that program's.

    Its failure is never a bot's loss: the match counts as disturbed, and so is played again.
    """

    def __init__(self, config: MatchConfig) -> None:
        super().__init__(config.game, config.clock, config.limits)
        assert config.referee is not None
        self._program, self._timeout = config.referee, config.referee_timeout or inf
        self._scripts = tempfile.TemporaryDirectory(prefix="arena-bots-")
        self._arguments: dict[BotSpec, str] = {}
        self._failures, self._has_worked = 0, False

    def close(self) -> None:
        super().close()
        self._scripts.cleanup()

    def try_start(self, bot: BotLike, options: Any = None) -> str:
        """Only the referee knows how to greet a bot, so this just checks that it can be handed one."""
        return self._argument(BotSpec.of(bot))

    def play(self, bots: Sequence[BotLike], seed: int, options: Any = None, **_: Any) -> Played:
        specs = [BotSpec.of(bot) for bot in bots]
        check_seats_and_seed(self.game, len(specs), seed)
        check_template(self._program.command, len(specs))
        stderr, result = StderrLog(), Result(self.game.name, seed, 0, None, [])
        try:
            output = self._run(fill(self._program.command, seed, [*map(self._argument, specs)]), stderr)
            reports = read_report(output.decode("utf-8-sig", errors="replace"), len(specs))
        except UsageError:
            raise
        except ValueError as error:
            failure = f"the referee failed on seed {seed}: {error}{_shown(stderr)}"
            self._failures += 1
            if self._failures >= HOPELESS and not self._has_worked:
                raise ArenaError(failure) from None
            return Played(result, disturbed=failure)
        self._has_worked = True
        result.players = [_player(seat, *pair) for seat, pair in enumerate(zip(specs, reports, strict=True))]
        curves = [metric.curve for each in reports for metric in each.metrics.values() if metric.curve]
        result.turns = max((curve[-1][0] for curve in curves), default=0)
        logs = {each.seat: _fault_log(each, stderr) for each in result.players if each.fault}
        return Played(result, logs=logs)

    def _run(self, command: str, stderr: StderrLog) -> bytes:
        """The referee's output. Raises `ValueError` if it failed. Either way all its processes are gone."""
        cwd, output = os.path.abspath(self._program.folder or "."), bytearray()
        child = self._launcher.start(Launch(shell_argv(command, cwd, {}), cwd), stderr.feed)

        def has_ended(child: Child) -> bool:
            """It takes what has come, since a child keeps only so much."""
            while len(output) <= MAX_OUTPUT_BYTES:
                ended = child.supervisor.ended
                child.listen(0)
                if not child.inbox and ended == child.supervisor.ended:
                    return ended
                output.extend(child.inbox)
                child.inbox = b""
            return True

        try:
            child.close_input()
            in_time = wait_for([child], has_ended, self._timeout)
            child.supervisor.require_sound()
            status, ending = child.status, child.cause_of_end().detail if child.supervisor.ended else ""
        finally:
            self._launcher.stop([child])
        if not in_time:
            raise ValueError(f"it did not end within {self._timeout:g} s (see --referee-timeout)")
        if len(output) > MAX_OUTPUT_BYTES:
            raise ValueError(f"it printed over {MAX_OUTPUT_BYTES >> 20} MiB: {excerpt(bytes(output[:200]))}")
        if status in (NOT_EXECUTABLE, NOT_FOUND) and not self._has_worked:
            raise UsageError(f"cannot start the referee {self._program.text}{_shown(stderr)}")
        if status != 0:
            raise ValueError(ending)
        return bytes(output)

    def _argument(self, bot: BotSpec) -> str:
        """What the referee is given for a bot: its command as it was typed, wherever that is enough.

        A bot that needs a folder or an environment becomes a script, since many referees run no shell.
        """
        if not bot.is_program:
            raise UsageError(f"{bot.text} plays only under Arena's own referee: give --referee programs")
        source, folder = bot.bot_folder(), os.path.abspath(bot.folder or ".")
        if not (source or bot.env):
            if not bot.folder or not any(Path(folder, word).exists() for word in words_of(bot.command)):
                return bot.command
            if os.path.isfile(path := os.path.join(folder, bot.command)):
                return os.path.normpath(path)
        if bot not in self._arguments:
            folder, command = (source.path, source.run_command()) if source else (folder, bot.command)
            exports = [f"export {shlex.quote(f'{key}={value}')}" for key, value in bot.env.items()]
            start = f"exec {shlex.join(shell_argv(command, folder, bot.env))}"
            script = Path(self._scripts.name, f"bot{len(self._arguments) + 1}")
            script.write_bytes(
                os.fsencode(
                    "\n".join(["#!/bin/sh", f"cd {shlex.quote(folder)} || exit", *exports, start, ""])
                )
            )
            script.chmod(0o700)
            self._arguments[bot] = str(script)
        return self._arguments[bot]


def _player(seat: int, bot: BotSpec, report: SeatReport) -> PlayerResult:
    fault = Fault("crash", 0, "the referee reports an error") if report.failed else None
    return PlayerResult(
        seat, bot.name or bot.text, bot.text, report.rank, report.score, fault, metrics=report.metrics
    )


def _fault_log(player: PlayerResult, stderr: StderrLog) -> str:
    head = printable(f"The referee reports an error of seat {player.seat}, {player.command}.")
    return f"{head}\n\nstderr:\n" + printable(stderr.text(), keep="\n\t").rstrip() + "\n"


def _shown(stderr: StderrLog) -> str:
    text = printable(stderr.text()[-_STDERR_SHOWN:].strip(), keep="\n\t")
    return f". Its stderr ends:\n{text}" if text else ""
