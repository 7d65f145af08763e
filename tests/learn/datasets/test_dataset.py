"""The folder's promises, in each format."""

import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import arena
from arena import ArenaError, Bot, UsageError
from arena.learn.datasets import FORMATS, Dataset, arrays, dataset, parquet_sink, sink

FIXTURES = Path(__file__).with_name("version1")
TABLES = {
    "catan": (["@W", "@F", "@R"], {"turn_limit": 30}),
    "halite": (["@miner", "@random"], {"width": 8, "height": 6, "turn_limit": 12}),
    "graphwar": (["@dot", "@random"], {"turn_limit": 8}),
}
each_format = pytest.mark.parametrize("name", FORMATS)


def write(folder, name, game="graphwar", games=2, bots=None, board_tensor=False, **keywords):
    default_bots, options = TABLES[game]
    with Dataset(folder, name, board_tensor=board_tensor) as data:
        keywords = {"seed": 1, "jobs": 1, **options, **keywords}
        arena.run_batch(
            bots or default_bots, game, games=games, extractors=[data.extractor(game)], **keywords
        )
    return data


def read(folder, name):
    if name == "parquet":
        return pd.read_parquet(folder)
    if name == "csv":
        return pd.read_csv(folder / "main.csv.gz", keep_default_na=False)
    games = [json.loads(path.read_text()) for path in folder.glob("g*.json")]
    return pd.concat([pd.DataFrame(game["data"], columns=game["columns"]) for game in games])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def in_order(frame):
    return frame.sort_values("GAME_ID", kind="stable").reset_index(drop=True)


@pytest.mark.parametrize("game", TABLES)
def test_the_formats_hold_the_same_rows(game, tmp_path):
    for name in FORMATS:
        write(tmp_path / name, name, game, board_tensor=True)
    table = pq.read_table(tmp_path / "parquet").sort_by("GAME_ID")
    text, lists = in_order(read(tmp_path / "csv", "csv")), in_order(read(tmp_path / "json", "json"))
    assert list(lists) == table.column_names
    for field in table.schema:
        if field.metadata:
            wanted = [array.ravel().tolist() for array in arrays(table, field.name)]
        else:
            wanted = table[field.name].to_pylist()
        assert lists[field.name].tolist() == wanted
        if field.name not in text:
            assert text.filter(regex=rf"^{field.name}_\d").to_numpy().tolist() == wanted
        elif isinstance(wanted[0], list):
            assert [list(map(int, str(cell).split())) for cell in text[field.name]] == wanted
        elif isinstance(wanted[0], str):
            assert text[field.name].str.removeprefix("'").tolist() == wanted
        else:
            np.testing.assert_allclose(text[field.name], wanted, rtol=1e-6)


def test_main_is_the_other_files_side_by_side(tmp_path):
    write(tmp_path, "csv", "catan")
    write(tmp_path, "csv", "catan", seed=2)
    parts = [pd.read_csv(tmp_path / f"{part}.csv.gz") for part in ("samples", "actions", "rewards")]
    assert pd.concat(parts, axis=1).equals(pd.read_csv(tmp_path / "main.csv.gz"))
    assert len(list(tmp_path.glob("*.gz"))) == 4 and parts[2].GAME_ID.nunique() == 4


@each_format
def test_games_that_are_there_are_skipped(name, tmp_path):
    first, second = write(tmp_path, name, games=2), write(tmp_path, name, games=5)
    assert (first.games, first.skipped, second.games, second.skipped) == (2, 0, 3, 2)
    rows = read(tmp_path, name)
    assert len(rows) == first.rows + second.rows and rows.GAME_ID.nunique() == 5
    before = contents(tmp_path)
    assert write(tmp_path, name, games=5).skipped == 5 and contents(tmp_path) == before


@pytest.mark.parametrize("game", TABLES)
def test_a_record_gives_the_rows_that_its_batch_did(game, tmp_path):
    write(tmp_path / "unrecorded", "parquet", game, games=3)
    write(tmp_path / "batch", "parquet", game, games=3, jobs=2, replay_directory=tmp_path / "replays")
    with Dataset(tmp_path / "stored") as data:
        for path in (tmp_path / "replays").glob("*.arena"):
            data.add(arena.load(path))
    tables = [pq.read_table(tmp_path / each).sort_by("GAME_ID") for each in ("unrecorded", "batch", "stored")]
    assert tables[0].equals(tables[1]) and tables[0].equals(tables[2])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "csv"}, "its format is parquet, not csv"),
        ({"game": "halite"}, "its game is catan, not halite"),
        ({"vps_to_win": 8}, "its vps_to_win is 10, not 8"),
        ({"board_tensor": True}, "it lacks BT"),
        ({"bots": ["@R", "@R"]}, "it has F_P2_"),
    ],
)
def test_other_columns_or_options_are_refused(change, cause, tmp_path):
    write(tmp_path, "parquet", "catan")
    before = contents(tmp_path)
    with pytest.raises(UsageError, match=cause):
        write(tmp_path, **{"name": "parquet", "game": "catan", "seed": 2, **change})
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("samples.csv.gz", "", "no Arena dataset"),
        ("_dataset.json", "{", "damaged"),
        ("_dataset.json", '{"version": 2}', "upgrade"),
    ],
)
def test_a_folder_of_something_else_is_refused(file, text, cause, tmp_path):
    (tmp_path / file).write_text(text)
    with pytest.raises(UsageError, match=cause):
        Dataset(tmp_path)
    with pytest.raises(UsageError, match="it is a file"):
        Dataset(tmp_path / file)


@pytest.mark.parametrize(("name", "pattern"), [("csv", "rewards*"), ("parquet", "part*")])
def test_a_damaged_file_is_not_added_to(name, pattern, tmp_path):
    write(tmp_path, name)
    (path,) = tmp_path.glob(pattern)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(UsageError, match="is damaged"):
        write(tmp_path, name, seed=2)


def test_one_writer_at_a_time(tmp_path):
    with Dataset(tmp_path), pytest.raises(UsageError, match="another run"):
        Dataset(tmp_path)
    Dataset(tmp_path).close()


@each_format
@pytest.mark.parametrize("successes", [0, 1, 3])
def test_a_full_disk_leaves_whole_games(name, successes, tmp_path, monkeypatch):
    write(tmp_path / "whole", name, games=8)
    write(tmp_path / "cut", name, games=2)
    calls, fsync = iter(range(successes)), os.fsync

    def failing(descriptor):
        if next(calls, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    with monkeypatch.context() as patch, pytest.raises(ArenaError, match="No space left"):
        patch.setattr(sink.os, "fsync", failing)
        patch.setattr(dataset, "COMMIT_SECONDS", -1)
        write(tmp_path / "cut", name, games=8)
    assert not list((tmp_path / "cut").glob(".*"))
    write(tmp_path / "cut", name, games=8)
    assert in_order(read(tmp_path / "cut", name)).equals(in_order(read(tmp_path / "whole", name)))


KILLED = """
import os, sys, arena
from arena.learn.datasets import Dataset
calls = iter(range(int(sys.argv[3])))
os.fsync = lambda _: next(calls, None) is None and os._exit(9)
with Dataset(sys.argv[1], sys.argv[2]) as data:
    keywords = {"games": 4, "seed": 1, "jobs": 1, "turn_limit": 8}
    arena.run_batch(["@dot", "@random"], "graphwar", extractors=[data.extractor("graphwar")], **keywords)
"""


@pytest.mark.parametrize(("name", "successes"), [("csv", 2), ("parquet", 0), ("json", 1)])
def test_the_next_run_mends_what_a_killed_one_left(name, successes, tmp_path):
    write(tmp_path / "whole", name, games=4)
    write(tmp_path / "cut", name, games=2)
    assert (
        subprocess.run([sys.executable, "-c", KILLED, tmp_path / "cut", name, str(successes)]).returncode == 9
    )
    assert list((tmp_path / "cut").glob(".*"))
    write(tmp_path / "cut", name, games=4)
    assert in_order(read(tmp_path / "cut", name)).equals(in_order(read(tmp_path / "whole", name)))
    assert not list((tmp_path / "cut").glob(".*"))


def test_ctrl_c_in_the_middle_of_a_game_keeps_it_and_those_before(tmp_path, monkeypatch):
    original, calls = parquet_sink.ParquetSink.write, []

    def interrupted(self, chunk):
        calls.append(chunk)
        if len(calls) == 3:
            signal.raise_signal(signal.SIGTERM)
        original(self, chunk)

    monkeypatch.setattr(parquet_sink.ParquetSink, "write", interrupted)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            write(tmp_path, "parquet", games=9)
    finally:
        signal.signal(signal.SIGTERM, before)
    assert read(tmp_path, "parquet").GAME_ID.nunique() == 3


@pytest.mark.parametrize("game", ["catan", "halite"])
def test_small_chunks_row_groups_and_files_change_no_row(game, tmp_path, monkeypatch):
    write(tmp_path / "whole", "parquet", game, games=3)
    monkeypatch.setattr(f"arena.learn.{game}.dataset.CHUNK_BYTES", 20_000 if game == "halite" else 60_000)
    monkeypatch.setattr(parquet_sink, "ROW_GROUP_BYTES", 1)
    monkeypatch.setattr(parquet_sink, "MAX_ROW_GROUPS", 1)
    write(tmp_path / "split", "parquet", game, games=3)
    groups = [pq.read_metadata(path).num_row_groups for path in (tmp_path / "split").glob("*.parquet")]
    assert len(groups) == 3 and min(groups) > 1
    assert pq.read_table(tmp_path / "split").equals(pq.read_table(tmp_path / "whole"))


def test_a_name_stays_text_in_csv(tmp_path):
    write(tmp_path, "csv", bots=[Bot("@dot", name='=SUM(1,"2")'), Bot("@dot", name="a\nb\x1b[2J")])
    assert set(read(tmp_path, "csv").BOT) == {'\'=SUM(1,"2")', "a\\nb\\x1b[2J"}


@pytest.mark.parametrize("game", TABLES)
def test_a_record_that_was_tampered_with_adds_nothing(game, tmp_path):
    bots, options = TABLES[game]
    record = arena.load(arena.run(bots, game=game, seed=1, options=options, replay_directory=tmp_path).replay)
    record.steps[2].replies[0].text = "?"
    with Dataset(tmp_path / "data") as data, pytest.raises(UsageError, match="rules|damaged"):
        data.add(record)
    assert contents(tmp_path / "data") == {}


@each_format
def test_a_dataset_of_version_1_can_be_read_and_added_to(name, tmp_path):
    folder = shutil.copytree(FIXTURES / name, tmp_path / name)
    assert read(folder, name).F_BANK.tolist()[:3] == [5000, 5000, 4000]
    write(folder, name, "halite", games=1, seed=2, width=4, height=4, turn_limit=2)
    assert read(folder, name).GAME_ID.nunique() == 2


@pytest.mark.parametrize("game", TABLES)
def test_every_column_is_documented(game, tmp_path):
    sections = (Path(__file__).parents[3] / "docs/datasets.md").read_text().split("\n### ")
    text = "".join(each for each in sections if each.lower().startswith(("every game", game)))
    cells = re.findall(r"^\| (.*?) \|", text, re.MULTILINE)
    names = [name for cell in cells for name in re.findall(r"`(.*?)`", cell)]
    patterns = [re.sub(r"\{\w+\}", "[A-Z_]+", name.replace("{n}", r"\d+")) for name in names]
    write(tmp_path, "parquet", game, games=1, board_tensor=True)
    columns = pq.read_table(tmp_path).column_names
    assert [column for column in columns if not re.fullmatch("|".join(patterns), column)] == []
    assert [each for each in patterns if not any(re.fullmatch(each, column) for column in columns)] == []
