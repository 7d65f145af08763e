import json
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from arena.errors import UsageError
from arena.match.bots import BotSpec
from arena.store import lock
from arena.store.database import Store
from arena.tournament.tournament import run_tournament
from tests.match.bots import is_running, wait_until
from tests.tournament.bots import QUICK, essence, script

FLAGS = ["--game", "bids", "--seed", "1", "--turn-timeout", "60", "--db", "run.db", "--json"]
COMMAND = ["arena", "tournament", *FLAGS]


def play(bot="@thrifty", **keywords):
    return run_tournament([bot, "@random"], **{**QUICK, "rounds": 2, "db": "run.db", **keywords})


def stored():
    with Store("run.db") as store:
        return list(store)


def test_a_finished_run_plays_nothing_more_until_it_is_made_longer():
    play()
    first = stored()
    assert (play().matches, stored()) == (4, first)
    assert (play(rounds=3).matches, stored()[:4]) == (6, first)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"coins": 5}, "option coins 1000000, not 5"),
        ({"seed": 2}, "seed 1, not 2"),
        ({"turn_timeout": 9}, "turn_timeout 60, not 9"),
        ({"format": "ladder"}, "format round-robin, not ladder"),
        ({"rounds": 1}, "rounds 2: it may grow"),
        ({"bot": "@random"}, "@thrifty as bot 1, not @random"),
    ],
)
def test_a_changed_option_is_named_and_nothing_is_touched(change, message):
    play(seed=1)
    before = stored()
    with pytest.raises(UsageError, match=message):
        play(**change)
    assert (play().matches, stored()) == (4, before)


def test_a_rebuilt_bot_is_named_but_a_touched_one_goes_on():
    play(script("bot", "1"))
    with pytest.raises(UsageError, match=r"\./bot has changed .*\(bot\)"):
        play(script("bot", "2"), rounds=3)
    assert play(script("bot", "1"), rounds=3).matches == 6


def test_a_bot_that_is_rebuilt_during_the_run_stops_it():
    def rebuild(entry):
        script("draft", "2")
        Path("draft").replace("bot")

    with pytest.raises(UsageError, match="bot has changed"):
        play(script("bot", "1"), on_result=rebuild)
    assert len(stored()) == 1


def test_the_environment_is_part_of_a_bot_but_is_not_stored():
    bot = script("bot")
    play(BotSpec(bot, env={"TOKEN": "hunter2"}))
    assert b"hunter2" not in Path("run.db").read_bytes()
    with pytest.raises(UsageError, match=r"\$TOKEN"):
        play(BotSpec(bot, env={"TOKEN": "other"}))


def test_a_folder_is_built_once_so_that_a_resume_plays_the_same_program():
    script("bot/source")
    Path("bot/bot.toml").write_text('build = "cp source built; echo \\"# $$\\" >> built"\nrun = "./built"')
    play("bot")
    assert play("bot", rounds=3).matches == 6


def test_a_second_writer_is_refused(monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE_SECONDS", 0)
    with Store("run.db", write=True), pytest.raises(UsageError, match="another run is writing"):
        play()


def hear_ctrl_c():
    """A test run in the background ignores it, and would pass that on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_match_is_played_again_not_scored(stop, status):
    hang = 'if [ -e hang ] && [ "$(wc -l < starts)" -gt 5 ]; then echo "$$" >> hung; sleep 300; fi'
    command = [*COMMAND, "--jobs", "2", script("bot", opening="echo >> starts", turn=hang), "@random"]
    Path("hang").touch()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
    ) as process:
        wait_until(lambda: Path("hung").exists() and len(Path("hung").read_text().split()) == 2)
        process.send_signal(stop)
        printed, remarks = process.communicate()
    assert process.returncode == status and "To resume: arena tournament" in remarks
    wait_until(lambda: not any(is_running(int(pid)) for pid in Path("hung").read_text().split()))
    kept = stored()
    assert len(printed.splitlines()) <= len(kept) < 20
    Path("hang").unlink()
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    assert len(lines) == len(stored()) == 20
    assert all(entry in stored() for entry in kept)
    assert not any(player["fault"] for line in lines for player in json.loads(line)["players"])


def test_a_full_disk_stops_the_run_and_the_same_command_resumes_it():
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    command = [*COMMAND, "--jobs", "1", "--rounds", "2000", "--no-replay", "@thrifty", "@random"]
    failed = subprocess.run(command, capture_output=True, text=True, preexec_fn=small_disk)
    assert failed.returncode == 1 and "cannot write to run.db" in failed.stderr
    assert "Traceback" not in failed.stderr
    kept = list(map(essence, stored()))
    assert 0 < len(failed.stdout.splitlines()) == len(kept) < 4000
    subprocess.run(command, capture_output=True, check=True)
    assert (len(stored()), list(map(essence, stored()))[: len(kept)]) == (4000, kept)


def test_a_run_is_not_resumed_across_a_release_that_changed_one_of_its_built_ins():
    def play_as_if_begun_by_the_first_release(bot, db):
        keywords = {"game": "catan", "turn_limit": 2, "jobs": 1, "db": db}
        run_tournament([bot, "@R"], rounds=1, **keywords)
        with Store(db, write=True) as store:
            store.put_settings(**{"version of the built-ins": "0.1.0"})
        return run_tournament([bot, "@R"], rounds=2, **keywords)

    assert play_as_if_begun_by_the_first_release("@W", "same.db").matches == 4
    with pytest.raises(UsageError, match="version of the built-ins 0.1.0, not 0.1.0 and 0.2.0"):
        play_as_if_begun_by_the_first_release("@champion:1", "changed.db")
