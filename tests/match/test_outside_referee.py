"""`--referee`: the command that it is given, what it prints, and that its failure is nobody's loss."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

import arena
from arena.match.outside.command import fill
from arena.match.outside.report import read_report
from tests.match.bots import is_running, wait_until

HIGHER_WINS = "sh referee.sh {seed} {bots}"
NASTY = ["a b", 'it\'s "$(touch hacked)" `x` {seed} \\']


@pytest.fixture(autouse=True)
def referee_script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("referee.sh").write_text('seed=$1; shift; for bot in "$@"; do SEED=$seed sh -c "$bot"; done')


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{seed} {bots}", ["7", *NASTY]),
        ("{SEED} {PLAYERS}", ["7", *NASTY]),
        ("\"{P2}\" '{bot1}' seed={seed}", [NASTY[1], NASTY[0], "seed=7"]),
        ("bin/%ALL_PLAYERS%.exe", [f"bin/{bot}.exe" for bot in NASTY]),
        ('"%P1% vs %P2%" "${seed}"', [" vs ".join(NASTY), ""]),
        ("-x", ["-x", "-p1", NASTY[0], "-p2", NASTY[1], "-d", "seed=7"]),
    ],
)
def test_each_bot_is_one_argument_whatever_it_holds(template, words):
    printed = subprocess.check_output(fill(f"printf '%s\\n' {template}", 7, NASTY), shell=True, text=True)
    assert (printed.splitlines(), Path("hacked").exists()) == (words, False)


CGARENA = {
    "ranks": [1, 0, 1],
    "errors": [0, 0, 1],
    "attributes": [
        {"name": "size", "value": "16", "player": None, "turn": None},
        {"name": "map", "value": "desert"},
        *({"name": "final_score", "value": seat + 0.5, "player": seat} for seat in range(3)),
        *({"name": "ships", "value": turn * 2, "player": 1, "turn": turn} for turn in (2, 1)),
    ],
}
PSYLEAGUE = {
    "ranks": [0, 2, 1],
    "errors": [0, 0, 0],
    "test_data": {"n": 3},
    "player_data": [{"d": "4"}, {}, {}],
}


@pytest.mark.parametrize(
    ("output", "seats"),
    [
        ("WARNING: 2 things\r\n5\r\n-1\r\n5\r\nseed=3\r\n", [(1, 5, False), (3, -1, True), (1, 5, False)]),
        ("1 2 3", [(3, 1, False), (2, 2, False), (1, 3, False)]),
        (
            f"{{log}}\n{json.dumps(CGARENA, indent=1)}\ndone",
            [(2, 0.5, False), (1, 1.5, False), (2, 2.5, True)],
        ),
        (json.dumps(PSYLEAGUE), [(1, 2, False), (3, 0, False), (2, 1, False)]),
    ],
)
def test_all_three_tools_results_are_read(output, seats):
    assert [(each.rank, each.score, each.failed) for each in read_report(output, 3)] == seats


def test_attributes_become_metrics():
    first, second, _ = (each.metrics for each in read_report(json.dumps(CGARENA), 3))
    assert {name: each.last for name, each in first.items()} == {
        "size": 16,
        "map.desert": 1,
        "final_score": 0.5,
    }
    assert (second["ships"].mean, second["ships"].last, second["ships"].curve) == (3, 4, [(1, 2), (2, 4)])
    assert [list(each.metrics) for each in read_report(json.dumps(PSYLEAGUE), 3)] == [
        ["n", "d"],
        ["n"],
        ["n"],
    ]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("echo broken >&2; echo 1 2; exit 3", r"exited with status 3.*\nbroken"),
        ("echo who knows", "Its output ends: 'who knows"),
        ("echo '{\"ranks\": [0]}'", "are for 1 seats"),
        ('echo \'{"ranks": "yes"}\'', "JSON is wrong"),
        ("head -c 17000000 /dev/zero", "printed over 16 MiB"),
    ],
)
def test_a_broken_referee_is_reported_and_gives_no_result(command, cause):
    with (
        pytest.warns(UserWarning, match="played again"),
        pytest.raises(arena.ArenaError, match=cause) as caught,
    ):
        arena.run_batch(["a", "b"], games=50, jobs=1, referee=f"{command} # {{bots}}")
    assert caught.value.exit_status == 1


def test_a_referee_that_hangs_is_killed_with_its_tree_and_the_match_is_played_again():
    hangs_once = "[ -e pids ] || { setsid sleep 60 & echo $$ $! > pids; sleep 60; }; echo 1 2 # {bots}"
    with pytest.warns(UserWarning, match="did not end within 2 s"):
        result = arena.run(["a", "b"], referee=hangs_once, referee_timeout=2)
    assert [(player.rank, player.fault) for player in result.players] == [(2, None), (1, None)]
    wait_until(lambda: not any(is_running(int(pid)) for pid in Path("pids").read_text().split()))


def test_a_tournament_rotates_resumes_and_holds_its_referee_to_one_version():
    Path("bot").mkdir()
    Path("bot/bot.toml").write_text('run = "sh bid.sh"')
    Path("bot/bid.sh").write_text("echo $(($1 + $BONUS))")
    bots = [arena.Bot("./bot 6", env={"BONUS": "3"}), "echo 5", "echo -1"]

    def play(rounds):
        return arena.run_tournament(bots, rounds=rounds, db="run.db", jobs=2, referee=HIGHER_WINS)

    play(1)
    Path("bot/bid.sh").write_text("echo 0")
    with pytest.warns(UserWarning, match="earlier version"):
        board = play(2)
    assert [(each.name, each.faults) for each in board.ratings] == [
        ("./bot 6", {}),
        ("echo 5", {}),
        ("echo -1", {"crash": 8}),
    ]
    Path("referee.sh").write_text("echo 1 2")
    with pytest.raises(arena.UsageError, match="referee's referee.sh"):
        play(3)


def test_compare_and_tune_work_under_a_referee():
    noisy = "echo $((SEED % 10 + {}))"
    assert arena.compare(noisy.format(9), "echo 10", jobs=1, seed=1, referee=HIGHER_WINS).verdict == "better"
    keywords = {"trials": 12, "seed": 1, "games": 2, "confirm": 2, "jobs": 1, "referee": HIGHER_WINS}
    assert arena.tune("echo {n}", ["echo 5"], parameters={"n": "1,9"}, **keywords).best.values == {"n": "9"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a b --sandbox", "--sandbox cannot apply"),
        ("a b --turn-timeout 1", "clock flag cannot apply"),
        ("a b --width 8", "game option cannot apply"),
        ("a b --game catan", "--game cannot apply"),
        ("a b --view", "cannot apply"),
        ("a @random", "only under Arena's own referee"),
        ("a b --referee './nowhere {bots}'", "cannot start the referee"),
        ("a b c --games 3 --referee 'x {bot1} {bot2}'", "has no {bot3}"),
        ("a b --referee 'x {sed} {bots}'", "has {sed}, which is none of"),
        ('a b --referee "x \'{bots}"', "no closing quotation"),
    ],
)
def test_what_cannot_apply_is_refused(cli, arguments, cause):
    done = cli("run", "--referee", HIGHER_WINS, *shlex.split(arguments))
    assert (done.returncode, cause in done.stderr, done.stdout) == (2, True, ""), done.stderr


def test_an_error_is_shown_without_a_turn_and_quoted_braces_are_the_commands_own(cli):
    done = cli("run", "a", "b", "--referee", "echo -1 4 | awk '{print}' # {bots}")
    assert "Seat 0: crash: the referee reports an error" in done.stdout


def test_a_report_shows_small_scores_and_no_length_that_it_was_not_told(cli):
    referee = """echo '{"ranks": [0, 1], "scores": [0.004, 0.001]}' # {bots}"""
    single = cli("run", "a", "b", "--referee", referee, "--seed", "7").stdout
    assert single.startswith("referee, seed 7\n")
    batch = cli("run", "a", "b", "--referee", referee, "--games", "2", "--jobs", "1").stdout
    assert "2 matches on 1 seed, " in batch and "turns" not in batch and " 0.0025 " in batch


def test_a_league_holds_its_referee_to_one_version_until_it_is_named_again():
    league = arena.League()
    with pytest.warns(UserWarning, match="will sit out"):
        league.add("echo 1", referee=HIGHER_WINS)
        league.add("echo 2")
    Path("referee.sh").write_text("echo 1 2")
    with pytest.raises(arena.UsageError, match=r"has changed.*\(referee.sh\)"):
        league.run(2, jobs=1)
    with pytest.warns(UserWarning, match="earlier results still count"):
        league.run(2, jobs=1, referee=HIGHER_WINS)
    assert league.run(2).matches == 4
