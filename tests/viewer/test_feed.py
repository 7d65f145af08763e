from io import BytesIO

import msgspec
import pytest
import trio
import trio.testing
from msgspec.structs import replace

import arena
from arena.viewer.live_server import Viewpoint
from arena.viewer.redaction import HIDDEN_SEED, redacted
from arena.viewer.step_log import StepLog, read_feed
from tests.scenes import seen_by
from tests.viewer.helpers import scenes_of


def own_part(scene, seat):
    return scene.get("private", {}).get(str(seat), {"events": []})


def events_in(scenes, seat):
    public = [event for scene in scenes for event in scene["events"]]
    return public, [event for scene in scenes for event in own_part(scene, seat)["events"]]


def without_events(scene, seat):
    return scene | {"events": [], "private": own_part(scene, seat) | {"events": []}}


@pytest.mark.parametrize("seat", [0, 2, None])
@pytest.mark.parametrize("version", [1, 2])
def test_a_redacted_record_shows_what_the_seat_saw(records, seat, version):
    record = replace(arena.load(records["catan"]), version=version)
    cut = redacted(record, [] if seat is None else [seat])
    whole, part = [seen_by(seat, scene) for scene in scenes_of(record)], scenes_of(cut)
    assert len(whole) / 4 < len(part) < len(whole) if version == 1 else len(part) == len(whole)
    assert not any(reply.ms for step in cut.steps for reply in step.replies if reply.seat != seat)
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


def test_a_viewpoint_sends_each_step_once_and_starts_over_with_the_next_match(records):
    record = arena.load(records["graphwar"])

    async def watch():
        viewpoint = Viewpoint("host")
        viewpoint.begin(record, None)
        for step in record.steps[:2]:
            viewpoint.add(step)
        first = await viewpoint.next_feed("")
        assert (first.live, first.start, len(first.record.steps)) == (True, None, 2)
        assert (await viewpoint.next_feed(first.cursor)).record.steps == []
        with trio.fail_after(1):
            assert (await viewpoint.next_feed(f"{first.cursor}-again")).start == 2
        viewpoint.add(record.steps[2])
        for _ in range(2):  # the first answer was lost on its way
            second = await viewpoint.next_feed(first.cursor)
            assert (second.start, second.record.steps) == (2, [record.steps[2]])
        viewpoint.finish(replace(record, steps=[]))
        last = await viewpoint.next_feed(second.cursor)
        assert (last.live, last.record.result) == (False, record.result)
        viewpoint.begin(record, None)
        for step in record.steps:
            viewpoint.add(step)
        assert (await viewpoint.next_feed(second.cursor)).record.steps == record.steps

    trio.run(watch, clock=trio.testing.MockClock(autojump_threshold=0))


def test_a_log_can_be_read_at_any_point_of_its_writing(records):
    record, whole = arena.load(records["graphwar"]), BytesIO()
    log = StepLog(whole.write, record, None)
    for step in record.steps:
        log.add(step)
    steps, cursor, text = [], "", whole.getvalue()
    for size in [*range(0, len(text), 97), len(text)]:
        if feed := read_feed(BytesIO(text[:size]), cursor):
            assert feed.start == (len(steps) if cursor else None)
            steps, cursor = steps + feed.record.steps, feed.cursor
    assert steps == record.steps
    name = cursor.split("-")[0]
    for wrong in ("nonsense", f"{name}-1-0", f"{name}-1-{len(text) - 3}", f"{name}-1-{len(text) + 1}"):
        assert read_feed(whole, wrong).record.steps == record.steps
