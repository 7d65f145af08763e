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
@pytest.mark.parametrize(
    ("language", "source", "top", "printing"),
    [
        ("cpp", "bot.cpp", "int main() {", 'std::puts("hello"); std::fflush(stdout);'),
        ("java", "Bot.java", "main(String[] args) {", 'System.out.println("hello");'),
        ("javascript", "bot.mjs", 'small.js";', 'console.log("hello");'),
    ],
)
def test_a_print_before_the_game_connects_goes_to_stderr(cli, tmp_path, language, source, top, printing):
    require_toolchain(language)
    cli("new", "bot", "--game", ROOT / "examples/connect4.py", "--lang", language)
    file = tmp_path / "bot" / source
    file.write_text(file.read_text().replace(top, top + printing))
    done = cli("run", "./bot", "@random", "--no-timeout", "--no-replay", "--show-stderr", "--json")
    player = json.loads(done.stdout)["players"][0]
    assert (player["name"], player["fault"]) == ("bot", None) and "[0] hello" in done.stderr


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


@pytest.mark.slow
def test_cpp_is_built_again_when_a_header_in_a_folder_changes_or_a_source_goes(cli, tmp_path):
    require_toolchain("cpp")
    cli("new", ".", "--lang", "cpp")
    header, extra = tmp_path / "lib/status.hpp", tmp_path / "extra.cpp"
    header.parent.mkdir()
    header.write_text("#define STATUS 3\n")
    extra.write_text("#include <unistd.h>\nstatic int early = (_exit(5), 0);\n")
    (tmp_path / "bot.cpp").write_text('#include "lib/status.hpp"\nint main() { return STATUS; }\n')

    def status():
        return cli("-c", "make -s && build/bot", program="sh").returncode

    assert status() == 5
    extra.unlink()
    assert status() == 3
    header.write_text("#define STATUS 4\n")
    os.utime(header, (time.time() + 10,) * 2)
    assert status() == 4
