import numpy as np
import pyarrow.parquet as pq
import pytest

import arena
from arena.games.catan import Action, Game, Player
from arena.learn.catan import ACTION_NAMES, Observer
from arena.learn.catan.dataset import CatanRows
from arena.learn.datasets import Dataset, arrays
from arena.learn.datasets.rows import Episode
from tests.learn.memory import growth


class Trader(Player):
    def decide(self, view, actions):
        wood = view.hand["WOOD"]
        if view.offers_left == 3 and wood:
            return Action.offer({"WOOD": 1}, {"ORE": min(wood, 2)})
        return actions[view.rng.randrange(len(actions))]


def rows_of(folder, bots, **options):
    with Dataset(folder, board_tensor=True) as dataset:
        extractors = [dataset.extractor("catan")]
        arena.run_batch(bots, "catan", games=1, seed=4, jobs=1, extractors=extractors, **options)
    return pq.read_table(folder)


def test_a_row_is_what_the_actor_saw_before_its_ply(tmp_path):
    table = rows_of(tmp_path, [Trader(), "@W", Trader()], turn_limit=80)
    assert table.equals(table.sort_by([("SEAT", "ascending"), ("PLY", "ascending")]))
    table = table.sort_by("PLY")
    rows = table.to_pandas()
    features = rows.filter(regex="^F_").to_numpy()
    boards, masks = arrays(table, "BT"), arrays(table, "LEGAL")
    game = Game([None] * 3, rows.SEED[0], turn_limit=80)
    vector, mixed = Observer("vector", player_trades=True), Observer("mixed")
    for row in rows[["PLY", "SEAT", "TURN", "FORCED", "ACTION", "ACTION_TYPE", "ACTION_TEXT"]].itertuples():
        view = game.view(game.actor)
        np.testing.assert_equal(vector.observe(view), (features[row.PLY], masks[row.PLY]))
        assert np.array_equal(mixed.observe(view)[0]["board"], boards[row.PLY])
        assert (view.seat, view.turn, masks[row.PLY].sum() == 1) == (row.SEAT, row.TURN, row.FORCED)
        assert Action(row.ACTION_TEXT).kind == row.ACTION_TYPE
        if row.ACTION == -1:
            assert row.ACTION_TYPE == "OFFER" and row.ACTION_TEXT not in ACTION_NAMES
        else:
            assert vector.action(row.ACTION) == row.ACTION_TEXT and masks[row.PLY, row.ACTION]
        game.apply(row.ACTION_TEXT)
    assert game.over and rows.TRUNCATED.all() and not rows.RETURN.any()
    assert set(np.sign(rows.query("ACTION_TYPE == 'OFFER'").ACTION)) == {-1, 1}


def test_returns(tmp_path):
    rows = rows_of(tmp_path, ["@F", "@R"], vps_to_win=6).to_pandas()
    assert not rows.TRUNCATED.any() and not rows.EJECTED.any()
    for bot, outcome in (("value", 1), ("random", -1)):
        own = rows[bot == rows.BOT]
        discounts = 0.99 ** np.arange(len(own))[::-1]
        assert set(own.RETURN) == {outcome} and (own.VICTORY_POINTS_RETURN == own.SCORE).all()
        assert (own.SCORE >= 6).all() == (outcome == 1)
        assert own.DISCOUNTED_RETURN.tolist() == pytest.approx(outcome * discounts)
        assert own.DISCOUNTED_VICTORY_POINTS_RETURN.tolist() == pytest.approx(own.SCORE * discounts)


def test_an_ejected_seat_is_marked_and_its_later_plies_are_forced(tmp_path):
    class Cheat(Player):
        def decide(self, view, actions):
            return "CITY 53" if view.turn > 10 else actions[-1]

    rows = rows_of(tmp_path, [Cheat(), "@F"], vps_to_win=5).to_pandas()
    assert ((rows.BOT == "Cheat") == rows.EJECTED).all()
    assert rows.query("EJECTED and TURN > 10").FORCED.all() and not rows.query("EJECTED").FORCED.all()


@pytest.mark.slow
def test_the_interpreted_build_writes_the_same_rows(cli, interpreted_env, tmp_path):
    command = ("run", "--game", "catan", "@W", "@R", "@R", "--games", 2, "-j", 1, "--seed", 1)
    for folder, env in (("compiled", None), ("interpreted", interpreted_env)):
        assert cli(*command, "--include-board-tensor", "-o", folder, env=env).returncode == 0
    assert pq.read_table(tmp_path / "compiled").equals(pq.read_table(tmp_path / "interpreted"))


def test_a_game_leaves_nothing_in_memory(tmp_path):
    record = arena.load(arena.run(["@R", "@R"], game="catan", seed=1, replay_directory=tmp_path).replay)
    rows = CatanRows(board_tensor=False)
    episode = Episode(record.result, record.options, rows.stored(record))
    assert growth(lambda: list(rows.chunks(episode)), 100) < 500
