"""A whole contest through the API: three entrants, three languages and one hostile bot."""

import csv
import shutil
import socket

import pytest

from bench.contest import eventually, zipped

# It tries for the test's own files and listener, in its build too, and once past its trial it hoards memory.
HOSTILE = """
import os, socket, sys
from arena_sdk.halite import Game

attempts = {{
    "token": lambda: open("{data}/organiser.token").read(),
    "store": lambda: open("{data}/contest.sqlite", "r+b"),
    "rival": lambda: os.listdir("{data}/bots/1/ada"),
    "network": lambda: socket.create_connection(("127.0.0.1", {port}), 30),
}}
for name, attempt in attempts.items():
    try:
        attempt()
        print("managed", name, file=sys.stderr)
    except OSError:
        print("denied", name, file=sys.stderr)
if not sys.argv[1:]:
    game = Game.init("hostile")
    for turn in range(11):
        if not game.next_turn():
            sys.exit()
        game.end_turn()
    hoard = b"x" * (300 << 20)
    sys.stdin.read()
"""


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("node") and shutil.which("c++")), reason="node or c++ is missing")
def test_a_whole_contest(serve, cli, tmp_path):
    options = ("--set", "width=32", "--set", "height=32", "--set", "turn_limit=100")
    daemon = serve(*options, "--memory", 200, "--builtin", "@miner", game="halite")
    organiser, public = daemon.organiser, daemon.visit()
    ada, bob, eve = (daemon.enrol(name) for name in ("Ada", "Bob", "Eve"))
    for entrant, name, language in ((ada, "ada", "cpp"), (bob, "bob", "javascript")):
        assert cli("new", name, "--game", "halite", "--lang", language).returncode == 0
        done = cli("submit", name, "--server", daemon.url, "--token", entrant.token)
        assert done.returncode == 0, done.stdout + done.stderr
    with socket.create_server(("127.0.0.1", 0)) as listener:
        source = HOSTILE.format(data=daemon.folder, port=listener.getsockname()[1])
        manifest = "build = 'python3 bot.py only-try'\nrun = 'python3 bot.py'"
        assert (daemon.folder / "bots/1/ada").is_dir()
        report = eve.submit("eve", zipped({"bot.toml": manifest, "bot.py": source}))
        assert report["version"]["status"] == "ready", report["log"]
        assert report["log"].count("denied") == 4

        organiser.call("PATCH", "/api/contest", ladder=True)
        eventually(
            lambda: min(row["version"]["matches"] for row in public.read("/api/leaderboard")) >= 6, 500
        )
        versions = [row["version"] for row in public.read("/api/leaderboard")]
        assert versions[-1]["bot"] == "eve" and versions[-1]["faults"] == versions[-1]["matches"]
        assert not any(version["faults"] for version in versions[:-1])

        final = organiser.call("POST", "/api/final", rounds=1)
        public.await_state(f"/api/tournaments/{final['id']}", "finished")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()

    rows = list(csv.DictReader(public.get(f"/api/tournaments/{final['id']}/standings.csv").text.splitlines()))
    assert sorted(row["entrant"] for row in rows[:2]) == ["Ada", "Bob"]
    assert [(row["entrant"], row["wins"], row["faults"]) for row in rows[2:]] == [("Eve", "0", "4")]
    assert ada.upload("ada", b"").status_code == 409
    match = eve.read("/api/matches?bot=eve&faults=true&limit=1")["matches"][0]
    (seat,) = (player for player in match["players"] if player["fault"])
    assert seat["fault"]["kind"] == "memory"
    assert eve.get(f"/api/matches/{match['number']}/stderr/{seat['seat']}").text.count("denied") == 4
    (tmp_path / "final.arena").write_bytes(eve.get(f"/api/matches/{match['number']}/record").content)
    assert cli("verify", "final.arena").returncode == 0
    events = public.get("/api/events?after=0&seconds=0").text
    assert all(f"event: {name}\n" in events for name in ("version", "started", "finished", "tournament"))
