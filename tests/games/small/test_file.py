"""A game that is given as a Python file."""

import json

import msgspec
import pytest

import arena
from arena.games.registry import open_game
from tests.conftest import ROOT

SOURCE = (ROOT / "examples/connect4.py").read_text()
LEAVES_A_MARK = "import pathlib\npathlib.Path(__file__).with_name('ran').touch()\nprint('loading')\n"


@pytest.fixture
def elsewhere(tmp_path):
    """Beside it lies a game's file, which leaves a mark whenever it is run."""
    (tmp_path / "four.py").write_text(LEAVES_A_MARK + SOURCE)
    (tmp_path / "elsewhere").mkdir()
    return tmp_path / "elsewhere"


@pytest.mark.slow
def test_workers_play_it_and_the_database_opens_later_without_it(cli, tmp_path, elsewhere):
    words = ["--game", "./four.py", "@random", "arena bot random", "--set", "width=5", "--db", "run.sqlite"]
    done = cli("tournament", *words, "--rounds", 2, "--jobs", 2, "--json")
    assert [json.loads(line)["game"] for line in done.stdout.splitlines()] == ["four"] * 4, done.stderr

    (tmp_path / "ran").unlink()
    shown = cli("tournament", "--db", "../run.sqlite", "--export", "board.json", cwd=elsewhere)
    assert shown.returncode == 0 and not (tmp_path / "ran").exists(), shown.stderr

    (tmp_path / "four.py").write_text(SOURCE.replace(">= 3", ">= 2"))
    resumed = cli("tournament", *words, "--rounds", 3)
    assert resumed.returncode == 2 and "rules version" in resumed.stderr


def test_a_record_opens_anywhere_and_only_a_flag_runs_the_file(cli, tmp_path, elsewhere):
    record = (
        tmp_path
        / json.loads(cli("run", "--game", "four.py", "@random", "@random", "--json").stdout)["replay"]
    )
    (tmp_path / "ran").unlink()
    assert cli("export", record, "--format", "html", cwd=elsewhere).returncode == 0
    refused = cli("verify", record)
    assert refused.returncode == 2 and "add --game FILE.py" in refused.stderr
    assert not (tmp_path / "ran").exists()

    given = ["--game", "../four.py"]
    assert "verified" in cli("verify", record, *given, cwd=elsewhere).stdout
    assert "are the same" in cli("debug", record, *given, "--", "@random", cwd=elsewhere).stdout
    assert (
        cli("run", "@random", "@random", "--from", record, "--turn", 3, *given, cwd=elsewhere).returncode == 0
    )

    (tmp_path / "four.py").write_text(SOURCE)
    assert "has changed since" in cli("verify", record, "--game", "four.py").stderr


@pytest.mark.parametrize("name", ["four.py", "FOUR.PY ", "{folder}/four.py"])
def test_a_record_that_names_a_file_is_refused(tmp_path, elsewhere, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    record = arena.load(
        arena.run(["@random"] * 2, ROOT / "examples/connect4.py", replay_directory=".").replay
    )
    record.result.game = name.format(folder=tmp_path)
    (tmp_path / "edited.json").write_bytes(msgspec.json.encode(record))
    with pytest.raises(arena.UsageError, match="damaged"):
        arena.load("edited.json")
    with pytest.raises(arena.UsageError, match="not installed"):
        arena.verify(record)
    assert not (tmp_path / "ran").exists()


def test_each_version_that_was_opened_plays_its_own_records(tmp_path):
    records = []
    for length in (3, 2):
        (tmp_path / "edited.py").write_text(SOURCE.replace(">= 3", f">= {length}"))
        result = arena.run(["@random"] * 2, tmp_path / "edited.py", replay_directory=tmp_path)
        records.append(arena.load(result.replay))
    assert records[0].rules_version != records[1].rules_version
    assert [arena.verify(record) for record in records] == [None, None]


def test_line_endings_and_a_byte_order_mark_leave_it_the_same_game(tmp_path):
    (tmp_path / "My Game.py").write_bytes(b"\xef\xbb\xbf" + SOURCE.replace("\n", "\r\n").encode())
    game = open_game(tmp_path / "My Game.py")
    assert (game.name, game.rules_version) == (
        "my-game",
        open_game(ROOT / "examples/connect4.py").rules_version,
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "must define one subclass of arena.State, and it has 0"),
        ("import arena\nclass Game(arena.State:", "SyntaxError.*line 2"),
        ("x = 1\nimport nothing_of_the_kind", "line 2: ModuleNotFoundError"),
        (SOURCE.replace("def board", "def draw"), r"ConnectFour lacks board\(\)"),
        (SOURCE.replace("self.rows", "self.board"), r"self.board takes the place of the method board\(\)"),
        (SOURCE.replace("self.rows", "self.hidden"), "self.hidden says whether"),
        (SOURCE.replace("width=7", "width"), "'width' of ConnectFour.__init__ needs a default"),
        (SOURCE + "\n    seats = 0", "seats must be a number or a range"),
        (
            SOURCE.replace("self.all_moves, self", "self.columns, self").replace(
                "str, self.all_moves", "str, self.columns"
            ),
            "needs all_moves",
        ),
        (SOURCE.replace("1 - self.seat", "__import__('random').randrange(2)"), "played differently"),
    ],
    ids=[
        "empty",
        "syntax",
        "import",
        "method",
        "shadow",
        "hidden",
        "default",
        "seats",
        "all_moves",
        "chance",
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, source, message):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(arena.ArenaError, match=message):
        open_game(tmp_path / "mine.py")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def apply(self,", "def apply(self, seat,", r"must be `def apply\(self, move\)`"),
        ("def board", "def search(self): pass\n    def board", "Arena calls ConnectFour.search"),
        ("def to_move", "@property\n    def to_move", "a method, not a property"),
        ("def to_move(self):", "def to_move(self):\n        return", "over before it begins"),
        ("def board", "rules_version = 1.1\n    def board", "rules_version must be a whole number"),
        ("range(width)", "{*range(width)}", "all_moves must be a list or a range, not a set"),
        ("range(width)", "iter(range(width))", "all_moves must be a list or a range"),
        ("width=7", "width=7, history=[]", "'history' .* use a tuple"),
        ("width=7", "width=7, show=print", "'show' .* a number or a string"),
        ("width=7", "width=7, depth: int = None", "'depth' .* does not fit its annotation"),
    ],
)
def test_a_class_that_would_go_wrong_later_is_refused_at_once(tmp_path, old, new, message):
    (tmp_path / "mine.py").write_text(SOURCE.replace(old, new))
    with pytest.raises(arena.UsageError, match=message):
        open_game(tmp_path / "mine.py")


def test_an_authors_player_takes_the_place_of_a_built_in_of_its_name(tmp_path):
    own = (
        "from arena.games.small import Player\nclass Random(Player):\n    def choose(self, view): return '0'"
    )
    (tmp_path / "mine.py").write_text(f"{SOURCE}\n{own}")
    result = arena.run(["@random"] * 2, tmp_path / "mine.py", seed=1)
    assert (result.turns, result.players[0].fault.kind) == (6, "illegal")


def test_a_file_cannot_take_an_installed_games_name(tmp_path):
    (tmp_path / "catan.py").write_text(SOURCE)
    with pytest.raises(arena.UsageError, match="name of an installed game"):
        open_game(tmp_path / "catan.py")


def test_a_person_plays_at_the_terminal(cli):
    game = ["--game", ROOT / "examples/connect4.py", "--set", "width=1", "--no-replay"]
    done = cli("run", *game, "@human", "@random", input="9\n0\n0\n0\n")
    assert done.returncode == 0
    assert all(text in done.stderr for text in ("Moves: 0", "'9' is not one of the moves", "Seat 1 played 0"))


@pytest.mark.slow
def test_players_from_a_code_file_reach_the_workers(cli, tmp_path):
    player = (
        "from arena.games.small import Player\n"
        "class Last(Player):\n"
        "    def choose(self, view): return view.moves[-1]"
    )
    (tmp_path / "players.py").write_text(player)
    game = ["--game", ROOT / "examples/bids/bids.py", "--code", "players.py"]
    done = cli("run", *game, "@Last", "@thrifty", "--games", 2, "--jobs", 2, "--json")
    scores = {p["name"]: p["score"] for line in done.stdout.splitlines() for p in json.loads(line)["players"]}
    assert scores == {"Last": 1, "thrifty": 9}, done.stderr


@pytest.mark.slow
def test_a_starter_passes_the_check(cli):
    game = ["--game", ROOT / "examples/bids/bids.py"]
    cli("new", "bot", *game)
    done = cli("check", "./bot", *game)
    assert done.returncode == 0 and "seat 7 of 8" in done.stdout, done.stdout


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("import arena\n", "# A thought\n\nimport arena  # another \n   \n", True),
        ("= 1\n", "= 1", True),
        ("= 1\n", "= 1\n\n    # the end", True),
        ("\n", "\r", True),
        ("= 1\n", "= 2\n", False),
        ("# top", "# side", False),
        ("# top\n", "# top \n", False),
        ("# top\n", "# top\n\n", False),
    ],
)
def test_comments_and_layout_leave_it_the_same_game_but_not_inside_a_string(tmp_path, old, new, is_same):
    source, versions = SOURCE + 'FRAME = """\n# top\n"""\nEXTRA = 1\n', []
    assert old in source
    for text in (source, new.join(source.rsplit(old, 1))):
        (tmp_path / "game.py").write_bytes(text.encode())
        versions.append(open_game(tmp_path / "game.py").rules_version)
    assert (versions[0] == versions[1]) is is_same
