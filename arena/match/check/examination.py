"""Plays a bot through a game's probes."""

from collections.abc import Iterator
from functools import partial
from math import inf

from msgspec import Struct, structs

from arena.games.interface import Clock, Game, Match, Probe, Setup
from arena.games.registry import parse_options
from arena.match.bots import BotLike, resolve
from arena.match.building import built
from arena.match.check.checked_bot import OVERTIME_SECONDS, CheckedBot
from arena.match.check.defects import Defect, Diagnosis
from arena.match.transcript import Exchange, Transcript, feed, same_move, subprocess_of
from arena.process.launch import Launch
from arena.process.launcher import Launcher
from arena.process.limits import Limits
from arena.text import excerpt

# What comes of a setup that the bot was not built for, and says nothing of its use of the wire.
_EXCUSABLE = (Defect.CRASH, Defect.SLOW_START, Defect.SLOW_TURN, Defect.MEMORY, Defect.ILLEGAL)


class Finding(Struct, frozen=True):
    """The outcome of one probe. With no `problem`, the bot passed it. A `warning` fails no bot."""

    probe: str
    problem: str | None = None
    evidence: str = ""
    fix: str = ""
    stderr: str = ""
    warning: bool = False

    @property
    def fails(self) -> bool:
        return self.problem is not None and not self.warning


def check(game: Game, bot: BotLike, clock: Clock = Clock(), limits: Limits = Limits()) -> Iterator[Finding]:
    """One finding a probe, up to the first defect, which would hide any others."""
    bot = built(bot, limits)
    launch, launcher = subprocess_of(game, bot), Launcher(limits)
    command = resolve(game, bot).command
    probes = game.probes or (Probe("seat 0", game.seats[0], 0),)
    transcripts = []
    try:
        for probe in probes:
            checked = CheckedBot(launcher, command, launch, clock)
            try:
                transcripts.append(_play(checked, _start(game, probe, clock), probe.seat))
            except Diagnosis as diagnosis:
                finding = _finding(probe.title, diagnosis, checked.stderr_log.text()[-2000:])
                finding = structs.replace(finding, warning=probe.unusual and diagnosis.defect in _EXCUSABLE)
            else:
                finding = Finding(probe.title)
            finally:
                launcher.stop([checked.child])
            yield finding
            if finding.fails:
                return
        if transcripts:
            longest = max(transcripts, key=lambda transcript: len(transcript.exchanges))
            yield _repeat(game, launcher, launch, longest, clock)
    finally:
        launcher.close()


def _finding(title: str, diagnosis: Diagnosis, stderr: str = "") -> Finding:
    problem, fix = diagnosis.defect.value
    return Finding(title, problem, diagnosis.evidence, fix, stderr)


def _start(game: Game, probe: Probe, clock: Clock) -> Match:
    names = [builtin.name for builtin in game.builtins if not builtin.interactive]
    opponent = "@random" if "random" in names or not names else f"@{names[0]}"
    players = {seat: resolve(game, opponent).player for seat in range(probe.seats) if seat != probe.seat}
    return game.starter()(Setup(probe.seats, probe.seed, parse_options(game, probe.options), clock, players))


def _play(checked: CheckedBot, match: Match, seat: int) -> Transcript:
    exchanges = [Exchange(0, opening := match.opening(seat), checked.greet(opening))]
    while seats := match.to_move():
        replies = {other: match.choose(other) for other in seats if other != seat}
        if seat in seats:
            frame, count = match.frame(seat), len(exchanges)
            closely = count <= 3 or count % 25 == 0
            replies[seat] = checked.reply(match.turn(), frame, closely, partial(_is_move, match, seat))
            exchanges.append(Exchange(match.turn(), frame, replies[seat].decode(errors="replace")))
        if fault := match.advance(replies).get(seat):
            defect = Defect.ILLEGAL if fault.kind == "illegal" else Defect.UNREADABLE
            raise checked.root_cause(defect, f"on turn {fault.turn}: {fault.detail}")
    checked.finish(closing := match.closing(seat))
    return Transcript(exchanges, closing)


def _is_move(match: Match, seat: int, line: bytes) -> bool:
    return match.objection(seat, line) is None


def _repeat(game: Game, launcher: Launcher, launch: Launch, transcript: Transcript, clock: Clock) -> Finding:
    title = "the same input twice"
    limit = max(clock.init_timeout or inf, (clock.turn_timeout or inf) + clock.time_bank) + OVERTIME_SECONDS
    for exchange, reply in feed(launcher, launch, transcript, lambda _: None, limit):
        first = exchange.reply or ""
        if not isinstance(reply, str) or (exchange.turn and not same_move(game, first, reply)):
            second = excerpt(reply) if isinstance(reply, str) else f"nothing ({reply.detail})"
            evidence = (
                f"on turn {exchange.turn} it sent {excerpt(first)} the first time, and {second} the second"
            )
            return _finding(title, Diagnosis(Defect.UNREPEATABLE, evidence))
    return Finding(title)
