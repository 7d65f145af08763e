import http.client
import json
from itertools import accumulate
from urllib.parse import urlsplit

import msgspec
from playwright.sync_api import expect

from arena.games.scene import patched

PATIENCE_MS = 120_000
MARKUP = '</script><img src=x onerror="pwn()">'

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
        if feed.get("start"):
            feed["record"] |= {"scene": known["scene"], "steps": known["steps"] + feed["record"]["steps"]}
    return feed


def scenes_of(record):
    patches = (msgspec.json.decode(step.changes) for step in record.steps)
    return list(accumulate(patches, patched, initial=msgspec.json.decode(record.scene)))


def expect_position(page, position):
    expect(page.locator("body")).to_have_attribute("data-position", str(position))


def scrub(page, position):
    page.get_by_label("Position", exact=True).fill(str(position))
    expect_position(page, position)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    expect(page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")
    return page.get_by_role("tabpanel")
