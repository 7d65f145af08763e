"""Watching, in a browser."""

import json
import re
import shutil
from itertools import combinations
from math import dist

import msgspec
import pytest
from msgspec.structs import replace
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

import arena
from arena.games.catan import Game
from arena.games.record import restart
from bench.browsing import serving
from tests.viewer.helpers import (
    MARKUP,
    PATIENCE_MS,
    click_middle_cell,
    expect_position,
    only_chromium,
    open_tab,
    scenes_of,
    scrub,
)

pytestmark = pytest.mark.slow

GAMES = ["halite", "catan", "graphwar"]


def picture(page):
    return page.locator(".surface").screenshot()


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_watched_to_its_end(page, records, tmp_path, game):
    record = arena.load(records[game])
    scenes = scenes_of(record)
    with serving("view", records[game], cwd=tmp_path) as (url, _):
        page.goto(url)
        expect_position(page, 0)
        start = picture(page)
        scrub(page, len(scenes) // 2)
        scores = [f"{score:,}" for score in scenes[len(scenes) // 2]["scores"]]
        expect(page.locator(".score")).to_have_text(scores)
        assert picture(page) != start
        for tab in ("Log", "Events", "Bots", "Charts"):
            expect(open_tab(page, tab)).not_to_be_empty()
        expect(page.locator(".chart polyline")).to_have_count(2 * len(scores))
        page.get_by_label("Speed").select_option("32")
        page.get_by_label("Play", exact=True).click()
        expect(page.locator(".status")).to_have_text("Game over")
        expect(page.locator(".score")).to_have_text([f"{p.score:,}" for p in record.result.players])


@pytest.mark.parametrize("game", GAMES)
def test_a_phone_needs_no_scrolling_sideways(page, show, records, game):
    page.set_viewport_size({"width": 360, "height": 740})
    show(records[game], "#turn=9")
    expect(page.locator(".surface")).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_label("Play", exact=True)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_official_replay_opens(page, shared, tmp_path):
    with serving("view", shared / "halite/samples/ladder.hlt", cwd=tmp_path) as (url, _):
        page.goto(f"{url}#turn=100")
        expect(page.locator(".turn")).to_contain_text("Turn 100 /")


def test_any_position_is_the_one_that_the_patches_give(page, show, records):
    """A game that is not installed is shown as plain data, which can be read back."""
    record = arena.load(records["catan"])
    scenes = scenes_of(record)
    show(replace(record, result=replace(record.result, game="unheard-of")))
    for position in (len(scenes) - 1, 17, 16, 15, len(scenes) // 2, 0):
        scrub(page, position)
        lines = (line.split(": ", 1) for line in page.locator(".plain").text_content().splitlines())
        assert {key: json.loads(value) for key, value in lines} == scenes[position]


def test_keys_and_links_move_through_the_match(page, show, records):
    show(records["halite"], "#turn=20")
    expect_position(page, 20)
    presses = [
        ("ArrowRight", 21),
        ("ArrowLeft", 20),
        ("PageUp", 10),
        ("End", 120),
        ("Home", 0),
        ("PageDown", 10),
    ]
    for key, position in presses:
        page.keyboard.press(key)
        expect_position(page, position)
    expect(page).to_have_url(re.compile("#turn=10$"))
    page.reload()
    expect_position(page, 10)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Play or pause")
    page.keyboard.press("Escape")
    before = picture(page)
    page.keyboard.press("t")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert picture(page) != before
    page.keyboard.press(" ")
    expect(page.locator("body")).not_to_have_attribute("data-position", "10")


def test_what_a_bot_wrote_stays_text(page, show, records):
    show(records["halite"], "#turn=4")
    expect(page.locator(".player b").filter(has_text="<img src=x onerror=pwn()>")).to_be_visible()
    bots = open_tab(page, "Bots")
    expect(bots.locator(".stderr")).to_have_text(f"turn 5 {MARKUP}")
    expect(bots.locator(".note")).to_contain_text(f"note 5 {MARKUP}")
    click_middle_cell(page)
    expect(page.locator(".game-panel")).to_contain_text(f"note 5 {MARKUP}")
    open_tab(page, "Events").get_by_text("Ejected (protocol)").click()
    expect_position(page, 29)
    expect(page.locator(".player .bad:visible")).to_have_text("protocol, turn 30")
    assert page.locator("img").count() == 0


def test_the_map_wraps_as_it_is_panned_and_zoomed(page, show, records):
    cells = scenes_of(arena.load(records["halite"]))[0]["cells"]
    show(records["halite"])
    expect_position(page, 0)
    for key in "d" * 9 + "w" * 10 + "++":
        page.keyboard.press(key)
    click_middle_cell(page)
    expect(page.locator(".game-panel")).to_contain_text(f"Cell 2, 28{cells[str(28 * 32 + 2)]:,} halite")
    page.get_by_label("Whole map").click()
    box = page.locator("canvas").bounding_box()
    cell = (min(box["width"], box["height"]) - 16) / 32
    page.mouse.move(200, 300)
    page.mouse.down()
    page.mouse.move(200 + 20 * cell, 300)
    page.mouse.up()
    click_middle_cell(page)
    expect(page.locator(".game-panel")).to_contain_text("Cell 28, 16")


@only_chromium
def test_two_fingers_zoom_the_map(page, show, records):
    show(records["halite"])
    expect_position(page, 0)
    box, screen = page.locator("canvas").bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    cell = (min(box["width"], box["height"]) - 16) / 32
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})

    def touch(kind, *offsets):
        points = [{"x": x + offset, "y": y, "id": finger} for finger, offset in enumerate(offsets)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", -50, 50)
    for reach in (100, 150, 200):
        touch("touchMove", -reach, reach)
    touch("touchEnd")
    expect(page.locator(".game-panel")).to_contain_text("halite left")  # a pinch picks no cell
    page.mouse.click(x + 10 * cell, y + 2 * cell)  # at four times the size, 2.5 and 0.5 cells
    expect(page.locator(".game-panel")).to_contain_text("Cell 18, 16")
    assert page.evaluate("visualViewport.scale") == 1


ENTRY = json.dumps({"t": 3, "x": 16, "y": 16, "msg": f'}} "] {MARKUP}', "color": "#ff00ff"})


def test_f_logs_whole_or_cut_lie_over_the_position_that_the_bot_saw(page, show, records, tmp_path):
    texts = [f"[{ENTRY}]", f"\ufeff[\r\n{ENTRY},\r\n", f"[{ENTRY}", f'[{ENTRY},{{"t":4,"msg":"cut }} sh']
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.json").write_text(text)
    show(records["halite"], "#turn=2", flogs=tmp_path.glob("*.json"))
    notes = open_tab(page, "Bots").locator(".reply", has_text="f-log").locator(".note .grow")
    expect(notes).to_have_text([json.loads(ENTRY)["msg"]] * len(texts))


def test_an_f_log_is_added_in_the_page_and_a_bad_one_is_explained(page, show, records, tmp_path):
    show(records["halite"], "#turn=2")
    expect_position(page, 2)
    bots, plain = open_tab(page, "Bots"), picture(page)
    overlay, picker = bots.locator(".reply", has_text="f-log"), page.locator("input[type=file]")
    (tmp_path / "good.json").write_text(f"[{ENTRY.replace('16', '3')},")
    picker.set_input_files(tmp_path / "good.json")
    expect(overlay).to_be_visible()
    assert picture(page) != plain
    bots.get_by_label("good.json").uncheck()
    expect(overlay).to_be_hidden()

    page.clock.install()
    page.clock.pause_at("2100-01-01")  # or the message may go before it is read
    (tmp_path / "bad.json").write_text('[{"t": 1}]')
    picker.set_input_files(tmp_path / "bad.json")
    expect(page.locator(".toast")).to_contain_text("bad.json is not an f-log: entry 1 lacks a number")
    (tmp_path / "swollen.json").write_text("[" + "{}," * 3_000_000)
    picker.set_input_files(tmp_path / "swollen.json")
    expect(page.locator(".toast")).to_contain_text("over the limit of 3,000,000 entries")


@only_chromium
def test_an_f_log_is_dropped_on_the_page(page, show, records, tmp_path):
    show(records["halite"], "#turn=2")
    expect_position(page, 2)
    (tmp_path / "dropped.json").write_text(f"[{ENTRY},")
    mouse = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path / "dropped.json")], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})
    expect(open_tab(page, "Bots").locator(".reply", has_text="f-log")).to_contain_text(MARKUP)


def test_catan_is_shown_as_each_seat_saw_it(page, show, records):
    scenes = scenes_of(arena.load(records["catan"]))
    position, scene = next((n, s) for n, s in enumerate(scenes) if s["private"]["0"]["events"])
    show(records["catan"], f"#step={position}")
    hands, secret = page.locator(".player .chips"), page.locator(".event.now", has_text="secret")
    expect(hands).to_have_count(3)
    page.get_by_label("Point of view").select_option("0")
    expect(hands).to_have_text(["".join(map(str, scene["private"]["0"]["hand"].values()))])
    expect(secret).to_contain_text(scene["private"]["0"]["events"][0]["text"])
    page.get_by_label("Point of view").select_option("public")
    expect(hands).to_have_count(0)
    expect(secret).to_have_count(0)
    expect(page.locator(".house")).to_have_count(len(scene["buildings"]))
    expect(page.locator(".road")).to_have_count(len(scene["roads"]))


@pytest.mark.parametrize("game", GAMES)
def test_a_position_opens_from_python(page, show, records, game):
    show(restart(arena.load(records[game])), names=["mine"])
    expect(page.locator(".player b").first).to_have_text("mine")
    expect(page.locator(".surface")).to_be_visible()
    expect(page.locator(".transport")).to_be_hidden()


def test_a_game_from_the_catan_library_opens(page, show):
    game = Game(["@F", "@W"], seed=3)
    game.play()
    show(game)
    expect(page.locator(".road")).to_have_count(len(game.roads(0)) + len(game.roads(1)))


def test_a_notebook_shows_the_view_inline(page, records, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    code = f"""import arena, arena.viewer.standalone as standalone
del standalone.open_browser  # a notebook must not need it
arena.view({records["halite"]!r})"""
    notebook = new_notebook(cells=[new_code_cell(code)])
    NotebookClient(notebook, startup_timeout=PATIENCE_MS // 1000).execute(cwd=tmp_path)
    [shown] = [output for output in notebook.cells[0].outputs if output.output_type == "execute_result"]
    page.set_content(shown.data["text/html"])
    frame = page.frame_locator("iframe")
    frame.get_by_label("Light or dark").click()
    frame.get_by_label("Last position").click()
    expect(frame.locator(".status")).to_have_text("Game over")


@pytest.mark.parametrize("part", ["scene", "changes"])
def test_a_scene_that_cannot_be_drawn_is_explained(page, show, records, part):
    record = arena.load(records["catan"])
    setattr(record if part == "scene" else record.steps[0], part, msgspec.Raw(b'{"roads": null, "board": 1}'))
    show(record, "#step=1")
    expect(page.get_by_role("alert")).to_contain_text("damaged, or from another version")


def test_a_listed_match_opens(page, records, tmp_path):
    shutil.copy(records["halite"], tmp_path / "<i>x.arena")
    with serving("view", ".", cwd=tmp_path) as (url, _):
        page.goto(url)
        expect(page.locator(".players > div", has_text="<img src=x")).to_contain_text("protocol")
        page.get_by_role("link", name="<i>x.arena").click()
        expect_position(page, 0)
        expect(page.locator("h1")).to_have_text("<i>x.arena")


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
COLOUR_BLINDNESS = {
    "protanopia": [(0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)],
    "deuteranopia": [(0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)],
    "tritanopia": [(1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)],
}


def test_four_seats_stay_apart_for_the_colour_blind(page, show, records):
    show(records["halite"])
    expect_position(page, 0)
    colours = page.locator(".player .badge").evaluate_all(
        "all => all.map(e => getComputedStyle(e).background)"
    )
    linear = [[(int(part) / 255) ** 2.2 for part in re.findall(r"\d+", colour)[:3]] for colour in colours]
    for matrix in COLOUR_BLINDNESS.values():
        mixed = [[sum(w * c for w, c in zip(row, rgb, strict=True)) for row in matrix] for rgb in linear]
        seen = [[255 * min(1, max(0, channel)) ** (1 / 2.2) for channel in rgb] for rgb in mixed]
        assert min(dist(a, b) for a, b in combinations(seen, 2)) > 70
