import os
import signal
import subprocess
import sys
import time

import pytest
from arena_bids import GAME

from arena.games.interface import Clock
from arena.games.registry import parse_options
from arena.match.referee import Referee
from arena.process import exchange
from arena.process.child import Child
from arena.process.limits import Limits
from arena.process.stopwatch import Stopwatch
from tests.match.bots import play, script

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports waits for a core")
BURN = "end = time.process_time() + {}\nwhile time.process_time() < end: pass"


def test_the_bank_pays_for_long_turns_until_it_is_empty(tmp_path):
    bot = script(tmp_path, turn="time.sleep([0, 0.4, 0, 60, 0][turn - 1])")
    player = play([bot, "@thrifty"], Clock(0.1, 60, time_bank=2)).result.players[0]
    assert (player.fault.kind, player.fault.turn) == ("timeout", 4)
    assert player.time_ms.max < 2100, "turn 2 drew on the bank"


def test_time_of_another_player_is_not_charged(tmp_path):
    def slow_player(coins, luck):
        time.sleep(0.7)
        return 0

    played = play([script(tmp_path), slow_player], Clock(0.5, 60), turns=2)
    assert played.result.players[0].fault is None
    assert played.result.players[1].time_ms.mean >= 700


def test_a_suspended_arena_times_nobody_out(tmp_path):
    """The bot stops the arena, answers well past the limit, and lets the arena go on."""
    pause = "arena = int(os.environ['ARENA_PID']); os.kill(arena, signal.SIGSTOP); time.sleep(1.5)"
    bot = script(tmp_path, turn=f"if turn == 2: {pause}; os.kill(arena, signal.SIGCONT); time.sleep(0.05)")
    code = (
        "import os, sys; os.environ['ARENA_PID'] = str(os.getpid())\n"
        "from tests.match.bots import Clock, play\n"
        "print(play([sys.argv[1], '@thrifty'], Clock(1, 60)).result.players[0].fault)"
    )
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        [sys.executable, "-c", code, bot], env=env, capture_output=True, text=True, timeout=120
    )
    assert (done.stdout, done.stderr) == ("None\n", "")


@linux_only
def test_waiting_for_a_core_is_not_charged(tmp_path):
    core = min(os.sched_getaffinity(0))
    hog = f"import os, time; os.sched_setaffinity(0, [{core}])\n{BURN.format(20)}"
    hogs = [subprocess.Popen([sys.executable, "-S", "-c", hog], start_new_session=True) for _ in range(3)]
    try:
        with Referee(GAME, Clock(0.2, 60), Limits(cpus=(core,))) as referee:
            bots = [script(tmp_path, turn=BURN.format(0.1)), "@thrifty"]
            played = referee.play(bots, 1, parse_options(GAME, {"turn_limit": 2}))
    finally:
        for process in hogs:
            process.send_signal(signal.SIGKILL)
            process.wait()
    assert played.result.players[0].fault is None or played.disturbed


@linux_only
def test_waiting_behind_its_own_processes_is_charged(tmp_path):
    turn = f"if turn == 2:\n    os.fork(), os.fork()\n    exec({BURN.format(10)!r})"
    limits = Limits(cpus=(min(os.sched_getaffinity(0)),))
    fault = play([script(tmp_path, turn=turn), "@thrifty"], Clock(0.3, 60), limits).result.players[0].fault
    assert (fault.kind, fault.turn) == ("timeout", 2)


@pytest.mark.parametrize("others", [["@thrifty"], []], ids=["asked alone", "asked together"])
def test_a_stall_just_before_a_frame_is_sent_is_not_charged(tmp_path, monkeypatch, others):
    send = Child.send

    def stalling(child, data):
        time.sleep(0.7)
        send(child, data)

    monkeypatch.setattr(Child, "send", stalling)
    bots = [script(tmp_path, turn="time.sleep(0.05)"), *(others or [script(tmp_path)])]
    assert [player.fault for player in play(bots, Clock(0.6, 60), turns=1).result.players] == [None, None]


def test_a_freeze_of_the_whole_machine_is_not_charged_from_the_start_of_the_sleep():
    watch = Stopwatch(None, 0.0, 0.05)
    exchange._count_stall([watch], overslept=3.0, sleep=0.045)
    assert watch.elapsed(3.05) == pytest.approx(0.005)
