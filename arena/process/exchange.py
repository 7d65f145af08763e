"""Sending frames and timing the replies.

This blocks in `poll` and runs no event loop: waking a trio task costs several pipe round trips, and
nothing else should compute while bots are timed.
"""

import select
from collections.abc import Iterable, Sequence
from time import perf_counter

from msgspec import Struct

from arena.process.child import Child, Failure
from arena.process.stopwatch import Stopwatch, first_look

_STALL_SECONDS = 0.005
_FREEZE_SECONDS = 0.25


class Answer(Struct, gc=False):
    """`disturbed` marks a timeout that the machine may have caused."""

    line: bytes | Failure
    seconds: float
    disturbed: bool = False


def ask(child: Child, frame: bytes, limit: float) -> Answer:
    """Ask one bot. The usual case, a prompt reply, takes one write, one poll and one read."""
    started = perf_counter()
    child.send(frame)
    if not child.has_news and not child.sending:
        for fd, _ in child.poll.poll(first_look(limit) * 1000):
            child.serve(fd)
        line = child.answer()
        seconds = perf_counter() - started
        if isinstance(line, bytes) and seconds < first_look(limit):
            return Answer(line, seconds)
    else:
        line = None
    watch = Stopwatch(child.supervisor, started, limit)
    if isinstance(line, bytes):
        _count_stall([watch], (now := perf_counter()) - watch.next_look)
        return Answer(line, watch.stop(now))
    return _collect({child: watch})[child]


def ask_all(questions: Sequence[tuple[Child, bytes, float]]) -> list[Answer]:
    """Ask several bots at once, each with its frame and its limit in seconds."""
    watches = {}
    for child, frame, limit in questions:
        watches[child] = Stopwatch(child.supervisor, perf_counter(), limit)
        child.send(frame)
    answers = _collect(watches)
    return [answers[child] for child, _, _ in questions]


def _count_stall(watches: Iterable[Stopwatch], overslept: float, sleep: float = 0.0) -> None:
    """After a long stall the sleep counts too: the bots may have been frozen as well, from its start."""
    if overslept > _STALL_SECONDS:
        for watch in watches:
            watch.stalled += overslept + (sleep if overslept > _FREEZE_SECONDS else 0.0)


def _collect(waiting: dict[Child, Stopwatch]) -> dict[Child, Answer]:
    answers: dict[Child, Answer] = {}
    poll = select.poll()
    owners = {fd: child for child in waiting for fd in child.watch(poll)}
    now, wake = perf_counter(), 0.0
    for each in waiting.values():
        if now > each.next_look:  # the arena stalled while it was sending
            _count_stall([each], now - each.next_look)
    if not any(child.has_news for child in waiting):
        wake = min((watch.next_look for watch in waiting.values()), default=0.0)
    while waiting:
        sleep, before = max(0.0, wake - now), now
        # The poll comes before any verdict, so a line that is in is never called late.
        ready = poll.poll(sleep * 1000)
        now = perf_counter()
        _count_stall(waiting.values(), now - before - sleep, sleep)
        readable = []
        for fd, _ in ready:
            readable.append(child := owners[fd])
            if child not in waiting or not child.serve(fd):
                poll.unregister(fd)
        due = now >= wake
        for child in list(waiting) if due else readable:
            if (watch := waiting.get(child)) and (answer := _verdict(child, watch, now)):
                answers[child] = answer
                del waiting[child]
        if due:
            wake = min((watch.next_look for watch in waiting.values()), default=0.0)
    for child, answer in answers.items():
        if isinstance(answer.line, Failure) and answer.line.kind == "crash":
            answers[child] = Answer(child.cause_of_end(), answer.seconds)
    return answers


def _verdict(child: Child, watch: Stopwatch, now: float) -> Answer | None:
    if (line := child.answer()) is not None:
        return Answer(line, watch.stop(now))
    return _last_chance(child, watch) if now >= watch.next_look and watch.expired(now) else None


def _last_chance(child: Child, watch: Stopwatch) -> Answer:
    """The bot may have answered, and gone to sleep, while its threads were being looked at."""
    child.listen(0)
    line = child.answer()
    if line is None:
        return Answer(child.silence(watch.limit), watch.limit, watch.gave_up)
    return Answer(line, watch.limit)
