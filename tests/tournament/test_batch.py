import json
import os
from collections import Counter
from pathlib import Path

import psutil
import pytest

from arena.errors import ArenaError, UsageError
from arena.match.records import load
from arena.match.watchers import Hook
from arena.tournament.batch import Extractor, Interrupted, run_batch
from tests.tournament.bots import QUICK, Bidder, script

NOISY = [Bidder(0, 50), Bidder(5, 50), Bidder(10, 50)]


def play(bots, games, **keywords):
    results = []
    summary = run_batch(bots, games=games, on_result=results.append, **{"seed": 1, **QUICK, **keywords})
    return summary, results


def seatings(results):
    return [(result.seed, [(player.name, player.score) for player in result.players]) for result in results]


def test_each_seed_is_played_from_every_rotation():
    summary, results = play(NOISY, 14)
    assert list(Counter(result.seed for result in results).values()) == [3, 3, 3, 3, 2]
    assert len({result.players[0].name for result in results[:3]}) == 3
    assert (summary.matches, summary.seeds) == (14, 5)


def test_copies_of_one_bot_do_not_play_a_game_twice():
    _, results = play(["@random"] * 4, 8)
    assert len({result.seed for result in results}) == 8


def test_the_summary_follows_each_bot_from_seat_to_seat():
    summary, results = play(NOISY, 300)
    for bot in summary.bots:
        own = [(p, r) for r in results for p in r.players if p.name == bot.name]
        firsts = [sum(other.rank == 1 for other in result.players) for p, result in own if p.rank == 1]
        assert (bot.wins, bot.draws) == (firsts.count(1), len(firsts) - firsts.count(1))
        assert bot.rank.value == pytest.approx(sum(player.rank for player, _ in own) / 300)
        assert bot.score.value == pytest.approx(sum(player.score for player, _ in own) / 300)
        assert bot.win_rate.low < bot.wins / 300 < bot.win_rate.high
    assert summary.bots[2].win_rate.low > summary.bots[0].win_rate.high


class Counting(Hook):
    def before_all(self):
        self.calls = ["before_all"]

    def before(self, match, result):
        self.calls.append(("before", match.played))

    def step(self, match, step):
        self.calls.append((match.played, [reply.text for reply in step.replies]))

    def after(self, match, result):
        self.calls.append((match.points, result.seed))

    def after_all(self):
        self.calls.append("after_all")


def test_results_hooks_and_products_are_the_same_for_any_number_of_jobs():
    runs = []
    for jobs in (1, 3):
        hook, products = Counting(), []
        extractor = Extractor(lambda fixture, played: (fixture.number, os.getpid()), products.append)
        _, results = play(NOISY, 150, jobs=jobs, hooks=[hook], extractors=[extractor])
        assert [number for number, _ in products] == list(range(150))
        assert ({pid for _, pid in products} == {os.getpid()}) == (jobs == 1)
        runs.append((seatings(results), hook.calls))
    assert runs[0] == runs[1]
    calls = runs[0][1]
    assert (calls[:2], calls[-1], len(calls)) == (["before_all", ("before", 0)], "after_all", 2 + 150 * 5)
    assert [calls[index][0] for index in (2, 3, 4)] == [0, 1, 2]
    assert calls[5] == ([player.score for player in results[0].players], results[0].seed)


class Ends(Hook):
    def before_all(self):
        self.seen = []

    def before(self, match, result):
        self.seen.append((match.turn(), match.scene(), result.seed))

    def after(self, match, result):
        self.seen.append((match.turn(), match.standings(), match.game.events(0)))


class EndsAndSteps(Ends):
    def step(self, match, step):
        pass


@pytest.mark.parametrize("jobs", [1, 2])
def test_hooks_without_steps_see_the_same_starts_and_ends(jobs):
    quick, full = Ends(), EndsAndSteps()
    for hook in (quick, full):
        run_batch(["@random", "@W"], "catan", games=4, seed=1, jobs=jobs, turn_limit=40, hooks=[hook])
    assert len(quick.seen) == 8 and quick.seen == full.seen


def test_a_bot_that_stays_is_never_given_a_seed_twice():
    bot = script("bot", opening='echo "$$" >> starts')
    _, results = play([bot, "@random"], 12)
    pids = Path("starts").read_text().split()[1:]
    assert len(set(pids)) < 12
    assert len({(pid, result.seed) for pid, result in zip(pids, results, strict=True)}) == 12


def test_faults_times_and_metrics_are_summed_up():
    metric = json.dumps({"metric": "depth", "value": 4})
    summary, _ = play([script("good", turn=f"echo '@arena {metric}' >&2"), script("bad", "nonsense")], 4)
    good, bad = summary.bots
    assert (good.wins, good.faults, good.metrics) == (4, {}, {"depth": 4})
    assert (bad.faults, bad.metrics) == ({"protocol": 4}, {})
    assert 0 < good.time_ms.mean <= good.time_ms.max


def test_records_come_back_from_workers_and_nothing_is_left_running():
    process = psutil.Process()
    before = process.children(recursive=True), process.num_fds()
    _, results = play([script("bot"), "@random"], 4, jobs=2, replay_directory="out")
    assert [load(result.replay).result.seed for result in results] == [result.seed for result in results]
    assert set(process.children(recursive=True)) <= set(before[0]) and process.num_fds() <= before[1]


def test_a_typo_stops_the_batch_before_any_match():
    with pytest.raises(UsageError, match="missing"):
        run_batch(["./missing", "@random"], games=4, on_result=pytest.fail, **QUICK)


def test_an_interrupt_carries_the_summary_so_far():
    def interrupt(result):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        run_batch(NOISY, games=10, on_result=interrupt, **QUICK)
    assert caught.value.summary.matches == 1


def test_a_player_that_raises_in_a_worker_is_quoted():
    with pytest.raises(ArenaError, match="ZeroDivisionError"):
        play([lambda coins, luck: 1 // 0, "@random"], 2, jobs=2)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"games": 0}, "at least 1"),
        ({"jobs": 0}, "jobs must be"),
        ({"disk_budget": float("nan")}, "disk budget"),
        ({"jobs": 1024, "pin": True}, "pin"),
        ({"colour": "red"}, "no bids option 'colour'"),
    ],
)
def test_a_wrong_call_is_named(keywords, message):
    with pytest.raises(UsageError, match=message):
        run_batch(NOISY, **{**QUICK, "games": 2, **keywords})
