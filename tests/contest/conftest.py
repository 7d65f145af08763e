import shutil
from contextlib import ExitStack

import pytest

from arena.contest.daemon import open_contest
from arena.contest.models import SettingsChange
from arena.contest.play import results
from arena.contest.state import settings
from arena.contest.state.contest import Shared
from bench.contest import Daemon

# Clocks that no load on the machine can run out, and a rate that no test's polling reaches.
PATIENT = ("--turn-timeout", 600, "--init-timeout", 600, "--rate", 10_000, "--jobs", 1)


def start_daemon(folder, *flags, game="graphwar", ladder=False):
    if not shutil.which("bwrap"):
        pytest.skip("bubblewrap is missing")
    daemon = Daemon(folder, "--game", game, *PATIENT, *flags)
    daemon.organiser.call("PATCH", "/api/contest", ladder=ladder, ladder_interval=0)
    return daemon


@pytest.fixture
def contest(tmp_path):
    """One that no daemon runs, for `made_up` to fill."""
    with open_contest(Shared(tmp_path / "data")) as (_, writer), writer.db.transaction():
        settings.change(writer, SettingsChange(game="halite", options={"width": 8, "height": 8}))
        results.set_budget(writer, 1000)
        yield writer


@pytest.fixture
def serve(tmp_path):
    """Starts a daemon, each time on the same folder. One that logs a traceback fails the test."""
    with ExitStack() as stack:
        yield lambda *flags, **keywords: stack.enter_context(
            start_daemon(tmp_path / "data", *flags, **keywords)
        )
    for log in tmp_path.glob("data.stderr"):
        assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with start_daemon(tmp_path_factory.mktemp("contest") / "data", "--builtin", "@random") as daemon:
        yield daemon
    assert "Traceback" not in daemon.errors.read_text(), daemon.errors.read_text()
