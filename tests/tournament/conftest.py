import os
from pathlib import Path

import arena_bids
import pytest

from arena.games import registry


@pytest.fixture(scope="module", autouse=True)
def bids_is_installed(tmp_path_factory):
    """The example game is quick, and its players are plain functions of any strength."""
    site = tmp_path_factory.mktemp("site")
    (site / "arena_bids-1.dist-info").mkdir()
    (site / "arena_bids-1.dist-info/METADATA").write_text("Name: arena-bids\nVersion: 1\n")
    (site / "arena_bids-1.dist-info/entry_points.txt").write_text("[arena.games]\nbids = arena_bids:GAME\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        patch.setenv(
            "PYTHONPATH", f"{site}{os.pathsep}{Path(arena_bids.__file__).parent}", prepend=os.pathsep
        )
        registry._entries.cache_clear()
        yield
    registry._entries.cache_clear()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
