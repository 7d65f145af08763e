"""What an organiser's and an entrant's actions lead to: disqualifications, changed rules, the final."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest

from arena.contest.daemon import open_contest
from arena.contest.entries import bots, people
from arena.contest.entries.people import ORGANISER, VISITOR, Caller
from arena.contest.models import BotChange, NewFinal, NewMatch, NewTournament, SettingsChange
from arena.contest.play import disqualification, final, ladder, match_queue, reports, results, tournaments
from arena.contest.state import settings
from arena.contest.state.contest import Shared
from arena.contest.wording import explain
from arena.errors import UsageError
from tests.contest.made_up import enter, outcome_of, play_queue

MAY, JUNE = (datetime(2030, month, 1, tzinfo=UTC) for month in (5, 6))


def disqualify(contest, version, disqualified=True):
    people.disqualify(contest, version["owner"], disqualified)
    disqualification.enforce(contest)


@pytest.mark.parametrize("played_before", [0, 1, 9, 17, 100])
@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout"])
def test_the_disqualified_favourite_plays_no_more_and_the_next_best_wins(
    contest, format, seats, played_before
):
    settings.change(contest, SettingsChange(seats=seats))
    *_, second, cheat = (enter(contest, name) for name in "abcdef")
    contest.db.execute("UPDATE versions SET mu = id")  # seeded by strength
    id = final.start(contest, NewFinal(format=format, rounds=3))
    before = play_queue(contest, most=played_before)
    disqualify(contest, cheat)
    after, detail = play_queue(contest), tournaments.detail(contest, id)
    assert not any(cheat["id"] in lineup for lineup in after)
    assert (detail.state, detail.played) == ("finished", len(before + after))
    assert detail.played + detail.forfeited == detail.matches
    assert sorted(row.bot for row in detail.standings) == list("abcde")
    assert detail.standings[0].bot == second["name"] or format == "swiss"  # whose pairings are drawn
    assert (detail.standings[0].note == "winner") == (format == "knockout")


def test_a_walkover_in_the_last_stage_gives_a_winner_who_never_played(contest):
    _, cheat = (enter(contest, name) for name in "ab")
    id = final.start(contest, NewFinal(format="knockout"))
    disqualify(contest, cheat)
    assert [(row.bot, row.note) for row in tournaments.detail(contest, id).standings] == [("a", "winner")]
    disqualify(contest, cheat, False)
    assert [row.bot for row in tournaments.detail(contest, id).standings] == ["a", "b"]
    assert contest.phase == "over"


def test_those_left_at_a_table_take_each_seat_once_and_a_late_outcome_is_dropped(contest):
    settings.change(contest, SettingsChange(seats=4))
    *rest, cheat = (enter(contest, name) for name in "abcd")
    final.start(contest, NewFinal(format="knockout", rounds=1))
    in_progress = outcome_of(contest.db.row("SELECT * FROM queue ORDER BY number"))
    disqualify(contest, cheat)
    results.keep(contest, in_progress)
    seated = Counter(pair for lineup in play_queue(contest) for pair in enumerate(lineup))
    assert seated == {(seat, version["id"]): 1 for seat in range(4) for version in rest}


def test_table_sizes_mix_on_the_ladder_and_in_the_final(contest):
    settings.change(contest, SettingsChange(seats=[4, 2]))

    def ladder_sizes():
        assert all(ladder.queue_table(contest) for _ in range(30))
        return set(map(len, play_queue(contest)))

    for name in "abc":
        enter(contest, name)
    assert ladder_sizes() == {2}
    enter(contest, "d")
    assert ladder_sizes() == {2, 4}
    with pytest.raises(UsageError, match="one size"):
        final.start(contest, NewFinal(format="knockout"))
    tournaments.start(contest, NewTournament(format="knockout", seats=4, rounds=1))
    assert list(map(len, play_queue(contest))) == [4] * 4
    id = final.start(contest, NewFinal(rounds=2))
    assert Counter(map(len, play_queue(contest))) == {2: 12, 4: 4}
    assert [row.bot for row in tournaments.detail(contest, id).standings] == list("dcba")


def test_what_is_queued_keeps_its_clock(contest):
    for name in "abcd":
        enter(contest, name)
    match_queue.request_match(contest, ORGANISER, NewMatch(["a", "b"]))
    id = final.start(contest, NewFinal(format="knockout", rounds=1))
    settings.change(contest, SettingsChange(turn_timeout=0.1, memory_mb=99))
    seen = []
    while row := contest.db.row("SELECT * FROM queue ORDER BY number"):
        config = match_queue.config_of(contest, row)
        seen.append((config.clock.turn_timeout, config.limits.memory_mb))
        play_queue(contest, most=1)
    assert seen == [(2, 1024)] * 7 and tournaments.detail(contest, id).limits.turn_timeout == 2


def test_the_organiser_can_give_up_on_a_match_that_keeps_failing(contest):
    for name in "ab":
        enter(contest, name)
    id = tournaments.start(contest, NewTournament(rounds=1))
    assert not results.give_up(contest, 1)
    contest.shared.spoilt[1] = "its worker died"
    assert results.give_up(contest, 1) and len(play_queue(contest)) == 1
    detail = tournaments.detail(contest, id)
    assert (detail.state, detail.unscored) == ("finished", 1)


def test_a_change_from_an_older_page_is_refused(contest):
    settings.change(contest, SettingsChange(deadline=MAY))
    with pytest.raises(UsageError, match="the deadline changed since"):
        settings.change(contest, SettingsChange(name="New", deadline=JUNE, expected={"deadline": None}))
    assert (contest.settings.name, contest.settings.deadline) == ("Arena contest", MAY)


def test_the_same_command_again_undoes_no_change_but_a_new_value_applies(contest):
    assert settings.apply_flags(contest, SettingsChange(deadline=JUNE, turn_timeout=1)) == []
    settings.change(contest, SettingsChange(deadline=MAY))
    settings.apply_flags(contest, SettingsChange())
    (remark,) = settings.apply_flags(contest, SettingsChange(deadline=JUNE, turn_timeout=3))
    assert "deadline stays" in remark
    assert (contest.settings.deadline, contest.settings.turn_timeout) == (MAY, 3)


def test_the_flags_that_come_with_another_game_apply_to_it(contest):
    for game in ("halite", "catan"):
        flags = SettingsChange(game=game, seats=4, options={"turn_limit": 30})
        assert settings.apply_flags(contest, flags) == []
    assert (contest.settings.seats, contest.settings.options) == (4, {"turn_limit": 30})


def test_a_chosen_finalist_that_is_retired_no_longer_counts_as_chosen(contest):
    owner = enter(contest, "first")["owner"]
    enter(contest, "second", owner)
    bots.choose_finalist(contest, Caller(person=owner), "first")
    assert people.has_chosen(contest, owner)
    bots.change(contest, ORGANISER, "first", BotChange(retired=True))
    assert not people.has_chosen(contest, owner)


def test_no_action_looks_done_and_does_nothing(contest):
    ada, _ = enter(contest, "ada"), bots.add_builtin(contest, "@random")
    for name in ("ada", "random"):
        bots.change(contest, ORGANISER, name, BotChange(retired=True))
    bots.add_builtin(contest, "@random", bring_back=False)
    assert ladder.leaderboard(contest) == []
    enter(contest, "ada", ada["owner"])
    bots.add_builtin(contest, "@random")
    assert [(row.version.bot, row.version.number) for row in ladder.leaderboard(contest)] == [
        ("random", 1),
        ("ada", 2),
    ]
    disqualify(contest, ada)
    bots.change(contest, ORGANISER, "random", BotChange(disqualified=True))
    for cause, attempt in {
        "reinstate them first": lambda: bots.change(contest, ORGANISER, "ada", BotChange(disqualified=False)),
        "cannot come back": lambda: bots.change(contest, ORGANISER, "ada", BotChange(retired=False)),
        "reinstate it": lambda: bots.add_builtin(contest, "@random"),
        "random is disqualified": lambda: bots.add_upload(contest, ORGANISER, "random", b""),
    }.items():
        with pytest.raises(UsageError, match=cause):
            attempt()


def test_the_final_says_who_is_left_out_and_closes_all_uploads(contest):
    first, _, retired, cheat = (enter(contest, name) for name in ("a", "b", "retired", "cheat"))
    second = enter(contest, "second", first["owner"])
    assert "finalist is now second:1, in place of a:1" in bots.build_report(contest, second).log
    bots.change(contest, ORGANISER, retired["name"], BotChange(retired=True))
    bots.add_upload(contest, Caller(person=cheat["owner"]), "cheat", b"")
    disqualify(contest, cheat)
    people.enrol(contest, "absent")
    bots.add_upload(contest, Caller(person=people.enrol(contest, "late").entrant.id), "late", b"")
    field = final.field(contest)
    assert {each.entrant: each.reason for each in field.left_out} == {
        "absent": "no upload",
        "cheat": "disqualified",
        "late": "not built yet",
        "retired": "bot retired",
    }
    with pytest.raises(UsageError, match=r"still to be built \(late:1\)"):
        final.start(contest, NewFinal())
    final.start(contest, NewFinal(cancel_builds=True))
    late = bots.conclude_build(contest, bots.find_version(contest, "late", 1)["id"], True, "")
    assert late["status"] == "failed" and "the final began" in bots.build_report(contest, late).log
    with pytest.raises(UsageError, match="the final has begun"):
        bots.add_upload(contest, ORGANISER, "house", b"")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"turn_timeout": None}, "turn timeout must be a number"),
        ({"seats": [1]}, "seats must be at least 2"),
        ({"seats": "2"}, "seats must be a whole number or a list"),
        ({"ladder_interval": 1e9}, "ladder interval must be at most 3600"),
        ({"name": ""}, "name must not be empty"),
        ({"deadline": "soon"}, "deadline must be a time such as 2030-05-01T18:00:00Z"),
        ({"pause": True}, "it has an unknown field, pause"),
    ],
)
def test_a_wrong_value_is_explained_in_words(body, words):
    with pytest.raises(msgspec.ValidationError) as caught:
        msgspec.json.decode(json.dumps(body), type=SettingsChange)
    assert explain(caught.value, "it") == words


def layout(contest):
    names = contest.db.column("SELECT name FROM sqlite_schema WHERE type != 'view'")
    return {name: set(contest.db.column("SELECT name FROM pragma_table_info(?)", name)) for name in names}


def test_a_contest_of_format_1_is_upgraded_and_goes_on(tmp_path, contest):
    (old := tmp_path / "old").mkdir()
    with closing(sqlite3.connect(old / "contest.sqlite")) as database:
        database.executescript(Path(__file__).with_name("contest-1.sql").read_text())
        database.executescript("UPDATE contest SET settings = json_set(settings, '$.turn_timeout', 7)")
    with open_contest(Shared(old)) as (reader, writer):
        assert layout(reader) == layout(contest)
        assert settings.apply_flags(writer, SettingsChange(turn_timeout=1))
        assert match_queue.config_of(reader, reader.db.row("SELECT * FROM queue")).clock.turn_timeout == 7
        assert [(row.entrant, row.version.wins) for row in ladder.leaderboard(reader)] == [("b", 2), ("a", 0)]
        with reader.db.transaction():
            lost = [len(reports.results(reader, VISITOR, 9, bot=name, losses=True).matches) for name in "ab"]
        assert lost == [2, 0] and len(play_queue(writer)) == 2
        assert tournaments.detail(reader, 1).state == "finished"
    with open_contest(Shared(old)) as (_, writer):
        writer.db.execute("UPDATE contest SET format = 3")
    with pytest.raises(UsageError, match="newer Arena"), open_contest(Shared(old)):
        pass
