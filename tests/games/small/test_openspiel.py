"""OpenSpiel's games. tests/games/test_conformance.py plays each of them."""

import json
import random
import re

import pyspiel
import pytest

import arena
from arena.games.registry import open_game
from arena.match.config import MatchConfig
from arena.match.transcript import transcript_of
from arena.viewer.redaction import redacted
from tests.sdk.toolchains import require_toolchain


def start(name, seats=2, seed=1, **options):
    return MatchConfig.of(f"openspiel:{name}", **options).start(seats, seed)


def test_its_parameters_are_options_and_the_bots_give_the_number_of_players():
    assert len(start("go", board_size="5").view(0).moves) == 26
    assert start("blotto", 6).to_move() == [*range(6)]
    assert start("kuhn_poker", 3).state.game.num_players() == 3
    with pytest.raises(arena.UsageError, match="no openspiel:go option 'size'; choose from: .*board_size"):
        start("go", size=5)
    with pytest.raises(arena.UsageError, match="openspiel:tic_tac_toe takes 2 bots"):
        start("tic_tac_toe", 3)


def test_a_value_that_openspiel_refuses_is_one_clear_line(capfd):
    with pytest.raises(arena.UsageError, match="cannot start: .*nonsense"):
        start("goofspiel", points_order="nonsense")
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "reason"), [("leduc", "did you mean leduc_poker"), ("misere", "built from another")]
)
def test_a_game_that_cannot_be_played_is_refused_with_the_reason(name, reason):
    with pytest.raises(arena.UsageError, match=reason):
        open_game(f"openspiel:{name}")


def test_options_that_would_crash_openspiel_are_refused():
    with pytest.raises(arena.UsageError, match="OpenSpiel crashes with {'numPlayers': 3}"):
        start("universal_poker", 3)
    assert start(
        "universal_poker", 3, stack="900 900 900", blind="50 100 0", firstPlayer="3 1"
    ).to_move() == [2]


def test_the_search_plays_a_game_that_is_written_in_python():
    assert arena.run(["@mcts:60", "@random"], "openspiel:python_tic_tac_toe", seed=1).players[0].rank == 1


def test_a_game_that_samples_its_own_chance_takes_it_from_the_seed_and_tells_no_bot():
    deals = [start("negotiation", seed=seed) for seed in (1, 1, 2)]
    assert deals[0].frame(0) == deals[1].frame(0) != deals[2].frame(0)
    assert b"rng_seed" not in deals[0].opening(0)


def test_a_word_to_guess_is_not_on_the_board():
    match = start("python_hangman", 1)
    assert "Word:" in str(match.state.inner) and b"Word:" not in match.frame(0) + match.scene()


@pytest.mark.parametrize("name", ["leduc_poker", "kuhn_poker", "universal_poker", "oh_hell", "gin_rummy"])
def test_a_frame_is_the_same_whatever_the_others_hold(name):
    """OpenSpiel deals the unseen cards again, so that the seat cannot tell the two states apart."""
    match, luck, redealt = start(name, 3 if name == "oh_hell" else 2), random.Random(1), 0
    for _ in range(12):
        if not match.to_move():
            break
        [seat], real = match.to_move(), match.state.inner
        frame, public = match.frame(seat), json.loads(match.scene())["board"]
        for seed in range(4):
            match.state.inner = real.resample_from_infostate(
                seat, pyspiel.UniformProbabilitySampler(seed, 0, 1)
            )
            redealt += str(match.state.inner) != str(real)
            assert (match.frame(seat), match.state.board().splitlines()) == (frame, public.splitlines())
        match.state.inner = real
        match.advance({seat: luck.choice(match.view(seat).moves).encode()})
    assert redealt and (public or "leduc" not in name)


def test_the_search_is_refused_where_an_option_hides_something():
    with pytest.raises(arena.UsageError, match="would see what openspiel:goofspiel hides"):
        arena.run(["@mcts", "@random"], "openspiel:goofspiel", imp_info=True)


@pytest.mark.parametrize(("name", "options"), [("connect_four", {}), ("goofspiel", {"num_cards": 5})])
def test_the_search_beats_random_moves_and_repeats_itself(name, options):
    def ranks():
        results = []
        arena.run_batch(
            ["@mcts", "@random"],
            f"openspiel:{name}",
            games=16,
            seed=1,
            jobs=1,
            on_result=results.append,
            **options,
        )
        return [(result.turns, p.rank) for result in results for p in result.players if p.name == "random"]

    assert (first := ranks()) == ranks() and sum(rank == 2 for _, rank in first) >= 11


@pytest.mark.slow
def test_a_java_bot_plays_leduc_poker_without_being_sent_the_other_card(cli, tmp_path):
    require_toolchain("java")
    game = ["--game", "openspiel:leduc_poker"]
    cli("new", "bot", *game, "--lang", "java")
    done = cli("run", *game, "./bot", "@random", "--seed", 5, "--no-timeout", "--json")
    result = json.loads(done.stdout)
    assert [player["fault"] for player in result["players"]] == [None, None]
    record = arena.load(tmp_path / result["replay"])
    mine, theirs = start("leduc_poker", seed=5).state.inner.history()
    sent = transcript_of(record, 0).input().decode()
    assert set(re.findall(r"Private: (\d)", sent)) == {str(mine)} != {str(theirs)}
    shown = redacted(record)
    assert b"Private" not in b"".join([shown.scene, *(step.changes for step in shown.steps)])
