import json
import os
import pty
import subprocess

import pytest

SMALL = ["--width", 8, "--height", 8, "--turn-limit", 10, "--seed", 1, "--turn-timeout", 60]

CODE = """
import arena
from arena.games.catan import Player

print("loading")

class Nth(Player):
    def __init__(self, n=0):
        self.n = n

    def decide(self, view, actions):
        return actions[self.n % len(actions)]

class Points(arena.Hook):
    def before_all(self):
        self.seen = self.reported = 0

    def after(self, match, result):
        self.seen += sum(standing.score for standing in match.standings())
        self.reported += sum(player.score for player in result.players)

    def after_all(self):
        print("points", self.seen, self.reported)
"""


def test_a_batch_prints_a_summary_with_a_bots_name_made_safe(cli):
    done = cli("run", "@idle", "echo hi # \x1b[31m", "--games", 4, "--jobs", 1, *SMALL)
    assert (done.returncode, done.stderr) == (0, "")
    assert "4 matches on 2 seeds" in done.stdout and "100.0% (34.2% to 100.0%)" in done.stdout
    assert "4 crash" in done.stdout and "\x1b" not in done.stdout


def test_json_is_one_line_a_match_and_nothing_else(cli, tmp_path):
    done = cli("run", "@idle", "@random", "--games", 4, "--jobs", 2, "--json", *SMALL)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["players"][0]["command"] for line in lines] == ["@idle", "@random"] * 2
    assert all((tmp_path / line["replay"]).is_file() for line in lines)
    assert "Win rate" in done.stderr


def test_a_terminal_gets_a_progress_bar(cli):
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "wb") as stderr:
        flags = {"capture_output": False, "stdout": subprocess.PIPE, "stderr": stderr}
        cli("run", "@idle", "@random", "--games", 2, "--jobs", 1, *SMALL, **flags)
        assert b"0/2" in shown.read(4096)


def test_a_users_players_and_hooks_give_the_same_totals_for_any_jobs(cli, tmp_path):
    (tmp_path / "code.py").write_text("\ufeff" + CODE, newline="\r\n")
    flags = ["--game", "catan", "--code", "code.py", "--games", 6, "--seed", 1, "--no-replay", "--json"]
    totals = []
    for jobs in (1, 2):
        done = cli("run", "@Nth:1", "@random", "--turn-limit", 60, "--jobs", jobs, *flags)
        points = sum(p["score"] for line in done.stdout.splitlines() for p in json.loads(line)["players"])
        assert f"points {points} {points}\n" in done.stderr
        totals.append(points)
    assert totals[0] == totals[1] > 0


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import arena\n1 / 0", "code.py, line 2: ZeroDivisionError"),
        ("def (", "SyntaxError"),
        ("x = 1", "defines no subclass of arena.Hook"),
        (CODE.replace("n=0", "n"), "cannot create Nth()"),
    ],
)
def test_a_bad_code_file_is_named(cli, tmp_path, source, message):
    (tmp_path / "code.py").write_text(source)
    done = cli("run", "@Nth", "@random", "--game", "catan", "--code", "code.py", "--games", 2)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_batch_of_built_ins_imports_nothing_heavy(cli):
    env = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    flags = ["--game", "catan", "--games", 2, "--jobs", 1, "--no-replay"]
    done = cli("run", "@random", "@random", *flags, env=env)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "arena.tournament.batch" in imported
    assert not imported & {"numpy", "trio", "sqlite3", "multiprocessing", "cloudpickle"}
