"""The Rust SDK as a Cargo dependency, and its log."""

import subprocess
from pathlib import Path

import pytest

from tests.sdk.toolchains import require_toolchain

ROOT = Path(__file__).resolve().parents[2]
MAIN = """use arena_sdk::{abort, log_at, set_log_level, Level};

fn main() {
    log_at(Level::Debug, "hidden");
    log_at(Level::Warn, "low on halite");
    set_log_level(Level::Debug);
    log_at(Level::Debug, "shown");
    abort("no way home");
}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", [f'path = "{ROOT}/sdk/rust/arena_sdk"', f'git = "file://{ROOT}"'], ids=["path", "git"]
)
def test_a_project_depends_on_the_sdk_and_logs_by_level(tmp_path, monkeypatch, source):
    require_toolchain("rust")
    if not (ROOT / ".git").exists():
        pytest.skip("needs a checkout")
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    (tmp_path / "src").mkdir()
    (tmp_path / "src/main.rs").write_text(MAIN)
    package = '[package]\nname = "bot"\nversion = "0.1.0"\nedition = "2021"'
    (tmp_path / "Cargo.toml").write_text(f"{package}\n[dependencies]\narena_sdk = {{ {source} }}")
    done = subprocess.run(["cargo", "run", "--quiet"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "no way home\n")
    (log,) = tmp_path.glob("bot-0-*.log")
    assert log.read_text() == "[Warn] low on halite\n[Debug] shown\n[Error] no way home\n"
