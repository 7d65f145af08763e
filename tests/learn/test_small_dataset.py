from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import arena
from arena.learn.datasets import arrays
from tests.learn.policies import CONNECT4, GAMES, Hashing


@pytest.mark.parametrize("name", ["connect4", "leduc", "goofspiel"])
def test_a_row_has_what_the_policy_saw_and_did(name, tmp_path):
    game, options = GAMES[name]
    if game.startswith("openspiel"):
        pytest.importorskip("pyspiel", reason="needs the 'openspiel' extra")
    seen, policy = [], Hashing(name)

    def watched(observations, masks):
        seen.append((observations[0], masks[0], policy(observations, masks)[0]))
        return [seen[-1][2]]

    with arena.Dataset(tmp_path) as dataset:
        bots, scores = [arena.policy_bot(watched, game, **options), "@random"], set()
        arena.run_batch(
            bots,
            game,
            games=6,
            jobs=1,
            extractors=[dataset.extractor(game)],
            on_result=lambda result: scores.update(player.score for player in result.players),
            **options,
        )
    table = pq.read_table(tmp_path, filters=[("BOT", "=", "policy")])
    stored = arrays(table, "OBSERVATION"), arrays(table, "LEGAL"), table["ACTION"].to_numpy()
    np.testing.assert_equal(stored, tuple(map(np.array, zip(*seen, strict=True))))
    assert set(table["SCORE"].to_pylist()) <= scores and len(table["SEED"].unique()) == 6


@pytest.mark.slow
def test_fractions_faults_and_records_reach_every_format(cli, tmp_path):
    wrong = "printf 'wrong\\n3\\n99\\n'; cat >/dev/null"
    flags = ["--game", CONNECT4, "--turn-limit", 6, "--no-timeout"]
    assert cli("run", "@random", "@random", *flags, "--games", 3, "-o", "data").returncode == 0
    assert cli("run", wrong, "@random", *flags, "-i", "kept").returncode == 0
    (record,) = (tmp_path / "kept").glob("*.arena")
    for output in ("data", "data.csv", "data.json"):
        done = cli(
            "export",
            record,
            "--game",
            CONNECT4,
            "--output-format",
            (output + ".parquet").split(".")[1],
            "-o",
            output,
        )
        assert "2 rows added from 1 game" in done.stderr
    rows = pq.read_table(tmp_path / "data").to_pandas()
    assert len(rows) == 20 and set(rows.SCORE) == {0.5} and list(rows[rows.EJECTED].MOVE) == ["3"]


def test_a_game_from_a_file_says_when_the_file_is_missing_or_edited(cli, tmp_path):
    source = Path(CONNECT4).read_text()
    (tmp_path / "four.py").write_text(source)
    run = ["run", "@random", "@random", "--game", "four.py", "-o", "data"]
    assert cli(*run).returncode == 0
    (record,) = (tmp_path / "replays").glob("*.arena")
    assert "add --game FILE.py" in cli("export", record, "--format", "csv", "-o", "rows").stderr
    (tmp_path / "four.py").write_text(source.replace(">= 3", ">= 2"))
    assert "four has changed since" in cli(*run).stderr


def test_a_run_that_fails_before_any_row_leaves_the_folder_free(cli, tmp_path):
    source = Path(CONNECT4).read_text()
    run = ["run", "@random", "@random", "--game", "four.py", "-o", "data"]
    (tmp_path / "four.py").write_text(source.replace("for cell in row]", "for cell in row if cell == '.']"))
    assert "observation() gave 42 numbers at the start" in cli(*run).stderr
    (tmp_path / "four.py").write_text(source)
    assert "added from 1 game" in cli(*run).stderr
