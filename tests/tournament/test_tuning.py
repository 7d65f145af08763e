import pytest

from arena.errors import UsageError
from arena.match.bots import BotSpec
from arena.tournament.parameters import Range, fill, parse_parameter
from arena.tournament.tuning import tune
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
    keywords = {**QUICK, "seed": 3, "trials": 16, "games": 4, "confirm": 10, "db": "run.db"}
    keywords["parameters"] = {"x": "0:100", "mood": "shy,bold"}
    entries, again = [], []
    found = tune(f"{bot} {{x}} {{mood}}", [Bidder(50, 60)], on_result=entries.append, **keywords)
    values = found.best.values
    assert values["mood"] == "bold" and 55 <= values["x"] <= 85
    assert (found.best.command, found.best.matches, len(found.trials)) == (
        f"./bot {values['x']} bold",
        10,
        16,
    )
    assert not {entry.result.seed for entry in entries[-10:]} & {entry.result.seed for entry in entries[:-10]}
    assert tune(f"{bot} {{x}} {{mood}}", [Bidder(50, 60)], on_result=again.append, **keywords) == found
    assert again == entries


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
