import io
import json
import os
import subprocess
import tarfile
from contextlib import ExitStack
from pathlib import Path

import pytest

import arena
from arena.errors import UsageError
from arena.match.bots import BotSpec, specs_of
from arena.match.config import MatchConfig
from arena.match.records import load
from arena.runner.cluster import Cluster
from arena.runner.dask_task import run_pickled
from arena.runner.runner import Runner
from arena.runner.tasks import MatchRequest
from arena.store import bundles
from arena.tournament.tournament import run_tournament
from tests.conftest import ROOT
from tests.match.bots import is_running, wait_until
from tests.tournament.bots import QUICK, essence, script


def packed(bot):
    with tarfile.open(fileobj=io.BytesIO(bundles.pack(bot)[1])) as archive:
        return sorted(member.name for member in archive if member.isfile())


def test_a_bundle_has_the_bots_folder_without_secrets_or_ignored_files():
    inside = ["sub/.git/HEAD", ".env", "data/book", "data/big.tmp", "data/keep.tmp", "target/junk"]
    for name in [".git/config", "other", *(f"bot/{name}" for name in inside)]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(name)
    script("bot/target/built")
    Path(".gitignore").write_text("*.tmp\r\ntarget/\r\n")
    Path("bot/data/.gitignore").write_text("!keep.tmp")
    Path("bot/bot.toml").write_text('run = "target/built"')
    Path("bot/link").symlink_to("../other")
    assert packed(BotSpec("bot")) == [
        "bot/bot.toml",
        "bot/data/book",
        "bot/data/keep.tmp",
        "bot/target/built",
    ]


def test_a_bundle_is_named_by_its_content():
    bot = BotSpec(script("a/bot"))
    first = bundles.pack(bot)[0].digest
    os.utime("a/bot", (1, 1))
    assert bundles.pack(bot)[0].digest == first
    Path("a/weights").write_text("1")
    assert bundles.pack(bot)[0].digest != first


@pytest.mark.parametrize("command", ["./a/bot", "sh {}/a/bot 5", "cd {}/a && ./bot", "/bin/sh a/bot"])
def test_a_command_runs_from_its_bundle_when_the_original_is_gone(tmp_path, command):
    script("a/bot", start="echo alive; exit")
    shipped, data = bundles.pack(BotSpec(command.format(tmp_path)))
    Path("a").rename("gone")
    bundles.unpack(io.BytesIO(data), tmp_path / "cache/1")
    bot = shipped.at(tmp_path / "cache/1")
    assert subprocess.check_output(bot.command, shell=True, cwd=bot.folder) == b"alive\n"


def test_a_home_folder_or_a_huge_one_is_not_sent(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(UsageError, match="would send all of"):
        bundles.pack(BotSpec(script("bot")))
    monkeypatch.setattr(bundles, "MAX_BYTES", 10)
    with pytest.raises(UsageError, match="too much to send"):
        bundles.pack(BotSpec(script("a/bot")))


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers, all on loopback."""
    distributed = pytest.importorskip("distributed")
    home = tmp_path / "dask"
    home.mkdir()
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", "scheduler.json"]
    with ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen(["dask", *arguments, *common], cwd=home, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [
            start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", name) for name in "ab"
        ]
        wait_until(lambda: any(path.read_text().endswith("}") for path in home.glob("scheduler.json")), 200)
        address = json.loads((home / "scheduler.json").read_text())["address"]
        with distributed.Client(address, set_as_default=False, timeout=200) as client:
            client.wait_for_workers(2, 200)
        yield address, workers


@pytest.mark.slow
def test_a_cluster_plays_the_same_matches_though_a_worker_is_killed(cluster, tmp_path):
    address, workers = cluster
    log = tmp_path / "starts"
    bot = script("bots/a/bot", "$(cat bots/a/bid)", start=f'echo "$$ $PWD" >> {log}')
    Path("bots/a/bid").write_text("150000")
    keywords = {**QUICK, "seed": 1, "format": "ladder", "games": 60}
    bots, local, remote = [bot, "@random", "@thrifty"], [], []
    run_tournament(bots, on_result=local.append, **keywords)

    def kill_one(entry):
        remote.append(entry)
        if len(remote) >= 20 and all(f"/dask/{name}/" in log.read_text() for name in "ab"):
            workers[0].kill()

    keywords |= {"jobs": None, "cluster": address}
    run_tournament(bots, on_result=kill_one, replay_directory="out", **keywords)
    assert workers[0].wait(60) == -9
    assert list(map(essence, remote)) == list(map(essence, local))
    assert all(load(entry.result.replay).result.seed == entry.result.seed for entry in remote)
    assert {player.command for entry in remote for player in entry.result.players} == set(bots)

    Path("engine").mkdir()
    Path("engine/referee.sh").write_text('for bot in "$@"; do "$bot"; done')
    Path("bots/a/bot.toml").write_text("run = 'case $PWD in */dask/*) cat bid; esac; echo'")
    refereed = arena.run_batch(
        ["bots/a", arena.Bot("echo 7", env={"A": "1"})],
        games=4,
        cluster=address,
        referee="sh engine/referee.sh {bots}",
    )
    assert [bot.score.value for bot in refereed.bots] == [150000, 7]

    slow = script("bots/b/bot", start=f'echo "$$ $PWD" >> {log}', turn=f"touch {tmp_path}/hung; sleep 300")
    with Runner(Cluster(address)) as abandoned:
        abandoned.submit(
            MatchRequest(0, MatchConfig.of("bids", turn_timeout=300), specs_of([slow, "@random"]), 1)
        )
        wait_until(lambda: abandoned.collect(0.1) or Path("hung").exists())
        assert abandoned.unfinished == 1
    wait_until(lambda: not any(is_running(int(line.split()[0])) for line in log.read_text().splitlines()))


def test_a_worker_with_another_release_plays_nothing():
    with pytest.raises(
        RuntimeError, match=f"a worker has Arena {arena.__version__}, and this machine has 9.9"
    ):
        run_pickled("9.9", b"never unpickled")


@pytest.mark.slow
def test_a_cluster_is_sent_a_game_file_and_plays_openspiel(cluster):
    Path("four.py").write_text((ROOT / "examples/connect4.py").read_text())
    keywords = {"games": 4, "seed": 1, "turn_timeout": None, "init_timeout": None}
    games = [MatchConfig.of("four.py").game, "openspiel:kuhn_poker"]
    Path("four.py").unlink()
    for game in games:
        local, remote = [], []
        arena.run_batch(["@random", "@random"], game, on_result=local.append, jobs=1, **keywords)
        arena.run_batch(["@random", "@random"], game, on_result=remote.append, cluster=cluster[0], **keywords)
        outcomes = [[(r.seed, r.turns, r.players[0].score) for r in results] for results in (local, remote)]
        assert outcomes[0] == outcomes[1] and len(remote) == 4


@pytest.mark.slow
def test_a_league_moves_to_a_cluster_with_a_book_and_comes_back(cluster):
    arena.run_batch(["@random", "@random"], games=2, replay_directory="book", **QUICK)
    script("bot/run", "9", start=f"echo $PWD > {Path.cwd()}/.place")
    Path("bot/bot.toml").write_text('run = "./run"\ngame = "bids"')
    league, entries = arena.League(), []
    league.add("./bot")
    league.add("@random")
    places = []
    for keywords in ({"jobs": 1, "book": "book", "turn": 2}, {"cluster": cluster[0]}, {}, {"jobs": 1}):
        league.run(2, on_result=entries.append, turn_timeout=60, **keywords)
        places.append("/dask/" in Path(".place").read_text())
    assert places == [False, True, True, False]
    assert [entry.position.endswith(", turn 2") for entry in entries] == [True] * 8
