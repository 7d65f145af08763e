import json
import os
import subprocess

import pytest

import arena
from arena.cli.app import COMMANDS

SMALL = ("--width", 8, "--height", 8, "--turn-limit", 15, "--seed", 7, "--turn-timeout", 60)


@pytest.fixture
def record(cli, tmp_path):
    return tmp_path / json.loads(cli("run", "arena bot miner", "@random", *SMALL, "--json").stdout)["replay"]


def test_json_has_the_documented_shape_and_matches_the_library(cli, tmp_path):
    done = cli("run", "@miner", "echo 'hal'; read x; echo oops >&2; exit 3", *SMALL, "--json", "-i", "a/b")
    result = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert list(result) == ["game", "seed", "turns", "replay", "players"]
    winner, loser = result["players"]
    keys = "seat name command rank score fault time_ms log cpu_seconds peak_memory_mb metrics"
    assert list(loser) == keys.split()
    assert (winner["rank"], winner["fault"], winner["log"]) == (1, None, None)
    assert (loser["name"], loser["fault"]["kind"], loser["fault"]["turn"]) == ("hal", "crash", 1)
    assert "oops" in (tmp_path / loser["log"]).read_text()
    assert arena.load(tmp_path / result["replay"]).result.players[0].score == winner["score"]
    same = arena.run(["@miner", loser["command"]], seed=7, width=8, height=8, turn_limit=15)
    assert [player.score for player in same.players] == [winner["score"], loser["score"]]


def test_the_table_shows_the_end_of_a_failed_bots_stderr(cli):
    done = cli("run", "seq 9 >&2; exit 1", "exit 1", *SMALL)
    assert [line for line in done.stdout.splitlines() if "|" in line] == [
        f"  stderr | {n}" for n in range(4, 10)
    ]


def test_a_name_cannot_drive_the_terminal(cli):
    done = cli(
        "run", "@idle", r"printf '\033]0;owned\007\n\033[2J\n'; cat >/dev/null", *SMALL, "--show-stderr"
    )
    assert r"\x1b]0;owned\x07" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_a_path_with_spaces_and_a_folder_are_bots(cli, tmp_path):
    folder = tmp_path / "my bots"
    folder.mkdir()
    (folder / "the bot").write_text("#!/bin/sh\nexec arena bot idle\n")
    (folder / "the bot").chmod(0o755)
    manifest = '\ufeffName = "built"\r\nbuild = "cp the* made"\r\nrun = "./made"\r\n'
    (folder / "bot.toml").write_text(manifest, newline="")
    result = json.loads(cli("run", "my bots/the bot", "my bots", *SMALL, "--json").stdout)
    assert [(player["name"], player["fault"]) for player in result["players"]] == [("idle", None)] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["./bto", "@idle"], "not found"),
        (["@idle", "@idle", "--widht", "8"], "--widht"),
        (["@idel", "@idle"], "@idle"),
        (["miner", "@idle"], "write @miner"),
        (["@idle", "--game", "chess"], "halite"),
        (["@idle", "--set", "colour=red"], "colour"),
        (["@idle", "--set", "width"], "KEY=VALUE"),
        (["@idle", "--set", "width=wide"], "width"),
        (["@idle", "--seed", "-1"], "seed"),
        (["@idle", "--turn-timeout", "nan"], "time limit"),
        (["@idle"] * 17, "1 to 16"),
        (["@idle", "--from", "missing.arena", "--turn", "3"], "missing.arena"),
    ],
)
def test_a_wrong_call_exits_2_and_names_the_cause(cli, tmp_path, arguments, cause):
    done = cli("run", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_result_is_printed_though_the_record_cannot_be_written(cli, tmp_path):
    (tmp_path / "taken").touch()
    done = cli("run", "@idle", "@idle", *SMALL, "--json", "-i", "taken")
    assert (done.returncode, json.loads(done.stdout)["replay"]) == (0, None)
    assert "cannot write to the folder taken" in done.stderr


def test_a_closed_or_full_stdout_gives_no_traceback(cli):
    readable, writable = os.pipe()
    os.close(readable)
    with open(writable, "wb") as broken:
        done = cli("run", "@idle", *SMALL, capture_output=False, stdout=broken, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, "")
    done = cli("-c", "arena run @idle 'arena bot idle' --turn-limit 3 --json >&- <&-", program="sh")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_low_descriptor_limit_is_named(cli):
    done = cli("-c", "ulimit -n 16; arena run cat cat cat cat", program="sh")
    assert done.returncode == 1
    assert "ulimit -n" in done.stderr and "Traceback" not in done.stderr


def test_trace_and_stderr_are_shown_with_their_seat(cli):
    done = cli("run", "@idle", "echo hello >&2; arena bot idle", *SMALL, "--trace", "--show-stderr", "--json")
    assert "[1] hello" in done.stderr and "[1] << 2 1" in done.stderr and "[1] >> idle  (" in done.stderr
    assert json.loads(done.stdout)["turns"] == 15


def test_verify_and_export(cli, record, tmp_path):
    assert cli("verify", record).returncode == 0
    assert cli("export", record, "--format", "json", "--output", "match.json").returncode == 0
    exported = json.loads((tmp_path / "match.json").read_text())
    exported["result"]["players"][0]["score"] += 1
    (tmp_path / "match.json").write_text(json.dumps(exported))
    done = cli("verify", "match.json")
    assert done.returncode == 1 and "players[0].score" in done.stdout
    (tmp_path / "run.sqlite").write_bytes(b"SQLite format 3\0")
    assert "is a database" in cli("export", "run.sqlite").stderr
    (tmp_path / "cut.arena").write_bytes(record.read_bytes()[:50])
    done = cli("verify", "cut.arena", record)
    assert (done.returncode, done.stderr.count("cut.arena"), done.stdout.count("verified")) == (2, 1, 1)
    done = cli("export", "cut.arena", record, "--output", "-")
    assert (done.returncode, json.loads(done.stdout)["format"]) == (2, "arena-record")
    assert cli("export", record, "--format", "hlt").stdout.strip() == str(record.with_suffix(".hlt"))
    assert cli("export", record, "--output", record, "--format", "json").returncode == 2
    assert "json, html" in cli("export", record, "--format", "gif").stderr


def test_debug_finds_the_first_difference_and_writes_the_input(cli, record, tmp_path):
    same = cli("debug", record, "--seat", 0, "--output", "input.txt", "--", "arena", "bot", "miner")
    assert same.returncode == 0 and "All 15 replies" in same.stdout
    with open(tmp_path / "input.txt") as given:
        alone = cli("bot", "miner", stdin=given).stdout.splitlines()
    assert alone[1:] == [step.replies[0].text for step in arena.load(record).steps]
    different = cli("debug", record, "--seat", 0, "--", "arena bot idle")
    assert different.returncode == 1 and "First difference on turn 1" in different.stdout
    assert cli("debug", record, "--seat", 2, "--", "cat").returncode == 2


def test_debug_names_a_mistyped_script_and_spares_the_record(cli, record):
    done = cli("debug", record, "--", "python", "missing.py")
    assert done.returncode == 2 and "missing.py was not found" in done.stderr
    assert cli("debug", record, "--output", record).returncode == 2
    assert cli("debug", record, "--", "@miner").returncode == 0


def test_new_bots_take_over_from_a_recorded_position(cli, record, tmp_path):
    done = cli("run", "arena bot idle", "@idle", "--from", record, "--turn", 6, "--json", "--no-timeout")
    new, old = arena.load(tmp_path / json.loads(done.stdout)["replay"]), arena.load(record)
    assert [bytes(step.changes) for step in new.steps[:5]] == [bytes(step.changes) for step in old.steps[:5]]
    assert {reply.text for step in new.steps[5:] for reply in step.replies} == {""}
    assert arena.verify(new) is None
    assert (
        "not catan" in cli("run", "@idle", "@idle", "--from", record, "--turn", 6, "--game", "catan").stderr
    )


def test_check_exits_by_its_verdict(cli):
    assert cli("check", "arena bot miner", "--no-timeout").returncode == 0
    done = cli("check", "echo name; echo why >&2; read x; sleep 0.5; exit 9", "--no-timeout")
    assert done.returncode == 1 and "It crashes" in done.stdout and "why" in done.stdout


def test_listings(cli):
    assert "turn_limit" in cli("games").stdout
    assert "@miner" in cli("bots").stdout
    assert {json.loads(line)["game"] for line in cli("games", "--json").stdout.splitlines()} >= {"halite"}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(cli, command):
    assert f"Example: arena {'run' if command == 'bot' else command}" in " ".join(
        cli(command, "--help").stdout.split()
    )


def test_the_shell_completes_commands_and_games(cli):
    def complete(*words):
        env = {
            "_ARENA_COMPLETE": "complete_bash",
            "COMP_WORDS": " ".join(words),
            "COMP_CWORD": str(len(words) - 1),
        }
        return cli(env={**os.environ, **env}).stdout.split()

    assert complete("arena", "tou") == ["tournament"]
    assert complete("arena", "run", "--game", "ca") == ["catan"]


def test_a_build_that_leaves_a_daemon_does_not_hold_up_the_match(cli, tmp_path):
    (tmp_path / "bot").mkdir()
    daemon = "timeout 120 sh -c 'until [ -e release ]; do sleep 0.1; done' &"
    (tmp_path / "bot/bot.toml").write_text(f'build = "{daemon}"\nrun = "arena bot idle"\n')
    try:
        assert cli("run", "./bot", *SMALL, timeout=100).returncode == 0
    finally:
        (tmp_path / "bot/release").touch()
