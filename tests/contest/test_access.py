"""Who may do and see what, and the limits on what they send."""

import http.client
import re
import stat
import subprocess
from pathlib import Path

import pytest

from arena.contest import limits
from arena.contest.site import api
from arena.kits.starter import missing_programs
from bench.contest import eventually, shell_bot, shell_source, zipped


@pytest.fixture(scope="module")
def ada(daemon):
    ada = daemon.enrol("Ada")
    assert ada.submit("ada", shell_bot(build="echo compiling"))["version"]["status"] == "ready"
    return ada


@pytest.fixture(scope="module")
def eve(daemon):
    return daemon.enrol("Eve")


def test_only_the_organisers_token_is_on_disk_and_only_its_owner_may_read_it(daemon, ada):
    assert daemon.url.startswith("http://127.0.0.1:")
    assert stat.S_IMODE((daemon.folder / "organiser.token").stat().st_mode) == 0o600
    assert stat.S_IMODE(daemon.folder.stat().st_mode) == 0o700
    stored = b"".join(path.read_bytes() for path in daemon.folder.glob("contest.sqlite*"))
    assert b"Ada" in stored
    assert ada.token.encode() not in stored and daemon.organiser.token.encode() not in stored


def test_every_change_needs_a_token(daemon, eve):
    visitor, changes = daemon.visit(), [each for each in api.route.listed if each.method != "GET"]
    assert len(changes) > 10
    for operation in changes:
        path = re.sub(r"{\w+}", "1", operation.path)
        if operation.handler is not api.sign_out:
            assert visitor.request(operation.method, path).status_code == 401, operation
        if operation.audience == "organiser":
            assert eve.request(operation.method, path).status_code == 403, operation


def test_a_revoked_or_replaced_token_stops_working(daemon):
    issued = daemon.organiser.call("POST", "/api/entrants", name="  Zoë   Müller ")
    path, first = f"/api/entrants/{issued['entrant']['id']}/token", daemon.visit(issued["token"])
    assert first.read("/api/me")["entrant"]["name"] == "Zoë Müller"
    second = daemon.visit(daemon.organiser.call("POST", path)["token"])
    assert (first.get("/api/me").status_code, second.get("/api/me").status_code) == (401, 200)
    daemon.organiser.call("DELETE", path)
    assert second.get("/api/me").status_code == 401


def test_a_class_is_added_whole_and_a_mistake_can_be_removed(daemon, ada):
    organiser = daemon.organiser
    assert organiser.post("/api/enrolments", content="Typo\nTypo").status_code == 400
    added = organiser.post("/api/enrolments", content="ada\nTypo").json()
    (first,) = added["credentials"]
    assert added["existing"] == ["ada"]
    (second,) = organiser.post("/api/enrolments?reissue=true", content="Typo").json()["credentials"]
    assert [daemon.visit(each["token"]).get("/api/me").status_code for each in (first, second)] == [401, 200]
    assert organiser.delete(f"/api/entrants/{ada.read('/api/me')['entrant']['id']}").status_code == 409
    organiser.call("DELETE", f"/api/entrants/{first['entrant']['id']}")
    assert "Typo" not in [entrant["name"] for entrant in organiser.read("/api/entrants")]


def test_an_entrant_reaches_only_their_own_bots(ada, eve):
    assert "compiling" in ada.read("/api/bots/ada/versions/1")["log"]
    assert ada.get("/api/bots/ada/versions/1/source").content.startswith(b"PK")
    refused = [
        eve.get("/api/bots/ada/versions/1"),
        eve.get("/api/bots/ada/versions/1/source"),
        eve.get("/bots/ada/1"),
        eve.upload("ADA", shell_bot()),
        eve.upload("random", shell_bot()),
        eve.patch("/api/bots/ada", json={"retired": True}),
        eve.put("/api/me/finalist", json={"version": "ada"}),
        eve.post("/api/matches", json={"bots": ["ada", "random"]}),
        ada.patch("/api/bots/ada", json={"disqualified": False}),
        ada.post("/api/matches", json={"bots": ["ada", "random"], "options": {"turn_limit": 9999}}),
    ]
    assert [answer.status_code for answer in refused] == [403] * len(refused)


def test_no_command_can_be_named_in_a_match(daemon, ada, tmp_path):
    for command in (f"touch {tmp_path.name}", "@random", "../uploads"):
        for caller in (ada, daemon.organiser):
            assert caller.post("/api/matches", json={"bots": ["ada", command]}).status_code == 404
    assert daemon.organiser.post("/api/bots", json={"builtin": "touch ran"}).status_code == 400


def test_other_sites_are_kept_out(daemon, ada):
    assert ada.get("/api/me", headers={"Host": "elsewhere.example"}).status_code == 400
    assert ada.post("/api/session", headers={"Origin": "http://elsewhere.example"}).status_code == 403


def test_a_failed_version_shows_its_log_and_leaves_the_last_good_one_in_play(daemon):
    bob = daemon.enrol("Bob")
    bob.submit("bob", shell_bot())
    failures = {
        "no such header": shell_bot(build="echo no such header; false"),
        "out of cheese": shell_bot("echo out of cheese >&2; exit 3"),
        "not found": zipped({"bot.toml": 'run = "./a\\u0000b"'}),
    }
    for cause, archive in failures.items():
        report = bob.submit("bob", archive)
        assert report["version"]["status"] == "failed"
        assert cause in report["log"], report["log"]
    assert bob.read("/api/bots/bob")["current"] == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", ["python/bot.py", "javascript/bot.mjs", "cpp/bot.cpp", "java/Bot.java", "rust/src/main.rs"]
)
def test_a_starters_one_source_file_is_a_whole_upload(daemon, source):
    language = source.partition("/")[0]
    if missing := missing_programs(language):
        pytest.skip(f"{missing[0]} is missing")
    path = Path(__file__).parents[2] / "starter_bots/graphwar" / source
    report = daemon.organiser.submit(language, path.read_bytes(), filename=path.name)
    assert report["version"]["status"] == "ready", report["log"]


def test_oversized_requests_are_refused(eve):
    def pieces():
        yield from [b" " * limits.JSON_BYTES, b"{}"]

    assert eve.post("/api/matches", content=pieces()).status_code == 413
    answer = eve.upload("eve", zipped({"bot.toml": "run = 'true'", "big": bytes(limits.UNPACKED_BYTES)}))
    assert (answer.status_code, answer.json()) == (413, {"error": "the archive unpacks to over 64 MiB"})
    assert eve.get("/api/bots/eve").status_code == 404


def test_an_upload_over_the_limit_is_refused_before_it_is_read(daemon, eve):
    connection = http.client.HTTPConnection(eve.base_url.host, eve.base_url.port, timeout=120)
    headers = {"Authorization": f"Bearer {eve.token}", "Content-Length": str(limits.UPLOAD_BYTES + 1)}
    connection.request("POST", "/api/bots/eve/versions", headers=headers)
    assert connection.getresponse().status == 413
    connection.close()


def test_the_queue_is_limited_and_cancellable(daemon, ada, eve):
    daemon.organiser.call("PATCH", "/api/contest", paused=True)
    answers = [ada.post("/api/matches", json={"bots": ["ada", "random"]}) for _ in range(11)]
    assert [answer.status_code for answer in answers] == [202] * limits.QUEUED_AN_ENTRANT + [429]
    too_long = daemon.organiser.post("/api/tournaments", json={"bots": ["ada", "random"], "rounds": 10_000})
    assert too_long.status_code == 409 and "20,000" in too_long.json()["error"]
    first, *others = (f"/api/matches/{answer.json()['number']}" for answer in answers[:-1])
    assert eve.delete(first).status_code == 403
    for path in others:
        ada.call("DELETE", path)
    assert [match["state"] for match in eve.read("/api/queue")["matches"]] == ["queued"]
    daemon.organiser.call("PATCH", "/api/contest", paused=False)
    assert ada.await_state(first, "finished")["seed"] is not None
    assert (ada.delete(first).status_code, ada.get(others[0]).status_code) == (409, 404)


def test_a_match_in_progress_can_be_cancelled(daemon):
    slow = daemon.enrol("Slow")
    slow.submit("slow", shell_bot('case "$seats" in *" 1") sleep 0.5; esac'))
    wanted = {"bots": ["slow", "slow"], "options": {"turn_limit": 1000}}
    path = f"/api/matches/{daemon.organiser.call('POST', '/api/matches', **wanted)['number']}"
    slow.await_state(path, "playing")
    daemon.organiser.call("DELETE", path)
    eventually(lambda: not slow.read("/api/contest")["playing"])
    assert slow.get(path).status_code == 404
    assert slow.read("/health")["status"] == "ok"


def test_a_disqualified_entrant_leaves_the_ladder_and_can_change_nothing(daemon):
    cheat = daemon.enrol("Cheat")
    cheat.submit("cheat", shell_bot())
    path = f"/api/entrants/{cheat.read('/api/me')['entrant']['id']}"
    for disqualified in (True, False):
        daemon.organiser.call("PATCH", path, disqualified=disqualified)
        assert ("Cheat" in [row["entrant"] for row in cheat.read("/api/leaderboard")]) != disqualified
        assert cheat.patch("/api/bots/cheat", json={}).status_code == (403 if disqualified else 200)


def test_uploads_end_at_the_deadline(daemon, ada):
    daemon.organiser.call("PATCH", "/api/contest", deadline="2020-01-01T00:00:00Z")
    try:
        assert ada.upload("ada", shell_bot()).json() == {"error": "the deadline has passed"}
        assert ada.put("/api/me/finalist", json={"version": "ada:1"}).status_code == 409
    finally:
        daemon.organiser.call("PATCH", "/api/contest", deadline=None)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"game": "halite"}, "has graphwar bots"),
        ({"options": {"soldiers": 0}}, "soldiers"),
        ({"seats": 3}, "takes 2 bots"),
        ({"name": "\x1b[31m"}, "printable"),
        ({"turn_timeout": 0}, "seconds above 0"),
        ({"memory_mb": -1}, "memory limit"),
        ({"pause": True}, "unknown field"),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(daemon, change, cause):
    before = daemon.organiser.read("/api/contest")["settings"]
    assert cause in daemon.organiser.patch("/api/contest", json=change).json()["error"]
    assert daemon.organiser.read("/api/contest")["settings"] == before


def test_submit_uploads_a_folder_without_its_secrets(daemon, cli, tmp_path):
    token = daemon.enrol("Terminal").token
    (tmp_path / "my bot").mkdir()
    (tmp_path / "my bot/.env").write_text("KEY=1")
    (tmp_path / "my bot/bot.toml").write_text("build = 'ls -A'\nrun = 'true'")
    flags = ("submit", "my bot", "--server", daemon.url, "--token")
    assert "--name" in cli(*flags, token).stderr
    assert "unknown or revoked" in cli(*flags, "guess", "--name", "mine").stderr
    (tmp_path / "lone.sh").write_text(shell_source())
    assert "/bots/lone" in cli("submit", "lone.sh", *flags[2:], token).stdout
    taken = cli("submit", "lone.sh", *flags[2:], daemon.enrol("Second").token).stderr
    assert "belongs to somebody else" in taken and "--name" in taken
    assert (
        "its home page"
        in cli("submit", "lone.sh", "--server", f"{daemon.url}submit", "--token", token).stderr
    )
    assert "typo.py was not found" in cli("submit", "typo.py", *flags[2:], token).stderr
    done = cli(*flags, token, "--name", "mine")
    assert done.returncode == 1 and "$ ls -A\nbot.toml\nIt failed in a trial match" in done.stdout


def test_submit_takes_a_git_revision(daemon, cli, tmp_path):
    (tmp_path / "older").mkdir()
    (tmp_path / "older/bot.toml").write_text("build = 'echo committed'\nrun = 'true'")
    git = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first"
    subprocess.run(git, shell=True, cwd=tmp_path / "older", check=True)
    (tmp_path / "older/bot.toml").write_text("build = 'echo edited'\nrun = 'true'")
    done = cli("submit", "older@HEAD", "--server", daemon.url, "--token", daemon.enrol("Git").token)
    assert "$ echo committed" in done.stdout and "/bots/older" in done.stdout


def test_a_public_name_may_be_given_as_an_address_but_must_hold_a_name(serve, cli):
    visitor = serve("--public-name", "https://a.example/", "--public-name", "b.example:8443").visit()
    for host, status in (("a.example", 200), ("b.example:8443", 200), ("c.example", 400)):
        assert visitor.get("/health", headers={"Host": host}).status_code == status
    for name in ("*contest.example", "https://a.example/contest/"):
        done = cli("serve", "--data", "other", "--port", 0, "--public-name", name)
        assert done.returncode == 2 and "--public-name takes" in done.stderr


def test_each_client_has_its_own_rate(serve):
    daemon = serve("--rate", 1, "--public-name", "contest.example")
    visitor, ada = daemon.visit(), daemon.enrol("Ada")
    answers = (visitor.get("/health", headers={"X-Forwarded-For": f"{n}, first"}) for n in range(2000))
    refusal = next(answer for answer in answers if answer.status_code != 200)
    assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "1")
    assert visitor.get("/health", headers={"X-Forwarded-For": "second", "Host": "contest.example"}).is_success
    assert ada.get("/health", headers={"X-Forwarded-For": "first"}).is_success
