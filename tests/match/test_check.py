"""Each diagnosis, with a bot that has that defect."""

import shutil
import sys

import pytest
from arena_bids import GAME
from msgspec.structs import replace

from arena.errors import UsageError
from arena.games.interface import Clock, Probe
from arena.games.registry import find_game
from arena.match.check.defects import Defect
from arena.match.check.examination import _start, check
from arena.process.limits import Limits
from tests.match.bots import script

ROOMY = Clock(20, 20)
ONE_PROBE = replace(GAME, probes=(Probe("short", 2, 0, {"turn_limit": 2}),))
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells what a thread waits for")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """On a busy machine, a bot may take a while to settle."""
    monkeypatch.setattr("arena.match.check.checked_bot.SETTLE_SECONDS", 2)


DEFECTS = {
    Defect.UNFLUSHED: {"start": "sys.stdout = open(1, 'w'); say = print"},
    Defect.NO_NEWLINE: {"turn": "os.write(1, b'1'); continue"},
    Defect.DEBUG_TEXT: {"turn": "say('thinking...')"},
    Defect.NO_NAME: {"start": "say = lambda text: text == 'tester' or print(text, flush=True)"},
    Defect.NO_REPLY: {"turn": "if turn == 2: continue"},
    Defect.FRAME_NOT_READ: {"start": "read(), read(), read(); say('hasty')\nwhile read(): say(1)"},
    Defect.EXTRA_LINES: {"turn": "say(0)"},
    Defect.NO_EXIT: {"finish": "time.sleep(60)"},
    Defect.UNREPEATABLE: {"turn": "say(os.urandom(1)[0] % 10); continue"},
    Defect.UNREADABLE: {"turn": "say('five'); continue"},
    Defect.ILLEGAL: {"turn": "say(60); continue"},
    Defect.CRASH: {"turn": "assert turn < 5"},
    Defect.MEMORY: {"turn": "hoard = b'x' * (150 << 20); time.sleep(15)"},
}


def problems(bot, clock=ROOMY, game=GAME):
    return [finding.problem for finding in check(game, bot, clock, Limits(100)) if finding.problem]


@pytest.mark.parametrize("defect", DEFECTS, ids=lambda defect: defect.name)
def test_a_defect_is_named(tmp_path, defect):
    assert problems(script(tmp_path, **DEFECTS[defect])) == [defect.value[0]]


def test_a_banner_before_the_name_is_debug_text(tmp_path):
    assert problems(script(tmp_path, start="say('loading')")) == [Defect.DEBUG_TEXT.value[0]]


def test_a_slow_start_is_named(tmp_path):
    assert problems(script(tmp_path, start="time.sleep(0.5)"), Clock(20, 0.2)) == [Defect.SLOW_START.value[0]]


def test_a_slow_turn_is_named(tmp_path):
    assert problems(script(tmp_path, turn="time.sleep(0.5)"), Clock(0.2, 20)) == [Defect.SLOW_TURN.value[0]]


def test_a_sound_bot_passes_every_probe(tmp_path):
    findings = list(check(GAME, script(tmp_path), ROOMY))
    assert [finding.problem for finding in findings] == [None] * (len(GAME.probes) + 1)


def test_a_mistyped_command_is_a_wrong_call():
    with pytest.raises(UsageError, match="cannot start ./no-such-bot: .*not found"):
        problems("./no-such-bot")


@linux_only
def test_reading_past_the_frame_is_not_taken_for_a_missing_flush(tmp_path):
    start = "read = lambda: (sys.stdin.buffer.readline().decode(), sys.stdin.buffer.peek())[0]"
    start += "\nread(), read(), [read() for _ in range(int(read()))]; say('name'); sys.stdin.buffer.read()"
    assert problems(script(tmp_path, start=start)) == [Defect.READS_AHEAD.value[0]]


@linux_only
def test_a_setup_that_is_not_fully_read_explains_the_crash(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.match.check.checked_bot.SETTLE_SECONDS", 20)
    start = "[read() for _ in range(4 + 32)]; say('name'); int(read())"
    found = problems(script(tmp_path, start=start), game=find_game("halite"))
    assert found == [Defect.FRAME_NOT_READ.value[0]]


def test_a_bot_that_sleeps_behind_a_pipe_is_not_stuck(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.match.check.checked_bot.SETTLE_SECONDS", 0.05)
    monkeypatch.setattr("arena.match.check.checked_bot._STUCK_SECONDS", 0.2)
    assert problems("cat | " + script(tmp_path, start="time.sleep(1)"), game=ONE_PROBE) == []


@linux_only
@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_an_event_loop_that_waits_for_input_is_seen_to():
    """With no clock, nothing else would end this."""
    bot = """node -e 'process.stdin.on("data", () => {})'"""
    assert problems(bot, Clock(None, None)) == [Defect.NO_NAME.value[0]]


def test_the_time_bank_counts(tmp_path):
    assert problems(script(tmp_path, turn="time.sleep(0.2)"), Clock(0.1, 20, 20), ONE_PROBE) == []


def test_a_suspension_does_not_make_a_bot_slow(tmp_path, monkeypatch):
    """An hour passes at every look at the clock."""
    hours = iter(range(0, 10**9, 3600))
    monkeypatch.setattr("arena.match.check.checked_bot.monotonic", lambda: next(hours))
    monkeypatch.setattr("arena.match.check.checked_bot._LONGEST_TICK_SECONDS", 0.001)
    assert problems(script(tmp_path), game=ONE_PROBE) == []


@pytest.mark.parametrize(("turn", "fails"), [("assert turn < 4", False), ("turn < 4 or say(0)", True)])
def test_on_an_unusual_setup_only_a_defect_of_the_wire_fails_a_bot(tmp_path, turn, fails):
    unusual = Probe("long", 2, 0, {"turn_limit": 30}, unusual=True)
    game = replace(GAME, probes=(*ONE_PROBE.probes, unusual))
    findings = list(check(game, script(tmp_path, turn=turn), ROOMY))
    assert [finding.probe for finding in findings if finding.problem] == ["long"]
    assert any(finding.fails for finding in findings) == fails


def test_halites_usual_probes_keep_to_the_contest_and_show_every_seat_and_a_dropoff():
    halite = find_game("halite")
    probes = [probe for probe in halite.probes if not probe.unusual]
    states = [_start(halite, probe, ROOMY).state for probe in probes]
    assert {probe.seat for probe in probes} == {0, 1, 2, 3}
    assert all(len(state.seats) in (2, 4) and 32 <= state.width == state.height <= 64 for state in states)
    assert any(len(seat.structures) > 1 for state in states for seat in state.seats)
