"""Starting, stopping, being killed, and playing elsewhere."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
from contextlib import ExitStack, closing

import psutil
import pytest

from bench.contest import Daemon, eventually, shell_bot, zipped
from tests.match.bots import is_running

# It stalls where it has seat 1, which it never has in its trial.
STALLER = shell_bot('case "$seats" in *" 1") sleep 100; esac')


def sleepers(daemon):
    family = psutil.Process(daemon.process.pid).children(recursive=True)
    return [each for each in psutil.process_iter(["name"]) if each.info["name"] == "sleep" and each in family]


@pytest.mark.parametrize(("stop", "status"), [("terminate", 0), ("kill", -9)])
def test_a_restart_loses_nothing_and_no_bot_survives(serve, stop, status):
    daemon = serve("--builtin", "@random")
    ada = daemon.enrol("Ada")
    ada.submit("ada", STALLER)
    for bots in (["ada", "random"], ["random", "ada"], ["ada", "random"]):
        ada.call("POST", "/api/matches", bots=bots)
    finished = ada.await_state("/api/matches/1", "finished")
    assert ada.upload("ada", shell_bot(build="sleep 100")).status_code == 202
    eventually(lambda: len(sleepers(daemon)) == 2)
    family = psutil.Process(daemon.process.pid).children(recursive=True)
    getattr(daemon.process, stop)()
    assert daemon.process.wait(90) == status
    eventually(lambda: not any(is_running(member.pid) for member in family), 60)

    daemon = serve()
    ada = daemon.visit(ada.token)
    assert ada.read("/api/matches/1") == finished
    eventually(lambda: len(sleepers(daemon)) == 2)
    queue = [(match["number"], match["state"]) for match in ada.read("/api/queue")["matches"]]
    assert queue == [(2, "playing"), (3, "queued")]
    assert [version["status"] for version in ada.read("/api/bots/ada")["versions"]] == ["pending", "ready"]


def test_one_entrants_stuck_builds_hold_up_nobody_and_can_be_stopped(serve):
    daemon = serve()
    eve, ada = daemon.enrol("Eve"), daemon.enrol("Ada")
    for _ in range(3):
        assert eve.upload("eve", shell_bot(build="sleep 100")).status_code == 202
    (first,) = eventually(lambda: sleepers(daemon))
    assert ada.submit("ada", shell_bot())["version"]["status"] == "ready"
    assert ada.delete("/api/bots/eve/versions/1/build").status_code == 403
    assert eve.call("DELETE", "/api/bots/eve/versions/1/build")["status"] == "failed"
    (second,) = eventually(lambda: [each for each in sleepers(daemon) if each != first])
    daemon.organiser.call("PATCH", "/api/entrants/1", disqualified=True)
    eventually(lambda: not (is_running(first.pid) or is_running(second.pid)), 60)
    assert {version["status"] for version in ada.read("/api/bots/eve")["versions"]} == {"failed"}
    eventually(lambda: os.listdir(daemon.folder / "bots") == ["3"])
    assert ada.read("/health")["status"] == "ok"


def test_a_backup_made_as_the_manual_says_plays_on_by_itself(serve, tmp_path):
    def back_up(name):
        (tmp_path / name).mkdir()
        with closing(sqlite3.connect(daemon.folder / "contest.sqlite")) as database:
            database.execute("VACUUM INTO ?", [f"{tmp_path}/{name}/contest.sqlite"])
        parts = ("organiser.token", "uploads", "bots", "records")
        subprocess.run(["cp", "-a", *parts, tmp_path / name], cwd=daemon.folder, check=True)

    with serve("--builtin", "@random") as daemon:
        back_up("first-day")
        ada = daemon.enrol("Ada")
        ada.submit("ada", shell_bot())
        ada.call("POST", "/api/matches", bots=["ada", "random"])
        finished = ada.await_state("/api/matches/1", "finished")
        back_up("backup")
    shutil.rmtree(daemon.folder)
    with Daemon(tmp_path / "backup", "--rate", 10_000) as restored:
        ada = restored.visit(ada.token)
        assert ada.read("/api/matches/1") == finished and ada.get("/api/matches/1/record").is_success
        ada.call("POST", "/api/matches", bots=["ada", "random"])
        assert ada.await_state("/api/matches/2", "finished", "unscored")["players"][0]["rank"]


def test_a_build_that_the_machine_fails_is_not_the_entrants_failure(serve):
    daemon = serve()
    ada, bob = daemon.enrol("Ada"), daemon.enrol("Bob")
    (daemon.folder / "bots/0").write_text("in the way")
    ada.upload("ada", shell_bot())
    assert "building upload 0 failed" in eventually(lambda: daemon.organiser.read("/health")["problem"])
    assert bob.submit("bob", shell_bot())["version"]["status"] == "ready"
    assert ada.read("/api/bots/ada/versions/1")["version"]["status"] == "pending"
    (daemon.folder / "bots/0").unlink()
    eventually(lambda: ada.read("/api/bots/ada")["current"] and ada.read("/health")["status"] == "ok")


@pytest.mark.slow
def test_a_tournaments_match_waits_until_it_can_be_scored(serve):
    daemon = serve("--builtin", "@random")
    organiser = daemon.organiser
    daemon.enrol("Ada").submit("ada", shell_bot())
    (built := daemon.folder / "bots/1").rename(daemon.folder / "aside")
    organiser.call("POST", "/api/tournaments", rounds=1)
    assert "could not be scored" in eventually(lambda: organiser.read("/health")["problem"])
    (daemon.folder / "aside").rename(built)
    tournament = organiser.await_state("/api/tournaments/1", "finished")
    assert tournament["unscored"] == 0 and [row["faults"] for row in tournament["standings"]] == [0, 0]
    assert organiser.read("/health")["status"] == "degraded"


def test_no_client_can_stop_the_daemon_or_keep_it_from_stopping(serve):
    daemon = serve()
    organiser, archive = daemon.organiser, zipped({"bot.toml": "run = 'true'", "noise": os.urandom(12 << 20)})
    assert organiser.upload("large", archive).status_code == 202
    address = (organiser.base_url.host, organiser.base_url.port)
    head = f"HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {organiser.token}\r\n"
    with socket.create_connection(address, 120) as garbled, socket.create_connection(address, 120) as deaf:
        garbled.sendall(f"GET / {head}Upgrade: h2c\r\nHTTP2-Settings: x\r\n\r\n".encode())
        while garbled.recv(4096):
            pass
        deaf.sendall(f"GET /api/bots/large/versions/1/source {head}\r\n".encode())
        assert deaf.recv(12) == b"HTTP/1.1 200"
        organiser.submit("small", shell_bot())  # meanwhile the deaf client's buffers fill
        daemon.process.terminate()
        assert daemon.process.wait(90) == 0


@pytest.mark.slow
def test_a_second_daemon_on_the_folder_is_refused(serve, cli):
    done = cli("serve", "--data", serve().folder, "--port", 0)
    assert done.returncode == 2 and "another run is writing" in done.stderr


def test_a_folder_that_bots_could_read_is_refused(cli, tmp_path):
    done = cli("serve", "--data", "data", "--port", 0, "--runtime", tmp_path)
    assert done.returncode == 2 and "bots may read" in done.stderr


@pytest.mark.slow
def test_a_cluster_plays_the_ladder_and_a_worker_without_a_sandbox_refuses(tmp_path):
    pytest.importorskip("distributed")
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", "scheduler.json"]
    (tmp_path / "bwrap").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    unfit = {**os.environ, "ARENA_SANDBOX": "bubblewrap", "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with ExitStack() as stack:

        def start(*arguments, env=None):
            process = subprocess.Popen(
                ["dask", *arguments, *common], cwd=tmp_path, stderr=subprocess.DEVNULL, env=env
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        worker = ("worker", "--no-nanny", "--nthreads", "1", "--local-directory")
        refuser = start(*worker, "a", env=unfit)
        eventually(lambda: any(path.read_text().endswith("}") for path in tmp_path.glob("scheduler.json")))
        address = json.loads((tmp_path / "scheduler.json").read_text())["address"]
        flags = ("--game", "graphwar", "--builtin", "@random", "--turn-timeout", 600, "--rate", 10_000)
        daemon = stack.enter_context(Daemon(tmp_path / "data", *flags, "--cluster", address))
        organiser = daemon.organiser
        built = shell_bot("[ -e made ] && [ ! -e /etc/passwd ] || exit", build="touch made")
        assert daemon.enrol("Ada").submit("ada", built)["version"]["status"] == "ready"

        eventually(lambda: organiser.read("/api/matches")["matches"])
        assert "cannot confine" in organiser.read("/api/matches/1")["unscored"]
        assert daemon.visit().read("/health") == {"status": "degraded", "problem": None}
        assert {row["version"]["matches"] for row in organiser.read("/api/leaderboard")} == {0}

        refuser.kill()
        start(*worker, "b")
        eventually(lambda: organiser.read("/api/bots/ada")["versions"][0]["matches"] >= 2)
        latest = organiser.read("/api/matches")["matches"][0]
        assert latest["has_record"] and not any(player["fault"] for player in latest["players"])
