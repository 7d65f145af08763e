"""Every way in takes the same settings, and checks them alike."""

import threading
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.games.catan import Player
from arena.match.config import MatchConfig
from arena.match.referee import Referee

SMALL = {"width": 8, "height": 8, "turn_limit": 2}
WAYS = {
    "run": lambda bots, **keywords: arena.run(bots, **keywords),
    "batch": lambda bots, **keywords: arena.run_batch(bots, games=2, jobs=1, **keywords),
    "tournament": lambda bots, **keywords: arena.run_tournament(bots, rounds=1, jobs=1, **keywords),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"memory": -1}, "memory limit must be from 1"),
        ({"memory": "512"}, "memory must be a number"),
        ({"turn_timeout": 0}, "above 0"),
        ({"time_bank": float("nan")}, "time bank"),
        ({"runtimes": ["nowhere"]}, "runtime nowhere was not found"),
        ({"turn_timout": 1}, "no halite option 'turn_timout'"),
    ],
)
def test_a_bad_setting_is_refused_before_any_match(way, keywords, cause):
    with pytest.raises(arena.UsageError, match=cause):
        way(["@idle", "@random"], **SMALL, **keywords)


@pytest.mark.parametrize("runtimes", [["rt"], [Path("rt")], "rt", Path("rt")])
def test_settings_are_taken_in_every_usual_form(runtimes):
    Path("rt").mkdir()
    config = MatchConfig.of(memory=512.0, turn_timeout=np.float32(0.5), runtimes=runtimes)
    assert (repr(config.limits.memory_mb), config.clock.turn_timeout) == ("512", 0.5)
    assert config.limits.runtimes == (str(Path("rt").absolute()),)


def test_a_program_plays_under_a_memory_limit_that_is_a_float():
    result = arena.run(["arena bot idle", "@idle"], memory=512.0, turn_timeout=60, **SMALL)
    assert [player.fault for player in result.players] == [None, None]


def test_a_bot_takes_a_path_and_names_a_setting_that_is_not_text():
    assert arena.Bot(Path("bots/borg"), name="borg") == arena.Bot("bots/borg", name="borg")
    for keywords in ({"env": {"DEPTH": 3}}, {"name": 3}):
        with pytest.raises(arena.UsageError, match="must be text, not 3"):
            arena.Bot("./borg", **keywords)


class Spy(Player):
    def __init__(self):
        self.seats = set()

    def decide(self, view, actions):
        self.seats.add(view.seat)
        assert len(self.seats) == 1
        return actions[0]


def test_one_player_object_never_sees_two_seats():
    spy = Spy()
    result = arena.run([spy, spy], "catan", turn_limit=10)
    assert (spy.seats, [player.fault for player in result.players]) == ({0}, [None, None])
    spy.lock = threading.Lock()
    with pytest.raises(arena.UsageError, match="give each seat a player of its own"):
        arena.run([spy, spy], "catan", turn_limit=10)


@pytest.mark.parametrize("game", ["halite", "graphwar"])
def test_a_position_is_refused_for_another_game(cli, game):
    record = arena.run(["@R", "@R"], "catan", turn_limit=10, replay_directory=".").replay
    done = cli("run", "@random", "@random", "--from", record, "--turn", 2, "--game", game)
    assert (done.returncode, f"the record is of catan, not {game}" in done.stderr) == (2, True)


@pytest.mark.parametrize("disturbances", [1, 3])
def test_a_single_match_that_the_machine_spoilt_is_played_again(monkeypatch, disturbances):
    real, attempts = Referee.play, []

    def overloaded(*arguments, **keywords):
        attempts.append(played := real(*arguments, **keywords))
        played.disturbed = "the machine stalled" if len(attempts) <= disturbances else ""
        return played

    monkeypatch.setattr(Referee, "play", overloaded)
    with pytest.warns(UserWarning, match="played again"):
        if disturbances == 1:
            assert arena.run(["@idle", "@random"], **SMALL) is attempts[1].result
        else:
            with pytest.raises(arena.ArenaError, match="no result in 3 attempts") as caught:
                arena.run(["@idle", "@random"], **SMALL)
            assert caught.value.exit_status == 1


def test_a_deleted_current_folder_is_named(cli, tmp_path):
    (gone := tmp_path / "gone").mkdir()
    done = cli("run", "cat", "@idle", cwd=gone, preexec_fn=gone.rmdir)
    assert (done.returncode, "current folder has been deleted" in done.stderr) == (1, True)
