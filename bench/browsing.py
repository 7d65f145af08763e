"""Headless Chromium and a viewer's server, for the benchmark and the tests."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
_OFFLINE = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--no-first-run", *_OFFLINE.split()]
        with playwright.chromium.launch(executable_path=CHROMIUM, args=flags) as browser:
            yield browser


@contextmanager
def serving(*arguments: object, cwd: Path) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """Run `arena ARGUMENTS --no-open`, and yield its viewer's address and its process."""
    command = [str(Path(sys.executable).with_name("arena")), *map(str, arguments), "--no-open"]
    with subprocess.Popen(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:
        try:
            assert run.stdout is not None
            said = ""
            while not (address := re.search(r"http://\S+", said)):
                if not (line := run.stdout.readline()):
                    raise RuntimeError(f"no viewer started: {said}")
                said += line
            yield address[0], run
        finally:
            run.terminate()
