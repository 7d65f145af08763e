"""Descriptors, and games that another package installs."""

import os
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from arena.games.interface import Game

ESSENTIALS = {"name": "x", "summary": "", "rules_version": 1, "seats": range(2, 3), "start": "x:X"}


@pytest.mark.parametrize("mistake", [{"public_stpo": "x:f"}, {"extensions": {"public_stpo": "x:f"}}])
def test_a_mistyped_capability_is_an_error(mistake):
    with pytest.raises(TypeError, match="public_stpo"):
        Game(**ESSENTIALS, options=msgspec.Struct, **mistake)


def test_extensions_set_the_capabilities_that_they_name():
    assert Game(**ESSENTIALS, options=msgspec.Struct, extensions={"public_stop": "x:f"}).public_stop == "x:f"


@pytest.fixture
def beside_a_broken_game(tmp_path):
    (tmp_path / "broken.py").write_text("raise RuntimeError('no dice')")
    info = tmp_path / "broken-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[arena.games]\nbroken = broken:GAME\n")
    env = {**os.environ, "PYTHONPATH": str(tmp_path)}
    return lambda *words: subprocess.run(
        [sys.executable, "-m", "arena", *words], env=env, cwd=tmp_path, capture_output=True, text=True
    )


@pytest.mark.parametrize("words", [["games"], ["bots"], ["evaluate", "polezero", "--maps", "1"]])
def test_a_game_that_does_not_load_is_named_once(beside_a_broken_game, words):
    done = beside_a_broken_game(*words)
    assert done.returncode == 0 and done.stdout
    assert done.stderr.count("the game broken is installed, but does not load: RuntimeError: no dice") == 1


def test_a_game_that_does_not_load_harms_no_other(beside_a_broken_game):
    assert beside_a_broken_game("verify", Path(__file__).parent / "halite/official.hlt").returncode == 0
    played = beside_a_broken_game("run", "arena bot idle", "@idle", "--turn-limit", "2", "--json")
    assert [player["fault"] for player in msgspec.json.decode(played.stdout)["players"]] == [None, None]
    asked = beside_a_broken_game("run", "--game", "broken", "@random", "@random")
    assert asked.returncode == 1 and "no dice" in asked.stderr and "Traceback" not in asked.stderr
