import json
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

CATAN = ("run", "--game", "catan", "@W", "@R", "--turn-limit", 20, "--seed", 1)


def test_a_batch_and_its_records_make_the_same_dataset(cli, tmp_path):
    done = cli(
        *CATAN, "--games", 4, "-j", 2, "-o", "data", "--include-board-tensor", "-i", "replays", "--json"
    )
    assert len([json.loads(line) for line in done.stdout.splitlines()]) == 4
    assert "from 4 games" in done.stderr and "BT" in pq.read_table(tmp_path / "data").column_names
    records = list(tmp_path.glob("replays/*.arena"))
    done = cli("export", *records, "--format", "parquet", "--include-board-tensor", "-o", "data")
    assert done.returncode == 0 and "0 rows added from 0 games; 4 already there" in done.stderr


def test_built_ins_are_not_recorded_beside_a_dataset_and_a_mismatch_plays_nothing(cli, tmp_path):
    assert cli(*CATAN, "--games", 2, "-j", 1, "-o", "data", "--output-format", "CSV").returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data"]
    done = cli(*CATAN, "--games", 2, "-o", "data", "--output-format", "csv", "--set", "map=mini", "--json")
    assert (done.returncode, done.stdout) == (2, "") and "its map is BASE, not MINI" in done.stderr


def test_one_match_and_the_two_meanings_of_json(cli, tmp_path):
    assert cli(*CATAN, "-o", "rows", "--output-format", "json").returncode == 0
    (rows,), (record,) = tmp_path.glob("rows/g*.json"), tmp_path.glob("replays/*.arena")
    assert json.loads(cli("export", record, "--format", "json", "-o", "-").stdout)["format"] == "arena-record"
    (tmp_path / "bad.arena").write_text("no")
    done = cli("export", "bad.arena", record, "--output-format", "json", "-o", "again")
    assert done.returncode == 2 and "bad.arena is not" in done.stderr and "1 of 2 records" in done.stderr
    again = json.loads((tmp_path / "again" / rows.name).read_text())
    assert again["data"] == json.loads(rows.read_text())["data"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((*CATAN, "--output-format", "csv"), "--output DIR"),
        ((*CATAN, "-o", "data", "--output-format", "xlsx"), "parquet, csv, json"),
        (("export", "a.arena", "--format", "csv"), "--output DIR"),
        (("export", "a.arena", "--format", "html", "--include-board-tensor"), "is for a dataset"),
    ],
)
def test_a_wrong_call_is_named(cli, arguments, cause):
    done = cli(*arguments)
    assert done.returncode == 2 and cause in done.stderr


def test_a_missing_library_names_its_extra(tmp_path):
    code = "import sys; sys.modules['pyarrow'] = None; from arena.cli.main import main; main()"
    command = [sys.executable, "-c", code, *map(str, CATAN), "--games", "2", "-o", "data"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and "'data' extra" in done.stderr and not (tmp_path / "data").exists()


def test_a_folder_named_after_a_format_gets_that_format(cli, tmp_path):
    assert cli(*CATAN, "--no-replay", "-o", "games.csv").returncode == 0
    assert (tmp_path / "games.csv/main.csv.gz").exists()


def test_arena_runs_where_gymnasium_is_kept_out():
    code = "import sys; sys.modules['gymnasium'] = None; import arena"
    subprocess.run([sys.executable, "-c", code], check=True)
