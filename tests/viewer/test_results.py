"""The pages of a stored run: as text, and in a browser, served and exported."""

import html
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

import arena
from arena.games.record import Metric, PlayerResult, Result, Timing
from arena.store.database import Entry, Store
from arena.tournament.tuning import stored_tuning
from arena.viewer.results import export
from arena.viewer.results.matches import PAGE_ROWS
from arena.viewer.results.pages import ResultPages
from bench.browsing import serving
from tests.viewer.helpers import MARKUP, expect_position, fetch, watched_page
from tests.web.proxy import Proxy

NAMES = ["../v1", "../v2", MARKUP, "a&b=c #1"]


def add_match(store, number, record_path):
    """`../v2` has a fault in every fourth match, which has a record. The rest are duels that it wins."""
    result = arena.load(record_path).result if number % 4 == 0 else None
    if result:
        result.replay = record_path
        result.players[1].time_ms = Timing(1, 100 + number, slowest_turn=7)
        result.players[1].metrics = {"ships": Metric(2, 3, [(1, 1), (10, 2), (20, 3)])}
        return store.add(Entry(number, (0, 1, 2, 3), {"width": 32}, result))
    players = [PlayerResult(seat, "bot", "", 1 + seat, 100 - number * seat) for seat in (0, 1)]
    rival = (0, 2, 3)[number % 4 - 1]
    store.add(
        Entry(number, (1, rival), {"width": 8 if rival else 32}, Result("halite", number, 9, None, players))
    )


def make_database(path, record_path, matches=60):
    with Store(path, write=True) as store, store.transaction():
        store.put_settings(command="tournament", game="halite")
        for name in NAMES:
            store.add_entrant(name, name, {})
        for number in range(matches):
            add_match(store, number, record_path)
    return path


@pytest.fixture(scope="module")
def database(records, tmp_path_factory):
    return make_database(tmp_path_factory.mktemp("results") / "t.sqlite", records["halite"])


def listed(text):
    return [int(number) for number in re.findall(r'<td class="match.*?<bdi.*?>(\d+)<', text)]


def findings(text, id):
    section = text.partition(f'id="{id}"')[2].partition("</section>")[0]
    return [html.unescape(href) for href in re.findall(r'href="(matches/.*?)"', section)]


@pytest.mark.parametrize(
    ("parameters", "fits"),
    [
        ({"seats": "4"}, lambda n: n % 4 == 0),
        ({"option.width": "8"}, lambda n: n % 4 > 1),
        ({"result": "fault"}, lambda n: n % 4 == 0),
        ({"bot": "../v2", "result": "won"}, lambda n: n % 4),
        ({"bot": "../v2", "opponent": MARKUP, "seats": "2"}, lambda n: n % 4 == 2),
        ({"bot": "../v2", "where": "ships.last >= 3", "result": ""}, lambda n: n % 4 == 0),
        ({"bot": "../v2", "result": "drew"}, lambda n: False),
    ],
)
def test_each_filter_chooses_its_matches(database, parameters, fits):
    assert listed(ResultPages(database).page(parameters)) == [n for n in range(59, -1, -1) if fits(n)]


def test_matches_come_in_pages_newest_first(database):
    pages = ResultPages(database)
    first = pages.page({})
    assert f'href="./?before={60 - PAGE_ROWS}#matches">Older' in first
    assert listed(first + pages.page({"before": str(60 - PAGE_ROWS)})) == list(range(59, -1, -1))


def test_a_bots_lists_lead_to_the_turn_and_can_be_made_longer(database):
    pages = ResultPages(database)
    text = pages.page({"bot": "../v2"})
    assert findings(text, "losses")[0] == "matches/0/?bot=..%2Fv2#turn=30&seat=1"
    assert findings(text, "faults")[0] == "matches/56/?bot=..%2Fv2#turn=30&seat=1"
    assert findings(text, "slowest")[0] == "matches/56/?bot=..%2Fv2#turn=7&seat=1"
    assert len(findings(text, "losses")) == 5 and "losses=25#losses" in text
    assert len(findings(pages.page({"bot": "../v2", "losses": "25"}), "losses")) == 15


def test_a_page_is_made_again_only_when_the_run_has_written(records, tmp_path):
    pages = ResultPages(make_database(tmp_path / "t.sqlite", records["halite"], 0))
    assert "No results yet" in pages.page({}) and "No losses" in pages.page({"bot": "../v1"})
    with Store(pages.path, write=True) as store:
        for number in range(3):
            add_match(store, number, records["halite"])
            assert listed(pages.page({})) == list(range(number, -1, -1))
            assert pages.page({}) is pages.page({})


def released(name, folder):
    with closing(sqlite3.connect(folder / "old.sqlite")) as old:
        old.executescript((Path(__file__).parent.parent / "tournament" / name).read_text())
    return ResultPages(folder / "old.sqlite")


def test_a_released_database_is_shown(tmp_path):
    pages = released("format-1.sql", tmp_path)
    with Store(pages.path) as store:
        count, bot = store.count(), store.entrants()[0].name
    assert len(listed(pages.page({}))) == count > 0
    assert "Slowest turns" in pages.page({"bot": bot})


def test_a_bad_address_is_explained(database):
    causes = {
        "?bot=nobody": (422, "there is no bot called"),
        "?result=maybe": (422, "a result is one of"),
        "?where=depth>1": (422, "there is no option or metric"),
        "?seats=many": (422, "takes a number"),
        "?before=-1": (400, "whole number"),
        "matches/1/": (404, "no record of this match"),
        f"matches/{'9' * 30}/feed": (404, "no record of this match"),
        "static/..": (404, "no such file"),
    }
    with serving("view", database, cwd=database.parent) as (url, _):
        for path, (status, cause) in causes.items():
            answer = fetch(url, path)
            assert (answer.status, cause in answer.body.decode()) == (status, True), path


def test_an_export_holds_the_tops_of_the_lists_first(database, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "MOST_RECORDS", 2)
    export.export_page(database, tmp_path / "report.html")
    assert sorted(re.findall(r'<script data-match="(\d+)"', (tmp_path / "report.html").read_text())) == [
        "0",
        "56",
    ]


@pytest.mark.parametrize(
    ("target", "cause"), [("t.sqlite", "end in .html"), ("t.sqlite/x.html", "cannot write")]
)
def test_a_bad_export_is_refused(database, target, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        export.export_page(database, database.parent / target)


def follow_a_loss_to_its_cause(page):
    """From the first page. Ends on the match page."""
    expect(page.locator(".leaderboard .name")).to_have_count(4)
    expect(page.locator(".leaderboard")).to_contain_text(MARKUP)
    page.locator(".leaderboard").get_by_role("link", name="../v2").click()
    page.locator("#losses").get_by_role("link").first.click()
    expect(page.locator(".faulty .cause")).to_contain_text("Ejected (protocol)")
    expect_position(page, 29)
    expect(page.locator("h1")).to_have_text("Match 0")
    expect(page.locator(".player .line > b")).to_have_text(NAMES)


@pytest.mark.slow
def test_an_author_finds_why_their_bot_lost_through_a_proxy(page, database, tmp_path):
    with serving("view", database, cwd=tmp_path) as (url, _), Proxy(url, tmp_path, "/results/") as proxy:
        page.goto(proxy.url)
        follow_a_loss_to_its_cause(page)
        page.get_by_title("Back to t.sqlite").click()
        expect(page.locator("h1")).to_have_text("../v2")
        page.locator(".chart a", has_text="Match 4, beaten, turn 10").click()
        expect_position(page, 9)
        page.go_back()

        page.get_by_label("Opponent").select_option(NAMES[3])
        expect(page).to_have_url(re.compile("opponent="))
        page.get_by_label("Table size").select_option("2")
        expect(page.locator(".matches tbody tr")).to_have_count(15)
        page.reload()
        expect(page.get_by_label("Opponent")).to_have_value(NAMES[3])
        expect(page.locator(".matches tbody tr")).to_have_count(15)
        page.goto("about:blank")


@pytest.mark.slow
def test_an_exported_report_needs_no_server(page, database, cli, tmp_path):
    assert cli("view", database, "--export", "report.html").returncode == 0
    page.goto((tmp_path / "report.html").as_uri())
    follow_a_loss_to_its_cause(page)
    page.reload()
    expect_position(page, 29)
    page.get_by_title("Back to t.sqlite").click()
    page.locator(".leaderboard").get_by_role("link", name=NAMES[3]).click()
    expect(page.locator("h1")).to_have_text(NAMES[3])


@pytest.mark.slow
def test_the_page_follows_a_run_through_a_lost_connection(browser, records, tmp_path):
    path = make_database(tmp_path / "t.sqlite", records["halite"], 1)
    with (
        serving("view", path, cwd=tmp_path) as (url, _),
        Proxy(url, tmp_path) as proxy,
        watched_page(browser, may_fail_to_load=True) as page,
        Store(path, write=True) as store,
    ):
        page.goto(proxy.url)
        with proxy.down():
            add_match(store, 1, records["halite"])
            expect(page.locator("#offline")).to_be_visible()
        expect(page.locator("#answer")).to_contain_text("4 bots · 2 matches")
        expect(page.locator("#offline")).to_have_count(0)
        expect(page.get_by_label("Table size").locator("option")).to_have_text(["Any", "2", "4"])


@pytest.mark.slow
@pytest.mark.parametrize("size", [(360, 740), (740, 360), (1280, 800)], ids=str)
def test_no_page_needs_scrolling_sideways(page, database, size, tmp_path):
    export.export_page(database, tmp_path / "report.html")
    page.set_viewport_size({"width": size[0], "height": size[1]})
    for query in ("", "?bot=../v2"):
        page.goto((tmp_path / "report.html").as_uri() + query)
        expect(page.locator(".matches")).to_be_visible()
        boxes = page.locator("html, .scroll-x:not(:has(.head-to-head))")
        assert boxes.evaluate_all("all => all.every(box => box.scrollWidth <= box.clientWidth)")


def test_a_comparison_shows_its_verdict_and_its_ratio_between_the_bounds(tmp_path):
    found = arena.compare("@W", "@R", "catan", games=8, seed=1, jobs=1, db=tmp_path / "c.sqlite")
    text = ResultPages(tmp_path / "c.sqlite").page({})
    assert found.explanation in html.unescape(text) and f"LLR <b>{found.llr:.2f}</b>" in text
    upper, lower = map(float, re.findall(r'<line class="level".*? y1="(.*?)%"', text))
    heights = [float(point.split(",")[1]) for point in re.search(r'polyline points="(.*?)"', text)[1].split()]
    assert len(heights) == 5
    assert 2.94 - 5.89 * (heights[-1] - upper) / (lower - upper) == pytest.approx(found.llr, abs=0.02)


def test_a_tuning_shows_its_answer_and_a_dot_for_each_trial_by_each_parameter(tmp_path):
    pages = released("tuning-1.sql", tmp_path)
    with Store(pages.path) as store:
        found = stored_tuning(store)
    text = html.unescape(pages.page({}))
    assert f"<pre>{found.best.command}</pre>" in text
    assert re.findall(r'<a href="./\?bot=trial\+(\d+)"><title>trial \1: (\w+)=(.*?),', text) == [
        (str(number), name, str(trial.values[name]))
        for name in found.parameters
        for number, trial in enumerate(found.trials, 1)
    ]


def test_a_tournament_exports_its_pages_under_its_conditions(database, cli, tmp_path):
    done = cli("tournament", "--db", database, "--where", "seats=2", "--export", "report.html")
    assert done.returncode == 0, done.stderr
    text = (tmp_path / "report.html").read_text()
    assert "Only the matches where seats=2" in text and "45 matches" in text
