import msgspec
import pytest
import trio
import trio.testing
from msgspec.structs import replace

import arena
from arena.games.scene import seen_by
from arena.viewer.broadcast import Broadcast
from arena.viewer.feed import HIDDEN_SEED, redacted
from tests.viewer.helpers import scenes_of


def own_part(scene, seat):
    return scene.get("private", {}).get(str(seat), {"events": []})


def events_in(scenes, seat):
    public = [event for scene in scenes for event in scene["events"]]
    return public, [event for scene in scenes for event in own_part(scene, seat)["events"]]


def without_events(scene, seat):
    return scene | {"events": [], "private": own_part(scene, seat) | {"events": []}}


@pytest.mark.parametrize("seat", [0, 2, None])
def test_a_redacted_record_shows_what_the_seat_saw(records, seat):
    record = arena.load(records["catan"])
    cut = redacted(record, [] if seat is None else [seat])
    whole, part = [seen_by(seat, scene) for scene in scenes_of(record)], scenes_of(cut)
    assert len(whole) / 3 < len(part) < len(whole)
    assert events_in(part, seat) == events_in(whole, seat)
    remaining = (without_events(scene, seat) for scene in whole)
    assert all(without_events(scene, seat) in remaining for scene in part)
    assert without_events(part[-1], seat) == without_events(whole[-1], seat)
    assert {reply.seat for step in cut.steps for reply in step.replies if reply.text} == {seat} - {None}
    assert cut.result.seed == HIDDEN_SEED


@pytest.mark.parametrize("revealed", [False, True])
def test_only_its_owner_reads_what_a_bot_wrote(records, revealed):
    record = arena.load(records["halite"])
    for_owner, for_rival = (msgspec.json.encode(redacted(record, [s], revealed=revealed)) for s in (1, 0))
    for secret in (b"</script>", b"rude.py"):
        assert secret in for_owner
        assert secret not in for_rival
    assert redacted(record, [0], revealed=revealed).result.players[1].fault.kind == "protocol"


def test_a_revealed_record_keeps_the_seed_and_every_hand(records):
    record = arena.load(records["catan"])
    shown = redacted(record, revealed=True)
    assert scenes_of(shown) == scenes_of(record)
    assert shown.result.seed == record.result.seed


def test_a_broadcast_sends_each_step_once_and_starts_over_with_the_next_match(records):
    record = arena.load(records["graphwar"])

    async def watch():
        broadcast = Broadcast()
        broadcast.begin(replace(record, steps=record.steps[:2]))
        first = await broadcast.feed()
        assert (first.live, first.start, len(first.record.steps)) == (True, 0, 2)
        assert (await broadcast.feed(first.cursor)).record.steps == []
        assert len((await broadcast.feed("nonsense")).record.steps) == 2
        broadcast.add(record.steps[2])
        second = await broadcast.feed(first.cursor)
        assert (second.start, second.record.steps) == (2, [record.steps[2]])
        broadcast.finish(record)
        last = await broadcast.feed(second.cursor)
        assert (last.live, last.cursor) == (False, "")
        broadcast.begin(record)
        assert (await broadcast.feed(second.cursor)).record.steps == record.steps

    trio.run(watch, clock=trio.testing.MockClock(autojump_threshold=0))
