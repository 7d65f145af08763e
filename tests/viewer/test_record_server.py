"""`arena view`, through HTTP."""

import os
import re
import shutil
import signal
import sqlite3
from contextlib import closing, suppress
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import zstandard

import arena
from arena.match.records import MAX_BYTES
from arena.viewer.feed import told_apart
from arena.viewer.record_server import record_app
from arena.viewer.results.folder import FolderPages
from arena.viewer.results.matches import PAGE_ROWS
from arena.web.server import listen
from bench.browsing import serving
from tests.viewer.helpers import fetch, fetch_json


@pytest.fixture(scope="module")
def server(records, tmp_path_factory):
    """Serves a folder with two records, a broken one, another file, and links to a record outside it."""
    root = tmp_path_factory.mktemp("served")
    folder = root / "replays"
    (folder / "old").mkdir(parents=True)
    shutil.copy(records["halite"], folder / "a b#.ARENA")
    shutil.copy(records["graphwar"], folder / "old" / "g.arena")
    shutil.copy(records["catan"], root / "outside.arena")
    (folder / "broken.arena").write_bytes(Path(records["catan"]).read_bytes()[:500])
    (folder / "notes.txt").write_text("private")
    (folder / "link.arena").symlink_to(root / "outside.arena")
    (folder / "up").symlink_to(root)
    os.mkfifo(folder / "pipe.arena")
    with serving("view", folder, cwd=root) as served:
        yield served


def whole_page(fetch_text):
    """A folder's page, once the server has read all of its records."""
    while "data-partial" in (text := fetch_text()):
        pass
    return text


def test_a_folder_lists_its_own_records_only(server):
    url, _ = server
    text = whole_page(lambda: fetch(url).body.decode())
    names = re.findall(r'<td class="match.*?(?:href="(.*?)">)?<bdi.*?>(.*?)<', text)
    links = {name: link for link, name in names}
    assert set(links) == {"a b#.ARENA", "old/g.arena", "broken.arena"}
    feed = fetch_json(url, f"{links['old/g.arena']}feed")
    assert (feed["record"]["result"]["game"], feed["title"]) == ("graphwar", "old/g.arena")
    assert (feed["back"]["text"], feed["back"]["href"]) == ("replays", "../../")
    assert f'href="{links["a b#.ARENA"]}#turn=30&amp;seat=1"' in text
    assert "truncated" in text and not links["broken.arena"]


@pytest.mark.parametrize(
    "path", ["notes.txt", "../outside.arena", "matches/..%2Foutside.arena/feed", "matches/link.arena/feed"]
)
def test_no_path_is_taken_from_an_address(server, path):
    assert fetch(server[0], path).status == 404


def test_other_hosts_and_origins_are_refused(server):
    url, _ = server
    port = urlsplit(url).port
    assert fetch(url, "", headers={"Host": f"localhost:{port}"}).status == 200
    assert fetch(url, "", headers={"Host": f"rebound.invalid:{port}"}).status == 400
    assert fetch(url, "", headers={"Origin": url.rstrip("/")}).status == 200
    for origin in ("http://elsewhere.invalid", "null", "http://127.0.0.1"):
        assert fetch(url, "", headers={"Origin": origin}).status == 403
    proxied = {"Origin": "https://proxy.invalid", "Sec-Fetch-Site": "same-origin"}
    assert fetch(url, "", headers=proxied).status == 200
    assert fetch(url, "", headers=proxied | {"Sec-Fetch-Site": "same-site"}).status == 403
    assert fetch(url, "").getheader("X-Content-Type-Options") == "nosniff"
    assert "frame-ancestors 'self'" in fetch(url).getheader("Content-Security-Policy")


def test_the_server_listens_on_loopback_only(server):
    sockets = psutil.Process(server[1].pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


def test_a_malformed_request_costs_only_its_own_connection(server):
    with suppress(HTTPException, OSError):
        fetch(server[0], "", headers={"Upgrade": "h2c", "HTTP2-Settings": "x"})
    assert fetch(server[0], "").status == 200


def test_a_bad_page_number_is_refused(server):
    assert fetch(server[0], "?after=-1").status == 400


def test_one_record_is_served_until_ctrl_c(records, tmp_path):
    (tmp_path / "f.json").write_text("[")
    with serving("view", records["halite"], "--flog", "f.json", cwd=tmp_path) as (url, process):
        assert fetch_json(url, "feed")["flogs"] == [{"name": "f.json", "text": "["}]
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("", 0)


def test_a_port_that_is_taken_is_named():
    with listen() as taken, pytest.raises(arena.UsageError, match="already in use; try another --port"):
        listen(taken.getsockname()[1])


def another_programs_database():
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE other (x)")
        return database.serialize()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.arena", lambda whole: whole[: len(whole) // 2], "truncated"),
        ("picture.arena", lambda _: b"\x89PNG\r\n", "not an Arena record"),
        ("other.db", lambda _: another_programs_database(), "not an Arena database"),
        ("huge.hlt", lambda _: zstandard.compress(bytes(MAX_BYTES + 1), 1), "unpacks to more than"),
    ],
)
def test_a_bad_file_is_refused_before_serving(records, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content(Path(records["halite"]).read_bytes()))
    with pytest.raises(arena.UsageError, match=cause):
        record_app(tmp_path / name)


def test_a_missing_file_is_a_wrong_call(cli):
    done = cli("view", "nothing.arena", "--no-open")
    assert (done.returncode, done.stdout) == (2, "")
    assert "cannot read nothing.arena" in done.stderr


def test_a_large_folder_comes_in_pages_newest_first(tmp_path):
    for number in range(PAGE_ROWS * 2):
        (tmp_path / f"{number}.hlt").touch()
        os.utime(tmp_path / f"{number}.hlt", (number, number))
    pages = FolderPages(tmp_path)
    first, second = pages.page({}), pages.page({"after": str(PAGE_ROWS)})
    assert re.findall(r">(\d+)\.hlt<", first + second) == [str(n) for n in range(99, -1, -1)]
    assert f'href="./?after={PAGE_ROWS}">Older' in first and "Older" not in second


def test_two_versions_that_send_one_name_are_told_apart(records):
    record = arena.load(records["halite"])
    for player, command in zip(record.result.players, ["../v1", "../v2", "./other", "./other"], strict=True):
        player.name, player.command = "crashy" if "v" in command else "other", command
    assert [player.name for player in told_apart(record).result.players] == [
        "../v1",
        "../v2",
        "other",
        "other",
    ]
