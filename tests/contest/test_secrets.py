"""What is held back, in every game and through every door: reports, pages, records, feeds and events."""

import sqlite3
from contextlib import closing

import pytest

from arena.match import records
from bench.contest import eventually, zipped

# In its trial it plays on. Otherwise it makes a fault in seat 0, and in seat 1 it stalls after its name.
TELLTALE = """
read config; read seats
echo PRIVATE-STDERR >&2; echo '@arena {"text": "PRIVATE-NOTE"}' >&2
case "$config" in
*'"turn_limit":10'[,}]* | *'"MAX_TURNS":10'[,}]*)
    { echo "$config"; echo "$seats"; cat; } | arena bot random ;;
*) echo telltale; [ "$seats" = "2 0" ] && echo PRIVATE-REPLY; cat > /dev/null ;;
esac
"""


def everything_shown(visitor, number):
    paths = ["/api/matches", "/api/queue", "/api/events?after=0&seconds=0", "/matches", "/bots/telltale"]
    paths += ["/bots/telltale/1", "/tournaments/1", f"/matches/{number}/stderr/0"]
    paths += [f"/api/matches/{number}", f"/matches/{number}/feed", f"/api/matches/{number}/stderr/0"]
    record = visitor.get(f"/api/matches/{number}/record")
    assert record.is_success
    return "".join(visitor.get(path).text for path in paths) + records.unpack(record.content, "").decode()


@pytest.mark.parametrize(
    "game", ["catan", *(pytest.param(game, marks=pytest.mark.slow) for game in ("halite", "graphwar"))]
)
def test_secrets_wait_for_the_last_match_on_their_seed(serve, game):
    daemon = serve("--builtin", "@random", game=game)
    organiser, owner, rival = daemon.organiser, daemon.enrol("Owner"), daemon.enrol("Rival")
    report = owner.submit("telltale", zipped({"bot.toml": "run = 'sh bot.sh'", "bot.sh": TELLTALE}))
    assert report["version"]["status"] == "ready", report["log"]
    organiser.call("POST", "/api/tournaments", bots=["telltale", "random"], rounds=1)
    rival.await_state("/api/matches/2", "playing")
    with closing(sqlite3.connect(daemon.folder / "contest.sqlite")) as database:
        (seed,) = map(str, database.execute("SELECT seed FROM queue").fetchone())

    for visitor in (organiser, owner, rival):
        live = eventually(lambda: (answer := visitor.get("/matches/2/feed")).is_success and answer)  # noqa: B023
        assert live.json()["live"]
        shown = everything_shown(visitor, 1) + live.text
        for secret in (seed, "PRIVATE", '"private":{"'):
            assert secret not in shown
        assert not any(player["time_ms"] for player in visitor.read("/api/matches/1")["players"])

    organiser.call("DELETE", "/api/tournaments/1")
    for visitor in (rival, daemon.visit()):
        shown = everything_shown(visitor, 1)
        assert seed in shown and "PRIVATE" not in shown and str(daemon.folder) not in shown
        assert game != "catan" or '"private":{"' in shown
    # A page that followed the match live is sent all of it again, as it may now be seen.
    again = rival.get(f"/matches/1/feed?after={live.json()['cursor']}").json()
    assert again == rival.get("/matches/1/feed").json()
    for visitor in (organiser, owner):
        shown = everything_shown(visitor, 1)
        assert all(f"PRIVATE-{kind}" in shown for kind in ("STDERR", "NOTE", "REPLY"))
    assert "PRIVATE-REPLY" in owner.read("/api/matches/1")["players"][0]["fault"]["detail"]
    assert "PRIVATE-REPLY" in owner.get("/bots/telltale/1").text
    assert owner.get("/api/matches/1/stderr/0").text == "PRIVATE-STDERR\n"
    assert "PRIVATE" not in owner.get("/api/events?after=0&seconds=0").text
