"""Every starter, from `arena new` to real matches."""

import json
import os
import shlex
import time

import pytest

from tests.sdk.toolchains import ROOT, STARTERS, require_toolchain


def test_every_game_has_a_starter_in_every_language():
    languages = ("python", "rust", "cpp", "javascript", "java")
    pairs = [(game, language) for game in ("halite", "catan", "graphwar", "small") for language in languages]
    assert sorted([*pairs, ("catan", "shell")]) == STARTERS


@pytest.mark.slow
@pytest.mark.parametrize(("game", "language"), [pair for pair in STARTERS if pair[0] != "small"])
def test_the_printed_command_wins(cli, game, language):
    require_toolchain(language)
    program, *play = shlex.split(cli("new", "my bot", "--game", game, "--lang", language).stdout)
    flags = ["--games", 4, "--jobs", 1, "--seed", 1, "--memory", 512, "--no-timeout", "--no-replay", "--json"]
    done = cli(*play, *flags, program=program)
    assert done.returncode == 0, done.stderr
    tables = [json.loads(line)["players"] for line in done.stdout.splitlines()]
    assert [player["fault"] for table in tables for player in table] == [None] * 8
    losers = [player["name"] for table in tables for player in table if player["rank"] == 2]
    assert losers.count("random") >= 3
    assert {player["name"] for player in tables[0]} == {"my-bot", "random"}


@pytest.mark.slow
@pytest.mark.parametrize("language", [language for game, language in STARTERS if game == "small"])
def test_one_starter_plays_any_small_game(cli, language):
    require_toolchain(language)
    made = cli("new", "bot", "--game", ROOT / "examples/connect4.py", "--lang", language)
    program, *play = shlex.split(made.stdout)
    bids = ["run", "--game", ROOT / "examples/bids/bids.py", "./bot", "@thrifty", "@thrifty"]
    for words in (play, bids):
        done = cli(
            *words, "--games", 3, "--jobs", 1, "--no-timeout", "--no-replay", "--json", program=program
        )
        tables = [json.loads(line)["players"] for line in done.stdout.splitlines()]
        assert len(tables) == 3 and not any(player["fault"] for table in tables for player in table), done


@pytest.mark.slow
@pytest.mark.parametrize(("language", "source"), [("cpp", "bot.cpp"), ("java", "Bot.java")])
def test_a_build_runs_again_only_after_a_change(cli, tmp_path, language, source):
    require_toolchain(language)
    build = json.loads(cli("new", ".", "--lang", language, "--json").stdout)["build"]

    def built():
        assert cli("-c", build, program="sh").returncode == 0
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("build/**/*")}

    assert built() == built() != {}
    (tmp_path / source).write_text("broken")
    later = time.time() + 10
    os.utime(tmp_path / source, (later, later))
    assert [cli("-c", build, program="sh").returncode != 0 for _ in range(2)] == [True, True]
