"""Runs the `python` and `bash` blocks of each page, in order, in an empty folder; and follows its links."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    *ROOT.glob("spec/*.md"),
]
BLOCK = re.compile(r"^```(python|bash)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
DRIVER = """
import json as _json, subprocess as _subprocess, sys as _sys
for _language, _code in _json.loads(_sys.argv.pop()):
    if _language == "bash":
        _subprocess.run(["bash", "-euo", "pipefail", "-c", _code], check=True)
    else:
        exec(_code)
"""


def title(page):
    return str(page.relative_to(ROOT))


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=title)
def test_the_examples_run(page, tmp_path):
    command = [sys.executable, "-c", DRIVER, json.dumps(BLOCK.findall(page.read_text()))]
    done = subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]


def test_every_link_leads_somewhere():
    links = [
        (page, target)
        for page in PAGES
        for target in re.findall(
            r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
        )
    ]
    assert links
    assert [(title(page), target) for page, target in links if not (page.parent / target).exists()] == []


def test_the_api_reference_is_that_of_the_docstrings():
    page = runpy.run_path(str(ROOT / "docs/write_api.py"))["page"]()
    assert (ROOT / "docs/api.md").read_text(encoding="utf-8") == page, "run: python docs/write_api.py"
