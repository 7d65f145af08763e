"""Each guard is tried under both mechanisms, as root and as an ordinary user."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

import msgspec
import pytest

import arena_protocol
import arena_sdk
from tests.conftest import ROOT

ORDINARY_USER = 54321


@dataclass
class Person:
    """Somebody who runs Arena, with a home of their own."""

    uid: int
    mechanism: str
    python: str
    library: Path
    home: Path

    def write(self, name, text=""):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        for each in (path, *path.parents[: len(Path(name).parts) - 1]):
            os.chown(each, self.uid, -1)
        return path

    def popen(self, *arguments, **options):
        env = {
            "PATH": os.defpath,
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "PYTHONPATH": str(self.library),
            "ARENA_SANDBOX": self.mechanism,
            "ARENA_TEST_SECRET": "swordfish",
        }
        if self.uid != os.geteuid():
            options |= {"user": self.uid, "group": self.uid, "extra_groups": []}
        return subprocess.Popen([self.python, "-S", *arguments], env=env, cwd=self.home, text=True, **options)

    def start(self, job):
        process = self.popen(self.library / "drive.py", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        with process.stdin:
            json.dump(job, process.stdin)
        return process

    def drive(self, job):
        with self.start(job) as process:
            return json.load(process.stdout)

    def launch(self, script, *arguments, confined=True):
        argv = [self.python, "-S", str(script), *map(str, arguments)]
        return {"argv": argv, "cwd": str(script.parent), "folder": str(script.parent), "confined": confined}

    def run(self, code, *, confined=True, **limits):
        """How a bot with this code answers."""
        return self.drive(
            {"table": [self.launch(self.write("bot/bot.py", code), confined=confined)], "limits": limits}
        )


@pytest.fixture(scope="session")
def library():
    """A copy of Arena that any user can read, which the checkout may not be."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for package in (msgspec, arena_sdk, arena_protocol):
            shutil.copytree(Path(package.__file__).parent, folder / package.__name__)
        heavy = shutil.ignore_patterns("*.so", "*.safetensors", "bots", "kits", "web", "viewer", "contest")
        shutil.copytree(ROOT / "arena", folder / "arena", ignore=heavy)
        (folder / "arena-0.dist-info").mkdir()
        (folder / "arena-0.dist-info/METADATA").write_text("Name: arena\n")
        (folder / "arena-0.dist-info/entry_points.txt").write_text(
            "[arena.games]\nhalite = arena.games.halite.descriptor:GAME\n"
        )
        shutil.copy(Path(__file__).with_name("drive.py"), folder)
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        yield folder


def python_for(uid):
    if uid == os.geteuid():
        return os.path.realpath(sys.executable)
    check = f"import sys; sys.exit(sys.version_info[:2] != {sys.version_info[:2]})"
    for python in (os.path.realpath(sys.executable), "/usr/bin/python3"):
        if subprocess.run(["sh", "-c", '"$0" -S -c "$1"', python, check], user=uid, cwd="/").returncode == 0:
            return python
    pytest.skip("no Python of this version is open to an ordinary user")


@pytest.fixture(
    params=[(who, how) for who in ("root", "user") for how in ("bubblewrap", "landlock")], ids="-".join
)
def person(request, library):
    who, mechanism = request.param
    if sys.platform != "linux" or (mechanism == "bubblewrap" and not shutil.which("bwrap")):
        pytest.skip("this needs Linux with bubblewrap")
    if who == "root" and os.geteuid() != 0:
        pytest.skip("the tests do not run as root")
    uid = 0 if who == "root" else os.geteuid() or ORDINARY_USER
    with tempfile.TemporaryDirectory() as home:
        os.mkdir(f"{home}/tmp")
        for path in (home, f"{home}/tmp"):
            os.chown(path, uid, -1)
        yield Person(uid, mechanism, python_for(uid), library, Path(home))
