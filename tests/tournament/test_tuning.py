import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from arena.errors import UsageError
from arena.match.bots import BotSpec
from arena.stats.blas import one_thread
from arena.stats.optimiser import Optimiser
from arena.store.database import Store
from arena.tournament.parameters import Range, Space, fill, parse_parameter
from arena.tournament.tuning import stored_tuning, tune
from tests.tournament.bots import QUICK, Bidder, essence, script


@pytest.mark.parametrize(
    ("text", "parameter"),
    [
        ("0.1:2", Range(0.1, 2)),
        (" -3 : 8 ", Range(-3, 8)),
        ("1e-3:1:LOG", Range(0.001, 1, True)),
        ("a, b,c,", ("a", "b", "c")),
    ],
)
def test_parameters_are_read(text, parameter):
    assert parse_parameter("x", text) == parameter


@pytest.mark.parametrize("text", ["", "5", "2:1", "a:b", "0:1:log", "1:2:3", "0:inf", "nan:1"])
def test_a_bad_range_is_named(text):
    with pytest.raises(UsageError, match=f"x={text}: "):
        parse_parameter("x", text)


def test_a_value_stays_one_word_and_the_shell_keeps_its_own_braces():
    bot = fill(BotSpec("./bot {style} ${HOME}", env={"N": "{n}"}), {"style": "a; b", "n": 2})
    assert (bot.command, bot.env) == ("./bot 'a; b' ${HOME}", {"N": "2"})


@pytest.mark.parametrize(("command", "message"), [("./bot", "has no {x}"), ("./bot {x} {y}", "--param y=")])
def test_the_command_and_the_parameters_must_agree(command, message):
    with pytest.raises(UsageError, match=message):
        tune(command, ["@random"], parameters={"x": "1:5"}, **QUICK)


def test_it_finds_the_peak_confirms_it_on_fresh_seeds_and_resumes():
    # The bid peaks at x = 70, and only with the right mood.
    bot = script(
        "bot", "$((n < 0 ? 0 : n))", start='n=$((100 - ($1 - 70) * ($1 - 70) / 20)); [ "$2" = bold ] || n=0'
    )
    keywords = {**QUICK, "seed": 3, "trials": 30, "games": 2, "confirm": 10, "db": "run.db"}
    keywords["parameters"] = {"x": "0:100", "mood": "shy,bold"}
    entries, again = [], []
    found = tune(f"{bot} {{x}} {{mood}}", [Bidder(50, 60)], on_result=entries.append, **keywords)
    values = found.best.values
    assert values["mood"] == "bold" and 50 <= values["x"] <= 90
    assert (found.best.command, found.best.matches, len(found.trials)) == (
        f"./bot {values['x']} bold",
        10,
        30,
    )
    assert not {entry.result.seed for entry in entries[-10:]} & {entry.result.seed for entry in entries[:-10]}
    assert tune(f"{bot} {{x}} {{mood}}", [Bidder(50, 60)], on_result=again.append, **keywords) == found
    assert again == entries


def test_thirty_parameters_and_a_choice_are_found_through_noise():
    rng, optimiser = np.random.default_rng(1), Optimiser([0] * 30 + [3])
    best, points, results = rng.uniform(-0.7, 0.7, 30), [], []
    for number in range(600):
        if optimiser.is_due(number):
            with one_thread():
                optimiser.fit(points, results)
        points.append(point := optimiser.suggest(number))
        results.append(rng.normal() + (point[30] == 2) - np.sum((point[:30] - best) ** 2))
    assert optimiser.peak[30] == 2 and np.sum((optimiser.peak[:30] - best) ** 2) < np.sum(best**2) / 5


@pytest.mark.parametrize("text", ["-3:8", "0.001:10:log", "1:1000:log", "0.5:0.6"])
def test_a_point_and_its_values_agree(text):
    space = Space({"x": text, "mood": "a,b"})
    for place in (-1, 0.5, 1):
        assert space.point(space.values([1, place])) == pytest.approx([1, place], abs=0.1)


def test_by_score_it_climbs_against_unequal_opponents_and_options_and_shuns_a_crash():
    bot = script("bot", turn='[ "$1" -lt 90 ] || exit 1')
    keywords = {**QUICK, "seed": 1, "trials": 24, "games": 2, "confirm": 8, "by": "score"}
    keywords |= {"option_sets": [{"turn_limit": 2}, {"turn_limit": 9}], "on_result": (entries := []).append}
    best = tune(f"{bot} {{x}}", [Bidder(0, 100), Bidder(30, 100)], parameters={"x": "0:100"}, **keywords).best
    assert 50 < best.values["x"] < 90 and not best.faults
    assert len({(min(entry.lineup), entry.result.turns) for entry in entries[-8:]}) == 4


def test_a_tuning_from_the_first_release_is_read_and_resumed_with_its_play_off():
    with closing(sqlite3.connect("old.db")) as connection:
        connection.executescript(Path(__file__).with_name("tuning-1.sql").read_text())
    with Store("old.db") as store:
        read, before = stored_tuning(store), list(map(essence, store))
    assert (read.best.command, read.best.matches, len(read.trials)) == ("@random:2", 2, 5)
    entries, keywords = [], {"parameters": {"x": "1:9"}, "confirm": 4, "jobs": 1, "db": "old.db"}
    found = tune("@random:{x}", ["@random", "@thrifty"], "bids", on_result=entries.append, **keywords)
    assert (found.trials, found.best.command, found.best.matches) == (read.trials, "@random:2", 4)
    assert list(map(essence, entries[:-2])) == before


@pytest.mark.slow
def test_the_search_is_the_same_for_any_number_of_jobs():
    runs = [[], []]
    for jobs, entries in enumerate(runs, 1):
        keywords = {**QUICK, "seed": 1, "trials": 14, "games": 2, "confirm": 2, "jobs": jobs}
        tune(
            script("bot") + " {x}",
            [Bidder(0, 100)],
            parameters={"x": "0:100"},
            on_result=entries.append,
            **keywords,
        )
    one, two = ([(essence(e), [player.command for player in e.result.players]) for e in run] for run in runs)
    assert one == two
