from itertools import islice

from arena.games.record import PlayerResult, Result
from arena.games.registry import find_game
from arena.viewer.feed import WinCount
from arena.viewer.series import SeriesScore, plan_matches


def series(bots, seed=None, *, endless=False, challenge=False):
    return list(
        islice(plan_matches(find_game("graphwar"), bots, seed, endless=endless, challenge=challenge), 99)
    )


def test_an_endless_duel_swaps_sides_on_fresh_seeds():
    duel = series(["a", "b"], 7, endless=True)
    assert [planned.bots for planned in duel[:3]] == [["a", "b"], ["b", "a"], ["a", "b"]]
    assert all(planned.more and planned.bots[planned.seat] == "a" for planned in duel)
    assert duel[0].seed == 7
    assert len({planned.seed for planned in duel}) == 99


def test_a_challenge_meets_each_rival_from_both_sides_and_ends():
    challenge = series(["a", "b", "c"], challenge=True)
    assert ["".join(planned.bots) for planned in challenge] == ["ab", "ba", "ac", "ca"]
    assert [planned.more for planned in challenge] == [True, True, True, False]


def test_a_lone_challenger_meets_the_other_built_ins():
    rivals = {planned.bots[1 - planned.seat] for planned in series(["@DOT"], challenge=True)}
    assert rivals == {f"@{builtin.name}" for builtin in find_game("graphwar").builtins} - {"@dot", "@human"}


def test_the_count_follows_the_first_bot_from_seat_to_seat():
    book = SeriesScore()
    for planned, ranks in zip(series(["a", "b", "c"], challenge=True), ["12", "12", "11", "21"], strict=True):
        players = [
            PlayerResult(seat, name, "", int(ranks[seat]), 0) for seat, name in enumerate(planned.bots)
        ]
        last = book.close(planned, Result("graphwar", 0, 1, None, players))
    assert last.before == [WinCount("b", won=1, lost=1), WinCount("c", drawn=1)]
    assert last.after == [WinCount("b", won=1, lost=1), WinCount("c", won=1, drawn=1)]
