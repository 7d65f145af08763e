from itertools import islice

from arena.games.record import PlayerResult, Result
from arena.games.registry import find_game
from arena.viewer.feed import Tally
from arena.viewer.series import Scorebook, fixtures


def series(bots, seed=None, *, endless=False, challenge=False):
    return list(islice(fixtures(find_game("graphwar"), bots, seed, endless=endless, challenge=challenge), 99))


def test_an_endless_duel_swaps_sides_on_fresh_seeds():
    duel = series(["a", "b"], 7, endless=True)
    assert [fixture.bots for fixture in duel[:3]] == [["a", "b"], ["b", "a"], ["a", "b"]]
    assert all(fixture.more and fixture.bots[fixture.seat] == "a" for fixture in duel)
    assert duel[0].seed == 7
    assert len({fixture.seed for fixture in duel}) == 99


def test_a_challenge_meets_each_rival_from_both_sides_and_ends():
    challenge = series(["a", "b", "c"], challenge=True)
    assert ["".join(fixture.bots) for fixture in challenge] == ["ab", "ba", "ac", "ca"]
    assert [fixture.more for fixture in challenge] == [True, True, True, False]


def test_a_lone_challenger_meets_the_other_built_ins():
    rivals = {fixture.bots[1 - fixture.seat] for fixture in series(["@DOT"], challenge=True)}
    assert rivals == {f"@{builtin.name}" for builtin in find_game("graphwar").builtins} - {"@dot", "@human"}


def test_the_tally_follows_the_first_bot_from_seat_to_seat():
    book = Scorebook()
    for fixture, ranks in zip(series(["a", "b", "c"], challenge=True), ["12", "12", "11", "21"], strict=True):
        players = [
            PlayerResult(seat, name, "", int(ranks[seat]), 0) for seat, name in enumerate(fixture.bots)
        ]
        last = book.close(fixture, Result("graphwar", 0, 1, None, players))
    assert last.before == [Tally("b", won=1, lost=1), Tally("c", drawn=1)]
    assert last.after == [Tally("b", won=1, lost=1), Tally("c", won=1, drawn=1)]
