"""All that a supervisor needs to confine one bot."""

from types import SimpleNamespace

BUBBLEWRAP, LANDLOCK = "bubblewrap", "landlock"


class Plan(SimpleNamespace):
    """Paths are the host's. In the scratch area each stands under `root`, which is empty for bubblewrap.

    `readable` are shown as they are, read-only. `folders`, `files` and `links` are made in the scratch area.
    `tools` has the path of each program that the mechanism needs.
    """

    mechanism: str
    tools: dict[str, str]
    seccomp: bytes
    root: str
    argv: list[str]
    cwd: str
    env: dict[str, str]
    readable: list[str]
    folders: list[str]
    files: list[str]
    links: list[tuple[str, str]]
    scratch_bytes: int
    processes: int
