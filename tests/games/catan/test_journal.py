"""Compact records: the scenes that are built from a journal are those of the match."""

import json
import zlib
from pathlib import Path

import msgspec
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.errors import UsageError
from arena.games.catan import Options, Player
from arena.games.catan.descriptor import GAME
from arena.games.catan.hosting import journal
from arena.games.interface import Clock
from arena.games.record import CompactRecord, upgraded
from arena.games.scene import patched
from arena.match import records
from arena.match.referee import Referee
from arena.match.watchers import Watcher
from arena.runner.hooks import replay_hooks
from tests.games.catan.test_match import start
from tests.games.catan.traders import Trader

HERE = Path(__file__).parent


class Onlooker(Watcher):
    def finished(self, match, record):
        self.record = record


class Clumsy(Player):
    def decide(self, view, actions):
        return "CITY 53" if view.turn > 20 and len(actions) > 1 else actions[-1]


def play(bots, seed=1, watchers=(), **options):
    with Referee(GAME, Clock(60, 60), keep_bots=False) as referee:
        return referee.play(bots, seed, Options(**options), watchers=watchers)


def untimed(seed, bots=("@R",) * 4, **options):
    with Referee(GAME) as referee:
        referee.play(bots, 0, Options(turn_limit=1))  # a referee times its first match
        return referee.play(bots, seed, Options(**options)).stored


def scenes(record):
    scene = json.loads(bytes(record.scene))
    return [scene] + [scene := patched(scene, json.loads(bytes(step.changes))) for step in record.steps]


@pytest.mark.parametrize(
    ("bots", "options"),
    [
        (["@R"] * 4, {"turn_limit": 200}),
        ([Trader(), "@F", Trader()], {"discard_limit": 2}),
        (["@W", "@F", "@R", "@R"], {"map": "MINI", "player_trades": False, "turn_limit": 100}),
        (["@F", Clumsy(), "@R"], {}),
        (["exit 1", "@F", "echo quitter"], {"turn_limit": 60}),
        (["exit 1", "exit 1"], {}),
    ],
)
def test_a_saved_record_is_the_one_that_was_watched(bots, options):
    onlooker = Onlooker()
    stored = play(bots, watchers=[onlooker], **options).stored
    assert isinstance(stored, CompactRecord)
    assert records.decode(records.encode(stored)) == onlooker.record
    assert play(bots, **options).stored.journal == stored.journal


def test_an_untimed_record_has_every_step_and_is_small():
    sizes = []
    for seed in range(30):
        stored = untimed(seed)
        assert stored.replies is None
        sizes.append(len(records.encode(stored)))
    assert sum(sizes) / len(sizes) < 8000
    timed, record = play(["@R"] * 4, seed).record, stored.expanded()
    for step in timed.steps:
        step.replies[0].ms = 0.0
    assert (record.scene, record.steps, arena.verify(record)) == (timed.scene, timed.steps, None)


def test_a_player_that_is_not_a_quick_built_in_is_timed_in_every_recorded_match():
    assert untimed(1, ["@R", Trader()], turn_limit=20).result.players[1].time_ms
    assert untimed(1, ["@R", "@M:1"], turn_limit=20).result.players[1].time_ms


def test_a_fault_in_an_untimed_match_is_in_its_record():
    match, stored = start(["@F", Clumsy()]), play(["@F", Clumsy()]).stored
    match.play_out()
    stored.journal, stored.replies = journal.write(match), None
    record = stored.expanded()
    assert [reply.fault.kind for step in record.steps for reply in step.replies if reply.fault] == ["illegal"]
    assert arena.verify(record) is None


@pytest.mark.parametrize("change", ["rules_version", "luck"])
def test_the_scenes_need_no_rules_but_for_the_legal_moves(change):
    stored = untimed(3, ("@F", "@W", "@R"))
    expected = scenes(stored.expanded())
    if change == "luck":
        stored.result.seed += 1
    else:
        stored.rules_version, stored.options = 0, {"vps_to_win": 10, "an_old_option": 1}
    found = scenes(stored.expanded())
    assert found != expected
    for scene in found + expected:
        for own in scene["private"].values():
            own.get("prompt", {}).update(legal=[], offers=0)
    assert found == expected


def test_a_stored_journal_gives_the_scenes_that_it_always_gave():
    record = arena.load(HERE / "version-2.arena")
    assert arena.verify(record) is None
    assert zlib.crc32(json.dumps(scenes(record), sort_keys=True).encode()) == 2424975129


def test_verify_holds_a_journal_against_the_rules():
    stored = untimed(3, turn_limit=40)
    stored.options["discard_limit"] = 0
    assert arena.verify(stored.expanded()).startswith("on turn ")


@pytest.fixture(scope="module")
def short():
    return msgspec.to_builtins(untimed(2, turn_limit=25))


@given(place=st.integers(0, 10**6), cut=st.integers(0, 3), text=st.text("AB/9gz+é ", max_size=14))
def test_an_edited_journal_is_refused_or_judged_without_a_crash(short, place, cut, text):
    place %= len(short["journal"])
    edited = short | {"journal": short["journal"][:place] + text + short["journal"][place + cut :]}
    try:
        arena.verify(records.decode(json.dumps(edited).encode()))
    except UsageError as error:
        assert str(error).startswith("the record is damaged: ")


def test_a_journal_of_endless_events_is_refused(short):
    endless = short | {"journal": short["journal"] + "J" * 10**6}
    with pytest.raises(UsageError, match="more than the limit of .* events"):
        records.decode(zstandard.compress(json.dumps(endless).encode()))


def test_an_export_has_the_keys_of_version_1():
    old, new = (msgspec.json.encode(arena.load(HERE / f"version-{n}.arena")) for n in (1, 2))
    assert json.loads(old).keys() <= json.loads(new).keys() and b"journal" not in new
    assert arena.verify(records.decode(new)) is None


def test_a_version_1_record_is_played_on_with_the_stops_of_a_new_match():
    old = arena.load(HERE / "version-1.arena")
    assert len(upgraded(old).steps) > len(old.steps)
    with Referee(GAME) as referee:
        record = referee.play(["@F"] * 3, old.result.seed, Options(**old.options), resume=(old, 30)).record
    assert (record.version, arena.verify(record)) == (2, None)
    before, after = (next(s for s in scenes(each) if s["turn"] == 29)["roads"] for each in (old, record))
    assert before == after


class Accumulator(arena.Hook):
    def before(self, match, result):
        self.replies, self.plies, self.scene = [], [], json.loads(match.scene())

    def step(self, match, step):
        (reply,) = step.replies
        assert reply.fault or (reply.seat == match.game.actor and match.game.outcomes(reply.text))
        self.replies.append((reply.seat, "EJECTED" if reply.fault else reply.text))
        self.plies += match.plies()

    def after(self, match, result):
        self.plies += match.plies()
        self.events, self.ranks = match.game.events(), [standing.rank for standing in match.standings()]
        assert self.ranks == [player.rank for player in result.players]


@pytest.mark.parametrize("bots", [["@R", "@F"], ["@F", Clumsy(), "exit 1"]])
def test_a_hook_sees_every_ply_before_it_is_played(bots):
    hook = Accumulator()
    replay_hooks([hook], [play(bots).record])
    assert hook.plies == hook.events
    assert hook.replies == [(e.seat, e.action or e.kind) for e in hook.events if e.kind != "GAIN"]
