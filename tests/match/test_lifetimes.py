"""No process outlives its match, however the match ends."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from arena_bids import GAME

from arena.match.referee import Referee
from arena.process import tree_clock
from tests.match.bots import PATIENT, is_running, play, script, wait_until


def family(tmp_path, then="", **parts):
    """A bot with a child in another session and an orphan, all deaf to SIGTERM. They list their ids."""
    start = f"""
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen(['sleep', '120'], start_new_session=True, stdout=2, stdin=subprocess.DEVNULL)
orphan = subprocess.check_output('sleep 120 >&2 & echo $!', shell=True, start_new_session=True, text=True)
with open({str(tmp_path / "draft")!r}, 'w') as file: print(os.getpid(), child.pid, orphan, file=file)
os.rename(file.name, {str(tmp_path / "pids")!r})
"""
    return script(tmp_path, start=start + then, **parts)


def survivors(tmp_path):
    pids = [int(word) for word in (tmp_path / "pids").read_text().split()]
    assert len(pids) == 3
    return [pid for pid in pids if is_running(pid)]


def test_a_bot_may_flush_at_eof_and_then_its_whole_tree_dies(tmp_path):
    finish = f"open({str(tmp_path / 'flushed')!r}, 'w').close(); time.sleep(120)"
    play([family(tmp_path, finish=finish), "@thrifty"])
    assert (tmp_path / "flushed").exists()
    assert survivors(tmp_path) == []


def test_killing_its_parent_does_not_free_a_bot(tmp_path):
    play([family(tmp_path, turn="os.kill(os.getppid(), 9); time.sleep(120)"), "@thrifty"])
    assert survivors(tmp_path) == []


@pytest.mark.parametrize(("number", "status"), [("SIGINT", 130), ("SIGTERM", 130), ("SIGKILL", -9)])
def test_no_bot_outlives_the_arena(tmp_path, number, status):
    bot = family(tmp_path, then="time.sleep(120)")
    arena = subprocess.Popen(
        ["arena", "run", bot, "@idle", "--no-timeout"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_until((tmp_path / "pids").exists)
        helpers = psutil.Process(arena.pid).children(recursive=True)
        os.killpg(arena.pid, getattr(signal, number))
        _, stderr = arena.communicate(timeout=60)
    finally:
        arena.kill()
    assert arena.returncode == status
    assert b"Traceback" not in stderr
    wait_until(lambda: not survivors(tmp_path) and not any(is_running(each.pid) for each in helpers), 20)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_no_control_group_outlives_the_arena(tmp_path, number):
    if not (own := tree_clock._own_group()):
        pytest.skip("this machine forbids a group clock")
    command = ["arena", "run", "echo up >&2; sleep 60", "@idle", "--sandbox", "--show-stderr"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as arena:
        try:
            assert b"up" in arena.stderr.readline()
            helpers = psutil.Process(arena.pid).children(recursive=True)
            (group,) = (path for each in helpers for path in own.glob(f"arena-supervisor-{each.pid}"))
            arena.send_signal(number)
            wait_until(lambda: not any(is_running(each.pid) for each in helpers))
        finally:
            arena.kill()
    assert not group.exists()


def test_a_build_ends_when_the_arena_is_told_to(tmp_path):
    build = "sleep 120 & echo $! > draft; mv draft pid; wait"
    (tmp_path / "bot.toml").write_text(f'run = "true"\nbuild = "{build}"')
    with subprocess.Popen(["arena", "run", tmp_path, "@idle"], cwd=tmp_path) as arena:
        try:
            wait_until((tmp_path / "pid").exists)
        finally:
            arena.terminate()
    wait_until(lambda: not is_running(int((tmp_path / "pid").read_text())), 20)


def test_each_bot_has_a_session_of_its_own_and_only_its_pipes(tmp_path):
    start = "print(os.getsid(0) == os.getpid(), sorted(os.listdir('/dev/fd')), file=sys.stderr)"
    played = play([script(tmp_path, start=start), script(tmp_path, start=start)])
    assert played.record.stderr == ["True ['0', '1', '2', '3']\n"] * 2  # 3 is the listing's own


def test_a_batch_leaves_no_descriptor_or_process(tmp_path):
    me = psutil.Process()
    before = me.num_fds(), set(me.children(recursive=True))
    with Referee(GAME, PATIENT) as referee:
        for seed in range(6):
            referee.play([script(tmp_path), "exit 3", "./missing"], seed)
    assert me.num_fds() <= before[0]
    assert set(me.children(recursive=True)) <= before[1]


def test_a_bot_that_asks_to_stay_is_kept_but_never_for_the_same_seed(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.match.idle_bots.ANSWER_SECONDS", 60)
    bot = script(tmp_path, turn="if turn == 1: print(os.getpid(), file=sys.stderr)", ending="say('again')")
    with Referee(GAME, PATIENT) as referee:
        pids = [referee.play([bot, "@thrifty"], seed).record.stderr[0] for seed in (1, 2, 1, 3)]
    assert pids[0] == pids[1] != pids[2]
    assert pids[3] in pids[:3]
    assert not any(is_running(int(pid)) for pid in pids)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_bot_inherits_no_ignored_signal():
    played = play(["grep SigIgn /proc/self/status >&2", "@thrifty"])
    ignored = int(played.record.stderr[0].split()[1], 16)
    assert not ignored & (1 << signal.SIGPIPE - 1 | 1 << signal.SIGINT - 1 | 1 << signal.SIGTERM - 1)


@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
@pytest.mark.parametrize(
    ("start", "shares"),
    [("", True), ("import _thread; _thread.start_new_thread(time.sleep, (60,))", False)],
    ids=["one thread", "two threads"],
)
def test_a_quick_bot_shares_the_arenas_core_for_its_next_match_only(tmp_path, monkeypatch, start, shares):
    monkeypatch.setattr("arena.match.idle_bots.ANSWER_SECONDS", 60)
    for name in ("QUICK_CPU_SECONDS", "QUICK_LONGEST_SECONDS"):
        monkeypatch.setattr(f"arena.match.shared_core.{name}", 60)
    turn = "if turn == 2: print(os.getpid(), len(os.sched_getaffinity(0)), file=sys.stderr)"
    bot, cores = script(tmp_path, start=start, turn=turn, ending="say('again')"), os.sched_getaffinity(0)
    with Referee(GAME, PATIENT) as referee:
        first, second = (referee.play([bot, "@thrifty"], seed).record.stderr[0].split() for seed in (1, 2))
        assert (int(first[1]), int(second[1])) == (len(cores), 1 if shares else len(cores))
        assert os.sched_getaffinity(0) == os.sched_getaffinity(int(first[0])) == cores
