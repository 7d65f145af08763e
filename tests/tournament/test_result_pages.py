"""The pages of each kind of run can be made at every moment of it."""

import re
from pathlib import Path

import pytest

import arena
from arena.viewer.results.pages import ResultPages
from tests.tournament.bots import QUICK, script

RUNS = {
    "tournament": lambda bot, **run: arena.run_tournament(
        [f"{bot} 1", f"{bot} 2", "@random"], rounds=1, **run
    ),
    "compare": lambda bot, **run: arena.compare(f"{bot} 2", "@random", games=4, **run),
    "field": lambda bot, **run: arena.compare(f"{bot} 2", f"{bot} 1", against=["@random"], games=4, **run),
    "tune": lambda bot, **run: arena.tune(
        f"{bot} {{x}}", ["@random"], parameters={"x": "1:9"}, trials=2, games=2, confirm=2, by="score", **run
    ),
}


@pytest.mark.parametrize("kind", RUNS)
def test_a_run_can_be_shown_after_each_match(kind):
    shown = []

    def look(_):
        pages = ResultPages(Path("run.sqlite"))
        shown.append(re.search("<h1.*?>(.*)</h1>", pages.page({}))[1])
        assert "Losses, worst first" in pages.page({"bot": "@random"})

    RUNS[kind](script("bot"), db="run.sqlite", on_result=look, **QUICK)
    first, last = {"tournament": ["Leaderboard"] * 2, "tune": ["No answer", "The best"]}.get(
        kind, ["Undecided"] * 2
    )
    assert shown[0].startswith(first) and shown[-1].startswith(last)
