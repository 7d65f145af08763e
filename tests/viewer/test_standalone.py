import html
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

import arena
from arena.viewer import export_html, standalone


def test_a_path_a_record_and_a_result_give_the_exported_page(records):
    record = arena.load(records["halite"])
    page = export_html(record)
    result = arena.load(records["halite"]).result
    result.replay = records["halite"]
    for source in (records["halite"], Path(records["halite"]), record, result):
        assert arena.view(source, open=False).page == page


def test_the_exported_page_holds_no_text_of_a_bot_and_no_address(records):
    page = export_html(arena.load(records["halite"]))
    assert b"onerror" not in page
    assert re.findall(rb"https?://[^'\"]*", page) == [b"http://www.w3.org/2000/svg"]


def test_outside_a_notebook_the_browser_opens(records, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr(standalone, "open_browser", opened.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    shown = arena.view(records["graphwar"])
    [file] = tmp_path.iterdir()
    assert (opened, file.read_bytes()) == ([file.as_uri()], shown.page)


def test_in_a_notebook_nothing_opens_and_the_page_is_inline(records, monkeypatch):
    monkeypatch.setattr(standalone, "open_browser", pytest.fail)
    monkeypatch.setitem(sys.modules, "ipykernel", ModuleType("ipykernel"))
    shown = arena.view(records["graphwar"])
    assert (
        html.unescape(re.fullmatch('<iframe .* srcdoc="([^"]*)"></iframe>', shown._repr_html_())[1])
        == shown.page.decode()
    )


def test_what_cannot_be_viewed_says_why():
    class Foreign:
        def scene(self):
            return b"{}"

    unrecorded = arena.run(["@dot", "@dot"], "graphwar")
    for source, cause in [(unrecorded, "replay_directory"), (7, "cannot view"), (Foreign(), "game=NAME")]:
        with pytest.raises(arena.UsageError, match=cause):
            arena.view(source, open=False)
