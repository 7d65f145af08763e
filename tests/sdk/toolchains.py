from pathlib import Path

import pytest

from arena.kits.starter import missing_programs

ROOT = Path(__file__).resolve().parents[2]
STARTERS = sorted(path.parent.parts[-2:] for path in ROOT.glob("starter_bots/*/*/bot.toml"))


def require_toolchain(language):
    if missing := missing_programs(language):
        pytest.skip(f"needs {' and '.join(missing)}")
