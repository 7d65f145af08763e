"""Small games in a browser."""

import pytest
from playwright.sync_api import expect

import arena
from bench.browsing import serving
from tests.conftest import ROOT
from tests.viewer.helpers import MARKUP, expect_position, scrub

pytestmark = pytest.mark.slow

CONNECT4 = ROOT / "examples/connect4.py"


def test_a_person_plays_with_the_buttons_and_reloads(page, tmp_path):
    with serving("run", "--game", CONNECT4, "@human", "@random", "--seed", 1, "--view", cwd=tmp_path) as (
        url,
        _,
    ):
        page.goto(url)
        buttons, board = page.locator(".legal-moves button"), page.locator(".text-board pre")
        expect(buttons).to_have_text([*"0123456"])
        assert "monospace" in board.evaluate("(board) => getComputedStyle(board).fontFamily")
        buttons.nth(3).click()
        expect_position(page, 2)
        page.reload()
        expect(buttons).to_have_count(7)
        assert board.inner_text().splitlines()[5].split()[3] == "X"


def test_a_person_sees_only_their_own_purse_and_types_one_of_many_moves(page, tmp_path):
    bids = ROOT / "examples/bids/bids.py"
    with serving("run", "--game", bids, "@thrifty", "@human", "--view", cwd=tmp_path) as (url, _):
        page.goto(url)
        expect(page.locator(".legal-moves button")).to_have_count(101)
        page.get_by_label("Your move", exact=True).fill("7")
        expect(page.locator(".legal-moves button")).to_have_count(19)
        page.keyboard.press("Enter")
        expect(page.locator(".text-board section pre")).to_have_text(["coins: 93"])


def test_a_record_shows_without_its_game_and_its_text_stays_text(page, show, tmp_path):
    (tmp_path / "rude.py").write_text(
        CONNECT4.read_text().replace('return "\\n".join', f'return {MARKUP!r} + "".join')
    )
    record = arena.load(arena.run(["@random"] * 2, tmp_path / "rude.py", replay_directory=tmp_path).replay)
    record.result.game = "never-opened"
    show(record)
    scrub(page, 2)
    expect(page.locator(".text-board pre")).to_contain_text(MARKUP)
