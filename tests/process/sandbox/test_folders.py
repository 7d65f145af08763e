"""What a bot sees of a folder that it does not have to itself, and the commands that use the sandbox."""

import json
import os
import resource
import shutil
import sys

import pytest
from arena_bids import GAME

from arena.errors import UsageError
from arena.match.bots import BotSpec
from arena.match.building import built
from arena.match.referee import Referee
from arena.process.limits import Limits
from arena.process.sandbox import building, landlock, support
from arena.store.database import Store
from tests.match.bots import PATIENT, play, script

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is missing")

CONFINED = Limits(sandbox=True)
LOOK = "print(*sorted(f'{at}/{name}'[2:] for at, _, ns in os.walk('.') for name in ns), file=sys.stderr)"


@pytest.fixture(params=support.MECHANISMS)
def mechanism(request, monkeypatch):
    monkeypatch.setenv(support.CHOICE_VARIABLE, request.param)


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("text")


def test_records_stores_secrets_and_rivals_are_left_out_of_a_shared_folder(mechanism, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fill(
        tmp_path,
        "kit/helper.py",
        "replays/a.arena",
        "b.hlt",
        "a-seat1.log",
        ".env",
        ".ssh/key",
        "kit/.git/HEAD",
    )
    fill(tmp_path, "other/bot.toml", "other/bot.py", "contest/organiser.token")
    Store(tmp_path / "contest/contest.sqlite", write=True).close()
    with Store(tmp_path / "results", write=True):
        Store(tmp_path / "older", write=True).close()
        played = play([script(tmp_path, start=LOOK), script(tmp_path, start=LOOK)], limits=CONFINED)
    assert [text.split() for text in played.record.stderr] == [
        [f"bot{n}.py", "kit/helper.py"] for n in (0, 1)
    ]


def test_a_bot_in_the_home_folder_sees_only_itself(mechanism, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    fill(tmp_path, "diary", "letters/one")
    assert play([script(tmp_path, start=LOOK), "@thrifty"], limits=CONFINED).record.stderr[0] == "bot0.py\n"


def test_a_manifest_cannot_name_its_way_to_a_file(mechanism, tmp_path):
    fill(tmp_path, "diary")
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/bot.toml").write_text(f"run = 'cat {tmp_path}/diary'")
    played = play([BotSpec(str(tmp_path / "bot"), confined=True), "@thrifty"])
    assert played.result.players[0].fault and "cat: " in played.record.stderr[0]


@pytest.mark.parametrize("run", ["../rival/bot", "{}/rival/bot", "cat ../rival/bot"])
def test_a_fault_reads_the_same_whatever_lies_outside_the_folder(run, tmp_path, monkeypatch):
    def fault():
        return play([BotSpec(str(tmp_path / "bot"), confined=True), "@thrifty"]).result.players[0].fault

    monkeypatch.setenv(support.CHOICE_VARIABLE, "bubblewrap")
    fill(tmp_path, "bot/bot.toml")
    (tmp_path / "bot/bot.toml").write_text(f"run = '{run.format(tmp_path)}'")
    without = fault()
    fill(tmp_path, "rival/bot")
    (tmp_path / "rival/bot").write_text("#!/secret\n")
    (tmp_path / "rival/bot").chmod(0o755)
    assert without and fault() == without


def test_a_link_that_the_command_names_opens_nothing(mechanism, tmp_path):
    fill(tmp_path, "diary", "bot/own")
    (tmp_path / "bot/weights").symlink_to(tmp_path / "diary")
    bot = script(
        tmp_path / "bot", start="for name in sys.argv[1:]: print(open(name).read(), file=sys.stderr)"
    )
    played = play([BotSpec(f"{bot} own weights", folder=str(tmp_path / "bot")), "@thrifty"], limits=CONFINED)
    assert played.record.stderr[0].startswith("text\nTraceback")


def test_a_bot_keeps_a_script_that_its_rival_is_started_from_too(tmp_path):
    command = script(tmp_path)
    (tmp_path / "bot.toml").write_text("run = 'python3 bot0.py'")
    played = play([tmp_path, command], limits=CONFINED)
    assert [player.fault for player in played.result.players] == [None, None]


def test_a_large_subfolder_is_shown_whole(mechanism, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fill(tmp_path, *(f"book/{number}" for number in range(300)))
    bot = script(tmp_path, start="print(len(os.listdir('book')), file=sys.stderr)")
    assert play([bot, "@thrifty"], limits=CONFINED).record.stderr[0] == "300\n"


def test_a_confined_bot_is_not_kept_for_another_match(tmp_path):
    bot = script(tmp_path, start="print('started', file=sys.stderr)", ending="say('again')")
    with Referee(GAME, PATIENT) as referee:
        for seed in (1, 2):
            assert (
                referee.play([BotSpec(bot, confined=True), "@thrifty"], seed).record.stderr[0] == "started\n"
            )


def test_a_landlock_that_cannot_guard_signals_forbids_them_all(tmp_path, monkeypatch):
    monkeypatch.setenv(support.CHOICE_VARIABLE, "landlock")
    monkeypatch.setattr(landlock, "version", lambda: 4)
    monkeypatch.setattr(support, "_chosen", {})
    played = play([script(tmp_path, start="os.kill(os.getpid(), 0)"), "@thrifty"], limits=CONFINED)
    assert "PermissionError" in played.record.stderr[0]


def test_a_build_that_does_not_end_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "BUILD_SECONDS", 0.2)
    (tmp_path / "bot.toml").write_text("run = 'true'\nbuild = 'sleep 100'")
    with pytest.raises(UsageError, match="ran out of time"):
        built(tmp_path, CONFINED)


@pytest.fixture
def without_namespaces(tmp_path):
    """An environment whose bwrap fails as it does where user namespaces are forbidden."""
    bwrap = tmp_path / "tools/bwrap"
    bwrap.parent.mkdir()
    bwrap.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n")
    bwrap.chmod(0o755)
    return {**os.environ, "PATH": f"{bwrap.parent}{os.pathsep}{os.environ['PATH']}"}


def test_doctor_reports_the_fallback(cli, without_namespaces):
    done = cli("doctor", "--json", env=without_namespaces)
    report = json.loads(done.stdout)
    assert (done.returncode, report["sandbox"]) == (0, "landlock")
    assert "setting up uid map" in report["mechanisms"][0]["detail"]
    assert report["toolchains"][0]["detail"] == f"Python {sys.version.split()[0]}"
    assert [each["name"] for each in report["clocks"]] == ["control group", "task clock"]


def test_doctor_names_a_mistyped_mechanism(cli):
    done = cli("doctor", env={**os.environ, support.CHOICE_VARIABLE: "landlok"})
    assert (done.returncode, "set it to bubblewrap or landlock" in done.stderr) == (2, True)


def test_lower_hard_limits_of_the_user_are_kept(mechanism, cli):
    def lower():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    bot = "echo $(ulimit -n) $(ulimit -f)"
    done = cli("run", bot, "@idle", "--sandbox", "--turn-limit", 1, "--no-replay", "--json", preexec_fn=lower)
    assert json.loads(done.stdout)["players"][0]["name"] == "256 2048"


def test_a_machine_that_cannot_confine_runs_no_bot(cli, tmp_path, without_namespaces):
    env = {**without_namespaces, support.CHOICE_VARIABLE: "bubblewrap"}
    done = cli("run", "--sandbox", "touch ran", "touch ran", env=env)
    assert done.returncode == 2 and "cannot confine" in done.stderr and "namespaces" in done.stderr
    assert "cannot confine" in cli("--sandbox", "touch ran", program="halite", env=env).stderr
    assert not (tmp_path / "ran").exists()
    assert cli("doctor", env=env).returncode == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "tool"),
    [("python", "python3"), ("cpp", "c++"), ("rust", "cargo"), ("java", "javac"), ("javascript", "node")],
)
def test_every_language_builds_and_plays_confined(mechanism, cli, language, tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is missing")
    assert cli("new", "bot", "--game", "halite", "--lang", language).returncode == 0
    done = cli("run", "bot", "@random", "--turn-limit", "20", "--sandbox", "--no-timeout", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["players"][0]["fault"] is None
