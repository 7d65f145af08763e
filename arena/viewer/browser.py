"""Opening the user's browser."""

import subprocess
import sys
import threading


def open_browser(url: str) -> None:
    """A process of its own keeps a text browser, or any browser's chatter, off the terminal."""
    nothing = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", "webbrowser", "-t", url]
    opener = subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True)
    threading.Thread(target=opener.wait, daemon=True).start()
