import http.client
import json
import os
from base64 import b64encode
from contextlib import contextmanager
from hashlib import sha256
from itertools import accumulate
from urllib.parse import urlsplit

import msgspec
import pytest
from playwright.sync_api import expect

from arena.games.scene import patched

PATIENCE_MS = int(os.environ.get("ARENA_TEST_PATIENCE_MS", 120_000))
MARKUP = '</script><img src=x onerror="pwn()">'

# Playwright adds this style for each screenshot in Firefox, which reports the page's refusal by its hash.
SCREENSHOT_STYLE = b64encode(sha256(b"body {}").digest()).decode()
# For tests whose input or interception Playwright can do only in Chromium.
only_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)

expect.set_options(timeout=PATIENCE_MS)


def fetch(url, path="", *, method="GET", body=None, headers=None):
    """The answer, with its bytes as `body`. The path is sent as it is given, with the address's key."""
    if key := urlsplit(url).query:
        path += f"&{key}" if "?" in path else f"?{key}"
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE_MS / 1000)
    try:
        connection.request(method, f"/{path}", body, headers or {})
        answer = connection.getresponse()
        answer.body = answer.read()
        return answer
    finally:
        connection.close()


def fetch_json(url, path, **request):
    answer = fetch(url, path, **request)
    assert answer.status == 200, answer.body
    return json.loads(answer.body)


def follow(url, until):
    """Poll as a page does. Returns the first feed that satisfies `until`, with all of its match's steps."""
    feed = fetch_json(url, "feed")
    while not until(feed):
        known = feed["record"]
        feed = fetch_json(url, f"feed?after={feed['cursor']}")
        if "start" in feed:
            feed["record"] |= {"scene": known["scene"], "steps": known["steps"] + feed["record"]["steps"]}
    return feed


def scenes_of(record):
    patches = (msgspec.json.decode(step.changes) for step in record.steps)
    return list(accumulate(patches, patched, initial=msgspec.json.decode(record.scene)))


@contextmanager
def watched_page(browser, *, may_fail_to_load=False):
    """A page that fails its test on a console error, a dialog, or a request that leaves this machine."""
    problems = []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:")):
            problems.append(request.url)

    def note_message(message):
        if message.type == "error" and not (may_fail_to_load and "Failed to load" in message.text):
            problems.append(message.text)

    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("console", note_message)
        page.on("pageerror", lambda error: SCREENSHOT_STYLE in error.stack or problems.append(error.stack))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        page.on("request", note_request)
        yield page
        assert not problems, problems


def expect_position(page, position):
    expect(page.locator("body")).to_have_attribute("data-position", str(position))


def scrub(page, position):
    page.get_by_label("Position", exact=True).fill(str(position))
    expect_position(page, position)


def click_middle_cell(page):
    """Cell (16, 16) of 32 by 32 has its corner in the middle of the canvas."""
    box = page.locator("canvas").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2 + 4, box["y"] + box["height"] / 2 + 4)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    expect(page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")
    return page.get_by_role("tabpanel")
