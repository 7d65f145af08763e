"""A contest in a game that is one file, with scores that are fractions."""

import pytest

from arena.contest.daemon import open_contest
from arena.contest.models import NewFinal, SettingsChange
from arena.contest.play import final
from arena.contest.state import game_file, settings
from arena.contest.state.contest import Shared
from arena.games.registry import open_game
from bench.contest import Daemon
from tests.contest.made_up import enter

QUARTERS = """
import arena

class Quarters(arena.State):
    def __init__(self):
        self.picks = []
    def to_move(self):
        return len(self.picks) if len(self.picks) < 2 else None
    def legal_moves(self, seat):
        return [1, 3]
    def apply(self, move):
        self.picks.append(move)
    def board(self):
        return str(self.picks)
    def scores(self):
        return [pick / 4 for pick in [*self.picks, 0, 0][:2]]
"""


@pytest.mark.slow
def test_it_runs_from_the_contests_own_copy(serve, cli, tmp_path):
    (file := tmp_path / "quarters.py").write_text(QUARTERS)
    with serve("--builtin", "@random", game=file) as daemon:
        token = daemon.enrol("Ada").token
    file.unlink()
    with Daemon(daemon.folder, "--rate", 10_000, "--turn-timeout", 500) as daemon:
        ada = daemon.visit(token)
        assert daemon.visit().get("/api/game").status_code == 401
        file.write_text(ada.get("/api/game").text)
        assert cli("new", "ada", "--game", file, "--lang", "python").returncode == 0
        done = cli("submit", "ada", "--server", daemon.url, "--token", token)
        assert done.returncode == 0, done.stdout + done.stderr
        daemon.organiser.call("POST", "/api/tournaments", rounds=2)
        standings = ada.await_state("/api/tournaments/1", "finished")["standings"]
        assert all(0.25 <= row["mean_score"] <= 0.75 and not row["faults"] for row in standings)
        assert {player["score"] for player in ada.read("/api/matches/1")["players"]} <= {0.25, 0.75}
        assert all(ada.get(path).is_success for path in ("/matches/1/", "/matches/1/feed", "/bots/ada/1"))
        (tmp_path / "1.arena").write_bytes(ada.get("/api/matches/1/record").content)
        assert cli("verify", "1.arena", "--game", file).returncode == 0


def test_an_edit_applies_at_the_next_start_but_not_to_a_final(tmp_path):
    def edited(divisor):
        (tmp_path / "quarters.py").write_text(QUARTERS.replace("/ 4", f"/ {divisor}"))
        return open_game(tmp_path / "quarters.py")

    with open_contest(Shared(tmp_path / "data")) as (_, contest), contest.db.transaction():
        settings.change(contest, SettingsChange(game=edited(4).name))
        assert "from now on" in game_file.load(contest, edited(5))[0]
        for name in "ab":
            enter(contest, name)
        final.start(contest, NewFinal())
        assert "stays" in game_file.load(contest, edited(6))[0]
        assert "/ 5" in contest.game.source


def test_the_api_runs_no_file(daemon, tmp_path):
    (tmp_path / "game.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert daemon.organiser.patch("/api/contest", json={"game": f"{tmp_path}/game.py"}).status_code == 400
    assert not (tmp_path / "ran").exists()
