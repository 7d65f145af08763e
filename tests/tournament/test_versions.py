"""A result belongs to exactly one version of each bot, whatever its author does during the run."""

import os
import subprocess
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

import pytest

import arena
from arena import cache
from arena.errors import ArenaError, UsageError
from arena.match.bots import BotSpec
from arena.store import bundles, frozen
from arena.store.bot_files import footprint
from arena.store.neighbours import neighbours_used
from tests.tournament.bots import QUICK, Bidder, script

# It reads its bid on every turn, so an edit would show at once.
READS = "$(cat {})"


@pytest.fixture(autouse=True)
def empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path_factory.mktemp("cache")))


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def folder_bot(source="params.json", manifest="", **parts):
    script("bot/run.sh", READS.format(source), **parts)
    write({"bot/bot.toml": f'run = "./run.sh"\n{manifest}'})


def wins(bot, edit=lambda: None, games=6, **keywords):
    """Of each match against a bid of 5, whether the bot won. `edit` is called after each."""
    won = []

    def note(result):
        won.append(next(player.rank for player in result.players if player.name == "tester") == 1)
        edit()

    arena.run_batch([bot, Bidder(5)], games=games, on_result=note, **{**QUICK, **keywords})
    return won


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def commit(files):
    write(files)
    git("init")
    git("add", "--all")
    git("commit", "--message", "edit")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("source", "edited", "manifest", "others"),
    [
        ("params.json", "bot/params.json", "", {}),
        ("lib/bid", "bot/lib/bid", 'files = ["run.sh"]', {}),
        ("bid", "bot/bid", "", {".git/HEAD": "", ".gitignore": "bot/"}),
        ("bid", "bot/bid", "", {"bot/.gitignore": "bid"}),
        (".bid", "bot/.bid", "", {}),
        ("link", "elsewhere/bid", "", {}),
        ("../weights/bid", "weights/bid", 'files = ["../weights/*"]', {}),
    ],
)
def test_a_folder_bot_may_be_edited_during_a_run(source, edited, manifest, others, jobs):
    folder_bot(source, manifest)
    write({edited: "9", **others})
    Path("bot/link").symlink_to("../elsewhere/bid")
    assert wins("./bot", lambda: write({edited: "1"}), jobs=jobs) == [True] * 6
    assert wins("./bot", games=2) == [False] * 2


def test_a_copy_reaches_what_lies_around_its_folder():
    folder_bot("../common/tens .venv/ones")
    script("bot/run.sh", "$(cat ../common/tens)$(cat .venv/ones)", start="echo > logs/started.txt")
    write({"common/tens": "1", "bot/.venv/ones": "0", "bot/.venv/pyvenv.cfg": "", "bot/logs/old.log": ""})
    with pytest.warns(UserWarning, match="files that it wrote"):
        assert wins("./bot", games=2) == [True] * 2


def test_what_a_copy_writes_is_kept_and_never_changes_the_frozen_version():
    folder_bot(turn="echo 1 > params.json; echo thought >> notes.txt")
    write({"bot/params.json": "9"})
    for kept in ("", "-2"):
        with pytest.warns(UserWarning, match=rf"files that it wrote are in out/written/bot-\w{{8}}{kept}$"):
            wins("./bot", games=2, replay_directory="out")
    first, second = sorted(Path("out/written").iterdir())
    assert sorted(path.name for path in first.iterdir()) == ["notes.txt", "params.json"]
    assert (first / "notes.txt").read_text() == (second / "notes.txt").read_text() == "thought\n" * 6
    assert Path("bot/params.json").read_text() == "9"
    assert [path.name.split("-")[0] for path in (cache.cache_folder() / "bots").iterdir()] == ["frozen"]


def test_a_resumed_run_goes_on_with_the_version_that_it_began_with(monkeypatch, tmp_path):
    def play(rounds):
        board = arena.run_tournament(["./bot", Bidder(5)], rounds=rounds, db="run.db", **QUICK)
        with arena.Store("run.db") as store:
            ranks = [entry.result.players[entry.lineup.index(0)].rank for entry in store]
        return board.matches, set(ranks)

    folder_bot(manifest='build = "echo built >> ../builds"')
    write({"bot/params.json": "9"})
    play(1)
    write({"bot/params.json": "1"})
    with pytest.warns(UserWarning, match="goes on with its earlier version"):
        assert play(2) == (4, {1})
    assert Path("builds").read_text() == "built\n"

    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "another"))
    with pytest.raises(UsageError, match="the cache has lost their copy"):
        play(3)
    write({"bot/params.json": "9"})
    assert play(3) == (6, {1})


def test_a_folder_that_is_too_large_to_copy_is_watched(monkeypatch):
    monkeypatch.setattr(frozen, "MAX_FILES", 2)
    folder_bot()
    write({"bot/params.json": "9"})
    with pytest.warns(UserWarning, match="too much to copy"), pytest.raises(UsageError, match="params.json"):
        wins("./bot", lambda: write({"bot/params.json": "1"}))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("name", ["params.json", "module.sh", "lib/bid.txt", "../far/away"])
def test_an_edit_beside_a_plain_command_stops_the_run_before_it_counts(name, jobs):
    script("a/bot.sh", READS.format(f"a/{name}"))
    write({f"a/{name}": "9"})
    seen = []

    def note(result):
        seen.append(next(player.rank for player in result.players if player.name == "tester"))
        write({f"a/{name}": "1"})

    command = "sh a/bot.sh" + (" far/away" if "far" in name else "")
    with pytest.raises(UsageError, match=rf"has changed since the run began \(.*{Path(name).name}\)"):
        arena.run_batch([command, Bidder(5)], games=5000, on_result=note, **{**QUICK, "jobs": jobs})
    assert set(seen) == {1}


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("when", ["start", "turn"])
def test_a_bot_that_writes_its_own_files_does_not_stop_the_run(when, jobs):
    bot = script("a/bot.sh", "9", **{when: "echo $$ >> a/trace.txt; echo $$ > a/state.json; : > a/new-$$"})
    write({"a/trace.txt": "from yesterday\n", "a/state.json": "{}", "a/README.md": "notes"})
    assert wins(bot, lambda: write({"a/README.md": "more notes"}), jobs=jobs) == [True] * 6
    for rounds in (1, 2):
        board = arena.run_tournament([bot, Bidder(5)], rounds=rounds, db="run.db", **QUICK)
    assert board.matches == 4


def test_a_resume_notices_an_edit_beside_a_plain_command():
    bots = [script("a/bot.sh", READS.format("a/params.json")), Bidder(5)]
    write({"a/params.json": "9"})
    arena.run_tournament(bots, rounds=1, db="run.db", **QUICK)
    write({"a/params.json": "1"})
    with pytest.raises(UsageError, match="params.json"):
        arena.run_tournament(bots, rounds=2, db="run.db", **QUICK)


def single(bot):
    keywords = {key: value for key, value in QUICK.items() if key != "jobs"}
    return arena.run([bot, Bidder(5)], **keywords).players[0]


def test_a_revision_is_the_folder_as_it_was_and_is_built_once(tmp_path):
    folder_bot("built", f'build = "cp ../common/bid built; echo once >> {tmp_path}/.git/builds"')
    commit({"common/bid": "9"})
    commit({"common/bid": "1"})
    write({"common/bid": "5"})
    git("add", "--all")
    assert [single(f"./bot@{revision}").rank for revision in ("HEAD~1", "HEAD", "HEAD@{1}")] == [1, 2, 1]
    assert wins("./bot@HEAD~1", lambda: commit({"common/bid": os.urandom(4).hex()}), games=4) == [True] * 4
    assert Path(".git/builds").read_text() == "once\n" * 2
    assert not Path("bot/built").exists()


def test_a_path_that_exists_wins_over_a_revision():
    folder_bot()
    commit({"bot/params.json": "1"})
    script("bot@HEAD", "9")
    assert single("./bot@HEAD").rank == 1


def test_a_bad_revision_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    script("bot/run.sh")
    with pytest.raises(UsageError, match="is not in a Git repository"):
        single("./bot@HEAD")
    commit({})
    for revision, cause in [
        ("nope", "no revision 'nope'"),
        ("--help", "no revision"),
        ("HEAD", "no bot.toml"),
    ]:
        with pytest.raises(UsageError, match=cause):
            single(f"./bot@{revision}")
    commit({"bot/bot.toml": f'run = "./run.sh"\nbuild = "echo oops; test -e {tmp_path}/mended"'})
    with pytest.raises(UsageError, match=r"build of \./bot@HEAD failed with status 1:\noops"):
        single("./bot@HEAD")
    Path("mended").touch()
    assert single("./bot@HEAD").fault is None


def test_a_folder_bot_takes_arguments():
    script("my bots/a/run.sh")
    commit({"my bots/a/bot.toml": 'run = "./run.sh"'})
    ranks = [single(f"'./my bots/a{name}' {bid}").rank for name in ("", "@HEAD") for bid in (9, 1)]
    assert ranks == [1, 2, 1, 2]
    found = arena.tune(
        "'./my bots/a' {bid}",
        [Bidder(5)],
        parameters={"bid": "1,9"},
        trials=12,
        games=2,
        confirm=2,
        seed=1,
        **QUICK,
    )
    assert found.best.values == {"bid": "9"}


def test_a_program_on_the_path_is_not_taken_for_a_folder_of_its_name():
    write({"sh/bot.toml": 'run = "false"'})
    assert single(f"sh {script('bot.sh', '9')}").rank == 1


def test_a_bot_may_name_its_game():
    script("bot/run.sh")
    write(
        {"bot/bot.toml": 'run = "./run.sh"\ngame = " Bids "', "other/bot.toml": 'run = "x"\ngame = "catan"'}
    )
    assert arena.run(["./bot", "@random"]).game == "bids"
    with pytest.raises(UsageError, match=r"\./bot plays bids and \./other plays catan"):
        arena.run(["./bot", "./other"])
    write({"bot/bot.toml": 'run = "./run.sh"\ngame = "rules.py"', "bot/rules.py": "raise SystemExit"})
    with pytest.raises(UsageError, match="if you trust that file"):
        arena.run(["./bot", "@random"], sandbox=True)


def test_the_cache_drops_what_was_used_longest_ago_and_says_when_it_is_full(monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_MB", "1")
    folder_bot()
    with warnings.catch_warnings(action="error"):
        for version in range(6):
            write({"bot/params.json": "9", "bot/weights": str(version) * 200_000})
            assert wins("./bot", games=2) == [True] * 2
    sizes = [path.stat().st_size for path in cache.cache_folder().rglob("*.tar")]
    assert len(sizes) > 1 and sum(sizes) < 2**20
    write({"bot/weights": "x" * 600_000})
    with pytest.raises(ArenaError, match="is full.*ARENA_CACHE_MB"):
        wins("./bot")
    assert len(list(cache.cache_folder().rglob("*.tar"))) == len(sizes)


def python_bot(reach):
    """A folder bot whose bid comes from outside its folder, by way of a module of its own."""
    script("bot/run.sh", "$bid", start=f"bid=$({sys.executable} main.py)")
    write({"bot/bot.toml": 'run = "./run.sh"\ngame = "bids"', "bot/main.py": "import plan"})
    write({"bot/plan.py": f"import os, sys\nfrom pathlib import Path\n{reach}\nprint(BID)"})


@pytest.mark.parametrize(
    "reach",
    [
        'sys.path.append("../common"); from x import BID',
        'sys.path.append(".."); from common.x import BID',
        'sys.path.append(os.path.join(os.path.dirname(__file__), "..", "common")); from x import BID',
        "sys.path.append(str(Path(__file__).resolve().parents[1])); from common.x import BID",
        'HERE = Path(__file__).parent\nsys.path.append(str(HERE.parent / "common")); from x import BID',
    ],
)
def test_a_module_outside_the_folder_is_frozen_with_the_bot_that_imports_it(reach):
    python_bot(reach)
    write({"common/x.py": "import os, sys; sys.path.append(os.path.dirname(__file__)); from y import BID"})
    write({"common/y.py": "BID = 9"})
    assert wins("./bot", lambda: write({"common/y.py": "BID = 1 "}), games=4) == [True] * 4
    assert wins("./bot", games=2) == [False] * 2


@pytest.mark.parametrize("manifest", ["", 'files = ["../common/*.py"]'])
def test_versions_of_a_module_outside_the_folder_do_not_share_their_bytecode(manifest, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setattr(bundles, "time", SimpleNamespace(time=lambda: 1e9))  # Python goes by time and size
    python_bot('sys.path.append("../common"); from x import BID')
    write({"bot/bot.toml": f'run = "./run.sh"\ngame = "bids"\n{manifest}', "common/__pycache__/old": ""})
    league = arena.League()
    for bid in (1, 9):
        write({"common/x.py": f"BID = {bid}"})
        league.add("./bot")
    assert [(r.name, r.total.wins) for r in league.run(2, **QUICK).ratings] == [("bot-2", 2), ("bot-1", 0)]


@pytest.mark.parametrize(
    ("run", "program", "text", "used"),
    [
        ("node src/a.js", "src/a.js", 'require("../../common/x")', ["common/x.js"]),
        ("node src/a.js", "src/a.js", 'import "../common/own.js"', []),
        ("PYTHONPATH=.. python3 a.py", "a.py", "import helper  # ... and any .json", ["helper.py"]),
        ("python3 a.py", "a.py", "import helper  # ... common", []),
        ("python3 a.py", "a.py", 'load(f"../weights/net{n}.npy")', ["weights/net1.npy"]),
        ("python3 a.py", "a.py", 'load("../out/a.npy", "../.env")', []),
        ("./a", "a", "\0../engine/x.h\0../gone/helper\0/..\0", []),
    ],
)
def test_only_what_a_bot_reaches_for_is_taken_from_around_it(run, program, text, used):
    around = "common/x.js engine/x.h helper.py other.json weights/net1.npy weights/notes.txt out/a.npy .env"
    write(dict.fromkeys([*around.split(), "bot/common/own.js"], "1"))
    write({"bot/bot.toml": f'run = "{run}"', f"bot/{program}": text})
    Path("loop").symlink_to("loop")
    found = neighbours_used(footprint(BotSpec("./bot")), Path.cwd(), [Path("out")])
    assert list(map(os.path.relpath, found)) == used


def test_data_outside_the_folder_is_watched_if_the_bot_mentions_it():
    folder_bot("../weights/bid")
    write({"weights/bid": "9", "weights/notes.txt": "a", "docs/bid": "a", "bot/train.py": "'../docs/bid'"})
    assert wins("./bot", lambda: write({"weights/notes.txt": "b", "docs/bid": "b"})) == [True] * 6
    with pytest.raises(UsageError, match=rf"\({Path.cwd()}/weights/bid\).*`files`"):
        wins("./bot", lambda: write({"weights/bid": "1"}))


def test_a_resumed_revision_keeps_what_was_committed_outside_its_folder():
    folder_bot("../common/bid")
    commit({"common/bid": "9"})
    write({"common/bid": "1"})
    for rounds in (1, 2):
        board = arena.run_tournament(["./bot@HEAD", Bidder(5)], rounds=rounds, db="run.db", **QUICK)
    assert (board.ratings[0].name, board.ratings[0].total.wins) == ("./bot@HEAD", 4)


@pytest.mark.filterwarnings("ignore:.*Only a folder with a bot.toml is frozen")
@pytest.mark.parametrize("when", ["start", "turn"])
@pytest.mark.parametrize("bot", ["./bot", "cd bot && ./run.sh state.json"])
def test_a_bot_that_writes_its_state_stays_in_a_league(bot, when):
    state = "../state.json" if bot == "./bot" else "state.json"
    folder_bot(**{when: f"echo $$ >> {state}"})
    write({"bot/params.json": "9", f"bot/{state}": "0"})
    league = arena.League()
    league.add(bot, game="bids")
    league.add("@thrifty")
    assert [league.run(2, **QUICK).matches for _ in range(2)] == [2, 4]
