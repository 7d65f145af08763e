"""A bot under examination: each exchange is watched more closely than a referee has time for."""

from collections.abc import Callable
from math import inf
from time import monotonic

from arena.errors import UsageError
from arena.games.interface import Clock
from arena.match.check.defects import Defect, Diagnosis
from arena.match.remarks import Remarks
from arena.process import tree
from arena.process.child import Failure
from arena.process.launch import Launch, failure_to_start
from arena.process.launcher import Launcher
from arena.text import excerpt

SETTLE_SECONDS = 0.2
EXIT_SECONDS = 3.0
# How long past its limit a bot is waited for, to tell a slow one from one that is stuck.
OVERTIME_SECONDS = 3.0
_STUCK_SECONDS = 0.5
_TICK_SECONDS = 0.005


class Subject:
    def __init__(self, launcher: Launcher, launch: Launch, clock: Clock) -> None:
        self._launch, self._clock = launch, clock
        self.remarks = Remarks()
        self.child = launcher.start(launch, self.remarks.feed)
        self._early_turn = 0

    def greet(self, opening: bytes) -> str:
        self.child.send(opening)
        name = self._line(0, self._clock.init_timeout)
        self._settle()
        if extra := self.child.inbox.splitlines():
            text = f"it wrote {excerpt(name)} and then {excerpt(extra[0])} where only its name is due"
            raise Diagnosis(Defect.DEBUG_TEXT if any(extra) else Defect.FRAME_NOT_READ, text)
        return name.decode(errors="replace")

    def reply(self, turn: int, frame: bytes, closely: bool, is_move: Callable[[bytes], bool]) -> bytes:
        """`closely` holds the frame's last line back for a moment, and waits for lines after the reply."""
        last_line = frame.rfind(b"\n", 0, -1) + 1 if closely else 0
        if last_line:
            self.child.send(frame[:last_line])
            self._wait(lambda: not self.child.sending, self._clock.turn_timeout or inf)
            self._settle()
            if self.child.inbox and not self._early_turn and all(map(is_move, self.child.inbox.splitlines())):
                self._early_turn = turn
        self.child.send(frame[last_line:])
        line = self._line(turn, self._clock.turn_timeout)
        if closely or not is_move(line):
            self._settle()
        if extra := self.child.inbox.splitlines():
            junk = [each for each in (line, *extra) if not is_move(each)]
            if 0 < len(junk) <= len(extra):
                raise Diagnosis(Defect.DEBUG_TEXT, f"on turn {turn} it also wrote {excerpt(junk[0])}")
            text = f"on turn {turn} it wrote {excerpt(line)} and then {excerpt(extra[0])}"
            raise self.root_cause(Defect.EXTRA_LINES, text)
        return line

    def finish(self, closing: bytes) -> None:
        self.child.send(closing)
        if not self._exits_at_eof():
            raise Diagnosis(Defect.NO_EXIT, f"it was still running {EXIT_SECONDS:g} s after its stdin closed")

    def root_cause(self, defect: Defect, evidence: str) -> Diagnosis:
        """A reply ahead of the frame's end is harmless alone, but it explains whatever goes wrong later."""
        if not self._early_turn:
            return Diagnosis(defect, evidence)
        early = f"on turn {self._early_turn} it replied before it was sent the frame's last line"
        return Diagnosis(Defect.FRAME_NOT_READ, f"{early}, and {evidence}")

    def _wait(self, done: Callable[[], bool], seconds: float) -> bool:
        deadline = monotonic() + seconds
        while not done():
            if monotonic() >= deadline or self.child.status is not None:
                return False
            self.child.listen(_TICK_SECONDS)
        return True

    def _is_reading(self) -> bool:
        return not self.child.sending and tree.blocked_on_stdin(self.child.warden.pid)

    def _settle(self) -> None:
        self._wait(self._is_reading, SETTLE_SECONDS)
        self.child.listen(0)

    def _exits_at_eof(self) -> bool:
        self.child.close_input()
        return self._wait(lambda: self.child.status is not None, EXIT_SECONDS)

    def _line(self, turn: int, limit: float | None) -> bytes:
        limit = limit or inf
        started = active = monotonic()
        while (line := self.child.answer()) is None:
            self.child.listen(_TICK_SECONDS)
            now = monotonic()
            if not self._is_reading():
                active = now
            if now - active > _STUCK_SECONDS or now - started > limit + OVERTIME_SECONDS:
                raise self._silence(turn, limit, stuck=now - active > _STUCK_SECONDS)
        if isinstance(line, Failure):
            raise self._failure(turn, self.child.cause_of_end() if line.kind == "crash" else line)
        if (seconds := monotonic() - started) > limit:
            raise _slow(turn, f"{seconds:.1f} s", limit)
        return line

    def _silence(self, turn: int, limit: float, stuck: bool) -> Diagnosis:
        """End of file tells the cases apart: a bot that was waiting for input exits, and flushes."""
        due = f"its reply on turn {turn}" if turn else "its name"
        if self.child.inbox:
            return Diagnosis(Defect.NO_NEWLINE, f"{due}, {excerpt(self.child.inbox)}, was left unfinished")
        if not self._exits_at_eof() and not stuck:
            return _slow(turn, f"over {limit + OVERTIME_SECONDS:g} s", limit)
        if held := self.child.inbox:
            return Diagnosis(
                Defect.UNFLUSHED, f"{due}, {excerpt(held.splitlines()[0])}, came only when it exited"
            )
        defect = Defect.NO_REPLY if turn else Defect.NO_NAME
        return self.root_cause(defect, f"it waited for more input when {due} was due")

    def _failure(self, turn: int, failure: Failure) -> Diagnosis:
        if turn == 0 and (
            cause := failure_to_start(self._launch, failure, self.child.status, self.remarks.text())
        ):
            raise UsageError(f"cannot start the bot: {cause}")
        evidence = f"{f'on turn {turn}' if turn else 'before it sent its name,'} {failure.detail}"
        if failure.kind == "memory":
            return Diagnosis(Defect.MEMORY, evidence)
        return self.root_cause(Defect.EXTRA_LINES if failure.kind == "protocol" else Defect.CRASH, evidence)


def _slow(turn: int, taken: str, limit: float) -> Diagnosis:
    what, defect = (f"turn {turn}", Defect.SLOW_TURN) if turn else ("its name", Defect.SLOW_START)
    return Diagnosis(defect, f"{what} took {taken}, and the limit is {limit:g} s")
