"""Headless browsers and a viewer's server, for the benchmark and the tests."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
BROWSERS = {"chromium": CHROMIUM, "firefox": FIREFOX}
_OFFLINE = "--disable-quic --disable-background-networking --disable-component-update --disable-sync"


@contextmanager
def launched(name: str) -> Iterator[Browser]:
    """One of `BROWSERS`. Firefox is the system's own, driven through WebDriver BiDi."""
    with sync_playwright() as playwright:
        if name == "firefox":
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
        else:
            flags = ["--disable-gpu", "--no-first-run", *_OFFLINE.split()]
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        with browser:
            yield browser


def chromium() -> AbstractContextManager[Browser]:
    return launched("chromium")


class Server(subprocess.Popen[str]):
    """A running `arena` command. `announcement` is what it printed about its addresses."""

    announcement = ""


@contextmanager
def serving(*arguments: object, cwd: Path) -> Iterator[tuple[str, Server]]:
    """Run `arena ARGUMENTS --no-open`, and yield its viewer's first address and its process."""
    command = [str(Path(sys.executable).with_name("arena")), *map(str, arguments), "--no-open"]
    with Server(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as run:
        try:
            assert run.stdout is not None
            while "Ctrl-C stops" not in run.announcement:
                if not (line := run.stdout.readline()):
                    raise RuntimeError(f"no viewer started: {run.announcement}")
                run.announcement += line
            yield re.findall(r"http://\S+", run.announcement)[0], run
        finally:
            run.terminate()
