"""The ladder, tournaments and the record budget, fed with made-up outcomes."""

import errno
import shutil
import sqlite3
from collections import Counter

import pytest

from arena.contest import limits
from arena.contest.daemon import open_contest
from arena.contest.entries import bots, people
from arena.contest.entries.people import ORGANISER, VISITOR, Caller
from arena.contest.entries.trial import UploadTrial
from arena.contest.models import NewFinal, NewTournament, SettingsChange
from arena.contest.play import final, ladder, reports, tournaments
from arena.contest.state import health, settings
from arena.contest.state.contest import Shared
from arena.errors import ArenaError, UsageError
from arena.match.bots import BotSpec
from arena.process.sandbox import building
from arena.tournament.export import to_csv
from arena.tournament.leaderboard import leaderboard
from bench.contest import shell_bot
from tests.contest.made_up import enter, play_queue


def play_ladder(contest, tables, unscorable=None):
    ladder._chance.seed(1)
    seated = Counter()
    for _ in range(tables):
        assert ladder.queue_table(contest)
        seated.update(play_queue(contest, unscorable)[0])
    return seated


def test_the_ladder_finds_the_order_and_favours_a_newcomer(contest):
    versions = [enter(contest, name) for name in "abcdef"]
    play_ladder(contest, 100)
    rows = ladder.leaderboard(contest)
    assert [row.version.bot for row in rows] == list("fedcba")
    recomputed = leaderboard(contest.db.store).ratings[0].openskill
    assert rows[0].version.rating.low == pytest.approx(recomputed.low, abs=1e-3)
    history = ladder.history(contest, "f")
    assert 31 <= len(history) < rows[0].version.matches and history[0].rating.value < history[-1].rating.value
    newcomer = enter(contest, "a", versions[0]["owner"])
    seated = play_ladder(contest, 3)
    assert seated[newcomer["id"]] == 3 and versions[0]["id"] not in seated


def test_a_repeated_game_counts_once_on_the_ladder_and_in_a_tournament(contest):
    def ratings_after(tables):
        for _ in range(tables):
            ladder.queue_table(contest)
            play_queue(contest, fingerprint=7)
        return [row.version.rating for row in ladder.leaderboard(contest)]

    def standing_after(rounds):
        id = tournaments.start(contest, NewTournament("round-robin", rounds=rounds))
        play_queue(contest, fingerprint=7)
        return tournaments.detail(contest, id).standings[0]

    enter(contest, "a"), enter(contest, "b")
    once, often = standing_after(1), standing_after(5)
    assert (once.repeats, often.repeats, often.elo) == (0, 8, once.elo)
    first = ratings_after(1)
    assert first[0].value > first[1].value and ratings_after(5) == first


def test_a_bot_that_cannot_be_scored_does_not_take_over_the_ladder(contest):
    spoiler, *_ = (enter(contest, name)["id"] for name in "abcdef")
    assert play_ladder(contest, 50, unscorable=spoiler)[spoiler] < 13  # an even share is 17
    latest = reports.results(contest, VISITOR, 1, bot="a").matches[0]
    assert (latest.state, latest.unscored) == ("unscored", None)
    assert reports.match(contest, ORGANISER, latest.number).unscored == "why"


def test_an_unscored_match_is_reported_until_well_after_scoring_resumes(contest, monkeypatch):
    first, _ = (enter(contest, name)["id"] for name in "ab")
    play_ladder(contest, 1, unscorable=first)
    play_ladder(contest, 3)
    assert contest.shared.health.problems() == ["match 2 could not be scored: why"]
    monkeypatch.setattr(health, "UNSCORED_SECONDS", 0)
    play_ladder(contest, 1)
    assert contest.shared.health.problems() == []


def test_an_old_sqlite_is_named_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(ArenaError, match="needs SQLite 3.35"), open_contest(Shared(tmp_path / "data")):
        pass
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("format", ["round-robin", "gauntlet", "swiss", "knockout"])
def test_every_format_plays_to_its_end_within_its_numbers(contest, format, seats):
    settings.change(contest, SettingsChange(seats=seats))
    for name in "abcdefg":
        enter(contest, name)
    id = tournaments.start(contest, NewTournament(format=format, rounds=3))
    played, detail = len(play_queue(contest)), tournaments.detail(contest, id)
    assert (detail.state, detail.played, detail.matches) == ("finished", played, played)
    assert detail.standings[0].bot == "g" or format == "gauntlet"
    assert all(row.version.matches == 0 for row in ladder.leaderboard(contest))


def test_the_final_freezes_one_version_an_entrant_on_fresh_seeds(contest):
    chosen, rival, cheat = (enter(contest, name) for name in ("=a", "b", "cheat"))
    for _ in range(limits.BUILT_VERSIONS_A_BOT + 1):
        bots.choose_finalist(contest, Caller(person=chosen["owner"]), "a:1")
        enter(contest, "a", chosen["owner"])
    assert [version.status for version in bots.detail(contest, "a").versions][-3:] == [
        "ready",
        "archived",
        "ready",
    ]
    enter(contest, "second", rival["owner"])
    bots.add_builtin(contest, "@random")
    play_ladder(contest, 5)
    id = final.start(contest, NewFinal(rounds=2))
    with pytest.raises(UsageError, match="the final has begun"):
        enter(contest, "b", rival["owner"])
    play_queue(contest)
    assert contest.phase == "over" and not ladder.queue_table(contest)
    assert set(contest.db.column("SELECT count(*) FROM matches GROUP BY seed")) == {2}
    people.disqualify(contest, cheat["owner"], True)
    lines = to_csv(tournaments.csv_rows(tournaments.detail(contest, id))).decode().splitlines()
    assert [line.split(",")[:4] for line in lines] == [
        ["place", "entrant", "bot", "version"],
        ["1", "b", "second", "1"],
        ["2", "'=a", "a", "1"],
    ]
    tournaments.cancel(contest, id)
    assert contest.phase == "open"


def test_old_records_make_room_and_results_stay(contest):
    for name in "ab":
        enter(contest, name)
    id = final.start(contest, NewFinal(rounds=1))
    play_queue(contest)
    tournaments.cancel(contest, id)
    play_ladder(contest, 14)
    matches, before = [], None
    while not matches or before:
        page = reports.results(contest, VISITOR, 7, before)
        matches, before = matches + page.matches, page.next
    assert [match.number for match in matches] == list(range(30, 0, -1))
    kept = [1, 2, *range(23, 31)]
    assert sorted(match.number for match in matches if match.has_record) == kept
    assert sorted(int(path.stem) for path in contest.shared.folder.rglob("*.arena")) == kept


def test_a_start_that_names_no_budget_keeps_the_stored_one(serve):
    serve("--disk-budget", 0, "--builtin", "@random").__exit__()
    organiser = serve().organiser
    organiser.call("POST", "/api/matches", bots=["random", "random"])
    assert not organiser.await_state("/api/matches/1", "finished")["has_record"]


def test_a_full_disk_is_no_verdict_on_a_build(contest, monkeypatch, tmp_path):
    def fill_up(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    if not shutil.which("bwrap"):
        pytest.skip("bubblewrap is missing")
    monkeypatch.setattr(building, "write_atomic", fill_up)
    (upload := tmp_path / "bot.zip").write_bytes(shell_bot(build="touch made"))
    with pytest.raises(OSError, match="No space"):
        UploadTrial(upload, tmp_path / "bot", BotSpec(f"{tmp_path}/bot"), contest.config, 2).run()


def test_a_result_is_kept_where_its_record_cannot_be_written(contest):
    for name in "ab":
        enter(contest, name)
    (contest.shared.folder / "records").write_text("in the way")
    play_ladder(contest, 1)
    assert [match.has_record for match in reports.results(contest, VISITOR, 9).matches] == [False, False]
    assert contest.shared.health.problems()[0].startswith("writing a record failed")


def test_a_folder_with_other_files_is_not_taken_over(tmp_path):
    shutil.copy(__file__, tmp_path)
    with pytest.raises(UsageError, match="holds other files"), open_contest(Shared(tmp_path)):
        pass
