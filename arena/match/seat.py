"""One seat over one match: who sits there, the time they have used, and how it went."""

from math import inf

import msgspec

from arena.games.interface import Clock, Fault, Standing
from arena.games.record import PlayerResult, Reply, Timing
from arena.match.bots import ReadyBot
from arena.match.stderr_log import StderrLog
from arena.match.watchers import Tap
from arena.process.child import Child, Failure
from arena.process.exchange import Answer
from arena.process.launch import failure_to_start
from arena.text import excerpt, printable

MAX_NAME_LENGTH = 30
_NO_STDERR = "(empty)"
# A record keeps every reply, so a bot that pads each to a mebibyte must not fill the arena's memory.
# They are counted as the record holds them, where a control character takes six bytes.
LONG_REPLY_BYTES, MAX_LONG_REPLY_BYTES_A_MATCH = 4 << 10, 32 << 20


class Seat:
    """One seat of a running match. `allowance` is the time for its next reply, its bank included."""

    def __init__(self, number: int, bot: ReadyBot, clock: Clock, tap: Tap | None) -> None:
        self.number = number
        self.bot = bot
        self.name = bot.name
        self.child: Child | None = None
        self.fault: Fault | None = None
        self.disturbed = ""
        self.stderr_log = StderrLog()
        self._tap = tap
        clock = bot.clock(clock)
        self.start_allowance = inf if clock.init_timeout is None else clock.init_timeout
        self._turn_timeout = inf if clock.turn_timeout is None else clock.turn_timeout
        self.allowance = self._turn_timeout + clock.time_bank
        self.replies = self._long_reply_bytes = self._turn = 0
        self._slowest_turn: int | None = None
        self._total = self.longest = 0.0
        self._last_text: str | None = None

    def hear_stderr(self, chunk: bytes) -> None:
        self.stderr_log.feed(chunk)
        if self._tap:
            self._tap.stderr(self.number, chunk)

    def greeting(self, answer: Answer) -> Reply:
        """Take the answer to the opening."""
        line, seconds, self.disturbed = answer.line, answer.seconds, answer.disturbed
        if isinstance(line, Failure):
            return self._reply(None, seconds, self._fault_at_start(line))
        name = line.decode(errors="replace").replace("\r", "")[:MAX_NAME_LENGTH]
        if not self.bot.keeps_name:
            self.name = name
        return self._reply(name, seconds, None)

    def _fault_at_start(self, failure: Failure) -> Fault:
        assert self.child is not None and self.bot.launch is not None
        if cause := failure_to_start(self.bot.launch, failure, self.child.status, self.stderr_log.text()):
            return Fault("launch", 0, cause)
        return Fault(failure.kind, 0, f"{failure.detail} (before it sent its name)")

    def reply(self, answer: Answer, turn: int) -> Reply:
        """Take the answer to a frame."""
        line, seconds = answer.line, answer.seconds
        self.replies += 1
        self._turn = turn
        self._total += seconds
        if seconds > self.longest:
            self.longest, self._slowest_turn = seconds, turn
        if seconds > self._turn_timeout:
            self.allowance -= seconds - self._turn_timeout
        if isinstance(line, Failure):
            self.disturbed = answer.disturbed
            return self._reply(None, seconds, Fault(line.kind, turn, line.detail))
        try:
            self._last_text = line.decode()
        except UnicodeDecodeError:
            return self._reply(None, seconds, Fault("protocol", turn, f"not UTF-8: {excerpt(line)}"))
        if len(line) > LONG_REPLY_BYTES and self.child is not None:
            self._long_reply_bytes += len(msgspec.json.encode(self._last_text))
            if self._long_reply_bytes > MAX_LONG_REPLY_BYTES_A_MATCH:
                detail = "its replies of over 4 KiB came to over 32 MiB"
                return self._reply(None, seconds, Fault("protocol", turn, detail))
        return self._reply(self._last_text, seconds, None)

    def _reply(self, text: str | None, seconds: float, fault: Fault | None) -> Reply:
        reply = Reply(self.number, text, int(seconds * 1e6) / 1000, fault)
        if self.stderr_log.fresh:
            self.stderr_log.attach(reply, self._turn)
        return reply

    def result(self, standing: Standing) -> PlayerResult:
        mean = self._total / max(self.replies, 1)
        timing = Timing(round(mean * 1000, 3), round(self.longest * 1000, 3), self._slowest_turn)
        result = PlayerResult(
            self.number, self.name, self.bot.command, standing.rank, standing.score, self.fault, timing
        )
        if self.child:
            result.cpu_seconds, result.peak_memory_mb = self.child.cpu_seconds, self.child.peak_memory_mb
            result.metrics = self.stderr_log.metrics()
        return result

    def log(self) -> str:
        """What its author needs to know about a seat's fault."""
        assert self.fault is not None
        lines = [
            f"seat:    {self.number} ({self.name})",
            f"command: {self.bot.command}",
            f"fault:   {self.fault.kind} on turn {self.fault.turn}: {self.fault.detail}",
        ]
        if self._last_text is not None:
            lines.append(f"last reply: {excerpt(self._last_text, 2000)}")
        stderr = printable(self.stderr_log.text(), keep="\n\t")
        return "\n".join([*map(printable, lines), "", "stderr:", stderr or _NO_STDERR]).rstrip() + "\n"


def stderr_in(log: str) -> list[str]:
    """The lines of stderr in a seat's log."""
    stderr = log.partition("\nstderr:\n")[2].strip("\n")
    return [] if stderr == _NO_STDERR else stderr.splitlines()
