import json

import pytest

from arena.errors import UsageError
from arena.learn.graphwar import evaluation
from arena.match.config import MatchConfig


def evaluate(bot, maps, seed, **options):
    return evaluation.evaluate(MatchConfig.of("graphwar"), options, bot, maps, seed)


def test_a_command_is_measured_like_the_built_in_that_it_plays(cli):
    inside, outside = (
        json.loads(
            cli("evaluate", bot, "--game=graphwar", "--maps=150", "--seed=3", "--no-timeout", "--json").stdout
        )
        for bot in ("@locus", "arena bot locus")
    )
    assert inside | {"bot": ""} == outside | {"bot": ""}
    low, high = inside["hit_rate_interval"]
    assert 0.6 < low < inside["hit_rate"] < high < 0.95 and inside["ally_rate"] == 0


def test_hits_on_allies_are_counted_apart():
    summary = evaluate("@random", 1000, 3)
    assert 0 < summary["ally_rate"] < 0.05 and 0 < summary["hit_rate"] < 0.05


def test_a_fault_is_a_miss_and_a_broken_bot_is_given_up():
    broken = "printf 'name\\nx+\\n'; cat >/dev/null"
    summary = evaluate(broken, 2, 1)
    assert (summary["hit_rate"], summary["faults"]) == (0, 2) and "column 3" in summary["first_fault"]
    with pytest.raises(UsageError, match="failed on the first 5 maps: column 3.*arena check --game graphwar"):
        evaluate(broken, 1000, 1)


def test_the_situations_cannot_be_changed():
    with pytest.raises(UsageError, match="soldiers cannot be set"):
        evaluate("@dot", 2, 1, soldiers="6")


def test_a_builtin_is_found_without_its_sign_in_any_case(cli):
    done = cli("evaluate", "Dot", "--maps", 2, "--json")
    assert done.returncode == 0 and '"bot":"@Dot"' in done.stdout
