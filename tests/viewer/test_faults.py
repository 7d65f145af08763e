"""From a fault to its cause, in a browser."""

import json
import re
import shlex
import sys

import msgspec
import pytest
from playwright.sync_api import expect

import arena
from arena.games.interface import Fault
from tests.viewer.helpers import click_middle_cell, expect_position, open_tab, scrub

pytestmark = pytest.mark.slow

# Talks more than a turn keeps, annotates more than a turn keeps on turn 5, and crashes on turn 12.
CHATTY_BOT = """
import json, sys
from arena_sdk.halite import Game
game = Game.init("chatty")
for turn in range(1, 13):
    game.next_turn()
    for line in range(200):
        print("thinking about", turn, line, file=sys.__stderr__, flush=True)
    for _ in range(2000 if turn == 5 else 0):
        print("@arena", json.dumps(dict(at=[48, -16], text="off the map")), file=sys.__stderr__, flush=True)
    assert turn < 12, "the cause"
    game.end_turn()
"""


@pytest.fixture(scope="module")
def crashes(tmp_path_factory):
    """A record in which seat 3 crashes on turn 12, and seat 1 as it is imported."""
    folder = tmp_path_factory.mktemp("crashes")
    (folder / "chatty.py").write_text(CHATTY_BOT)
    (folder / "broken.py").write_text("import no_such_module")
    chatty, broken = (shlex.join([sys.executable, str(folder / name)]) for name in ("chatty.py", "broken.py"))
    settings = {"width": 32, "height": 32, "turn_limit": 30, "turn_timeout": 100, "replay_directory": folder}
    return arena.run(["@miner", broken, "@miner", chatty], seed=1, **settings).replay


def expect_in_sight(page, box, words):
    """The words are on the screen, and nothing covers them."""
    expect(box).to_contain_text(words)
    script = """(box, words) => {
      const [text, range] = [box.firstChild, new Range()];
      range.setStart(text, text.data.lastIndexOf(words));
      range.setEnd(text, text.data.lastIndexOf(words) + 1);
      const { x, y, height } = range.getBoundingClientRect();
      return document.elementFromPoint(x + 1, y + height / 2) === box;
    }"""
    assert box.evaluate(script, words)


@pytest.mark.parametrize("size", [(1280, 800), (360, 740), (740, 360)], ids=str)
def test_one_click_on_a_crash_shows_the_end_of_its_traceback(page, show, crashes, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    show(crashes)
    page.get_by_role("button", name="crash, turn 12").click()
    expect_position(page, 11)
    expect_in_sight(page, page.locator(".faulty .stderr"), "AssertionError: the cause")


def test_a_link_names_a_seats_reply_and_a_crash_on_import_is_shown(page, show, crashes):
    show(crashes, "#turn=12&seat=3")
    expect_in_sight(page, page.locator(".faulty .stderr"), "AssertionError: the cause")
    page.get_by_role("button", name="at start-up").click()
    expect_position(page, 0)
    expect_in_sight(page, page.locator(".faulty .stderr"), "No module named 'no_such_module'")


def test_a_released_record_that_lacks_the_tail_still_shows_the_cause(page, show, crashes):
    record = arena.load(crashes)
    record.steps[11].replies[-1].stderr = "thinking about 12 0"
    show(record, "#turn=12&seat=3")
    expect_in_sight(page, page.locator(".faulty .stderr"), "AssertionError: the cause")


def test_stderr_opens_at_its_end_and_stays_where_it_is_put(page, show, crashes):
    show(crashes, "#turn=3&seat=3")
    box = page.locator(".stderr")
    expect_in_sight(page, box, "thinking about 3 199")
    expect(box).to_contain_text(re.compile(r"^\[\.\.\. [\d,]+ bytes left out"))
    box.evaluate("box => box.scrollTop = 50")
    page.locator("canvas").hover()
    expect(page.locator(".game-panel")).to_contain_text("Cell")
    assert box.evaluate("box => box.scrollTop") == 50


def test_annotations_past_the_limit_are_announced_and_wrapped_ones_keep_their_text(page, show, crashes):
    show(crashes, "#turn=4")
    expect(page.locator(".notice")).to_contain_text(re.compile(r"chatty: \d+ annotations are left out"))
    click_middle_cell(page)
    expect(page.locator(".game-panel .note").first).to_have_text("off the map")
    scrub(page, 5)
    expect(page.locator(".notice")).to_be_hidden()


def test_events_lists_every_event_however_far(page, show, records):
    record = arena.load(records["halite"])
    for step in record.steps:
        events = [{"text": f"event {n} of turn {step.turn}", "notable": True} for n in range(5)]
        step.changes = msgspec.Raw(json.dumps(json.loads(bytes(step.changes)) | {"events": events}).encode())
    show(record, "#turn=120")
    events = open_tab(page, "Events")
    expect(events.locator(".event")).to_have_count(601)
    expect(events.get_by_text("event 4 of turn 120")).to_be_in_viewport()
    events.get_by_text("Ejected (protocol)").click()
    expect(page.locator(".reply.faulty")).to_contain_text("Ejected (protocol)")


def test_a_changed_f_log_takes_the_place_of_the_old_one(page, show, records, tmp_path):
    show(records["halite"])
    bots, picker, flog = open_tab(page, "Bots"), page.locator("input[type=file]"), tmp_path / "f.json"
    for message in ("first", "second"):
        flog.write_text(json.dumps([{"t": 0, "x": -16, "y": 48, "msg": message}]))
        picker.set_input_files(flog)
        expect(bots.locator(".reply", has_text="f-log").locator(".note .grow")).to_have_text([message])
        assert picker.input_value() == ""  # a browser reports no change if the same file stays chosen
    click_middle_cell(page)
    expect(page.locator(".game-panel")).to_contain_text("second")


def test_keys_work_after_the_speed_menu_and_the_address_follows_playback(page, show, records):
    show(records["halite"])
    expect_position(page, 0)
    speed = page.get_by_label("Speed")
    speed.focus()
    speed.select_option("0.5")
    page.keyboard.press("ArrowRight")
    expect_position(page, 1)
    page.keyboard.press(" ")
    expect(page).to_have_url(re.compile(r"#turn=([3-9]|\d\d)$"))
    expect(page.get_by_label("Pause")).to_be_visible()
    expect(speed).to_have_value("0.5")


def test_an_official_replay_claims_no_cause_and_no_times(page, show, records, cli, tmp_path):
    assert cli("export", records["halite"], "-o", "match.hlt").returncode == 0
    assert arena.load(tmp_path / "match.hlt").result.players[1].fault == Fault(
        "ejected", 30, "the replay does not say why"
    )
    show(tmp_path / "match.hlt")
    page.get_by_role("button", name="ejected, turn 30").click()
    expect(page.locator(".cause")).to_have_text("Ejected: the replay does not say why")
    expect(page.locator(".replies")).not_to_contain_text(" ms")
