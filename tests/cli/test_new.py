import json
import shlex
import sys
from pathlib import Path

import msgspec
import pathspec
import pytest

from arena.errors import UsageError
from arena.games.registry import find_game
from arena.kits.starter import find_language, play_command, write_starter
from arena.match.manifest import read_manifest

HALITE = find_game("halite")


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


@pytest.mark.parametrize("game", ["halite", "catan", "graphwar"])
def test_a_python_starter_needs_nothing_installed(cli, tmp_path, game):
    assert cli("new", "bot", "--game", game).stdout == "arena run ./bot @random\n"
    assert (tmp_path / "bot/bot.toml").read_text().startswith(f'game = "{game}"\n')
    bare_python = shlex.join([sys.executable, "-S", "-E", "bot/bot.py"])
    done = cli("run", "--game", game, bare_python, "@random", "--turn-limit", 12, "--no-timeout", "--json")
    player = json.loads(done.stdout)["players"][0]
    assert (player["name"], player["fault"]) == ("bot", None)


@pytest.mark.parametrize(
    ("language", "commands"),
    [("C++", {"build": "make -s", "run": "build/bot"}), (" js", {"build": "", "run": "node bot.mjs"})],
)
def test_json_has_the_commands(cli, language, commands):
    assert json.loads(cli("new", "a/b", "--lang", language, "--json").stdout) == commands


@pytest.mark.parametrize("language", ["python", "cpp", "javascript", "java"])
def test_other_games_and_build_products_are_left_out(tmp_path, language):
    write_starter(tmp_path, HALITE, language)
    names = " ".join(listing(tmp_path))
    assert "halite" in names
    assert not any(word in names for word in ("catan", "graphwar", "__pycache__"))


def test_nothing_is_written_if_one_file_is_there(cli, tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    done = cli("new", ".")
    assert (done.returncode, done.stdout) == (2, "")
    assert "bot.py already exists" in done.stderr
    assert (listing(tmp_path), (tmp_path / "bot.py").read_text()) == (["bot.py"], "mine")


def test_a_dangling_link_is_not_written_through(tmp_path):
    (tmp_path / "bot.toml").symlink_to("elsewhere")
    with pytest.raises(UsageError, match="already exists"):
        write_starter(tmp_path, HALITE, "python")
    assert listing(tmp_path) == ["bot.toml"]


@pytest.mark.parametrize("folder", ["arena_sdk", "arena_sdk/below", "."])
def test_a_file_where_a_folder_belongs_is_named(tmp_path, folder):
    (tmp_path / "arena_sdk").touch()
    with pytest.raises(UsageError, match="arena_sdk is not a folder"):
        write_starter(tmp_path / folder, HALITE, "python")
    assert listing(tmp_path) == ["arena_sdk"]


def test_a_repository_keeps_its_own_gitignore(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    write_starter(tmp_path, HALITE, "rust")
    write_starter(tmp_path / "fresh", HALITE, "rust")
    assert (tmp_path / ".gitignore").read_text() == "mine"
    assert "build/" in (tmp_path / "fresh/.gitignore").read_text().split()


@pytest.mark.parametrize(("folder", "name"), [('a "b" $c', "a-b-c"), ("@é", "-é"), ("-v2", "-v2")])
def test_any_folder_name_stays_text(tmp_path, folder, name):
    write_starter(tmp_path / folder, HALITE, "python")
    assert read_manifest(tmp_path / folder).name == name
    assert shlex.split(play_command(Path(folder), HALITE))[2:] == [f"./{folder}", "@random"]


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(UsageError, match="choose from: cpp, java, javascript, python, rust$"):
        find_language(HALITE, "shell")
    with pytest.raises(UsageError, match=r"\(none\)"):
        find_language(msgspec.structs.replace(HALITE, starters=""), "python")


def test_another_packages_game_brings_its_own_starters(tmp_path, monkeypatch):
    starter = tmp_path / "trio_game/starters/python"
    starter.mkdir(parents=True)
    (starter / "bot.toml").write_text('run = "python3 bot.py"')
    (tmp_path / "trio_game/__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    changes = {"name": "trio", "starters": "trio_game:starters", "seats": range(3, 4), "builtins": ()}
    game = msgspec.structs.replace(HALITE, **changes)
    write_starter(tmp_path / "bot", game, find_language(game, "py"))
    assert {"bot.toml", "arena_sdk/framed.py"} <= set(listing(tmp_path / "bot"))
    assert play_command(Path("bot"), game) == "arena run ./bot ./bot ./bot"


def test_a_missing_toolchain_is_named(cli):
    arena = Path(sys.executable).with_name("arena")
    done = cli("new", "bot", "--lang", "rust", program=arena, env={"PATH": "/nowhere"})
    assert done.returncode == 0
    assert "needs cargo" in done.stderr


def test_what_arena_writes_in_a_starters_folder_is_ignored(cli, tmp_path):
    write_starter(tmp_path, HALITE, "python")
    before = listing(tmp_path)
    cli("tournament", ".", "@idle", "--rounds", 1, "--turn-limit", 2, "--width", 8, "--height", 8, check=True)
    ignored = pathspec.GitIgnoreSpec.from_lines((tmp_path / ".gitignore").read_text().splitlines())
    written = [name for name in listing(tmp_path) if name not in before and (tmp_path / name).is_file()]
    assert any(name.endswith(".sqlite") for name in written)
    assert [name for name in written if not ignored.match_file(name)] == []
