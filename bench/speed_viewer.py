"""The viewer on a 64x64 four-player Halite game, and on a large database, in headless Chromium without a GPU.

No peer is measured: the official viewer needs its website. Each row stands beside its budget.
"""

import random
import tempfile
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

import arena
from arena.viewer import export_html
from bench.browsing import CHROMIUM, chromium, serving
from bench.speed_tournament import STORED_MATCHES, fill
from bench.table import Row

# Runs before the page's own scripts. Reading a pixel back makes the canvas finish what was queued.
_STOPWATCH = """
window.drawn = () => new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    observer.disconnect();
    const probe = new OffscreenCanvas(1, 1).getContext("2d");
    probe.drawImage(document.querySelector("canvas"), 0, 0);
    probe.getImageData(0, 0, 1, 1);
    resolve(performance.now());
  });
  observer.observe(document, { subtree: true, attributeFilter: ["data-position"] });
});
window.jump = async (position) => {
  const slider = document.querySelector(".scrubber input");
  const [started, done] = [performance.now(), drawn()];
  slider.value = position ?? slider.max;
  slider.dispatchEvent(new Event("input"));
  return (await done) - started;
};
// The first picture, and a jump to the last turn with no pause after it.
window.opening = drawn().then(async (firstPicture) => [firstPicture, await jump()]);
"""

_JUMP = """async (position) => {
  await new Promise((resolve) => setTimeout(resolve, 40));
  return jump(position);
}"""


def _opened(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.add_init_script(_STOPWATCH)
    page.goto(url)
    return page


def _opening(browser: Browser, url: str) -> tuple[float, float]:
    """To the first picture, and from there to the last turn: medians of five fresh pages."""
    times = []
    for _ in range(5):
        with _opened(browser, url) as page:
            times.append(page.evaluate("opening"))
    first_pictures, jumps = zip(*times, strict=True)
    return median(first_pictures), median(jumps)


def _row(title: str, milliseconds: float, budget: float) -> Row:
    return Row(f"Viewer, Halite 64x64 with 4: {title}", "ms", milliseconds, budget, "budget", 1, True)


def _result_rows(browser: Browser, folder: Path) -> Iterable[Row]:
    """Each is the first request to a new server, sent as soon as it has printed its address."""
    fill(folder / "large.sqlite", bots=100, seats=4)
    for title, query in (("leaderboard", ""), ("a bot's page", "?bot=bot+7")):
        times = []
        for _ in range(3):
            with serving("view", "large.sqlite", cwd=folder) as (url, _), browser.new_page() as page:
                page.goto(url + query)
                times.append(page.evaluate("performance.getEntriesByType('navigation')[0].loadEventEnd"))
        title = f"Results, {STORED_MATCHES:,} matches of 4 among 100 bots: request to {title}"
        yield Row(title, "ms", median(times), 1000, "budget", 1, True)


def rows(peers: Namespace) -> Iterable[Row]:
    if CHROMIUM is None:
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        result = arena.run(["@miner"] * 4, width=64, height=64, seed=20, replay_directory=folder)
        assert result.replay is not None
        exported = folder / "match.html"
        exported.write_bytes(export_html(arena.load(result.replay)))
        with chromium() as browser, serving("view", result.replay, cwd=folder) as (url, _):
            for source, address in (("request", url), ("exported file", exported.as_uri())):
                first_picture, jump = _opening(browser, address)
                yield _row(f"{source} to first picture", first_picture, 1000)
                yield _row(f"{source}, then at once to the last turn", jump, 50)
            page = _opened(browser, url)
            page.evaluate("opening")
            turns = random.Random(1).sample(range(1, result.turns), 100)
            times = [page.evaluate(_JUMP, turn) for turn in turns]
            yield _row("to a random turn, median of 100", median(times), 50)
            yield _row("to a random turn, slowest of 100", max(times), 50)
            yield from _result_rows(browser, folder)
