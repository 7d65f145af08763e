"""Sending frames and timing the replies.

This blocks in `poll` and runs no event loop: waking a trio task costs several pipe round trips, and
nothing else should compute while bots are timed.
"""

import select
from collections.abc import Sequence
from time import perf_counter

from msgspec import Struct

from arena.process.child import Child, Failure, hang_up_and_wait
from arena.process.stopwatch import Stopwatch, first_look, oldest_sample


class Answer(Struct, gc=False):
    """A bot's line, or why none came, and the time that it is charged.

    `disturbed` is empty, or gives evidence from outside the bot that the machine caused its timeout.
    """

    line: bytes | Failure
    seconds: float
    disturbed: str = ""


def ask(child: Child, frame: bytes, limit: float) -> Answer:
    """Ask one bot. The usual case, a prompt reply, takes one write, one poll and one read."""
    started = perf_counter()
    if started > child.sample_due:
        started = _sample(child, limit)
    child.send(frame)
    if not child.has_news and not child.sending:
        soon = first_look(limit)
        for fd, _ in child.poll.poll(soon * 1000):
            child.serve(fd)
        line = child.answer()
        now = perf_counter()
        if isinstance(line, bytes):
            if now - started < soon:
                return Answer(line, now - started)
            watch = Stopwatch(child.meter, started, limit)
            return _explained(child, watch, _judge(child, watch, line, now))
    return _collect({child: Stopwatch(child.meter, started, limit)})[child]


def ask_all(questions: Sequence[tuple[Child, bytes, float]]) -> list[Answer]:
    """Ask several bots at once, each with its frame and its limit in seconds."""
    now, watches = perf_counter(), {}
    for child, _, limit in questions:
        if now > child.sample_due:
            _sample(child, limit)
    for child, frame, limit in questions:
        watches[child] = Stopwatch(child.meter, perf_counter(), limit)
        child.send(frame)
    answers = _collect(watches)
    return [answers[child] for child, _, _ in questions]


def _sample(child: Child, limit: float) -> float:
    """Read the meter before a frame now and then, so that holding up the first look gains a bot nothing."""
    if perf_counter() > child.meter.sampled_at + oldest_sample(limit):
        child.meter.sample()
    child.sample_due = child.meter.sampled_at + oldest_sample(limit)
    return perf_counter()


def _collect(watches: dict[Child, Stopwatch]) -> dict[Child, Answer]:
    answers: dict[Child, Answer] = {}
    waiting, poll, wake = watches.copy(), select.poll(), 0.0
    owners = {fd: child for child in waiting for fd in child.watch(poll)}
    if not any(child.has_news for child in waiting):
        wake = min((watch.next_look for watch in waiting.values()), default=0.0)
    while waiting:
        # The poll comes before any verdict, so a line that is in is never missed.
        ready = poll.poll(max(0.0, wake - perf_counter()) * 1000)
        readable = []
        for fd, _ in ready:
            readable.append(child := owners[fd])
            if child not in waiting or not child.serve(fd):
                poll.unregister(fd)
        due = (now := perf_counter()) >= wake
        for child in list(waiting) if due else readable:
            if (watch := waiting.get(child)) and (
                answer := _verdict(child, watch, perf_counter() if due else now)
            ):
                answers[child] = answer
                del waiting[child]
        if due:
            wake = min((watch.next_look for watch in waiting.values()), default=0.0)
    for child, answer in answers.items():
        if isinstance(answer.line, Failure):
            answers[child] = _explained(child, watches[child], answer)
    return answers


def _verdict(child: Child, watch: Stopwatch, now: float) -> Answer | None:
    if (line := child.answer()) is not None:
        return (
            Answer(line, now - watch.started) if now < watch.first_look else _judge(child, watch, line, now)
        )
    if now < watch.next_look or not watch.expired(now):
        return None
    child.listen(0)  # it may have answered while its threads were being looked at
    if (line := child.answer()) is not None:
        return _judge(child, watch, line, now)
    return Answer(child.silence(watch.limit), watch.limit)


def _judge(child: Child, watch: Stopwatch, line: bytes | Failure, now: float) -> Answer:
    seconds = watch.stop(now)
    if seconds > watch.limit and isinstance(line, bytes):
        # A bot may go on thinking after its reply, and must not pay for that if the arena was held up.
        child.listen(0)
        seconds = min(seconds, child.supervisor.waiting_since(watch.started, len(line)) - watch.started)
        if not watch.allows(seconds):
            return Answer(Failure("timeout", f"no reply within {watch.limit:g} s"), watch.limit)
    return Answer(line, min(seconds, watch.limit))


def _explained(child: Child, watch: Stopwatch, answer: Answer) -> Answer:
    """Find the cause of a crash or a timeout. This can take a moment, so no clock may be running."""
    kind = answer.line.kind if isinstance(answer.line, Failure) else None
    if kind == "crash":
        answer.line = child.cause_of_end()
    elif kind == "timeout" and watch.starved and hang_up_and_wait([child]):
        answer.disturbed = watch.evidence_against_machine()
    return answer
