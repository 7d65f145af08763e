"""The site, in a browser. Nothing here is done through the API that a person would have to do."""

import csv
import io
import re
from contextlib import ExitStack
from pathlib import Path

import pytest

from bench.contest import eventually, shell_bot, shell_source
from tests.contest.test_lifetime import sleepers
from tests.viewer.conftest import browser  # noqa: F401
from tests.viewer.helpers import watched_page
from tests.web.proxy import Proxy

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"
# In seat 1, which it never has in its trial, it makes a fault and says why.
FAULTY = 'case "$seats" in *" 1") echo "out of cheese" >&2; exit 3; esac'


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a site in a browser of its own, signed in with a token. A script's error fails the test."""
    with ExitStack() as stack:

        def open_site(url, token=None, width=1280):
            page = stack.enter_context(watched_page(browser, may_fail_to_load=True))
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(f"{url}submit")
            if token:
                page.get_by_label("Your token").fill(f" {token} ")
                click(page, "Sign in")
                expect(page.get_by_role("button", name="Sign out")).to_be_visible()
            return page

        yield open_site


def reverse_proxy(folder, url):
    """nginx, set up as the manual says."""
    manual = (Path(__file__).parents[2] / "docs/contest.md").read_text()
    return Proxy(url, folder, directives=re.search(r"proxy_pass .*?;(.*?)}", manual, re.DOTALL)[1])


def click(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def agree(page, effect):
    expect(page.locator("#question")).to_contain_text(effect)
    page.locator("#confirm .primary").click()


def upload(page, name, filename, data):
    page.get_by_label("Its name").fill(name)
    page.get_by_label("A zip file").set_input_files(
        {"name": filename, "mimeType": "text/plain", "buffer": data}
    )
    click(page, "Upload")


def test_a_whole_contest_from_its_site_behind_a_proxy(serve, visit, tmp_path):
    daemon = serve("--name", MARKUP, "--set", "turn_limit=4", "--public-name", "127.0.0.1")
    with reverse_proxy(tmp_path, daemon.url) as proxy:
        host = visit(proxy.url, daemon.organiser.token)
        follow(host, "Organise")
        host.get_by_label("Paste the names").fill(f"{MARKUP}\n=Bob\nAbsent\n")
        click(host, "Add the class")
        expect(host.locator("#entrants")).to_contain_text(MARKUP)
        host.get_by_label("Built-in").select_option("@random")
        click(host, "Enter the built-in")
        expect(host.locator("#house")).to_contain_text("random")
        upload(host, "yardstick", "a.zip", shell_bot())
        expect(host.locator("#build pre")).to_contain_text("It played a trial match")
        follow(host, "Organise")  # the tokens have outlasted all that
        host.evaluate("URL.createObjectURL = (file) => { window.saved = file; return '#'; }")
        click(host, "Download as CSV")
        tokens = {
            row["name"]: row["token"] for row in csv.DictReader(io.StringIO(host.evaluate("saved.text()")))
        }
        assert list(tokens) == [MARKUP, "'=Bob", "Absent"]

        ada, bob = visit(proxy.url, tokens[MARKUP], width=390), visit(proxy.url, tokens["'=Bob"])
        upload(ada, "ada", "a.zip", shell_bot(FAULTY, build=f'echo "{MARKUP}"'))
        expect(ada.locator("#build pre")).to_contain_text(f"{MARKUP}\nIt played a trial match")
        upload(bob, "bob", "mine.sh", shell_source().replace("\n", "\r\n").encode())
        expect(bob.locator("#build pre")).to_contain_text("Your finalist is now bob:1")
        follow(bob, "Submit")
        upload(bob, "bob", "a.zip", shell_bot(build="sleep 100"))
        click(bob, "Cancel build")
        agree(bob, "count as failed")
        expect(bob.locator("#build pre")).to_contain_text("cancelled by you")

        click(host, "Pause play")
        expect(host.locator("#status")).to_contain_text("Paused")
        for wanted in (False, True):
            follow(ada, "Matches")
            ada.get_by_label("Seat 0").select_option("random:1")
            ada.get_by_label("Seat 1").select_option("ada:1")
            click(ada, "Play")
            expect(ada.locator("#no-viewer")).to_contain_text("play is paused")
            if not wanted:
                click(ada, "Cancel")
                expect(ada.locator("#unfinished")).to_contain_text("0 waiting")
        click(host, "Resume play")
        expect(ada.locator("canvas").first).to_be_visible()
        ada.goto(f"{proxy.url}submit")
        follow(ada, "Losses")
        expect(ada.locator("#results tbody tr")).to_have_count(1)
        assert ada.evaluate("document.documentElement.scrollWidth") <= 390
        follow(ada, "stderr")
        expect(ada.locator("main pre")).to_contain_text("out of cheese")

        click(host, "Switch the ladder on")
        follow(bob, "Home")
        expect(bob.locator("svg.chart polyline")).to_have_count(4)
        click(host, "Switch the ladder off")
        follow(host, "Tournaments")
        host.get_by_label("Rounds").fill("500")
        click(host, "Start the tournament")
        click(host, "Cancel the tournament")
        agree(host, "stops for good")
        expect(host.locator("#tournament .pill").first).to_have_text("cancelled")

        follow(host, "Organise")
        host.get_by_label("Rounds").fill("2")
        click(host, "Start the final")
        agree(host, "Left out: Absent (no upload)")
        expect(bob.locator("#board > :first-child")).to_contain_text(
            re.compile("The winner.*=Bob", re.DOTALL)
        )
        expect(host.locator(".head-to-head tbody tr")).to_have_count(2)
        click(host, "Annul the final")
        expect(host.locator("#question")).to_contain_text("without a winner")
        click(host, "Go back")
        assert daemon.organiser.read("/api/contest")["phase"] == "over"


def test_an_older_tab_undoes_nothing(serve, visit):
    daemon = serve("--deadline", "2099-05-01 18:00")
    page = visit(daemon.url, daemon.organiser.token)
    follow(page, "Organise")
    expect(page.get_by_label("Deadline")).to_have_value("2099-05-01T18:00")
    daemon.organiser.call("PATCH", "/api/contest", deadline="2020-01-01T00:00:00Z")
    page.get_by_label("Game options").fill("turn_limit = 20, soldiers=4")
    page.get_by_label("Time bank").fill("5")
    click(page, "Save")
    expect(page.locator("#notice")).to_contain_text("saved")
    expect(page.locator("#status")).to_contain_text("soldiers 4")
    now = daemon.organiser.read("/api/contest")
    assert (now["phase"], now["settings"]["init_timeout"], now["settings"]["time_bank"]) == ("closed", 600, 5)

    daemon.organiser.call("PATCH", "/api/contest", options={"soldiers": 1})
    page.get_by_label("Game options").fill("turn_limit=30 soldiers=4")
    click(page, "Save")
    expect(page.locator("output", has_text="Not done")).to_contain_text("options changed since")
    page.get_by_label("Ladder interval").fill("4000")
    click(page, "Save")
    expect(page.locator("output", has_text="Not done")).to_contain_text(
        "ladder interval must be at most 3600."
    )


def test_a_page_outlasts_a_refusal_and_a_lost_connection(serve, visit, tmp_path):
    daemon = serve("--public-name", "127.0.0.1")
    daemon.enrol("Ada")
    with reverse_proxy(tmp_path, daemon.url) as proxy:
        page = visit(proxy.url, daemon.organiser.token)
        follow(page, "Organise")
        click(page, "New token")
        agree(page, "stops working at once")
        token = page.locator("#tokens code").inner_text()
        page.get_by_label("A new entrant's name").fill("ADA")
        click(page, "Add entrant")
        expect(page.locator("output", has_text="already an entrant")).to_be_visible()
        daemon.enrol("Bob")
        expect(page.locator("#entrants")).to_contain_text("Bob")

        with proxy.down():
            click(page, "Pause play")
            expect(page.locator("#notice")).to_contain_text("The server cannot be reached")
            expect(page.locator("#offline")).to_be_visible()
            daemon.enrol("Cy")
        expect(page.locator("#entrants")).to_contain_text("Cy")
        expect(page.locator("#offline")).to_have_count(0)

        daemon.__exit__()  # now the proxy answers, with a page of its own
        click(page, "Dismiss")
        click(page, "Pause play")
        expect(page.locator("#notice")).to_contain_text("The server cannot be reached")
        expect(page.locator("#tokens code")).to_have_text(token)


def test_a_live_match_is_followed_to_its_end_through_a_dropped_connection(serve, visit, tmp_path):
    daemon = serve("--set", "turn_limit=4", "--public-name", "127.0.0.1")
    ada = daemon.enrol("Ada")
    # In seat 1 it waits for the test, which ends the `sleep` that it is in.
    ada.submit("ada", shell_bot('case "$seats $turn" in "2 1 2") sleep 500; esac'))
    ada.call("POST", "/api/matches", bots=["ada", "ada"])
    with reverse_proxy(tmp_path, daemon.url) as proxy:
        page = visit(proxy.url, width=390)
        follow(page, "Matches")
        page.get_by_role("link", name="Watch live").click()
        expect(page.locator(".status")).to_contain_text("Live")
        with proxy.down():
            eventually(lambda: sleepers(daemon))[0].kill()
            assert ada.await_state("/api/matches/1", "finished")["turns"] == 4
        expect(page.locator(".seed")).to_contain_text("seed")
        expect(page.locator("body")).to_contain_text("Practice match 1")
