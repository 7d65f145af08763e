"""One match, step by step, as `arena.games.interface` lays it out."""

from collections import deque
from collections.abc import Sequence
from time import perf_counter

import msgspec

from arena.errors import UsageError
from arena.games.interface import Game, Match, Setup
from arena.games.record import Record, Reply, Result, Step, eject_silent, require_in_step
from arena.match.fingerprint import MoveHash
from arena.match.seat import Seat
from arena.match.watchers import Tap, Watcher
from arena.process.exchange import Answer, ask, ask_all


class Table:
    """`history` holds recorded steps to play first: bots get those frames, but their replies go unused."""

    def __init__(self, match: Match, seats: list[Seat], tap: Tap | None, history: Sequence[Step]) -> None:
        self.match = match
        self.seats = seats
        self._tap = tap
        self._history = deque(history)
        self.moves = MoveHash()
        self.greetings: list[Reply] = []

    def greet(self, ejected: Sequence[Reply] = ()) -> None:
        """Send the openings and take the names. `ejected` are greetings that failed in the history."""
        remote = [
            (seat, self.match.opening(seat.number), seat.start_allowance) for seat in self.seats if seat.child
        ]
        greetings = [Reply(seat.number, seat.name, 0.0) for seat in self.seats]
        for (seat, _, _), answer in zip(remote, self._ask(remote), strict=True):
            greetings[seat.number] = seat.greeting(answer)
        for greeting in ejected:
            greetings[greeting.seat] = greeting
        self._note_faults(greetings)
        eject_silent(self.match, greetings)
        self.greetings = greetings

    def play(self, record: Record | None, watchers: Sequence[Watcher], *, with_changes: bool) -> None:
        """Play to the end. Without `with_changes`, the recorded steps get only their replies."""
        match, unbuilt = self.match, msgspec.Raw()
        for watcher in watchers:
            assert record is not None
            watcher.started(match, record)
        while numbers := match.to_move():
            turn = match.turn()
            replies = self._step(numbers, turn)
            if record is not None:
                step = Step(turn, replies, msgspec.Raw(match.changes()) if with_changes else unbuilt)
                record.steps.append(step)
                for watcher in watchers:
                    watcher.stepped(match, step)

    def step(self) -> None:
        """Play one step, unrecorded."""
        self._step(self.match.to_move(), self.match.turn())

    def _step(self, numbers: Sequence[int], turn: int) -> list[Reply]:
        replies = self._recorded_replies(numbers, turn) if self._history else self._replies(numbers, turn)
        self._advance(replies)
        return replies

    def _advance(self, replies: list[Reply]) -> None:
        answered, silent = {}, False
        for reply in replies:
            if reply.text is None:
                self.match.eject(reply.seat)
                silent = True
            else:
                answered[reply.seat] = reply.text.encode()
        self.moves.add(answered)
        faults = self.match.advance(answered)
        if faults or silent:
            for reply in replies:
                reply.fault = faults.get(reply.seat, reply.fault)
            self._note_faults(replies)

    def _note_faults(self, replies: list[Reply]) -> None:
        for reply in replies:
            if reply.fault is not None:
                seat = self.seats[reply.seat]
                seat.fault = reply.fault
                if seat.child:
                    seat.child.hang_up()

    def _replies(self, numbers: Sequence[int], turn: int) -> list[Reply]:
        """Subprocesses think first and together; players in this process only once no clock runs."""
        match, seats = self.match, self.seats
        if len(numbers) == 1 and not self._tap:
            seat = seats[numbers[0]]
            answer = (
                ask(seat.child, match.frame(seat.number), seat.allowance) if seat.child else self._local(seat)
            )
            return [seat.reply(answer, turn)]
        asked = [seats[number] for number in numbers]
        answers = iter(self._ask([(s, match.frame(s.number), s.allowance) for s in asked if s.child]))
        return [seat.reply(next(answers) if seat.child else self._local(seat), turn) for seat in asked]

    def _ask(self, questions: list[tuple[Seat, bytes, float]]) -> list[Answer]:
        if self._tap:
            for seat, frame, _ in questions:
                self._tap.sent(seat.number, frame)
        answers = ask_all([(seat.child, frame, limit) for seat, frame, limit in questions if seat.child])
        if self._tap:
            for (seat, _, _), answer in zip(questions, answers, strict=True):
                if isinstance(answer.line, bytes):
                    self._tap.received(seat.number, answer.line, answer.seconds)
        return answers

    def _local(self, seat: Seat) -> Answer:
        person = seat.bot.external
        started = perf_counter()
        line = person.reply(self.match, seat.number) if person else self.match.choose(seat.number)
        return Answer(line, perf_counter() - started)

    def _recorded_replies(self, numbers: Sequence[int], turn: int) -> list[Reply]:
        recorded = self._history.popleft()
        require_in_step(self.match, recorded)
        for reply in self._replies([number for number in numbers if self.seats[number].child], turn):
            if reply.fault:
                raise UsageError(
                    f"{self.seats[reply.seat].bot.command} failed on turn {turn}, "
                    f"while it was being sent the recorded turns: {reply.fault.detail}"
                )
        return [Reply(reply.seat, reply.text, reply.ms, reply.fault) for reply in recorded.replies]

    def blank_record(self, game: Game, setup: Setup) -> Record:
        return Record(
            rules_version=game.rules_version,
            options=msgspec.to_builtins(setup.options),
            clock=setup.clock,
            own_clocks=dict(setup.own_clocks),
            result=self.result(game, setup),
            greetings=self.greetings,
            scene=msgspec.Raw(self.match.scene()),
            steps=[],
        )

    def result(self, game: Game, setup: Setup) -> Result:
        standings = zip(self.seats, self.match.standings(), strict=True)
        players = [seat.result(standing) for seat, standing in standings]
        return Result(game.name, setup.seed, self.match.turn(), None, players)
