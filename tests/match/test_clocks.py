"""The clock. No test needs an idle machine: each judges by work done, or brings its own load."""

import math
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from arena_bids import GAME

from arena.games.interface import Clock
from arena.match.referee import Referee
from arena.process import meter, stopwatch, tree, tree_clock
from arena.process.child import Child
from arena.process.limits import Limits
from arena.process.meter import ROUNDING_SECONDS, Sample
from arena.process.stopwatch import Stopwatch
from tests.match.bots import PATIENT, play, script

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps these totals")
BURN = "end = time.process_time() + {}\nwhile time.process_time() < end: pass"
ONE_CORE = (min(os.sched_getaffinity(0)),) if sys.platform == "linux" else ()


@pytest.fixture(scope="module")
def clock_bot(tmp_path_factory):
    program = tmp_path_factory.mktemp("clock") / "clock_bot"
    subprocess.run(
        ["cc", "-O2", "-pthread", "-o", program, Path(__file__).with_name("clock_bot.c")], check=True
    )
    return program


@pytest.fixture
def only_clock(monkeypatch):
    """Leaves the machine one kind of `TreeClock`, or None."""

    def choose(kind):
        if kind and not {"group": tree_clock.has_groups, "task": tree_clock.has_task_clocks}[kind]():
            pytest.skip(f"this machine forbids a {kind} clock")
        if kind != "group":
            monkeypatch.setattr(tree_clock, "_make_group", lambda _: None)
        if kind != "task":
            monkeypatch.setattr(tree_clock, "_PERF_EVENT_OPEN", None)

    return choose


@contextmanager
def busy_core(count=2):
    """Other programs keep `ONE_CORE` busy, for half a minute at most."""
    code = f"import os, signal; signal.alarm(30); os.sched_setaffinity(0, {ONE_CORE})\nwhile True: pass"
    hogs = [
        subprocess.Popen([sys.executable, "-S", "-c", code], start_new_session=True) for _ in range(count)
    ]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def in_own_arena(bot, limit):
    """The first bot's fault and `disturbed`, from an arena that the bot may signal."""
    code = (
        "import os, sys; os.environ['ARENA_PID'] = str(os.getpid())\n"
        "from tests.match.bots import Clock, play\n"
        f"played = play([sys.argv[1], '@thrifty'], Clock({limit}, 60), turns=3)\n"
        "fault = played.result.players[0].fault\n"
        "print(fault and fault.kind, played.disturbed)"
    )
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.check_output([sys.executable, "-c", code, bot], env=env, text=True, timeout=120).strip()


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
    assert in_own_arena(bot, 1) == "None"


@linux_only
def test_a_bot_that_stops_the_arena_still_pays_for_its_work(clock_bot):
    assert in_own_arena(f"{clock_bot} stop-arena 0.4", 0.2) == "timeout"


@linux_only
def test_thinking_on_after_a_reply_costs_nothing_while_the_arena_is_suspended(tmp_path):
    turn = f"""
if turn == 2:
    os.kill(int(os.environ['ARENA_PID']), signal.SIGSTOP)
    say(1)
    exec({BURN.format(0.9)!r})
    os.kill(int(os.environ['ARENA_PID']), signal.SIGCONT)
    continue"""
    assert in_own_arena(script(tmp_path, turn=turn), 0.6) == "None"


@linux_only
@pytest.mark.parametrize("way", ["inline", "threads", "children", "orphans"])
def test_equal_work_is_charged_alike_on_a_busy_core(clock_bot, way, only_clock):
    only_clock(None)
    with busy_core():
        played = play([f"{clock_bot} {way} 0.25", "@thrifty"], Clock(0.4, 60), Limits(cpus=ONE_CORE), turns=2)
    player = played.result.players[0]
    assert (player.fault, played.disturbed) == (None, "")
    assert player.time_ms.max == pytest.approx(250, rel=0.25)
    assert player.cpu_seconds == pytest.approx(0.25, rel=0.15)


@linux_only
@pytest.mark.parametrize(
    ("way", "job", "sandbox"),
    [
        ("yielding-threads", 0.01, False),
        ("yielding-threads", 0.01, True),
        ("children", 0.001, False),
        ("orphans", 0.005, True),
        ("children-ignored", 0.005, False),
        ("children-unwaited", 0.001, True),
        ("stop-parent", 0.01, False),
    ],
)
def test_no_way_of_working_buys_more_cpu_time(clock_bot, way, job, sandbox, only_clock):
    only_clock(None)
    limits = Limits(sandbox=sandbox, cpus=ONE_CORE)
    with busy_core(1):
        played = play([f"{clock_bot} {way} 0.375 {job}", "@thrifty"], Clock(0.3, 60), limits, turns=2)
    fault = played.result.players[0].fault
    assert (fault and fault.kind, played.disturbed) == ("timeout", "")


@linux_only
@pytest.mark.parametrize("sandbox", [False, True])
@pytest.mark.parametrize("kind", ["group", "task"])
def test_a_tree_clock_counts_children_that_hide_behind_others(clock_bot, only_clock, kind, sandbox):
    only_clock(kind)
    bots = [f"{clock_bot} children-unwaited-decoys 0.375 0.002", "@thrifty"]
    with busy_core(), Referee(GAME, Clock(0.3, 60), Limits(sandbox=sandbox, cpus=ONE_CORE)) as referee:
        for seed in (1, 2):  # the second bot has the first one's supervisor
            fault = referee.play(bots, seed).result.players[0].fault
            assert (fault and fault.kind) == "timeout"


@linux_only
def test_a_group_charges_unwaited_children_like_others_and_is_removed(clock_bot, only_clock, monkeypatch):
    only_clock("group")
    groups, make = [], tree_clock._make_group
    monkeypatch.setattr(tree_clock, "_make_group", lambda pid: groups.append(make(pid)) or groups[-1])
    with busy_core():
        bots = [f"{clock_bot} children-ignored 0.25", "@thrifty"]
        player = play(bots, Clock(0.4, 60), Limits(cpus=ONE_CORE), turns=2).result.players[0]
    assert player.fault is None and player.time_ms.max == pytest.approx(250, rel=0.25)
    assert [group.exists() for group in groups] == [False]


@linux_only
@pytest.mark.parametrize("way", ["nice", "idle-class-stalling"])
def test_a_bot_that_starves_itself_loses_and_voids_nothing(clock_bot, way):
    with busy_core(1):
        played = play([f"{clock_bot} {way} 20", "@thrifty"], Clock(0.1, 60), Limits(cpus=ONE_CORE), turns=2)
    assert (played.result.players[0].fault.kind, played.disturbed) == ("timeout", "")


@linux_only
def test_a_timeout_is_in_doubt_if_the_machine_starves_the_arena_too(clock_bot, monkeypatch):
    monkeypatch.setattr("arena.process.meter.Meter.sample", lambda *_, **__: Sample(runnable=True))
    monkeypatch.setattr(stopwatch, "_PROBE_SECONDS", 0.05)
    monkeypatch.setattr(time, "thread_time", lambda: time.perf_counter() / 1000)
    played = play([f"{clock_bot} inline 20", "@thrifty"], Clock(0.2, 60), turns=2)
    assert "gave the arena itself only 0.1% of a core" in played.disturbed


@linux_only
def test_a_result_has_the_cpu_time_of_that_match_and_the_peak_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.match.idle_bots.ANSWER_SECONDS", 60)
    turn = f"if turn == 1:\n    hoard = b'x' * (40 << 20)\n    exec({BURN.format(0.2)!r})\n    del hoard"
    # The bot's own clock is the measure, since fresh memory can be slow to touch in a virtual machine.
    own = tmp_path / "own.txt"
    ending = f"print(time.process_time() - spent, file=open({str(own)!r}, 'w'), flush=True)"
    bot = script(
        tmp_path, start="spent = 0", turn=turn, ending=f"{ending}\nspent = time.process_time(); say('again')"
    )
    with Referee(GAME, PATIENT) as referee:
        for seed in (1, 2):
            program, builtin = referee.play([bot, "@thrifty"], seed).result.players
            assert 0.2 <= program.cpu_seconds == pytest.approx(float(own.read_text()), abs=0.05)
            assert 40 < program.peak_memory_mb < 70
            assert (builtin.cpu_seconds, builtin.peak_memory_mb) == (None, None)


@linux_only
def test_waiting_behind_its_own_processes_is_charged(tmp_path):
    turn = f"if turn == 2:\n    os.fork(), os.fork()\n    exec({BURN.format(10)!r})"
    limits = Limits(cpus=ONE_CORE)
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


@pytest.fixture
def look(monkeypatch):
    """Samples a made-up tree on one core. A process is its state, its faults and its children's."""
    processes, runnable = {1: ("S", 0, 0)}, [0]

    def stat(pid, thread=None):
        state, faults, child_faults = processes.get(pid, ("", 0, 0))
        return f"{state} {'0 ' * 6} {faults} {child_faults} {'0 ' * 11}".encode().split() if state else []

    monkeypatch.setattr(tree, "HAS_PROC", True)
    monkeypatch.setattr(tree, "stat", stat)
    monkeypatch.setattr(tree, "descendants", lambda _: {pid: [pid] for pid in processes if pid != 1})
    monkeypatch.setattr(tree, "read", lambda _: b"0 0 0 %d/99 5" % runnable[0])
    monkeypatch.setattr(tree, "cpu_clock", lambda _: time.CLOCK_THREAD_CPUTIME_ID)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    monkeypatch.setattr(meter, "cpu_quota", lambda: math.inf)
    monkeypatch.setattr(tree_clock.TreeClock, "start_during_match", lambda *_: None)
    watched = meter.Meter(1, tree_clock.TreeClock(1))

    def sample(bot, machine_runnable=1):
        for pid in processes.keys() - {1}:
            del processes[pid]
        processes.update(bot)
        runnable[0] = machine_runnable
        return watched.sample()

    return sample


def test_new_processes_do_not_hide_the_other_programs(look):
    """The arena, an orphan and two other programs want the core. The orphan's parent is a zombie."""
    assert look({2: ("S", 9, 0), 3: ("Z", 9, 0), 4: ("R", 9, 0)}, machine_runnable=4).crowd == 2


def test_a_bot_whose_children_could_be_hidden_has_no_excuse_while_a_core_is_free(look, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    assert look({2: ("R", 9, 0)}, machine_runnable=3).crowd == 0.5
    assert [look({2: ("R", 9, 20)}, machine_runnable=count).crowd for count in (3, 4)] == [0, 1]


@pytest.mark.parametrize(("taken_over", "lost"), [(20, False), (0, True)])
def test_a_child_is_not_missed_while_its_parent_is_held_up_in_reaping_it(look, taken_over, lost):
    look({2: ("S", 9, 0), 3: ("R", 20, 0)})
    assert not any(look({2: ("R", 9, 0), 3: ("X", 20, 0)}).lost_time for _ in range(3))
    assert any(look({2: ("S", 9, taken_over)}).lost_time for _ in range(3)) == lost


class StillMeter:
    """Of a bot that uses no CPU time, and is always found in the same state."""

    cpu_seconds = rounded_seconds = sampled_at = 0.0

    def __init__(self, sample):
        self.sample = lambda: sample


def time_allowed(sample, monkeypatch, freeze=0.0):
    """The wall time after which a limit of 1 s expires. The machine freezes during the third sleep."""
    watch, now, looks = Stopwatch(StillMeter(sample), 0.0, 1.0), 0.0, 0
    monkeypatch.setattr(time, "perf_counter", lambda: now)
    while not watch.expired(now := watch.next_look + freeze * (looks == 2)):
        looks += 1
    return now


@pytest.mark.parametrize(
    ("sample", "freeze", "allowed"),
    [
        (Sample(runnable=False, crowd=10), 0, 1),
        (Sample(runnable=False), 30, 31),
        (Sample(runnable=True, crowd=0), 0, 1),
        (Sample(runnable=True, crowd=2), 0, 9),
        (Sample(runnable=True, crowd=2, lost_time=True), 0, 1),
    ],
    ids=["asleep", "frozen", "no other program", "stalling on a busy machine", "hiding its children"],
)
def test_the_wall_time_that_a_bot_gets_without_cpu_time(monkeypatch, sample, freeze, allowed):
    assert time_allowed(sample, monkeypatch, freeze) == pytest.approx(allowed, rel=0.03)


def test_a_slow_look_that_finds_a_busy_bot_asleep_costs_it_one_gap_at_most():
    """The arena lost its core in the middle of a look, while one child ended and the next began."""
    still = StillMeter(Sample(runnable=False, crowd=10))
    watch = Stopwatch(still, 0.0, 0.05)
    watch.expired(0.005)
    still.cpu_seconds = 0.004
    assert not watch.expired(0.2) and watch.charge < 0.015


def test_time_that_rounding_held_back_is_not_charged_to_a_later_reply():
    still = StillMeter(Sample(runnable=True, crowd=10))
    watch = Stopwatch(still, 0.0, 0.05)
    watch.expired(0.005)
    still.cpu_seconds = still.rounded_seconds = ROUNDING_SECONDS + 0.01
    assert watch.stop(0.1) == pytest.approx(0.015)
