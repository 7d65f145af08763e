"""The commands in unkind surroundings: no room, no stream, no locale, and Ctrl-C at the worst moment."""

import json
import os
import sys

import pytest

import arena
from arena.cli.output import print_table
from arena.games.registry import find_game
from arena.kits.starter import write_starter
from tests.match.bots import files_limited_to

SMALL = "--width 8 --height 8 --turn-limit 3"


@pytest.mark.parametrize("module", ["arena.cli.main", "arena.cli.halite.main"])
def test_ctrl_c_during_the_imports_is_quiet(cli, module):
    code = f"""
import sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == "msgspec":
        raise KeyboardInterrupt
sys.addaudithook(interrupt)
from {module} import main
main()
"""
    done = cli("-c", code, "games", program=sys.executable)
    assert (done.returncode, done.stderr) == (130, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["arena games", "arena --version", "halite --print-constants"])
def test_a_full_stdout_is_one_line_and_status_1(cli, command):
    done = cli("-c", f"unset PYTHONUNBUFFERED; {command} >/dev/full", program="sh")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "No space left" in done.stderr


def test_halite_plays_with_its_streams_closed(cli):
    assert cli("-c", f"halite @idle {SMALL} >&- 2>&-", program="sh").returncode == 0


def test_a_name_need_not_fit_the_locale(cli):
    done = cli(
        "run", "echo 耗; cat >&2", "--turn-timeout", 0.01, env={**os.environ, "PYTHONIOENCODING": "latin-1"}
    )
    assert done.returncode == 0 and "\\u8017" in done.stdout


def test_columns_line_up_beside_wide_letters(capsys):
    print_table(("Name", "N"), [("耗陛表", 1), ("e\u0301", 2)])
    assert capsys.readouterr().out.splitlines() == ["Name    N", "耗陛表  1", "e\u0301       2"]


def test_a_batch_goes_on_when_its_records_cannot_be_written(cli, tmp_path):
    (tmp_path / "taken").touch()
    done = cli("run", "@idle", "@random", *SMALL.split(), "--games", 4, "-j", 1, "--json", "-i", "taken")
    assert done.returncode == 0
    assert [json.loads(line)["replay"] for line in done.stdout.splitlines()] == [None] * 4
    assert done.stderr.count("warning: cannot write to the folder taken") == 1


def test_a_starter_that_does_not_fit_leaves_nothing_in_the_way(tmp_path):
    with files_limited_to(4000), pytest.raises(OSError):
        write_starter(tmp_path, find_game("halite"), "python")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_database_in_a_read_only_folder_is_read_without_writing(tmp_path, monkeypatch):
    db = tmp_path / "odd ?#%20 name" / "pool.sqlite"
    arena.run_tournament(["@idle", "@random"], rounds=1, jobs=1, db=db, width=8, height=8, turn_limit=3)
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    with arena.Store(db) as store:
        assert store.count() == 2
        assert list(db.parent.iterdir()) == [db]


def test_a_python_bot_plays_on_when_its_log_cannot_be_written(tmp_path):
    (tmp_path / "bot.py").write_text("""
import os, numpy
from arena_sdk.halite import Game
os.mkdir("gone"), os.chdir("gone"), os.rmdir("../gone")
game = Game.init("printer")
while game.next_turn():
    print("thinking")
    game.metric("ships", numpy.int64(3))
    game.end_turn()
""")
    bot = arena.Bot("python bot.py", folder=str(tmp_path))
    result = arena.run([bot], turn_limit=1, turn_timeout=None, init_timeout=None, replay_directory=tmp_path)
    reply = arena.load(result.replay).steps[0].replies[0]
    assert (reply.fault, reply.stderr, reply.metrics) == (None, "thinking\n", {"ships": 3})


def test_accents_work_in_an_ascii_locale(cli, tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/día.sh").write_text("exec arena bot idle")
    (tmp_path / "bot/bot.toml").write_text('name = "día"\nrun = "sh día.sh"', encoding="utf-8")
    (tmp_path / "pool.toml").write_text('[[bot]]\nname = "año"\ncommand = "bot"', encoding="utf-8")
    ascii_only = {**os.environ, "LC_ALL": "POSIX", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    flags = ["--rounds", 1, "--jobs", 2, "--turn-limit", 1, "--width", 8, "--height", 8, "--no-timeout"]
    done = cli("tournament", "pool.toml", "@idle", *flags, env=ascii_only, encoding="utf-8")
    assert (done.returncode, "año" in done.stdout, "crash" in done.stdout) == (0, True, False), done.stderr
