import csv
import json
import shlex

import pytest

SMALL = ["--width", 8, "--height", 8, "--turn-limit", 10, "--seed", 1, "--jobs", 1, "--turn-timeout", 60]
# Buys a ship if its argument is g, and so ends the poorer.
BUYER = "printf 'buyer\\n%s\\n' $1; yes '' | head -n 20; cat > /dev/null"

ROSTER = """
[[bot]]
name = "=saver"
command = "@idle"

[[bot]]
name = "spender"
command = "@random"

[[options]]
turn_limit = 5

[[options]]
turn_limit = 9
"""


def test_a_roster_is_played_reported_exported_and_resumed_by_the_printed_command(cli, tmp_path):
    (tmp_path / "pool.toml").write_text(ROSTER)
    exports = ["--export", "board.csv", "--export", "board.json", "--export-matches", "matches.CSV"]
    done = cli("tournament", "pool.toml", "--rounds", 2, *exports, *SMALL)
    assert done.returncode == 0
    for part in ("4 matches", "OpenSkill", "4-0-0", "Seat 1", "turn_limit=9", "Worst losses", ".arena"):
        assert part in done.stdout
    board = json.loads((tmp_path / "board.json").read_text())
    assert [rating["name"] for rating in board["ratings"]] == ["=saver", "spender"]
    rows = list(csv.DictReader((tmp_path / "board.csv").read_text().splitlines()))
    assert (rows[0]["name"], rows[0]["command"], rows[0]["wins"]) == ("'=saver", "'@idle", "4")
    assert float(rows[1]["elo"]) == pytest.approx(board["ratings"][1]["elo"]["value"], abs=0.001)
    seats = list(csv.DictReader((tmp_path / "matches.CSV").read_text().splitlines()))
    assert [(row["options"], row["rank"]) for row in seats[:2]] == [
        ("turn_limit=5", "1"),
        ("turn_limit=5", "2"),
    ]

    resumed = cli(*shlex.split(done.stderr.partition("To resume: arena ")[2]))
    assert (resumed.stdout, "after 4 matches" in resumed.stderr) == (done.stdout, True)
    assert cli("tournament", "--db", board["db"]).stdout == done.stdout
    assert len(list(tmp_path.glob("replays/*"))) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tournament", "@idle", "./typo"], "typo"),
        (["tournament", "@idle", "@idle", "--export", "board.xlsx"], "must end in .json or .csv"),
        (["tournament", "@idle", "@idle", "--cycle", "width"], "KEY=VALUE"),
        (["tournament", "--db", "absent.db"], "there is no database absent.db"),
        (["compare", "@idle", "@idle", "--elo1", -5], "elo0 must be below elo1"),
        (["tune", "./bot {x}", "--param", "x=1:2"], "opponents"),
        (["tune", "./bot", "{x}", "@idle", "--param", "x=1:2"], "in quotes"),
        (["tournament", "@idle"], "name at least 2 bots, not 1"),
        (["tournament", "--db", "run.db", "--rounds", 3], "is only shown"),
        (["league", "add", "@idle", "--width", 16], "--width belongs to `arena league run`"),
        (["league", "add", "@idle", "-j", 1], "--jobs belongs to `arena league run`"),
    ],
)
def test_a_wrong_call_is_named_and_writes_nothing(cli, tmp_path, arguments, message):
    done = cli(*arguments)
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["@idle", "@random"], 0, "@idle is better than @random."),
        (["@random", "@idle"], 3, "@random is not better"),
        (["@idle", "@random", "--games", 4], 4, "too few"),
    ],
)
def test_compare_gives_its_verdict_as_the_exit_status(cli, tmp_path, arguments, status, words):
    done = cli("compare", *arguments, "--no-replay", "--export", "report.json", *SMALL)
    assert (done.returncode, words in done.stdout, "nan" in done.stdout.lower()) == (status, True, False)
    assert words in json.loads((tmp_path / "report.json").read_text())["explanation"]


def test_against_and_from_take_several_values(cli, tmp_path):
    assert cli("run", "@miner", "@idle", "--games", 4, *SMALL).returncode == 0
    book = ["--from", *sorted((tmp_path / "replays").iterdir()), "--turn", 3]
    done = cli("compare", "@idle", "@random", "--against", "@miner", "@idle", *book, "--games", 4, "-j", 1)
    assert "Against @miner, @idle #2, does @idle finish higher than @random?" in done.stdout


def test_tune_prints_the_best_command(cli, tmp_path):
    (tmp_path / "buyer.sh").write_text(BUYER)
    sizes = ["--trials", 6, "--games", 2, "--confirm", 2]
    done = cli("tune", "sh buyer.sh {order}", "@idle", "--param", "order=g,nonsense", *sizes, *SMALL)
    assert "Best: sh buyer.sh g\nConfirmed in 2 matches on fresh seeds" in done.stdout
    assert done.returncode == 0


def test_tune_says_when_its_best_still_loses(cli):
    sizes = ["--trials", 2, "--games", 2, "--confirm", 20, "--width", 8, "--height", 8, "--turn-limit", 30]
    done = cli("tune", "@{bot}", "@idle", "--param", "bot=random,miner", *sizes, "--seed", 1)
    assert "weaker than its opponents" in done.stdout


def test_a_bad_option_set_names_its_flag(cli):
    assert "--cycle takes KEY=VALUE" in cli("tournament", "@idle", "@random", "--cycle", "width").stderr


def test_a_hook_that_will_not_be_called_is_named(cli, tmp_path):
    (tmp_path / "mine.py").write_text("import arena\nclass Count(arena.Hook): ...")
    done = cli("tournament", "@idle", "@random", "--code", "mine.py", "--rounds", 1, *SMALL)
    assert (done.returncode, "so Count is left out" in done.stderr) == (0, True)


def test_adding_several_versions_passes_over_those_that_the_league_has(cli):
    cli("league", "add", "@idle")
    done = cli("league", "add", "@idle", "@random")
    assert (done.returncode, done.stdout) == (0, "Added @random to league.sqlite.\n")
    assert cli("league", "add", "@idle", "@random").returncode == 2
