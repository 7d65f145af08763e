"""The pages, in Chromium."""

import pytest

from bench.contest import eventually, shell_bot
from tests.contest.test_lifetime import sleepers
from tests.viewer.conftest import browser, page  # noqa: F401

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=120_000)
pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(autouse=True)
def patience(page):  # noqa: F811
    page.set_default_timeout(120_000)


def sign_in(tab, url, token):
    tab.goto(f"{url}submit")
    tab.get_by_label("Your token").fill(token)
    tab.get_by_role("button", name="Sign in").click()
    expect(tab.get_by_role("button", name="Sign out")).to_be_visible()


def test_from_a_new_entrant_to_a_watched_match(serve, page):  # noqa: F811
    daemon = serve("--builtin", "@dot", "--name", MARKUP)
    sign_in(page, daemon.url, daemon.organiser.token)
    page.get_by_role("link", name="Organise").click()
    page.get_by_label("Game options").fill("turn_limit = 20, soldiers=4")
    page.get_by_label("Deadline").fill("2099-05-01T18:00")
    page.get_by_label("Time bank").fill("5")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#status")).to_contain_text("soldiers 4")
    expect(page.get_by_label("Deadline")).to_have_value("2099-05-01T18:00")
    settings = daemon.organiser.read("/api/contest")["settings"]
    assert (settings["init_timeout"], settings["time_bank"]) == (600, 5)
    page.get_by_label("A new entrant's name").fill(MARKUP)
    page.get_by_role("button", name="Add entrant").click()
    expect(page.locator("#entrants")).to_contain_text(MARKUP)
    token = page.locator("#credential code").inner_text()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("Leaderboard").first).to_have_attribute("aria-current", "page")

    sign_in(page, daemon.url, token)
    archive = shell_bot(f'case "$seats" in *" 1") echo "{MARKUP}"; esac', build=f'echo "{MARKUP}"')
    page.get_by_label("Its name").fill("ada")
    page.get_by_label("A zip file").set_input_files(
        {"name": "a.zip", "mimeType": "application/zip", "buffer": archive}
    )
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#build pre")).to_contain_text(f"{MARKUP}\nIt played a trial match")

    page.get_by_role("link", name="Leaderboard").click()
    daemon.organiser.call("PATCH", "/api/contest", ladder=True, ladder_interval=3600)
    expect(page.locator("tr.mine td").last).to_have_text("1")  # its fault, without a reload
    expect(page.locator("tr.mine")).to_contain_text(MARKUP)
    expect(page.locator("svg.interval")).to_have_count(2)
    expect(page.locator("svg.chart polyline")).to_have_count(2)
    expect(page.locator("#board")).to_contain_text("2 matches")
    page.get_by_role("link", name="ada").click()
    page.get_by_role("link", name="Faults").click()
    expect(page.locator("table.matches tbody tr")).to_have_count(1)
    expect(page.locator("table.matches small")).to_be_visible()
    page.get_by_role("link", name="Watch").click()
    expect(page.locator("canvas").first).to_be_visible()
    expect(page.locator(".seed")).to_contain_text("Seed")


def test_a_live_match_is_followed_to_its_end(serve, page):  # noqa: F811
    daemon = serve("--set", "turn_limit=4")
    ada = daemon.enrol("Ada")
    # In seat 1 it waits for the test, which ends the `sleep` that it is in.
    ada.submit("ada", shell_bot('case "$seats $turn" in "2 1 2") sleep 500; esac'))
    ada.call("POST", "/api/matches", bots=["ada", "ada"])
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{daemon.url}matches")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("link", name="Watch live").click()
    expect(page.locator(".status")).to_contain_text("Live")
    eventually(lambda: sleepers(daemon))[0].kill()
    expect(page.locator(".status")).not_to_contain_text("Live")
    assert ada.read("/api/matches/1")["turns"] == 4
