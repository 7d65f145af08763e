"""What the pages of a live match say, in a browser: with two people, a late spectator and a bad line."""

import re
import shlex
import signal
import sys
import time

import pytest
from playwright.sync_api import expect

import arena
from arena.games.scene import patched
from bench.browsing import serving
from tests.viewer.helpers import expect_position, fetch_json, follow, open_tab, watched_page
from tests.web.proxy import Proxy

pytestmark = pytest.mark.slow

# Plays Halite up to turn 150 at once, and from then on one turn for each line in the file `go`.
HELD_BOT = """
import pathlib, time
from arena_sdk.halite import Game
game = Game.init("held")
for turn in range(1, 1000):
    game.next_turn()
    while turn > 150 + len(pathlib.Path("go").read_text()):
        time.sleep(0.02)
    game.end_turn()
"""


@pytest.fixture
def page(browser):
    with watched_page(browser, may_fail_to_load=True) as page:
        yield page


@pytest.fixture
def other_page(browser):
    with watched_page(browser, may_fail_to_load=True) as page:
        yield page


def status(page):
    return page.locator(".status")


def fire(page, formula):
    expect(status(page)).to_have_text("Your move")
    page.get_by_label("Formula").fill(formula)
    page.get_by_text("Fire", exact=True).click()


def test_a_person_plays_on_through_a_proxy_whose_connection_drops(page, tmp_path):
    arguments = "run --game graphwar @human @random --seed 2 --view"
    with serving(*arguments.split(), cwd=tmp_path) as (url, _), Proxy(url, tmp_path, "/arena/") as proxy:
        page.goto(proxy.url)
        page.get_by_label("Speed").select_option("8")
        fire(page, "0.1x")
        expect_position(page, 2)
        expect(status(page)).to_have_text("Your move")
        with proxy.down():
            expect(status(page)).to_have_text("Reconnecting…")
            page.get_by_text("Fire", exact=True).click()
            expect(page.locator(".prompt .bad")).to_contain_text("make it again")
            # The game moves on meanwhile, as it would had only the answer been lost.
            assert fetch_json(url, "reply?position=2", method="POST", body=b"0.2x") is None
            time.sleep(1.5)
        expect_position(page, 4)
        fire(page, "0.3x")
        expect_position(page, 6)
        with proxy.down():
            expect(page.locator(".notice")).to_contain_text("cannot be reached")
        expect(status(page)).to_have_text("Your move")
        expect(page.locator(".notice")).to_be_hidden()


def test_a_spectator_joins_at_now_and_only_a_page_that_keeps_up_says_live(page, other_page, tmp_path):
    (tmp_path / "held.py").write_text(HELD_BOT)
    (tmp_path / "go").write_text("")
    bots = [shlex.join([sys.executable, "held.py"]), "@miner"]
    with serving("run", *bots, "--width", 32, "--turn-timeout", 1000, "--view", cwd=tmp_path) as (url, _):
        follow(url, lambda feed: len(feed["record"]["steps"]) == 150)
        page.goto(url.partition("?")[0])
        expect_position(page, 150)
        expect(status(page)).to_have_text("Live")
        page.keyboard.press("Home")
        expect(status(page)).to_have_text("Paused")
        page.keyboard.press("End")
        expect(status(page)).to_have_text("Live")
        (tmp_path / "go").write_text("...")
        expect_position(page, 153)

        other_page.goto(url)  # the host sees it from the start
        other_page.get_by_label("Speed").select_option("0.25")
        expect(status(other_page)).to_have_text("Behind")
        other_page.get_by_text("Go live").click()
        expect_position(other_page, 153)


def to_first_turn(urls):
    """Place both people's first pieces, and roll, until seat 0 may offer a trade. Returns both hands."""
    while True:
        for url in urls:
            feed = fetch_json(url, "feed")
            if not feed.get("asked"):
                continue
            prompt = own_scene(feed)["prompt"]
            if prompt["offers"]:
                return [own_scene(fetch_json(each, "feed"))["hand"] for each in urls]
            path = f"reply?position={len(feed['record']['steps'])}"
            fetch_json(url, path, method="POST", body=prompt["legal"][0]["reply"].encode())


def own_scene(feed):
    scene = feed["record"]["scene"]
    for step in feed["record"]["steps"]:
        scene = patched(scene, step["changes"])
    return scene["private"][str(feed["seat"])]


def offer(page, give, get):
    page.get_by_text("Offer a trade…").click()
    page.get_by_label(f"Give more {give.lower()}").click()
    page.get_by_label(f"Get more {get.lower()}").click()
    page.get_by_text("Send the offer").click()


def test_two_people_at_catan_see_their_own_moves_and_learn_nothing_from_a_wait(page, other_page, tmp_path):
    with serving("run", "--game", "catan", "@human", "@human", "--seed", 1, "--view", cwd=tmp_path) as served:
        urls = [re.search(rf"Seat {seat}: (\S+)", served[1].announcement)[1] for seat in (0, 1)]
        mine, theirs = to_first_turn(urls)
        page.goto(urls[0])
        other_page.goto(urls[1])
        give = max(mine, key=mine.get)
        held, lacking = (next(r for r in theirs if r != give and bool(theirs[r]) == has) for has in (1, 0))

        offer(page, give, give)
        expect(page.locator(".sheet .bad")).to_have_text(
            "This cannot be offered: a resource is on both sides."
        )
        page.get_by_text("Close", exact=True).click()
        for wanted, answers in ((held, ["Reject", "Accept"]), (lacking, ["Reject"])):
            offer(page, give, wanted)
            expect(other_page.locator(".moves button")).to_have_text(answers)
            expect(page.locator(".ask")).to_have_text("Waiting for human (seat 1)…")
            expect(page.locator(".offer")).to_contain_text("offers")
            expect(page.locator(".event.now")).to_contain_text(f"for 1 {wanted.lower()}")
            other_page.get_by_role("button", name="Reject", exact=True).click()

        page.get_by_role("button", name="End turn").click()
        expect(page.locator(".turn-line")).to_contain_text("1humanto play")
        expect(page.locator(".event.now").first).to_contain_text("ended the turn")
        expect(status(other_page)).to_have_text("Your move")


def log_of(page):
    open_tab(page, "Log")
    script = (
        "rows => rows.map(row => [...row.querySelectorAll('.when, .grow')].map(part => part.textContent))"
    )
    return [(int(turn), text) for turn, text in page.locator(".so-far .event").evaluate_all(script)]


def test_catans_log_has_each_event_in_its_turn_and_a_secret_after_its_cause(page, show, records):
    record = arena.load(records["catan"])
    show(record, f"#step={len(record.steps)}")
    expect(status(page)).to_have_text("Game over")
    log, setup_turns = log_of(page), 2 * len(record.result.players)
    rolls = [turn for turn, text in log if text.startswith("rolled")]
    ends = [turn for turn, text in log if text == "ended the turn"]
    assert ends == list(range(setup_turns + 1, record.result.turns))
    assert rolls[: len(ends)] == ends
    assert [turn for turn, text in log if text.startswith("built a road")][:setup_turns] == [1, 2, 3, 4, 5, 6]
    causes = [log[n - 1][1] for n, (_, text) in enumerate(log) if text.startswith("drew")]
    assert set(causes) == {"bought a development card"}
    assert log[-1] == (record.result.turns, "won")


def test_a_drawn_game_of_catan_says_so(page, show, tmp_path):
    result = arena.run(["@random"] * 2, "catan", seed=1, turn_limit=5, replay_directory=tmp_path)
    assert [player.rank for player in result.players] == [1, 1]
    show(result, "#turn=5")
    expect(page.locator(".turn-line")).to_contain_text("A draw")


def test_a_challenge_keeps_each_last_position_for_a_person_and_says_when_it_is_over(page, tmp_path):
    arguments = "run --game graphwar @human @random --turn-limit 2 --seed 2 --no-replay --view --challenge"
    with serving(*arguments.split(), cwd=tmp_path) as (url, process):
        page.goto(url)
        page.get_by_label("Speed").select_option("32")
        fire(page, "0.1x")
        expect(status(page)).to_have_text("Game over")
        expect(page.locator(".next-match")).to_have_text("Next match", use_inner_text=True)
        # Another tab goes on, and this one is left as it is.
        fetch_json(url, "watched?number=1", method="POST")
        follow(url, lambda feed: feed["series"]["number"] == 2 and feed.get("asked"))
        expect(page.locator(".series h3")).to_have_text("Match 1 of 2 · human")
        page.get_by_role("button", name="Next match").click()
        fire(page, "0.1x")
        expect(status(page)).to_have_text("Challenge over")
        summary = page.locator(".next-match").inner_text()
        assert re.fullmatch(r"The challenge is over: human won \d, drew \d and lost \d\.", summary)
        assert any(line.strip() == summary for line in process.stdout)


def test_the_page_hears_of_ctrl_c(page, tmp_path):
    with serving("run", "--game", "graphwar", "@human", "@dot", "--view", cwd=tmp_path) as (url, process):
        page.goto(url)
        expect(status(page)).to_have_text("Your move")
        process.send_signal(signal.SIGINT)
        expect(status(page)).to_have_text("Stopped")
        expect(page.locator(".notice")).to_have_text("The arena was stopped before the end of this match.")
        expect(page.get_by_text("Fire", exact=True)).to_be_disabled()
