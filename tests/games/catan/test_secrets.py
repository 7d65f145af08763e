"""Two games that differ only in what a seat cannot see look the same to it."""

import json
import random
from collections import Counter

import pytest
from librt.random import Random

from arena.errors import UsageError
from arena.games.catan import CARDS, RESOURCES, Game, IllegalAction, Player
from arena.games.catan.display.scene import SceneBuilder
from arena.games.catan.engine.counting import CardCounter
from arena.games.catan.engine.legal import Moves, list_legal
from arena.games.catan.engine.piles import by_name, size
from arena.games.catan.hosting import wire
from arena.games.catan.library.seating import builtin
from tests.games.catan.positions import empty_board, give, random_action, random_game, settle
from tests.scenes import seen_by


def sent(game, seat, since):
    """The frame, and the scene, that the seat would be given."""
    moves = Moves()
    if game.actor == seat:
        list_legal(game.state, moves)
    scene = (
        seen_by(seat, json.loads(SceneBuilder(game.state).whole(since)))
        if game.actor == seat and not game.over
        else None
    )
    return wire.frame(game.state, seat, since, moves), scene


def secrets(game):
    return [(game.hand(seat), game.cards(seat)) for seat in game.seats]


def twins(seed, seats, viewer):
    """Yields two games before each ply. All that the viewer sees is the same, and other luck is not."""
    rng = random.Random(seed)
    first = Game([None] * seats, seed, vps_to_win=30, turn_limit=160)
    second = Game([None] * seats, seed, vps_to_win=30, turn_limit=160)
    while not first.over:
        yield first, second
        for _ in range(200):
            action = random_action(first.view(first.actor), rng)
            outcomes = joint_outcomes(first, second, action, viewer, rng)
            if outcomes:
                break
        else:
            return  # the hidden cards have come to light
        first.apply(action, outcomes[0])
        second.apply(action, outcomes[1])


def joint_outcomes(first, second, action, viewer, rng):
    try:
        ours, theirs = ([outcome for outcome, _ in game.outcomes(action)] for game in (first, second))
    except IllegalAction:
        return None
    if action.kind == "MONOPOLY":
        counts = [[game.hand(seat)[action.resources[0]] for seat in game.seats] for game in (first, second)]
        return (None, None) if counts[0] == counts[1] else None
    if action.kind == "ROLL":
        return [rng.randint(1, 6) + rng.randint(1, 6)] * 2
    if viewer not in (first.actor, action.seat):
        return rng.choice(ours), rng.choice(theirs)
    common = [outcome for outcome in ours if outcome in theirs]
    return common and [rng.choice(common)] * 2


@pytest.mark.parametrize("seed", range(9))
def test_a_seat_is_sent_the_same_bytes(seed):
    seats, viewer, told, differing = 2 + seed % 3, seed % 2, 0, 0
    for first, second in twins(seed, seats, viewer):
        if first.actor == viewer:
            assert sent(first, viewer, told) == sent(second, viewer, told)
            told = first.state.logged
            differing += secrets(first) != secrets(second)
    assert differing


@pytest.mark.parametrize("name", ["R", "W", "VP", "F", "G:1", "M:5", "AB:2", "AB:3:true", "SAB"])
def test_no_built_in_sees_more_than_its_seat(name):
    player, differing = builtin(name), 0
    for first, second in twins(5, 3, 1):
        if first.actor == 1 and len(first.actions()) > 1 and secrets(first) != secrets(second):
            assert len({player.decide(game.view(1), game.actions()) for game in (first, second)}) == 1
            differing += 1
    assert differing > 10


def test_samples_do_not_depend_on_the_hidden_cards():
    for first, second in twins(2, 4, 0):
        if first.prompt == "ROLL":
            ours, theirs = first.view(0).sample(), second.view(0).sample()
            assert (secrets(ours), ours.deck, ours.events()) == (
                secrets(theirs),
                theirs.deck,
                theirs.events(),
            )
            assert first.view(0).events(first.state.logged - 9) == second.view(0).events(
                first.state.logged - 9
            )


def test_a_player_peeks_only_if_it_asks_to():
    class Honest(Player):
        def decide(self, view, actions):
            self.seen = secrets(view.peek())
            return actions[0]

    class Peeking(Honest):
        peeks = True

    with pytest.raises(UsageError, match="peeks = True"):
        Game([Honest(), "@R"], 1).play()
    peeking = Peeking()
    Game([peeking, "@R"], 1, turn_limit=30).play()
    assert any(peeking.seen[1][0].values())


def rolls(game):
    game.play()
    return [event.outcome for event in game.events() if event.kind == "ROLL"]


def test_the_dice_depend_on_the_seed_alone_and_a_copy_neither_foresees_nor_disturbs_them():
    options = {"turn_limit": 40, "vps_to_win": 30}
    expected = rolls(Game(["@R", "@R"], 9, **options))
    game = Game(["@F", "@W"], 9, **options)
    ahead = [rolls(game.copy()), rolls(game.copy()), rolls(game.view(0).sample().copy(["@R", "@R"]))]
    assert rolls(game) == expected
    assert len({tuple(each) for each in [expected, *ahead]}) == 4


def test_the_dice_are_fair():
    thrown = Counter(die for seed in range(60) for die in rolls(Game(["@R"] * 4, seed)))
    mean = thrown.total() / 36
    assert len(thrown) == 36 and sum((n - mean) ** 2 / mean for n in thrown.values()) < 66  # p = 0.001


@pytest.mark.parametrize(("seed", "seats"), [(1, 4), (2, 3), (3, 4), (4, 2)])
def test_a_sample_fits_the_view_and_the_true_hands_are_among_the_worlds(seed, seats):
    for game in random_game(seed, seats):
        if game.prompt not in ("PLAY", "ANSWER"):
            continue
        view, truth = game.view(0), [seat.hand for seat in game.state.seats]
        hands = list(view.counter().hands)
        assert truth in [hands[first : first + seats] for first in range(0, len(hands), 4)]
        sample = view.sample()
        assert str(sample.view(0)) == str(view)
        assert game.actor != 0 or sample.actions() == game.actions()
        cards = [sample.deck, *map(sample.cards, game.seats), *map(sample.played, game.seats)]
        assert [sum(pile[name] for pile in cards) for name in CARDS] == [14, 2, 2, 2, 5]
        assert all(sum(sample.cards(seat).values()) == game.card_count(seat) for seat in game.seats)
        assert sample.points(game.current) < 10 and size(sample.state.bought) == size(game.state.bought)


def test_a_counter_that_drops_worlds_still_adds_up():
    counter, wrong = CardCounter(0, 1), 0
    for game in random_game(1, 4):
        counter.catch_up(game.state)
        guess = game.state.copy()
        counter.deal(guess, Random(1))
        hands = [by_name(seat.hand, RESOURCES) for seat in guess.seats]
        assert [sum(hand.values()) for hand in hands] == [*map(game.hand_size, game.seats)]
        assert all(sum(hand[name] for hand in hands) + game.bank[name] == 19 for name in RESOURCES)
        wrong += hands != [*map(game.hand, game.seats)]
    assert wrong


def test_counting_follows_a_theft_and_what_is_shown_after_it():
    game = empty_board(rolled=False)
    settle(game, 1, 7, 9, 11)
    for total in (6, 3, 7):  # two ore, two wood
        game.apply("ROLL", total)
        if total != 7:
            game.apply("END_TURN")
    give_away = game.view(0).expected_hand(1)
    assert (give_away["ORE"], give_away["WOOD"]) == (2, 2)
    game.apply("ROBBER 1 1", "ORE")
    assert game.view(0).expected_hand(2)["ORE"] == 0.5 and game.view(1).expected_hand(2)["ORE"] == 1
    assert 160 < sum(game.view(0).sample().hand(2)["ORE"] for _ in range(400)) < 240
    game.apply("OFFER 0 0 0 0 1 0 1 0 0 0")
    assert game.view(0).expected_hand(2)["ORE"] == 1


def test_a_sample_gives_nobody_the_points_to_have_won():
    game = empty_board(vps_to_win=3)
    settle(game, 1, 7)
    give(game, 1, knight=10)
    assert {game.view(0).sample().points(1) for _ in range(200)} == {1, 2}
