import shlex
import sys

import pytest

import arena
from bench.browsing import CHROMIUM, chromium
from tests.viewer.helpers import MARKUP, PATIENCE_MS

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


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A page that fails its test on a console error, a dialog, or a request that leaves this machine."""
    problems = []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:")):
            problems.append(request.url)

    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        page.on("request", note_request)
        yield page
        assert problems == []
