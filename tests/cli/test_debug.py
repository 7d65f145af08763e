"""`arena debug` with a debugger, and where a Python bot's prints go."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import arena

BOT = """\
import pdb
from arena_sdk.halite import Game
game = Game.init("bot")
while game.next_turn():
    seen = game.turn * 100
    {statement}
    game.note("a note")
    print("printed on", game.turn)
    game.end_turn()
"""


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    folder = tmp_path_factory.mktemp("record")
    return arena.run(["@idle", "@idle"], width=8, height=8, turn_limit=4, replay_directory=folder).replay


@pytest.fixture
def debug(cli, record, tmp_path):
    def run(statement, commands, *flags):
        (tmp_path / "bot.py").write_text(BOT.format(statement=statement))
        return cli("debug", record, *flags, "--", "python", "bot.py", input=commands)

    return run


@pytest.mark.parametrize("call", ["breakpoint()", "pdb.set_trace()"])
def test_a_breakpoint_opens_pdb_and_the_match_goes_on(debug, call):
    done = debug(f"if game.turn == 2: {call}", "p seen + 1\nc\n")
    assert (done.returncode, done.stdout) == (0, "All 4 replies are the same as in the record.\n")
    assert "(Pdb) 201\n" in done.stderr and "printed on 4" in done.stderr
    assert "@arena" not in done.stderr


def test_turn_stops_after_the_frame_and_skips_earlier_breakpoints(debug):
    done = debug("if game.turn < 3: breakpoint()", "p game.turn, seen\nc\n", "--turn", 3)
    assert done.returncode == 0
    assert re.findall(r"\(Pdb\) (.*)", done.stderr) == ["(3, 200)", ""]
    assert "-> seen = game.turn * 100" in done.stderr


def test_pdb_plays_on_at_the_end_of_input_and_quits_quietly(debug):
    assert debug("breakpoint()", "").returncode == 0
    quitted = debug("breakpoint()", "q\n")
    assert (quitted.returncode, quitted.stdout, "Traceback" in quitted.stderr) == (130, "", False)


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
def test_a_breakpoint_does_nothing_in_the_sandbox(debug):
    done = debug("breakpoint()", "q\n", "--sandbox")
    assert (done.returncode, "Pdb" in done.stderr) == (0, False)


def test_another_language_waits_for_its_debugger(record):
    bot = "echo name; yes '' | head -4; exec cat >/dev/null"
    command = ["arena", "debug", record, "--turn", "2", "--", bot]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as debugging:
        pid = re.fullmatch(
            r"Stopped before turn 2. The bot is process (\d+).\n", debugging.stderr.readline()
        )[1]
        assert psutil.Process(int(pid)).name() == "cat"
        assert debugging.communicate("\n", timeout=60)[0].startswith("All 4 replies")


def test_a_turn_that_never_comes_is_refused(debug):
    done = debug("pass", "", "--turn", 5)
    assert (done.returncode, "last asked on turn 4" in done.stderr) == (2, True)


def test_prints_and_a_profile_reach_the_record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(BOT.format(statement="pass"))
    result = arena.run(["python -m cProfile bot.py", "@idle"], turn_limit=2, replay_directory="replays")
    record = arena.load(result.replay)
    assert record.steps[1].replies[0].stderr.startswith("printed on 2\n")
    assert "function calls" in record.stderr[0] and not list(tmp_path.glob("*.log"))


def test_a_glob_of_several_records_is_not_taken_for_the_bot(cli, record):
    done = cli("debug", record, record, "--", "python", "bot.py")
    assert (done.returncode, "give one record" in done.stderr) == (2, True)


def test_the_bots_manifest_names_the_game_file_but_not_for_the_sandbox(cli, tmp_path):
    game = shutil.copy(Path(__file__).parents[2] / "examples/connect4.py", tmp_path)
    cli("new", "bot", "--game", "connect4.py")
    record = arena.run([tmp_path / "bot", "@random"], game, turn_limit=2, replay_directory=tmp_path).replay
    assert cli("debug", record, "--", "./bot").stdout.startswith("All 1 replies")
    assert "if you trust that file" in cli("debug", record, "--sandbox", "--", "./bot").stderr


def test_a_failure_at_the_start_is_on_no_turn(cli, record):
    done = cli("debug", record, "--", "exit 3")
    assert done.stdout.startswith("The bot failed before it sent its name: crash: it exited with status 3")
