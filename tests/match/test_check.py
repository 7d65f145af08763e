"""Each diagnosis, with a bot that has that defect."""

import pytest
from arena_bids import GAME

from arena.errors import UsageError
from arena.games.interface import Clock
from arena.match.check.defects import Defect
from arena.match.check.examination import check
from arena.process.limits import Limits
from tests.match.bots import script

ROOMY = Clock(20, 20)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """On a busy machine, a bot may take a while to settle."""
    monkeypatch.setattr("arena.match.check.subject.SETTLE_SECONDS", 2)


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


def problems(bot, clock=ROOMY):
    return [finding.problem for finding in check(GAME, bot, clock, Limits(100)) if finding.problem]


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
    with pytest.raises(UsageError, match="not found"):
        problems("./no-such-bot")
