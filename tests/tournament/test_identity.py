import os
from pathlib import Path

import pytest

from arena.errors import UsageError
from arena.match.bots import BotSpec
from arena.process.limits import Limits
from arena.runner.versions import Versions
from arena.tournament.bot_file import read_bot_file

FILES = "bot|my bot|a/main.py|a/run|pkg/__main__.py|out/Main.class|out/Util.class|bot.log|w/1.bin|script"


@pytest.fixture(autouse=True)
def files(in_an_empty_folder):
    for name in FILES.split("|"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("text")
    os.chmod("bot", 0o755)


@pytest.mark.parametrize(
    ("command", "hashed"),
    [
        ("./bot", ["bot"]),
        ("my bot", ["my bot"]),
        ("./bot --trace bot.log 2>>bot.log", ["bot"]),
        ("DEPTH=2 python3 -u a/main.py", ["a/main.py"]),
        ("cd a && exec ./run", ["a/run", "a/main.py"]),
        ("nice ./bot", ["bot"]),
        ("sh script", ["script"]),
        ("python3 -m pkg", ["pkg/__main__.py"]),
        ("java -cp out Main", ["out/Main.class", "out/Util.class"]),
        ("@random", []),
    ],
)
def test_a_command_is_identified_by_its_programs_and_not_by_its_logs(command, hashed):
    assert list(Versions(Limits()).fix(BotSpec(command)).identity) == hashed


def test_declared_files_count():
    assert list(Versions(Limits()).fix(BotSpec("./bot", files=("w",))).identity) == ["bot", "w/1.bin"]
    with pytest.raises(UsageError, match="match nothing"):
        Versions(Limits()).fix(BotSpec("./bot", files=("weights/*",)))


def test_a_file_of_bots_is_relative_to_its_file_however_it_was_saved():
    text = """\ufeff[[Bots]]\r\nName = "one"\r\nCommand = "python3 main.py"\r\n
    [[Bots]]\r\ncommand = "./bot"\r\nfolder = ".."\r\nenvironment = { Depth = 2 }\r\n
    [[Bots]]\r\ncommand = "run"\r\n[[options]]\r\nwidth = 32\r\n"""
    Path("a/pool.toml").write_text(text)
    listed = read_bot_file("a/pool.toml")
    assert [list(Versions(Limits()).fix(bot).identity) for bot in listed.bots] == [
        ["a/main.py"],
        ["$Depth", "bot"],
        ["a/run", "a/main.py"],
    ]
    assert listed.bots[2].name == "run", "the command as it stands in the file"
    assert (listed.bots[0].name, listed.bots[1].env, listed.option_sets) == (
        "one",
        {"Depth": "2"},
        [{"width": 32}],
    )


def test_a_file_of_bots_names_a_folder_with_arguments():
    Path("a/pool.toml").write_text('[[bot]]\ncommand = "../pkg 30"')
    Path("pkg/bot.toml").write_text('run = "python3 ."')
    assert read_bot_file("a/pool.toml").bots[0].bot_folder().run_command() == "python3 . 30"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "missing required field `bot`"),
        ("[[bot]]\ncomand = 'x'", "unknown field `comand`"),
        ("[[bot]\n", "line 1"),
        ("[[bot]]\nname = 'a'\ncommand = 'x'\n" * 2, "two bots are named 'a'"),
    ],
)
def test_a_bad_file_of_bots_is_named(text, message):
    Path("pool.toml").write_text(text)
    with pytest.raises(UsageError, match=f"pool.toml: .*{message}"):
        read_bot_file("pool.toml")
