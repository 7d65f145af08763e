"""Kills a busy daemon at random moments, and checks that all it had acknowledged is still there."""

import argparse
import random
import sqlite3
import tempfile
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
import psutil

from bench.contest import Daemon, Visitor, eventually, shell_bot

FLAGS = (
    "--game",
    "graphwar",
    "--set",
    "turn_limit=12",
    "--builtin",
    "@random",
    "--jobs",
    2,
    "--rate",
    10_000,
)


@dataclass
class Promises:
    """What the daemon has answered with a success."""

    uploads: dict[str, bytes] = field(default_factory=dict)
    queued: set[int] = field(default_factory=set)
    tournaments: set[int] = field(default_factory=set)
    results: dict[int, Any] = field(default_factory=dict)

    def keep_busy(self, organiser: Visitor, chance: random.Random) -> None:
        with suppress(httpx.TransportError):
            while True:
                draw = chance.random()
                if draw < 0.12:
                    archive = shell_bot(f"sleep 0.01 # {draw}", build="sleep 0.05")
                    version = organiser.upload(f"bot{chance.randrange(4)}", archive).raise_for_status().json()
                    self.uploads[f"/api/bots/{version['bot']}/versions/{version['number']}"] = archive
                elif draw < 0.25:
                    self.queued.add(organiser.call("POST", "/api/matches", bots=["bot0", "random"])["number"])
                elif draw < 0.27:
                    self.tournaments.add(
                        organiser.call("POST", "/api/tournaments", format="swiss", rounds=2)["id"]
                    )
                self.results |= {
                    match["number"]: _essence(match) for match in organiser.read("/api/matches")["matches"]
                }
                time.sleep(0.05)

    def check(self, organiser: Visitor) -> None:
        for path, archive in self.uploads.items():
            assert organiser.get(f"{path}/source").content == archive, path
            assert organiser.read(path)["version"]["status"] != "failed", organiser.read(path)
        for number in self.queued:
            organiser.read(f"/api/matches/{number}")
        for number, essence in self.results.items():
            assert _essence(organiser.read(f"/api/matches/{number}")) == essence, number


def _essence(match: Any) -> Any:
    return {**match, "seed": None}  # it shows once the other rotation is over


def _kill(daemon: Daemon) -> int:
    """Returns how many processes the daemon had. It is stopped first, so that it starts no more."""
    top = psutil.Process(daemon.process.pid)
    top.suspend()
    family = top.children(recursive=True)
    top.kill()

    def is_alive(member: psutil.Process) -> bool:
        with suppress(psutil.NoSuchProcess):
            return member.is_running() and member.status() != psutil.STATUS_ZOMBIE
        return False

    eventually(lambda: not any(map(is_alive, family)), 30)
    return len(family)


def _check_books(folder: Path) -> int:
    with closing(sqlite3.connect(folder / "contest.sqlite")) as database:

        def value(query: str) -> Any:
            return database.execute(query).fetchone()[0]

        assert value("PRAGMA integrity_check") == "ok"
        assert value("SELECT count(*) FROM queue") == value("SELECT count(fault) FROM seats") == 0
        matches: int = value("SELECT count(*) FROM matches")
        assert (
            matches
            == value("SELECT next_match - 1 FROM contest")
            == value("SELECT finished_matches FROM contest")
        )
        assert value("SELECT sum(matches) FROM versions") == 2 * value(
            "SELECT sum(kind = 'ladder') FROM origins"
        )
        assert matches == len(list(folder.glob("records/*/*.arena")))
        return matches


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.soak_contest_kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    kills, chance, promises, processes = parser.parse_args().kills, random.Random(), Promises(), 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "data")
        with Daemon(folder, *FLAGS) as daemon:
            daemon.organiser.submit("bot0", shell_bot())
            daemon.organiser.call("PATCH", "/api/contest", ladder_interval=0.2)
        for _ in range(kills):
            with Daemon(folder, *FLAGS) as daemon:
                client = threading.Thread(target=promises.keep_busy, args=(daemon.organiser, chance))
                client.start()
                time.sleep(chance.uniform(0, 3))
                assert client.is_alive(), "a request was refused"
                processes += _kill(daemon)
                client.join()
        with Daemon(folder, *FLAGS) as daemon:
            organiser = daemon.organiser
            organiser.call("PATCH", "/api/contest", ladder=False)
            eventually(lambda: not organiser.read("/api/queue")["matches"], 1200)
            eventually(
                lambda: all(organiser.read(p)["version"]["status"] != "pending" for p in promises.uploads)
            )
            promises.check(organiser)
            assert all(
                organiser.read(f"/api/tournaments/{id}")["state"] == "finished" for id in promises.tournaments
            )
        assert "ERROR" not in daemon.errors.read_text(), daemon.errors.read_text()
        counts = {name: len(promised) for name, promised in vars(promises).items()}
        print(f"kills: {kills}; acknowledged, and none lost: {counts}")
        print(f"matches, each stored once: {_check_books(folder)}; processes, none left: {processes}")


if __name__ == "__main__":
    main()
