import json

import numpy as np
import pyarrow.parquet as pq
import zstandard

import arena
from arena.games.halite.hlt_export import export
from arena.learn.datasets import Dataset, arrays
from arena.learn.halite.parallel import HaliteParallelEnv

OPTIONS = {"width": 32, "height": 24, "turn_limit": 250, "dropoff_cost": 1000}


def table_of(folder, *paths):
    with Dataset(folder) as dataset:
        for path in paths:
            dataset.add(arena.load(path))
    return pq.read_table(folder)


def test_the_rows_drive_the_environment_through_the_same_observations(tmp_path):
    result = arena.run(["@miner", "@miner"], seed=3, options=OPTIONS, replay_directory=tmp_path)
    table = table_of(tmp_path / "data", result.replay)
    rows, planes = table.drop_columns("PLANES").to_pylist(), arrays(table, "PLANES")
    env = HaliteParallelEnv(**OPTIONS)
    env.reset()
    env._session.begin(3, [None, None])
    observations = {agent: env._see(agent, {}) for agent in env.agents}
    for turn in range(result.turns):
        actions = {}
        for seat, agent in enumerate(env.agents):
            row = rows[2 * turn + seat]
            assert np.array_equal(observations[agent]["planes"], planes[2 * turn + seat])
            assert observations[agent]["numeric"].tolist() == [row[f"F_{name}"] for name in env.feature_names]
            actions[agent] = {"moves": np.zeros((24, 32), int), "spawn": row["SPAWN"]}
            actions[agent]["moves"][row["SHIP_Y"], row["SHIP_X"]] = row["SHIP_MOVE"]
        observations, rewards, *_ = env.step(actions)
    assert list(rewards.values()) == [row["RETURN"] for row in rows[:2]]
    assert [each.score for each in env.match.standings()] == [row["SCORE"] for row in rows[:2]]
    assert {move for row in rows for move in row["SHIP_MOVE"]} == set(range(6))
    assert any(each[-1].any() for each in planes)


def test_replays_give_the_rows_of_their_records_and_may_differ_in_size(tmp_path):
    replays = []
    for side, seats in ((8, 2), (16, 4)):
        options = {"width": side, "height": side, "turn_limit": 30}
        result = arena.run(["@miner"] * seats, seed=1, options=options, replay_directory=tmp_path)
        replays.append(tmp_path / f"{side}.hlt")
        replays[-1].write_bytes(export(arena.load(result.replay)))
    both = table_of(tmp_path / "replays", *replays)
    assert {each.shape for each in arrays(both, "PLANES")} == {(8, 8, 8), (8, 16, 16)}
    own = table_of(tmp_path / "record", result.replay)
    assert both.slice(len(both) - len(own)).drop_columns("GAME_ID").equals(own.drop_columns("GAME_ID"))


def test_an_official_ladder_replay(shared, tmp_path):
    path = shared / "halite/samples/ladder.hlt"
    data = path.read_bytes()
    frames = json.loads(zstandard.decompress(data, 1 << 28) if data[:1] != b"{" else data)["full_frames"]
    columns = ["TURN", "SEAT", "SHIP_ID", "SHIP_X", "SHIP_CARGO", "SHIP_MOVE"]
    rows = table_of(tmp_path, path).select(columns).to_pylist()
    assert sum(len(row["SHIP_ID"]) for row in rows) > 1000
    for row in rows:
        frame, seat = frames[row["TURN"]], str(row["SEAT"])
        told = {move.get("id"): move.get("direction", move["type"]) for move in frame["moves"][seat]}
        ships = frame["entities"].get(seat, {}).items()
        wanted = {
            int(n): (ship["x"], ship["energy"], "onsewc".index(told.get(int(n), "o"))) for n, ship in ships
        }
        assert {
            n: tuple(rest) for n, *rest in zip(*(row[name] for name in columns[2:]), strict=True)
        } == wanted
