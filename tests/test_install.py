"""Arena as a new user installs it: outside the checkout, from what is committed."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.sdk.toolchains import STARTERS, require_toolchain

ROOT = Path(__file__).resolve().parent.parent
pytestmark = [pytest.mark.slow, pytest.mark.timeout(2400)]


class Install:
    def __init__(self, folder):
        self.folder = folder
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        self.env = {**os.environ, "PATH": f"{folder / 'venv/bin'}{os.pathsep}{os.environ['PATH']}"}

    def run(self, *words, **env):
        done = subprocess.run(words, cwd=self.folder, env=self.env | env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    def assert_plays_every_game(self):
        for game in ("halite", "catan", "graphwar"):
            self.run("arena", "new", game, "--game", game, "--lang", "python")
            played = self.run(
                "arena", "run", f"./{game}", "@random", "--game", game, "--no-timeout", "--json"
            )
            result = json.loads(played)
            assert [player["fault"] for player in result["players"]] == [None, None]
            self.run("arena", "verify", result["replay"])
            self.run("arena", "export", result["replay"], "--format", "html")
        self.run("arena", "run", "--game", "graphwar", "@3d", "@fly")


@pytest.fixture
def install(tmp_path):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("needs git and a checkout")
    return Install(tmp_path)


def test_a_wheel_is_compiled_and_plays(install):
    install.run("git", "clone", "--quiet", "--config", "core.symlinks=false", ROOT, "source")
    install.run(sys.executable, "-m", "build", "--outdir", "dist", "source")
    (wheel,) = install.folder.glob("dist/*.whl")
    tracked = set(install.run("git", "-C", "source", "ls-files", "arena").split())
    with zipfile.ZipFile(wheel) as archive:
        assert tracked - set(archive.namelist()) == set()
    shutil.rmtree(install.folder / "source")
    install.run("pip", "install", wheel)
    assert "compiled" in install.run("arena", "--version")
    install.assert_plays_every_game()
    for game, language in STARTERS:
        require_toolchain(language)
        named = str(ROOT / "examples/connect4.py") if game == "small" else game
        printed = install.run("arena", "new", f"{game}-{language}", "--game", named, "--lang", language)
        result = json.loads(install.run("sh", "-c", f"{printed.strip()} --seed 1 --no-timeout --json"))
        assert not any(player["fault"] for player in result["players"]), (game, language)
        # A starter for any game at all can only play at random.
        assert game == "small" or [player["rank"] for player in result["players"]] == [1, 2], (game, language)


def test_a_git_url_plays_with_no_compiler_and_takes_a_game_from_another_package(install):
    install.run("pip", "install", f"git+file://{ROOT}", CC="no-such-compiler")
    assert "interpreted" in install.run("arena", "--version")
    install.assert_plays_every_game()

    shutil.copytree(ROOT / "examples/bids", install.folder / "bids")
    install.run("pip", "install", "./bids")
    assert "bids: Outbid" in install.run("arena", "games")
    table = install.run("arena", "tournament", "--game", "bids", "@random", "@thrifty", "--seed", "1")
    assert "thrifty" in table and "random" in table
