"""Systems unlike the one that runs the tests, and failures of Arena's own processes."""

import os
import sys

import pytest

from arena.errors import ArenaError
from arena.games.interface import Clock
from arena.process import launcher, meter, quota, tree
from arena.process.exchange import ask
from arena.process.launch import Launch
from arena.process.limits import Limits
from arena.process.tree_clock import TreeClock
from arena.runner import machine
from tests.match.bots import play, script
from tests.match.test_lifetimes import family, survivors

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and the sandbox")


@pytest.fixture
def in_fork_server(monkeypatch):
    """Has the fork server run some code first."""

    def arrange(code):
        start = "from arena.process.fork_server"
        monkeypatch.setattr(
            launcher, "_FORK_SERVER", launcher._FORK_SERVER.replace(start, f"{code}; {start}")
        )

    return arrange


@pytest.fixture
def without_proc(monkeypatch, in_fork_server):
    monkeypatch.setattr(tree, "HAS_PROC", False)
    in_fork_server("from arena.process import tree; tree.HAS_PROC = False; tree.read = None")


def test_without_proc_the_limits_hold_and_no_process_is_left(tmp_path, without_proc):
    hoarder = script(tmp_path, turn="hoard = b'x' * (150 << 20); time.sleep(60)")
    fault = play([hoarder, "@thrifty"], limits=Limits(100)).result.players[0].fault
    assert fault.kind == "memory"
    sleeper = family(tmp_path, turn="time.sleep(60)")
    player = play([sleeper, "@thrifty"], Clock(0.3, 60)).result.players[0]
    assert (player.fault.kind, player.cpu_seconds, survivors(tmp_path)) == ("timeout", None, [])


def test_without_proc_one_scan_finds_a_whole_tree(without_proc, monkeypatch):
    scans = []

    class Process:
        def __init__(self, pid, parent):
            self.pid, self.info = pid, {"ppid": parent}

    def scan(_):
        scans.append(1)
        return [Process(*each) for each in [(0, 0), (5, 1), (8, 7), (7, 5), (6, 5), (9, 1)]]

    monkeypatch.setattr("psutil.process_iter", scan)
    assert (list(tree.descendants(5)), len(scans)) == ([7, 6, 8], 1)


def test_threads_that_are_listed_as_children_make_one_process(monkeypatch):
    """As on gVisor."""
    monkeypatch.setattr(tree, "HAS_PROC", True)
    monkeypatch.setattr(tree, "threads", lambda pid: [1] if pid == 1 else [10, 11, 12])
    monkeypatch.setattr(tree, "read", lambda path: b"12 10 11" if path == "/proc/1/task/1/children" else b"")
    assert tree.descendants(1) == {10: [10, 11, 12]}


@pytest.mark.parametrize(
    ("membership", "files", "quotas"),
    [
        ("0::/a/b/c", {"a/cpu.max": "250000 100000", "a/b/c/cpu.max": "max 100000"}, [2.5]),
        ("0::/docker/hidden", {"cpu.max": "400000 100000"}, [4]),
        (
            "3:cpuset:/\n2:cpu,cpuacct:/a",
            {"cpu/a/cpu.cfs_quota_us": "300", "cpu/a/cpu.cfs_period_us": "100"},
            [3],
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, []),
    ],
)
def test_a_quota_counts_at_any_level(tmp_path, membership, files, quotas):
    for name, text in {**files, "membership": membership}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert list(quota._quotas(tmp_path / "membership", tmp_path)) == quotas


@linux_only
def test_a_quota_lowers_the_jobs_and_the_least_charge(monkeypatch):
    for module in (machine, meter):
        monkeypatch.setattr(module, "cpu_quota", lambda: 0.25)
    assert machine.cores() == 1
    assert meter.Meter(os.getpid(), TreeClock(os.getpid())).sample().crowd >= 4


@pytest.mark.parametrize("sandbox", [False, pytest.param(True, marks=linux_only)])
def test_bots_start_on_a_python_like_condas(in_fork_server, monkeypatch, sandbox):
    in_fork_server("import os; os.posix_spawn = lambda *_, **__: exec('raise NotImplementedError')")
    in_fork_server("vars(os).pop('memfd_create', None)")
    monkeypatch.delattr(os, "memfd_create", raising=False)
    played = play(["echo name; yes 1 | head -5; cat >/dev/null", "@thrifty"], limits=Limits(sandbox=sandbox))
    assert played.result.players[0].fault is None


@pytest.mark.parametrize(
    ("sabotage", "cause"),
    [
        ("import missing_module", "No module named 'missing_module'"),
        ("import os; os.fork = lambda: os.stat('/no/such')", "No such file"),
        ("from arena.process import spawn; spawn.spawn = None", "TypeError"),
        ("from arena.process import tree; tree.resident_bytes = None", "TypeError"),
        ("import os; os.chdir = lambda _: exec('raise OSError(12, os.strerror(12))')", "Cannot allocate"),
    ],
    ids=["at start", "at the fork", "at the launch", "in the match", "out of memory"],
)
def test_our_own_failure_is_an_error_and_no_result(in_fork_server, sabotage, cause):
    in_fork_server(sabotage)
    with pytest.raises(ArenaError, match=cause) as caught:
        play(["sleep 30", "@thrifty"])
    assert caught.value.exit_status == 1


@linux_only
def test_a_confined_bot_is_not_blamed_for_the_death_of_its_supervisor(monkeypatch):
    start = launcher.Launcher.start

    def start_and_kill(*arguments):
        child = start(*arguments)
        os.kill(child.supervisor.pid, 9)
        return child

    monkeypatch.setattr(launcher.Launcher, "start", start_and_kill)
    with pytest.raises(ArenaError, match="killed"):
        play(["sleep 30", "@thrifty"], limits=Limits(sandbox=True))


@linux_only
@pytest.mark.parametrize("word", ["x" * 200_000, "\0"], ids=["too long", "NUL"])
def test_a_command_that_no_sandbox_could_run_is_the_bots_fault(word):
    with launcher.Launcher(Limits(sandbox=True)) as bots:
        child = bots.start(Launch(("/bin/echo", word), "/tmp"), print)
        assert ask(child, b"", 60).line.kind == "launch"
