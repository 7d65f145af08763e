"""official.hlt is a game of the official engine 1.2.2 with collisions, dropoffs, captures and an ejection."""

import json
from pathlib import Path

import pytest
import zstandard

from arena.errors import UsageError
from arena.games.halite import hlt_export, hlt_import
from arena.games.halite.descriptor import GAME
from arena.games.halite.options import Options
from arena.games.record import restart
from arena.match.referee import Referee
from arena.match.verify import verify
from tests.games.halite.positions import position, step

OFFICIAL = zstandard.decompress((Path(__file__).parent / "official.hlt").read_bytes())


def in_any_order(replay):
    """The official engine lists cells, events and structures in the order of its hash tables."""
    del replay["game_statistics"]["execution_time"]
    for player in replay["game_statistics"]["player_statistics"]:
        player["halite_per_dropoff"].sort(key=str)
    for frame in replay["full_frames"]:
        for event in frame["events"]:
            event.get("ships", []).sort()
        frame["events"].sort(key=str)
        frame["cells"].sort(key=str)
    return replay


def edited(edit):
    replay = json.loads(OFFICIAL)
    edit(replay)
    return json.dumps(replay).encode()


def test_an_official_replay_plays_again_and_is_written_back():
    record = hlt_import.read(OFFICIAL)
    assert verify(record) is None
    assert (record.result.players[3].name, record.result.players[3].fault.turn) == ("quitter", 3)
    ours = zstandard.decompress(hlt_export.export(record))
    assert in_any_order(json.loads(ours)) == in_any_order(json.loads(OFFICIAL))


def test_a_ladder_replay_of_an_older_engine_plays_again_with_its_own_ship_ids(shared):
    replay = zstandard.decompress((shared / "halite/samples/ladder.hlt").read_bytes())
    record = hlt_import.read(replay)
    assert verify(record) is None
    assert record.steps[3].replies[0].text == "m 7 o m 2 o"
    assert restart(record).constants == json.loads(replay)["GAME_CONSTANTS"]


def test_an_imported_replay_keeps_its_own_frames():
    record = hlt_import.read(edited(lambda replay: replay["full_frames"][9]["energy"].update({"1": 7})))
    assert verify(record).startswith("on turn 9: changes.scores[1] is 7")


def test_a_record_survives_export_and_import():
    with Referee(GAME) as referee:
        record = referee.play(["@miner", "@random"], 3, Options(16, 12, 60)).record
    again = hlt_import.read(zstandard.decompress(hlt_export.export(record)))
    assert [json.loads(bytes(s.changes)) for s in again.steps] == [
        json.loads(bytes(s.changes)) for s in record.steps
    ]


def test_a_game_from_a_snapshot_survives_export_and_import():
    match = position(
        [(3, 3, 50)], [(9, 9, 0)], dropoffs={1: [(4, 4)]}, turn_limit=1, kind=hlt_export.HltMatch
    )
    step(match, "m 0 n", "g")
    record = hlt_import.read(match.replay(["a", "b"], 0, compressed=False))
    assert verify(record) is None
    assert json.loads(bytes(record.scene))["ships"] == {"0": [0, 3, 3, 50, 0], "1": [1, 9, 9, 0, 0]}


def test_a_spawn_onto_a_ship_as_engine_1_0_wrote_it_plays_again():
    match = position([(0, 0, 50)], [], turn_limit=2, kind=hlt_export.HltMatch)
    step(match, "g")
    step(match, "g")
    text = match.replay(["a", "b"], 0, compressed=False).replace(b'"2":{"energy"', b'"1":{"energy"')
    replay = json.loads(text)
    _, collision = replay["full_frames"][1]["events"]
    replay["full_frames"][1]["events"] = [{**collision, "ships": [0]}]
    replay["full_frames"][2]["events"][0]["id"] = 1
    assert verify(hlt_import.read(json.dumps(replay).encode())) is None


@pytest.mark.parametrize(
    "edit",
    [
        lambda replay: replay.pop("full_frames"),
        lambda replay: replay["players"].pop(),
        lambda replay: replay["players"].clear(),
        lambda replay: replay["production_map"]["grid"].pop(),
        lambda replay: replay["GAME_CONSTANTS"].update(EXTRACT_RATIO=0),
        lambda replay: replay["game_statistics"]["player_statistics"].clear(),
        lambda replay: replay["full_frames"][5]["energy"].update({"0": 2**70}),
        lambda replay: replay["full_frames"][5]["entities"].update(
            {"9": {"1": {"x": 0, "y": 0, "energy": 0}}}
        ),
        lambda replay: replay["full_frames"][5]["events"].append(
            {"type": "shipwreck", "location": {"x": 0, "y": 0}}
        ),
    ],
)
def test_a_damaged_replay_is_refused(edit):
    with pytest.raises(UsageError):
        hlt_import.read(edited(edit))


def test_a_replay_from_before_the_release_is_refused_by_its_engine():
    def make_older(replay):
        replay["ENGINE_VERSION"] = "1.5.1239.g3908"
        del replay["GAME_CONSTANTS"]["INSPIRATION_ENABLED"]
        replay["full_frames"][1]["moves"]["0"] = [{"type": "d", "id": 0, "energy": 9}]

    with pytest.raises(UsageError, match="engine '1.5.1239.g3908', which came before"):
        hlt_import.read(edited(make_older))
