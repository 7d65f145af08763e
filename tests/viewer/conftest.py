import shlex
import sys

import pytest

import arena
from bench.browsing import BROWSERS, launched
from tests.viewer.helpers import MARKUP, watched_page

# Plays Halite without moving. All that it says is markup, and on turn 30 it says it in place of a reply.
RUDE_BOT = f"""
import json, os, sys
wire = os.dup(1)
from arena_sdk.halite import Game
game = Game.init("<img src=x onerror=pwn()>")
for turn in range(1, 30):
    game.next_turn()
    print("turn", turn, {MARKUP!r}, file=sys.__stderr__)
    note = dict(at=[16, 16], text="note %d " % turn + {MARKUP!r}, color="red")
    print("@arena", json.dumps(note), file=sys.__stderr__, flush=True)
    game.end_turn()
game.next_turn()
os.write(wire, {MARKUP!r}.encode() + b"\\n")
game.next_turn()
"""


@pytest.fixture(scope="session")
def records(tmp_path_factory):
    """The path of a record of each game. Seat 1 of Halite's is the rude bot."""
    folder = tmp_path_factory.mktemp("records")
    (folder / "rude.py").write_text(RUDE_BOT)
    rude = shlex.join([sys.executable, str(folder / "rude.py")])
    tables = {
        "halite": (["@miner", rude, "@random", "@miner"], {"width": 32, "height": 32, "turn_limit": 120}),
        "catan": (["@value", "@weighted", "@weighted"], {}),
        "graphwar": (["@locus", "@dot"], {}),
    }
    settings = {"seed": 3, "turn_timeout": 100, "init_timeout": 100, "replay_directory": folder}
    return {game: arena.run(bots, game, options=o, **settings).replay for game, (bots, o) in tables.items()}


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    if BROWSERS[request.param] is None:
        pytest.skip(f"{request.param} is not on PATH")
    with launched(request.param) as browser:
        yield browser


@pytest.fixture
def page(browser):
    with watched_page(browser) as page:
        yield page


@pytest.fixture
def show(page, tmp_path):
    """Opens the exported page of whatever `arena.view` takes."""

    def show(source, link="", **options):
        arena.view(source, open=False, **options).save(tmp_path / "view.html")
        page.goto((tmp_path / "view.html").as_uri() + link)

    return show
