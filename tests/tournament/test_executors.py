import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from arena.match.bots import specs_of
from arena.match.config import MatchConfig
from arena.match.referee import Referee
from arena.runner import machine
from arena.runner.executor import InProcess
from arena.runner.pool import ProcessPool
from arena.runner.runner import WORKER_DIED, Runner
from arena.runner.settings import RunSettings
from arena.runner.tasks import MatchRequest, Task, Wanted
from arena.tournament.batch import run_batch
from tests.match.bots import is_running, wait_until
from tests.tournament.bots import QUICK, Bidder, Killer, script

STALLED = "the machine stalled"


def request(number, bots):
    return MatchRequest(number, MatchConfig.of("bids", turn_timeout=60), specs_of(bots), number)


def play(executor, *tables):
    with Runner(executor) as runner:
        runner._task_size = len(tables)  # so that they share a task
        requests = [request(number, bots) for number, bots in enumerate(tables)]
        return [outcome for run in runner.in_order(requests) for outcome in run]


@pytest.mark.parametrize(("disturbances", "reason"), [(2, None), (3, STALLED)])
def test_a_disturbed_match_is_played_again_at_most_twice(monkeypatch, disturbances, reason):
    real, attempts = Referee.play, []

    def overloaded(*arguments, **keywords):
        attempts.append(played := real(*arguments, **keywords))
        played.disturbed = STALLED if len(attempts) <= disturbances else ""
        return played

    monkeypatch.setattr(Referee, "play", overloaded)
    (outcome,) = play(InProcess(), ["@random", "@thrifty"])
    assert (len(attempts), outcome.attempts, outcome.unscored) == (3, 3, reason)
    assert len(outcome.result.players) == (0 if reason else 2)


def test_a_dead_workers_match_is_played_again_and_its_bots_die():
    (outcome,) = play(ProcessPool(1), [script("bot", start='sleep 300 & echo "$$ $!" >> pids'), Killer(1)])
    assert (outcome.attempts, [player.rank for player in outcome.result.players]) == (2, [2, 1])
    pids = [int(pid) for pid in Path("pids").read_text().split()]
    assert len(pids) == 4
    wait_until(lambda: not any(map(is_running, pids)))


def test_a_match_that_always_kills_its_worker_goes_unscored_alone():
    healthy, deadly = play(ProcessPool(1), [Bidder(1), Bidder(2)], [Bidder(1), Killer(99)])
    assert (healthy.unscored, deadly.unscored, Path("kills").read_text()) == (None, WORKER_DIED, "xxx")


def test_closing_a_pool_ends_a_match_that_would_go_on():
    bot = script("bot", turn='echo "$$" > thinking.part; mv thinking.part thinking; sleep 300')
    with closing(ProcessPool(1)) as pool:
        pool.start(Task([request(0, [bot, "@random"])], Wanted()))
        wait_until(Path("thinking").exists)
    wait_until(lambda: not is_running(int(Path("thinking").read_text())))


@pytest.mark.parametrize(("processes", "jobs"), [(0, 8), (1, 8), (2, 4), (3, 2)])
def test_by_default_each_thinking_bot_has_a_core(monkeypatch, processes, jobs):
    monkeypatch.setattr(machine, "cores", lambda: 8)
    settings = RunSettings.of("bids", {"init_timeout": 60})
    bots = [script("bot")] * processes + ["@random"] * (3 - processes)
    with (
        settings.versions() as versions,
        settings.open_runner(versions, specs_of(bots), 3, [settings.config]) as runner,
    ):
        assert runner.executor.capacity == jobs


@pytest.mark.skipif(sys.platform != "linux", reason="pinning needs Linux")
def test_pinned_bots_stay_on_the_cores_of_their_job():
    cpus = os.sched_getaffinity(0)
    jobs = min(2, len(cpus))
    bot = script("bot", opening="env -u OMP_NUM_THREADS nproc >> cores")
    run_batch([bot, "@random"], games=4, **{**QUICK, "jobs": jobs, "pin": True})
    assert Path("cores").read_text().split()[1:] == [str(len(cpus) // jobs)] * 4


@pytest.mark.parametrize(("limit", "status"), [("-n 40", 2), ("-Sn 40", 0)])
def test_the_descriptor_limit_is_raised_or_the_run_refused(limit, status):
    command = f"ulimit {limit}; exec arena tournament --game bids --rounds 1 {script('bot')} @random"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (done.returncode, "ulimit -n" in done.stderr) == (status, status == 2)
