"""`arena run --view`, through HTTP."""

import json
import re
import shlex
import signal

import msgspec
import psutil
import pytest

import arena
from arena.cli import view
from arena.games.registry import find_game
from arena.match.referee import Referee
from arena.viewer.live import LiveView, ticket_for
from arena.viewer.series import plan_matches
from arena.web.server import listen, url_of
from bench.browsing import serving
from tests.viewer.helpers import fetch, fetch_json, follow


def is_over(feed):
    return not feed.get("live")


def is_asked(feed):
    return feed.get("asked")


def reply(url, feed, text, **request):
    path = f"reply?position={len(feed['record']['steps'])}"
    return fetch_json(url, path, method="POST", body=text.encode(), **request)


def server_of(process):
    children = psutil.Process(process.pid).children()
    return next(child for child in children if "arena.viewer.live_server" in child.cmdline())


def test_the_feed_is_the_match_that_is_saved(tmp_path):
    arguments = "run @miner @random --width 32 --height 32 --turn-limit 60 --json --view"
    with serving(*arguments.split(), cwd=tmp_path) as (url, process):
        shown = follow(url, is_over)["record"]
        saved = arena.load(tmp_path / json.loads(process.stdout.readline())["replay"])
    assert shown == json.loads(msgspec.json.encode(saved))


def test_a_person_is_sent_only_their_own_view(tmp_path):
    with serving("run", "--game", "catan", "@W", "@human", "@H", "--view", cwd=tmp_path) as (url, process):
        second = re.search(r"Seat 2: (http\S+)", process.announcement)[1]
        feed = follow(url, is_asked)
        record = feed["record"]
        scenes = [record["scene"], *(step["changes"] for step in record["steps"])]
        assert {seat for scene in scenes for seat in scene.get("private", {})} == {"1"}
        assert (feed["seat"], record["result"]["seed"]) == (1, -1)
        assert fetch_json(second, "feed")["seat"] == 2
        move = scenes[-1]["private"]["1"]["prompt"]["legal"][0]["reply"]
        assert reply(second, feed, move) == "It is not your move."
        assert reply(url, feed, move) is None


@pytest.mark.parametrize("second", ["@human", "@W"])
def test_the_plain_address_is_a_spectators(tmp_path, second):
    with serving("run", "--game", "catan", "@W", second, "--view", cwd=tmp_path) as (url, _):
        plain, own = url.partition("?")[0], follow(url, lambda feed: is_asked(feed) or is_over(feed))
        feed = fetch_json(plain, "feed")
        assert '"hand"' in json.dumps(own)
        assert '"hand"' not in json.dumps(feed)
        assert feed["record"]["steps"] and feed["record"]["result"]["seed"] == -1
        assert not feed.keys() & {"seat", "asked"}
        assert reply(plain, own, "SETTLEMENT 1") == "It is not your move."
        for path, method in (("", "GET"), ("feed", "GET"), ("reply", "POST"), ("watched", "POST")):
            assert fetch(url[:-1], path, method=method).status == 403


def test_the_browser_is_started_with_a_ticket_that_works_once(tmp_path):
    with serving("run", "--game", "graphwar", "@human", "@dot", "--view", cwd=tmp_path) as (url, _):
        plain, key = url.split("?key=")
        assert fetch(plain, f"?ticket={ticket_for(key)}").headers["Location"] == f"./?key={key}"
        assert fetch(plain, f"?ticket={ticket_for(key)}").status == 403
        assert fetch(url).status == 200


def test_a_bad_reply_can_be_tried_again_and_a_late_one_is_dropped(tmp_path):
    with serving("run", "--game", "graphwar", "@human", "@dot", "--view", cwd=tmp_path) as (url, process):
        feed = follow(url, is_asked)
        assert "column" in reply(url, feed, "sin(x")
        assert "at most" in reply(url, feed, "x" * 20_000)
        foreign = fetch(
            url, "reply?position=0", method="POST", headers={"Origin": "http://elsewhere.invalid"}
        )
        assert foreign.status == 403
        assert reply(url, feed, "0.1x\r\n") is None
        later = follow(url, is_asked)
        assert later["record"]["steps"][0]["replies"][0]["text"] == "0.1x"
        assert reply(url, feed, "x") == "The game has moved on."
        process.terminate()
        assert process.wait() == 130


def test_ctrl_c_keeps_the_game_so_far_and_says_how_to_go_on(tmp_path, cli):
    arguments = (
        "run --game graphwar @human @random --seed 2 --view --no-timeout --memory 99 --runtime a --runtime b"
    )
    for folder in "ab":
        (tmp_path / folder).mkdir()
    with serving(*arguments.split(), cwd=tmp_path) as (url, process):
        assert reply(url, follow(url, is_asked), "0.1x") is None
        played = follow(url, lambda feed: is_asked(feed) and feed["record"]["steps"])["record"]["steps"]
        process.send_signal(signal.SIGINT)
        said = process.stdout.read()
        assert process.wait() == 130
    assert "Stopped in turn 2. The game so far is in replays/" in said
    assert "--game graphwar --no-timeout --memory 99 --runtime a --runtime b --from" in said
    assert "verified" in cli("verify", *tmp_path.glob("replays/*")).stdout
    with serving(*shlex.split(said.splitlines()[-1])[1:], cwd=tmp_path) as (url, _):
        assert follow(url, is_asked)["record"]["steps"] == played


def test_only_the_first_persons_page_is_opened(monkeypatch, capsys):
    opened = []
    monkeypatch.setattr("arena.viewer.standalone.open_browser", opened.append)
    view._announce("http://127.0.0.1:1/", {"a": 1, "b": 3}, view.ViewOptions(view=True))
    assert opened == [f"http://127.0.0.1:1/?ticket={ticket_for('a')}"]
    assert [line.split(":")[0] for line in capsys.readouterr().err.splitlines()] == [
        "Seat 1",
        "Seat 3",
        "Spectators",
    ]


def test_a_series_goes_on_when_a_match_has_been_watched(tmp_path):
    arguments = "run --game graphwar @locus @random --view --challenge --no-replay"
    with serving(*arguments.split(), cwd=tmp_path) as (url, process):
        assert follow(url, is_over)["series"]["number"] == 1
        for _ in range(2):  # two tabs
            fetch_json(url, "watched?number=1", method="POST")
        last = follow(url, lambda feed: is_over(feed) and feed["series"]["number"] == 2)
        assert [player["name"] for player in last["record"]["result"]["players"]] == ["random", "locus"]
        assert "cursor" not in last
        [count] = last["series"]["after"]
        assert count["won"] + count["drawn"] + count["lost"] == 2
        assert process.poll() is None


def test_a_match_that_is_played_again_shows_and_counts_only_its_last_result():
    listener, keys, game = listen(), [], find_game("graphwar")
    url = url_of(listener)
    with LiveView(listener, keys.extend) as live, Referee(game) as referee:
        live.expect(next(plan_matches(game, ["@locus", "@random"], 1, endless=True, challenge=False)))
        referee.play(["@locus", "@random"], 1, watchers=[live])
        first = fetch_json(f"{url}?key={keys[0]}", "feed")
        assert first["live"]
        played = referee.play(["@locus", "@random"], 2, watchers=[live])
        live.conclude()
        last = follow(f"{url}?key={keys[0]}", is_over)
    assert len(last["record"]["steps"]) == played.result.turns and last["record"]["result"]["seed"] == 2
    [count] = last["series"]["after"]
    assert count["won"] + count["drawn"] + count["lost"] == 1


def test_the_server_ends_with_an_arena_that_is_killed(tmp_path):
    with serving("run", "--game", "graphwar", "@human", "@dot", "--view", cwd=tmp_path) as (url, process):
        follow(url, is_asked)
        process.kill()
        assert process.stdout.read() == ""  # the server shares this pipe, so its end closes it


def test_a_server_that_dies_is_reported(tmp_path):
    with serving("run", "--game", "graphwar", "@human", "@dot", "--view", cwd=tmp_path) as (_, process):
        server_of(process).kill()
        assert "the viewer's server has stopped" in process.stdout.read()
        assert process.wait() == 1


def test_the_viewers_flags_need_view(cli):
    done = cli("run", "@idle", "@idle", "--endless")
    assert done.returncode == 2
    assert "go with --view" in done.stderr
