import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import zstandard

from arena.cli.halite.app import run

SMALL = ["--width", "8", "--height", "8", "--turn-limit", "3", "-s", "5"]
CHATTY = "echo chatty; echo thinking >&2; printf '\\n\\n\\n'; cat >/dev/null; true"


@pytest.fixture
def halite(tmp_path, monkeypatch, capfd):
    """The status, stdout and stderr of the command, run in this process in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (run(arguments), *capfd.readouterr())


def test_results_as_json_has_the_official_keys_and_nothing_else_is_printed(cli, tmp_path):
    flags = ["--width 8", "--height 8", "-s 5", "--replay-directory new folder/", "--turn-limit", "3"]
    done = cli("@idle", *flags, CHATTY, "--results-as-json", "--no-timeout", "-o", "é", program="halite")
    results = json.loads(done.stdout.encode("ascii"))
    assert (done.returncode, done.stderr) == (0, "")
    assert results.pop("execution_time") >= 0
    assert results.pop("final_snapshot").startswith("1.2.2.finals;fractal,8,8,2,5;0,167,18,309,")
    assert re.fullmatch(r"new folder/replay-\d{8}-\d{6}[-+]\d{4}-5-8-8\.hlt", replay := results.pop("replay"))
    assert "thinking" in (tmp_path / results.pop("error_logs")["1"]).read_text()
    assert results == {
        "map_generator": "fractal",
        "map_height": 8,
        "map_seed": 5,
        "map_total_halite": 14838,
        "map_width": 8,
        "stats": {"0": {"rank": 1, "score": 5000}, "1": {"rank": 2, "score": 5000}},
        "terminated": {"1": False},
    }
    players = json.loads(zstandard.decompress((tmp_path / replay).read_bytes()))["players"]
    assert [player["name"] for player in players] == ["é", "chatty"]


def test_stderr_ends_with_the_ranks_and_only_an_ejected_players_log_survives_no_logs(halite, tmp_path):
    status, out, err = halite(*SMALL, "--no-logs", "--no-replay", "--no-timeout", CHATTY, "./missing")
    (log,) = tmp_path.iterdir()
    assert (status, out) == (0, "")
    assert "[error] [P1] launch" in err
    assert err.splitlines()[-4:] == [
        "[info] Player 0, 'chatty', was rank 1 with 5000 halite",
        "[info] Player 1, '(failed to initialize)', was rank 2 with 0 halite",
        "[info] [P0] Player has log output, but log was suppressed.",
        f"[info] [P1] Player has log output. Writing a log at ./{log.name}",
    ]
    assert re.fullmatch(r"errorlog-.*-5-8-8-1\.log", log.name)


def test_a_name_cannot_write_to_the_terminal(halite):
    assert "\x1b" not in halite(*SMALL, "--no-timeout", "printf '\\033[2J\\n'")[2]


def test_one_v_shows_only_errors(halite):
    assert {line[:7] for line in halite(*SMALL, "-v", "true", "@idle")[2].splitlines()} == {"[error]"}


def test_a_final_snapshot_starts_another_game(halite):
    first = json.loads(halite(*SMALL, "--results-as-json", "@random", "@random")[1])
    flags = ["--from-snapshot", first["final_snapshot"], "--turn-limit", "1", "--no-compression"]
    second = json.loads(halite(*flags, "--results-as-json", "@idle", "@idle")[1])
    frames = json.loads(Path(second["replay"]).read_text())["full_frames"]
    assert (second["map_width"], second["map_seed"]) == (8, 5)
    assert [id for fleet in frames[1]["entities"].values() for id in fleet][:1] == ["0"]
    assert frames[0]["energy"] == {seat: stats["score"] for seat, stats in first["stats"].items()}


def test_strict_ends_the_game_at_a_warning(halite):
    status, _, err = halite(
        *SMALL, "--strict", "--no-timeout", "printf 'x\\ng\\ng\\n'; cat >/dev/null; true", "@idle"
    )
    assert status == 0
    assert "[error] [2] [P0] own ships 0, 1 collided at (2, 4)\n[info] [3] Game has ended" in err


def test_a_constants_file_changes_only_what_it_names(halite):
    defaults = json.loads(halite("--print-constants")[1])
    Path("c.json").write_bytes(b'\xef\xbb\xbf{\r\n"initial_energy": 123\r\n}')
    assert json.loads(halite("-c c.json", "--print-constants")[1]) == {**defaults, "INITIAL_ENERGY": 123}
    assert (len(defaults), defaults["DEFAULT_MAP_WIDTH"], defaults["MAX_TURNS"]) == (29, 48, 500)


def test_only_a_constants_file_changes_the_printed_constants(halite):
    assert halite("--print-constants", "--turn-limit", "7", "--strict") == halite("--print-constants")


def test_a_name_is_cut_at_30_bytes_and_never_inside_a_letter(halite):
    assert f"'a{'é' * 14}', was rank" in halite(*SMALL, f"echo a{'é' * 20}; {CHATTY}")[2]


def test_two_games_in_one_second_keep_both_replays(halite, tmp_path, monkeypatch):
    monkeypatch.setattr("time.strftime", lambda _: "now")
    for _ in range(2):
        halite(*SMALL, "@idle")
    assert {path.name for path in tmp_path.iterdir()} == {"replay-now-5-8-8.hlt", "replay-now-5-8-8-2.hlt"}


def test_the_results_are_printed_even_if_the_replay_cannot_be_written(halite):
    Path("file").touch()
    status, out, err = halite(*SMALL, "-i", "file", "--results-as-json", "@idle")
    assert (status, "replay" in json.loads(out)) == (1, False)
    assert err.startswith("[error] cannot write replay-")


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ([], "a command for each bot"),
        (["--widht", "32", "true"], "--widht"),
        (["--widht 32", "true"], "--widht"),
        (["--width", "big", "true"], "'big'"),
        (["--width", "0", "true"], "width"),
        (["-s", "4294967296", "true"], "seed"),
        (["-m", "moon", "true"], "blur_tile"),
        (["--from-snapshot", "junk", "true"], "bad snapshot"),
        (["-c", "missing.json", "true"], "cannot read missing.json"),
        (["-c", "typo.json", "true"], "no constant 'MAX_TURN'"),
        (["true"] * 17, "1 to 16"),
    ],
)
def test_a_wrong_call_names_the_cause(halite, arguments, why):
    Path("typo.json").write_text('{"MAX_TURN": 5}')
    status, out, err = halite(*arguments)
    assert (status, out, err[:8]) == (2, "", "[error] ")
    assert why in err


@pytest.mark.slow
@pytest.mark.parametrize("build", ["compiled", "interpreted"])
def test_every_recorded_case_matches(shared, interpreted_env, build):
    command = [sys.executable, shared / "halite/check_engine.py", "halite"]
    env = interpreted_env if build == "interpreted" else None
    assert subprocess.run(command, capture_output=True, env=env).stdout == b"107 of 107 cases match\n"


@pytest.mark.parametrize(("value", "cause"), [("0.5,", "line 2"), ("NaN", "persistence")])
def test_a_bad_constants_file_names_the_place(halite, tmp_path, value, cause):
    (tmp_path / "constants.json").write_text(f'{{\n"PERSISTENCE": {value}}}')
    status, _, errors = halite("--print-constants", "-c", "constants.json")
    assert status == 2 and cause in errors
