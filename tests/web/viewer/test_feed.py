import msgspec
import pytest
import trio
import trio.testing
from msgspec.structs import replace

import arena
from arena.games.scene import seen_by
from arena.web.viewer.broadcast import Broadcast
from arena.web.viewer.feed import HIDDEN_SEED, redacted
from tests.web.viewer.helpers import scenes_of


@pytest.mark.parametrize("seat", [0, 2, None])
def test_a_redacted_record_shows_what_the_seat_saw(records, seat):
    record = arena.load(records["catan"])
    cut = redacted(record, [] if seat is None else [seat])
    for whole, part in zip(scenes_of(record), scenes_of(cut), strict=True):
        assert part == {"private": {}, **seen_by(seat, whole)}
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
        broadcast = Broadcast(replace(record, steps=record.steps[:2]))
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
