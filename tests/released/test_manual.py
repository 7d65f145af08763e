"""Every import, command, flag and JSON key that release 0.1.0's manual and examples show still works.

`manual-0.1.0.toml` lists them. It changes only together with an upgrade step in CHANGELOG.md.
"""

import json
import shlex
import subprocess
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer

from arena.cli.app import app

HERE = Path(__file__).parent
MANUAL = tomllib.loads((HERE / "manual-0.1.0.toml").read_text())


def test_every_name_can_be_imported():
    for module, names in MANUAL["imports"].items():
        for name in names:
            assert resolve_name(f"{module}:{name}") is not None


@pytest.mark.parametrize("name", MANUAL["flags"])
def test_every_command_has_its_flags(name):
    group = typer.main.get_command(app)
    command = group if name == "arena" else group.commands[name]
    flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    assert set(MANUAL["flags"][name]) <= flags


def test_the_halite_command_has_its_flags():
    usage = subprocess.run(["halite", "--help"], capture_output=True, text=True, check=True).stdout
    assert set(MANUAL["halite"]["flags"]) <= set(usage.replace(",", " ").split())


def key_paths(value, path=""):
    """`players.fault.kind` for the `kind` in the `fault` of any of the `players`."""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path)}
    if isinstance(value, dict):
        inner = {found for key, item in value.items() for found in key_paths(item, f"{path}{key}.")}
        return inner | {path + key for key in value}
    return set()


def printed_keys(script, folder):
    done = subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return key_paths(json.loads("[" + done.stdout.replace("}\n{", "},{") + "]"))  # it may print many objects


@pytest.mark.parametrize("case", MANUAL["json"], ids=lambda case: case["of"])
def test_every_json_key_is_there(case, tmp_path):
    assert set(case["keys"]) <= printed_keys(case["script"], tmp_path)


def test_the_example_game_still_plays(tmp_path):
    info = tmp_path / "bids-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: bids\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[arena.games]\nbids = arena_bids:GAME\n")
    script = f"""export PYTHONPATH=.:{shlex.quote(str(HERE))}
        arena run --game bids @random @thrifty --games 2 --jobs 2 && arena verify replays/*.arena"""
    done = subprocess.run(["sh", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.count("verified") == 2, done.stderr
