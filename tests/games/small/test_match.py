"""The adapter between a `State` and the referee."""

import json
import pickle
import sys

import numpy as np
import pytest

import arena
from arena.bots.small.search import mcts
from arena.games.interface import Setup
from arena.games.registry import open_game, parse_options
from arena.games.small import Player
from arena.match.config import MatchConfig
from arena.match.referee import Referee
from arena.viewer.redaction import redacted
from arena_protocol import framing
from arena_protocol.small import View
from tests.conftest import ROOT

CONNECT4 = ROOT / "examples/connect4.py"


class Count(arena.State):
    """Seats add 1 or 2 in turn, up to a goal."""

    seats = range(1, 5)

    def __init__(self, seats, goal=12):
        self.totals, self.seat, self.goal = [0] * seats, 0, goal

    def to_move(self):
        return self.seat if sum(self.totals) < self.goal else None

    def legal_moves(self, seat):
        return [1, 2]

    def apply(self, move):
        self.totals[self.seat] += move
        self.seat = (self.seat + 1) % len(self.totals)

    def board(self):
        return str(self.totals)

    def scores(self):
        return [total / 4 for total in self.totals]


def variant(**members):
    return type("Variant", (Count,), members)


def start(game, seats=2, seed=1, **options):
    return MatchConfig.of(game, **options).start(seats, seed)


def lines(match, seat):
    return match.frame(seat).decode().splitlines()


def test_a_frame_has_the_board_the_moves_since_the_last_and_the_legal_ones():
    match = start(Count)
    assert lines(match, 0) == ["3", "board [0, 0]", "move 1", "move 2"]
    match.advance({0: b"2"})
    assert lines(match, 1) == ["4", "board [2, 0]", "played 0 2", "move 1", "move 2"]
    match.advance({1: b" 1 "})
    match.advance({0: b"1"})
    assert lines(match, 1)[1:4] == ["board [3, 1]", "played 1 1", "played 0 1"]


def test_a_player_in_this_process_sees_what_the_wire_says():
    match = start(CONNECT4)
    match.advance({0: b"3"})
    read = View()
    read.read_frame(framing.read_block(iter(match.frame(1).splitlines(keepends=True)).__next__))
    assert read.observation[38] == -1 and read.actions == [*range(7)]
    assert vars(read) == vars(match.view(1))
    assert match.numbered_moves(1)[4] == "4" and match.numbered_moves(0) == {}


def test_an_observation_may_be_rows_of_anything_like_numbers():
    kind = variant(all_moves=[2, 1], observation=lambda self, seat: np.array([[True, False], [0.5, 2]]))
    assert lines(start(kind), 0)[-2:] == ["observation 1.0 0.0 0.5 2.0", "actions 1 0"]


def test_fractional_scores_reach_the_record_the_bots_and_the_database(tmp_path):
    result = arena.run(["@random", "arena bot random"], Count, seed=3, goal=3, replay_directory=tmp_path)
    scores = [player.score for player in result.players]
    assert set(scores) <= {0.25, 0.5, 0.75} and not any(player.fault for player in result.players)
    record = arena.load(result.replay)
    assert [player.score for player in record.result.players] == scores and arena.verify(record) is None
    assert framing.read_closing([b"end\n", b"1 2\n", b"0.25 -3\n"])[1] == [0.25, -3]

    board = arena.run_tournament(["@random", "@mcts:5"], Count, goal=3, rounds=2, db=tmp_path / "db", jobs=1)
    assert all(0.25 <= rating.total.mean_score <= 0.75 for rating in board.ratings)


def test_scores_may_be_a_dict_by_seat():
    assert [each.score for each in start(variant(scores=lambda self: {1: 2, 0: 5})).standings()] == [5, 2]


def test_moves_are_written_plainly_and_told_apart():
    class Alike:
        def __str__(self):
            return "Pass"

    match = start(
        variant(legal_moves=lambda self, seat: [(1, "a"), "b\n4", "B 4", Alike(), Alike(), 7, 7, ""])
    )
    assert match.view(0).moves == ["1 a", "b 4", "B 4", "Pass", "Pass #2", "7", "#2"]
    assert match.objection(0, b"1  A") is None
    assert match.objection(0, b"2 a").startswith("'2 a' is not among the legal moves: 1 a, b 4")


def test_of_two_seats_the_one_that_fails_loses_at_once():
    match = start(Count)
    match.advance({0: b"2"}), match.advance({1: b"1"})
    fault = match.advance({0: b"3"})[0]
    assert (fault.kind, fault.turn, match.to_move()) == ("illegal", 3, [])
    assert [(each.rank, each.score) for each in match.standings()] == [(2, 0.5), (1, 0.25)]


def test_more_seats_play_on_and_the_first_to_fail_is_last():
    match = start(Count, 4, goal=40)
    match.eject(0)
    assert match.to_move() == [1] and match.state.totals[0] > 0
    match.advance({1: b"2"}), match.advance({2: b"nothing"})
    while seats := match.to_move():
        match.advance({seats[0]: b"2" if seats == [1] else b"1"})
    assert [each.rank for each in match.standings()] == [4, 1, 3, 2]


def test_seats_that_fail_in_the_same_step_draw():
    match = start(ROOT / "examples/bids/bids.py")
    match.eject(0)
    assert match.advance({1: b"101"}).keys() == {1}
    assert [each.rank for each in match.standings()] == [1, 1]


def test_a_game_without_an_end_stops_at_the_turn_limit():
    assert arena.run(["@random"] * 2, Count, goal=10**9, turn_limit=7).turns == 7


def test_a_random_opening_comes_from_the_seed_and_is_told_to_the_bots():
    boards = [start(CONNECT4, seed=seed, random_opening=4).view(0) for seed in (1, 1, 2)]
    assert boards[0].board == boards[1].board != boards[2].board
    assert [seat for seat, _ in boards[0].played] == [0, 1, 0, 1]
    with pytest.raises(arena.UsageError, match="over within 50 random moves"):
        start(Count, random_opening=50)


class First(Player):
    def choose(self, view):
        return view.moves[0]


def test_random_openings_make_distinct_games_of_the_same_replies():

    game = open_game(Count)
    with Referee(game) as referee:

        def distinct(opening):
            options = parse_options(game, {"random_opening": opening, "goal": 30})
            return len({referee.play([First(), First()], seed, options).fingerprint for seed in range(12)})

        assert distinct(0) == 1 and distinct(6) > 4


class Guess(Count):
    """A seat that plays 2 moves again, and no other seat may know."""

    def private(self, seat):
        return f"secret {seat}: {self.totals[seat]}"

    def board(self):
        return "nothing to see"

    def apply(self, move):
        self.totals[self.seat] += move
        self.seat = self.seat if move == 2 else 1 - self.seat


class Scripted(Player):
    def __init__(self, moves):
        self.moves, self.seen = iter(moves), []

    def choose(self, view):
        self.seen.append(vars(view))
        return next(self.moves)


def test_a_hidden_game_tells_nothing_of_anothers_moves_or_their_number(tmp_path):
    def seen_by_seat_1_and_a_spectator(moves):
        second = Scripted("11")
        result = arena.run(
            [Scripted(moves), second],
            Guess,
            seed=1,
            goal=99,
            turn_limit=len(moves) + 2,
            replay_directory=tmp_path,
        )
        record = arena.load(result.replay)
        record.result.game = "never-opened"  # as in the process that serves a live match
        record.steps.pop()  # the end shows the scores
        shown = [[(s.turn, bytes(s.changes)) for s in redacted(record, own).steps] for own in ([1], [])]
        return second.seen, shown

    first, other = map(seen_by_seat_1_and_a_spectator, ("11", "22121"))
    assert first == other
    assert "secret 1" in repr(first) and "secret 0" not in repr(first)


def test_the_search_wins_and_leaves_the_games_chance_alone():
    class Dice(Count):
        hidden = False

        def __init__(self, seats, rng):
            super().__init__(seats)
            self.rng = rng

        def apply(self, move):
            super().apply(move * self.rng.randint(1, 2))

    game = open_game(Dice)
    searching = game.starter()(Setup(2, 1, game.options(), players={0: mcts(["100"])}))
    before = searching.state.rng.getstate()
    assert searching.choose(0) == b"2" and searching.state.rng.getstate() == before

    summary = arena.run_batch(["@mcts:60", "@random"], CONNECT4, games=6, seed=1, jobs=1)
    assert summary.bots[0].wins == 6


def test_the_search_serves_seats_that_move_at_once():
    class Together(Count):
        def to_move(self):
            return [0, 1] if sum(self.totals) < self.goal else []

        def apply(self, moves):
            self.totals = [total + moves[seat] for seat, total in enumerate(self.totals)]

    assert arena.run(["@mcts", First()], Together, seed=1).players[0].score == 2


def test_no_search_is_offered_where_something_may_be_hidden():
    shuffled = variant(__init__=lambda self, seats, rng: Count.__init__(self, seats))
    assert [open_game(kind).builtin("mcts") is None for kind in (Count, Guess, shuffled)] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"apply": lambda self, move: 1 / 0}, r"test_match.py, line \d+: ZeroDivisionError"),
        ({"legal_moves": lambda self, seat: []}, "seat 0 is to move, and has 0 legal moves"),
        ({"to_move": lambda self: 2}, "gave seat 2, and the seats are 0 to 1"),
        ({"board": lambda self: [1]}, r"board\(\) must return a str, not list"),
        ({"apply": lambda self, move: sys.exit()}, "SystemExit"),
        ({"scores": lambda self: {"X": 1, "O": 0}}, "keys are not the seats"),
        ({"scores": lambda self: [1]}, "must give 2 finite numbers"),
        ({"scores": lambda self: [1, float("nan")]}, "must give 2 finite numbers"),
        ({"all_moves": [1], "observation": lambda self, seat: [0]}, "move 2 is not in all_moves"),
        ({"to_move": lambda self: "X"}, r"to_move\(\) must return a seat's number.*not 'X'"),
        ({"legal_moves": lambda self, seat: None}, r"legal_moves\(\) must return.*`return` missing"),
        ({"legal_moves": lambda self, seat: (n + "" for n in [1])}, r"line \d+: TypeError: unsupported"),
        ({"scores": lambda self: 1}, r"scores\(\) must return a number for each seat.*not 1"),
        ({"scores": lambda self: [None, 0]}, r"scores\(\) must return .*not \[None, 0\]"),
        ({"move_text": lambda self, seat, move: move}, r"move_text\(\) must return a str, not int"),
        ({"apply": lambda self, move: Count(2)}, "returned a new state"),
        *(
            (
                {"all_moves": [1, 2], "observation": lambda self, seat, seen=seen: seen},
                r"observation\(\) must",
            )
            for seen in (None, [1, None], [[1], [None]], ["X"], [[1], [1, 2]], {0: 1})
        ),
    ],
)
def test_a_mistake_in_the_rules_is_the_games_failure_and_no_bots_loss(members, message):
    with pytest.raises(arena.ArenaError, match=f"the game variant failed with seed 4: .*{message}"):
        arena.run(["@random"] * 2, variant(**members), seed=4)


def test_a_move_has_its_number_whatever_type_it_is_equal_in():
    game = variant(
        all_moves=[2, 0, 1],
        legal_moves=lambda self, seat: np.array([1, 2]),
        observation=lambda self, seat: [0],
    )
    assert start(game).view(0).actions == [2, 0]


def test_the_search_says_that_it_needs_moves_that_compare_equal():
    game = variant(legal_moves=lambda self, seat: [object()])
    with pytest.raises(arena.ArenaError, match="compare equal"):
        arena.run(["@mcts:1", "@random"], game)


def test_the_scene_has_the_board_and_the_moves_for_the_buttons():
    match = start(Count)
    match.scene(), match.advance({0: b"1"})
    scene = json.loads(match.changes())
    assert (scene["board"], scene["scores"], scene["events"]) == (
        "[1, 0]",
        [0.25, 0],
        [{"seat": 0, "text": "1"}],
    )
    assert [own["moves"] for own in scene["private"].values()] == [[], ["1", "2"]]


def test_a_configuration_pickles_with_its_game_and_options():
    config = MatchConfig.of(CONNECT4, width=5)
    assert pickle.loads(pickle.dumps(config)) == config


def test_a_match_can_be_viewed_as_a_position():
    assert "<title>count" in arena.view(start(Count), open=False).page.decode().lower()
