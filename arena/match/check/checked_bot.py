"""A bot under examination: each exchange is watched more closely than a referee has time for."""

from collections.abc import Callable
from math import inf
from time import monotonic, perf_counter

from arena.errors import UsageError
from arena.games.interface import Clock
from arena.match.check.defects import Defect, Diagnosis
from arena.match.stderr_log import StderrLog
from arena.process.blocking import blocked_on_stdin
from arena.process.child import Failure
from arena.process.launch import Launch, failure_to_start
from arena.process.launcher import Launcher
from arena.process.stopwatch import Stopwatch
from arena.text import excerpt

SETTLE_SECONDS = 0.2
EXIT_SECONDS = 3.0
# How long past its limit a bot is waited for, to tell a slow one from one that is stuck.
OVERTIME_SECONDS = 3.0
_STUCK_SECONDS = 2.0
_TICK_SECONDS = 0.005
_LONGEST_TICK_SECONDS = 0.5
# In every game, a line that a frame could start with.
_NUDGE = b"1\n"


class CheckedBot:
    """A running bot whose methods raise a `Diagnosis` at the first thing that it does wrong."""

    def __init__(self, launcher: Launcher, command: str, launch: Launch, clock: Clock) -> None:
        self._command, self._launch, self._clock = command, launch, clock
        self.stderr_log = StderrLog()
        self.child = launcher.start(launch, self.stderr_log.feed)
        self._now, self._last_look = 0.0, monotonic()
        self._bank = clock.time_bank
        self._name = b""
        self._early: int | None = None
        self._watch: Stopwatch | None = None

    def greet(self, opening: bytes) -> str:
        watch = self._start_watch(self._clock.init_timeout or inf)
        # A bot may send its name first of all. One that begins to read should read to the end.
        self._settle()
        if self._is_reading() and not self.child.inbox:
            self._send_haltingly(0, opening, lambda line: True)
        else:
            self.child.send(opening)
        name = self._name = self._line(0, watch, self._clock.init_timeout or inf)
        self._settle()
        if extra := self.child.inbox.splitlines():
            text = f"it wrote {excerpt(name)} and then {excerpt(extra[0])} where only its name is due"
            raise Diagnosis(Defect.DEBUG_TEXT if any(extra) else Defect.FRAME_NOT_READ, text)
        return name.decode(errors="replace")

    def reply(self, turn: int, frame: bytes, closely: bool, is_move: Callable[[bytes], bool]) -> bytes:
        """`closely` holds the frame's last line back for a moment, and waits for lines after the reply."""
        if closely:
            self._send_haltingly(turn, frame, is_move)
        else:
            self.child.send(frame)
        limit = (self._clock.turn_timeout or inf) + self._bank
        line = self._line(turn, self._start_watch(limit), limit)
        if closely or not is_move(line):
            self._settle()
        if extra := self.child.inbox.splitlines():
            junk = [each for each in (line, *extra) if not is_move(each)]
            if 0 < len(junk) <= len(extra):
                name = f" (its name was {excerpt(self._name)})" if turn == 1 else ""
                raise Diagnosis(Defect.DEBUG_TEXT, f"on turn {turn} it also wrote {excerpt(junk[0])}{name}")
            text = f"on turn {turn} it wrote {excerpt(line)} and then {excerpt(extra[0])}"
            raise self.root_cause(Defect.EXTRA_LINES, text)
        if self._early == 0 and closely and is_move(line):  # it has kept step, so it did read the setup
            self._early = None
        return line

    def _send_haltingly(self, turn: int, message: bytes, is_answer: Callable[[bytes], bool]) -> None:
        last_line = message.rfind(b"\n", 0, -1) + 1
        self.child.send(message[:last_line])
        self._wait(lambda: not self.child.sending, self._clock.turn_timeout or inf)
        self._settle()
        if self.child.inbox and not self._early and all(map(is_answer, self.child.inbox.splitlines())):
            self._early = turn
        self.child.send(message[last_line:])

    def finish(self, closing: bytes) -> None:
        self.child.send(closing)
        if not self._exits_at_eof():
            raise Diagnosis(Defect.NO_EXIT, f"it was still running {EXIT_SECONDS:g} s after its stdin closed")

    def root_cause(self, defect: Defect, evidence: str) -> Diagnosis:
        """A reply ahead of the frame's end is harmless alone, but it explains whatever goes wrong later."""
        if self._early is None:
            return Diagnosis(defect, evidence)
        early = (
            f"on turn {self._early} it replied before it was sent the frame's last line"
            if self._early
            else "it sent its name before it was sent the setup's last line"
        )
        return Diagnosis(Defect.FRAME_NOT_READ, f"{early}, and {evidence}")

    def _wait(self, done: Callable[[], bool], seconds: float) -> bool:
        deadline = self._look_at_clock() + seconds
        while not done():
            if self._now >= deadline or self.child.status is not None:
                return False
            self._tick()
        return True

    def _tick(self) -> None:
        self.child.listen(_TICK_SECONDS)
        if self._watch and (now := perf_counter()) >= self._watch.next_look:
            self._watch.expired(now)
        self._look_at_clock()

    def _look_at_clock(self) -> float:
        """Time does not pass while the arena is suspended."""
        before, self._last_look = self._last_look, monotonic()
        self._now += min(self._last_look - before, _LONGEST_TICK_SECONDS)
        return self._now

    def _start_watch(self, limit: float) -> Stopwatch:
        self.child.meter.sample()
        self._watch = Stopwatch(self.child.meter, perf_counter(), limit + OVERTIME_SECONDS)
        return self._watch

    def _is_reading(self) -> bool:
        return not self.child.sending and blocked_on_stdin(self.child.supervisor.pid)

    def _settle(self) -> None:
        self._wait(self._is_reading, SETTLE_SECONDS)
        self.child.listen(0)

    def _exits_at_eof(self) -> bool:
        self.child.close_input()
        return self._wait(lambda: self.child.status is not None, EXIT_SECONDS)

    def _line(self, turn: int, watch: Stopwatch, limit: float) -> bytes:
        active = self._now
        while (line := self.child.answer()) is None:
            self._tick()
            if not self._is_reading():
                active = self._now
            stuck = self._now - active > _STUCK_SECONDS
            if stuck or watch.charge >= watch.limit:
                raise self._silence(turn, limit, stuck)
        self._watch = None
        if isinstance(line, Failure):
            raise self._failure(turn, self.child.cause_of_end() if line.kind == "crash" else line)
        if (seconds := watch.stop(perf_counter())) > limit:
            raise _slow(turn, f"{seconds:.2f} s", limit)
        if turn:
            self._bank -= max(0.0, seconds - (self._clock.turn_timeout or inf))
        return line

    def _silence(self, turn: int, limit: float, stuck: bool) -> Diagnosis:
        """End of file tells the cases apart: a bot that was waiting for input exits, and flushes."""
        due = f"its reply on turn {turn}" if turn else "its name"
        if self.child.inbox:
            return Diagnosis(Defect.NO_NEWLINE, f"{due}, {excerpt(self.child.inbox)}, was left unfinished")
        if stuck and self._answers_to_more():
            return self.root_cause(Defect.READS_AHEAD, f"{due} came only when more input followed")
        if not self._exits_at_eof() and not stuck:
            return _slow(turn, f"over {limit + OVERTIME_SECONDS:g} s", limit)
        if held := self.child.inbox:
            return Diagnosis(
                Defect.UNFLUSHED, f"{due}, {excerpt(held.splitlines()[0])}, came only when it exited"
            )
        defect = Defect.NO_REPLY if turn else Defect.NO_NAME
        return self.root_cause(
            defect, f"it waited for more input when {due} was due, and never wrote or never flushed it"
        )

    def _answers_to_more(self) -> bool:
        """A bot that crashes on the input flushes too, so it must then wait for more."""
        self.child.send(_NUDGE)
        waits_again = self._wait(self._is_reading, 2 * OVERTIME_SECONDS)
        self.child.listen(0)
        return waits_again and bool(self.child.inbox)

    def _failure(self, turn: int, failure: Failure) -> Diagnosis:
        if turn == 0 and (
            cause := failure_to_start(self._launch, failure, self.child.status, self.stderr_log.text())
        ):
            raise UsageError(f"cannot start {self._command}: {cause}")
        evidence = f"{f'on turn {turn}' if turn else 'before it sent its name,'} {failure.detail}"
        if failure.kind == "memory":
            return Diagnosis(Defect.MEMORY, evidence)
        return self.root_cause(Defect.EXTRA_LINES if failure.kind == "protocol" else Defect.CRASH, evidence)


def _slow(turn: int, taken: str, limit: float) -> Diagnosis:
    what, defect = (f"turn {turn}", Defect.SLOW_TURN) if turn else ("its name", Defect.SLOW_START)
    return Diagnosis(defect, f"{what} took {taken}, and the limit is {limit:.3g} s")
