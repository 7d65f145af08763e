import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile(
    "arena", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("arena")

# Bots and commands in tests find `arena`, `halite` and `python` of this environment.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs every toolchain, so a skip there would hide a missing install step."""
    report = yield
    if report.skipped and os.environ.get("ARENA_NO_SKIPS") and "shared" not in item.fixturenames:
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def cache_of_its_own(tmp_path_factory):
    os.environ["ARENA_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    """The folder of recorded outside data beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the recorded data in ../shared is missing")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Runs `arena ARGS...` in an empty folder."""

    def run(*args, program="arena", **options):
        options = {"cwd": tmp_path, "capture_output": True, "text": True, "timeout": 300, **options}
        return subprocess.run([program, *map(str, args)], **options)

    return run


@pytest.fixture(scope="session")
def interpreted_env(tmp_path_factory):
    """An environment in which Python imports Arena's source, without the compiled modules."""
    folder = tmp_path_factory.mktemp("interpreted")
    shutil.copytree(ROOT / "arena", folder / "arena", ignore=shutil.ignore_patterns("*.so", "target"))
    return {**os.environ, "PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}
