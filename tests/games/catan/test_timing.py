"""Neither being asked, nor the time that a `Player` takes to pass, shows a seat's hidden cards."""

from pathlib import Path

import pytest

from arena.bots.catan import Human
from arena.games.catan import Options, Player
from arena.games.catan.engine.legal import Moves, is_asked
from arena.games.catan.hosting import cover
from arena.games.catan.hosting.match import CatanMatch
from arena.games.catan.hosting.serving import ServedSeat
from arena.games.catan.library.seating import builtin
from arena.games.interface import Clock, Setup
from arena.match import records
from arena.match.transcript import transcript_of
from arena.match.verify import verify
from arena_protocol import framing
from arena_protocol.catan import Frame
from tests.games.catan.positions import random_game
from tests.games.catan.test_match import asked, start


def has_choice(view):
    return len(view.actions()) > 1 or view.offers_left > 0


def test_a_seat_is_asked_for_every_choice_and_alike_whatever_the_others_guess_that_it_holds():
    mattered = set()
    for seed in range(3):
        for game in random_game(seed, 4):
            if game.over:
                continue
            stops, choice = is_asked(game.state, Moves()), has_choice(game.view(game.actor))
            assert stops or not choice
            guess = game.view((game.actor + 1) % 4).sample()
            assert is_asked(guess.state, Moves()) == stops
            if has_choice(guess.view(game.actor)) != choice:
                mattered.add(game.prompt)
    assert mattered >= {"ROLL", "PLAY", "ANSWER"}


def test_any_action_counts_as_the_only_legal_one():
    """A bot for release 0.1.0 may accept every offer, as it was asked only about those that it could pay."""
    match, unpaid = start(["@R", "@R"], turn_limit=200), 0
    while seats := match.to_move():
        if match.game.prompt == "ANSWER" and match.game.actions() == ["REJECT"]:
            assert match.objection(seats[0], b"gibberish")
            assert not match.advance({seats[0]: b"ACCEPT"}) and match.plies()[0].kind == "REJECT"
            unpaid += 1
        else:
            match.advance({seats[0]: match.choose(seats[0])})
    assert unpaid > 5


def test_a_version_1_record_is_played_again_with_only_its_choices_asked():
    record = records.load(Path(__file__).with_name("version-1.arena"))
    assert (record.version, verify(record)) == (1, None)
    frames = [Frame(each.sent.partition(b"\n")[2]) for each in transcript_of(record, 0).exchanges[1:]]
    assert all(len(frame.legal) > 1 or frame.offers_left for frame in frames)
    record.version = 2
    assert verify(record)


class Slow(Player):
    """Thinks on a clock of its own, which stands in for the cover's."""

    THINKING = {"ANSWER": 0.02, "DISCARD": 0.3}

    def __init__(self, monkeypatch):
        self.now = 0.0
        monkeypatch.setattr(cover, "sleep", self.spend)
        monkeypatch.setattr(cover, "perf_counter", lambda: self.spend(1e-5))

    def spend(self, seconds):
        self.now += seconds
        return self.now

    def decide(self, view, actions):
        assert has_choice(view)
        self.spend(self.THINKING.get(view.prompt, 1.0))
        return actions[-1]


def forced_times(player, match, reply):
    """The seconds of seat 0's forced moves, at prompts where it has had a choice. Seat 1 plays at random."""
    other, chosen, times = builtin("R"), set(), []
    while seats := match.to_move():
        view, started = match.game.view(seats[0]), player.now
        line = other.decide(view, view.actions()).encode() if seats[0] else reply()
        if seats[0] == 0 and has_choice(view):
            chosen.add(view.prompt)
        elif seats[0] == 0 and view.prompt in chosen:
            times.append((view.prompt, round(player.now - started, 3)))
        match.advance({seats[0]: line})
    return set(times)


def test_a_forced_move_takes_as_long_as_a_choice_where_another_seat_could_time_it(monkeypatch):
    player = Slow(monkeypatch)
    match = CatanMatch(Setup(2, 1, Options(vps_to_win=15), players={0: player}))
    times = forced_times(player, match, lambda: match.choose(0))
    assert {("ANSWER", 0.02), ("ROLL", 1.0)} <= times
    assert all(seconds == Slow.THINKING.get(prompt, 1.0) for prompt, seconds in times)


def test_nothing_is_delayed_where_all_players_are_in_the_process(monkeypatch):
    player = Slow(monkeypatch)
    match = start([player, "@R"], vps_to_win=15)
    assert {seconds for _, seconds in forced_times(player, match, lambda: match.choose(0))} == {0}


@pytest.mark.parametrize(("turn_timeout", "longest"), [(None, 1.0), (1.2, 0.9)])
def test_a_served_player_is_delayed_too_but_never_to_its_time_limit(monkeypatch, turn_timeout, longest):
    player = Slow(monkeypatch)
    match = CatanMatch(Setup(2, 1, Options(vps_to_win=15), Clock(turn_timeout)))
    served = ServedSeat(player, *framing.read_opening(iter(match.opening(0).splitlines(True)).__next__))
    times = forced_times(player, match, lambda: served.reply(match.frame(0).splitlines(True)[1:]))
    assert {("ANSWER", 0.02), ("ROLL", longest)} <= times


def test_a_person_at_the_terminal_is_asked_for_a_forced_move():
    class Person(Human):
        def decide(self, view, actions):
            forced.append(not has_choice(view))
            return actions[0]

    forced, other = [], builtin("R")
    match = CatanMatch(Setup(2, 1, Options(turn_limit=100), players={0: Person(), 1: other}))
    assert list(asked(match)) and not any(forced)
    match = CatanMatch(Setup(2, 1, Options(turn_limit=100), players={0: Person()}))
    while seats := match.to_move():
        view = match.game.view(1)
        match.advance(
            {seats[0]: other.decide(view, view.actions()).encode() if seats[0] else match.choose(0)}
        )
    assert any(forced)
