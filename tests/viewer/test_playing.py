"""Playing and live matches, in a browser."""

import json
import random
import re
from collections import Counter

import msgspec
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

import arena
from arena.games.record import restart
from arena.viewer.feed import Feed
from arena.viewer.live import ticket_for
from arena.viewer.page import viewer_page
from arena.web.server import listen, url_of
from bench.browsing import serving
from tests.viewer.helpers import expect_position, only_chromium

pytestmark = pytest.mark.slow

# Resolves at the person's next question after a position, with what can be clicked, or at the end.
NEXT_QUESTION = """(answered) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const [status, position] = [all(".status")[0]?.textContent, document.body.dataset.position];
  const over = status === "Game over";
  if (!over && (status !== "Your move" || position === answered)) return null;
  const labels = (selector) => all(selector).map((each) => each.ariaLabel ?? each.textContent);
  const hand = all(".hand .chip").map((chip) => [chip.title, Number(chip.textContent)]);
  return { position, over, targets: labels(".target"), moves: labels(".moves button"), hand };
}"""


COPY_TO_BODY = """if (navigator.clipboard)
  navigator.clipboard.writeText = async (text) => (document.body.dataset.copied = text);"""


class Clicker:
    """Plays Catan with the mouse alone, and knows only what the page shows."""

    def __init__(self, page):
        self.page, self.random, self.offers = page, random.Random(1), 0

    def play(self):
        question = {"position": None}
        while not (question := self.next_question(question["position"]))["over"]:
            self.answer(question)

    def next_question(self, answered):
        return self.page.wait_for_function(NEXT_QUESTION, arg=answered).json_value()

    def click(self, selector, index):
        # Straight at the place on the screen, which is many times quicker than a locator's checks.
        box = self.page.locator(selector).nth(index).bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def answer(self, question):
        targets, moves, hand = question["targets"], question["moves"], dict(question["hand"])
        buildings = [n for n, label in enumerate(targets) if re.search("settlement|city", label, re.I)]
        rich = max(hand, key=hand.get)
        eager = [n for n, label in enumerate(moves) if re.search("Knight|Road b|Monop|Year|Buy|with", label)]
        if buildings or (targets and not eager):
            self.click(".target", self.random.choice(buildings or range(len(targets))))
        elif eager:
            self.click(".moves button", eager[0])
        elif "Offer a trade…" in moves and hand[rich] and self.offers < 6:
            return self.offer(rich.lower(), min(hand, key=hand.get).lower())
        elif "Bank trade…" in moves and sum(hand.values()) > 8:
            self.click(".moves button", moves.index("Bank trade…"))
        else:
            passing = [n for n, label in enumerate(moves) if label in ("Roll", "End turn")]
            self.click(".moves button", self.random.choice(passing or range(len(moves))))
        if choices := self.page.locator(".sheet:not([hidden]) .move").count():
            self.click(".sheet .move", self.random.randrange(choices))

    def offer(self, give, get):
        self.offers += 1
        self.page.get_by_text("Offer a trade…").click()
        self.page.get_by_label(f"Give more {give}").click()
        if self.offers == 1:
            self.page.get_by_text("Send the offer").click()
            expect(self.page.locator(".sheet .bad")).not_to_be_empty()
        self.page.get_by_label(f"Get more {get}").click()
        self.page.get_by_text("Send the offer").click()


def test_a_whole_game_of_catan_is_played_by_clicks(page, tmp_path):
    arguments = "run --game catan @human @W @W --seed 1 --json --view"
    with serving(*arguments.split(), cwd=tmp_path) as (url, process):
        page.goto(url)
        page.get_by_label("Speed").select_option("32")
        Clicker(page).play()
        result = json.loads(process.stdout.readline())
        expect(page.locator(".score")).to_have_text([str(player["score"]) for player in result["players"]])
    assert result["players"][0]["fault"] is None
    steps = arena.load(tmp_path / result["replay"]).steps
    made = {reply.text.split()[0] for step in steps for reply in step.replies if reply.seat == 0}
    assert made >= {"SETTLEMENT", "ROAD", "OFFER", "END_TURN"}


CATAN_KINDS = {
    *("ROLL", "END_TURN", "SETTLEMENT", "CITY", "ROAD", "BUY_DEV", "DISCARD", "ROBBER", "victim"),
    *("KNIGHT", "ROAD_BUILDING", "MONOPOLY", "YEAR_OF_PLENTY"),
    *("BANK_TRADE", "ACCEPT", "REJECT", "CONFIRM", "CANCEL"),
}


def random_questions(record):
    """The scene, seat and prompt of each question in games of random moves and offers."""
    chance = random.Random(1)
    for seed in range(20):
        match = restart(replace(record, result=replace(record.result, seed=seed)))
        while seats := match.to_move():
            scene = json.loads(match.scene())
            prompt = scene["private"][str(seats[0])]["prompt"]
            yield scene, seats[0], prompt
            offer = b"OFFER 1 0 0 0 0 0 1 0 0 0"
            offering = chance.random() < 0.2 and match.objection(seats[0], offer) is None
            match.advance({seats[0]: offer if offering else chance.choice(prompt["legal"])["reply"].encode()})


def questions_by_kind(record):
    """For each kind of move, a feed that asks a seat who may make it, and one such move."""
    found = {}
    for scene, seat, prompt in random_questions(record):
        victims = Counter(move.get("tile") for move in prompt["legal"])
        for move in prompt["legal"]:
            kind = "victim" if "tile" in move and victims[move["tile"]] > 1 else move["kind"]
            if kind not in found:
                asking = replace(record, scene=scene, steps=[])
                found[kind] = Feed(asking, live=True, seat=seat, asked=True), move
        if set(found) == CATAN_KINDS:
            return found
    raise AssertionError(f"never asked: {CATAN_KINDS - set(found)}")


@only_chromium
def test_every_kind_of_catan_move_is_sent_by_clicking(page, records):
    """Rare moves may not come up in one game, so the page is given positions where they do."""
    questions = questions_by_kind(arena.load(records["catan"]))
    menus = {"BANK_TRADE": "Bank trade…", "MONOPOLY": "Monopoly…", "YEAR_OF_PLENTY": "Year of plenty…"}
    with listen() as unused:
        url = url_of(unused)
        page.route(url, lambda route: route.fulfill(body=viewer_page("catan"), content_type="text/html"))
        page.route(f"{url}feed*", lambda route: route.fulfill(body=msgspec.json.encode(feed)))
        page.route(f"{url}reply*", lambda route: route.fulfill(body="null"))
        for kind, (feed, move) in questions.items():  # noqa: B007
            page.goto(url)
            if kind in menus:
                page.get_by_text(menus[kind]).click()
            elif kind == "victim":
                page.get_by_label(f"Move the robber to tile {move['tile']}", exact=True).click()
            target = page.get_by_label(move["text"], exact=True).or_(
                page.get_by_title(move["text"], exact=True)
            )
            with page.expect_response(f"{url}reply*") as sent:
                target.first.click()
            assert sent.value.request.post_data == move["reply"]


def test_a_formula_is_typed_refused_corrected_and_fired(page, tmp_path):
    arguments = "run --game graphwar @random @human --seed 2 --view"
    with serving(*arguments.split(), cwd=tmp_path) as (url, _):
        page.goto(url)
        page.get_by_label("Speed").select_option("8")
        formula, status = page.get_by_label("Formula"), page.locator(".status")
        expect(status).to_have_text("Your move")
        formula.fill("2 sin(<b>")
        formula.press("Enter")
        expect(page.locator(".prompt .bad")).to_contain_text("column")
        formula.fill("2sin(x/3); jump 4 20")
        page.get_by_text("Fire", exact=True).click()
        expect_position(page, 3)
        expect(status).to_have_text("Your move")

        page.reload()
        expect_position(page, 3)
        expect(status).to_have_text("Your move")
        page.get_by_label("Step back").click()
        expect(page.locator(".fired code")).to_have_text("2sin(x/3); jump 4 20")
        expect(page.get_by_text("Fire", exact=True)).to_be_disabled()
        page.get_by_text("Your move: go to now").click()
        expect(page.get_by_text("Fire", exact=True)).to_be_enabled()
        page.goto("about:blank")


def test_a_spectator_follows_a_person_and_a_copied_link_is_a_spectators(page, tmp_path):
    with serving("run", "--game", "catan", "@W", "@human", "--view", cwd=tmp_path) as (url, _):
        plain, key = url.split("?key=")
        page.add_init_script(COPY_TO_BODY)
        page.goto(f"{plain}?ticket={ticket_for(key)}")
        expect(page).to_have_url(url)
        expect(page.locator(".status")).to_have_text("Your move")
        page.get_by_label("Copy a link").click()
        expect(page.locator("body")).to_have_attribute("data-copied", re.compile(f"^{plain}#"))
        page.goto(plain)
        expect(page.locator(".road")).to_have_count(1)
        expect(page.locator(".status")).to_have_text("Live")
        expect(page.locator(".player .chips, .target")).to_have_count(0)
        page.goto("about:blank")


def test_an_endless_duel_plays_on_by_itself(page, tmp_path):
    arguments = "run --game graphwar @locus @dot --seed 1 --no-replay --view --endless"
    with serving(*arguments.split(), cwd=tmp_path) as (url, _):
        page.goto(url)
        page.get_by_label("Speed").select_option("32")
        page.get_by_role("button", name="Next match").click()
        expect(page.locator(".series h3")).to_have_text("Match 2 · locus")
        page.keyboard.press("End")
        expect(page.locator(".series h3")).to_have_text("Match 3 · locus")
        assert sum(map(int, page.locator(".series td.number").all_text_contents())) >= 2
        page.goto("about:blank")
