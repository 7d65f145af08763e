"""A running `arena serve` on loopback, for the tests, the soaks and the benchmark."""

import io
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx

T = TypeVar("T")

# A Graphwar bot that needs only a shell. `%s` takes what it does each turn, before it shoots at the sky.
_SHELL_BOT = """
block() { read count; read first; while [ $((count -= 1)) -gt 0 ]; do read line; done; }
read config; read seats; block; echo shell; turn=0
while block && [ -n "$first" ] && [ "$first" != end ]; do
    turn=$((turn + 1))
    %s
    echo 99x
done
"""


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def shell_source(each_turn: str = ":") -> str:
    return _SHELL_BOT % each_turn


def shell_bot(each_turn: str = ":", build: str = "true") -> bytes:
    return zipped({"bot.toml": f"run = 'sh bot.sh'\nbuild = '{build}'", "bot.sh": shell_source(each_turn)})


def eventually(condition: Callable[[], T | None], seconds: float = 180) -> T:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


class Visitor(httpx.Client):
    def __init__(self, url: str, token: str | None = None) -> None:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # On a loaded machine, a connection that is kept could be closed by the server just as it is used.
        limits = httpx.Limits(max_keepalive_connections=0)
        super().__init__(base_url=url, headers=headers, timeout=120, limits=limits, trust_env=False)
        self.token = token

    def call(self, method: str, path: str, **body: Any) -> Any:
        """The JSON of an answer that must be a success."""
        answer = self.request(method, path, json=body or None)
        assert answer.is_success, (answer.status_code, answer.text)
        return answer.json() if answer.content else None

    def read(self, path: str) -> Any:
        return self.call("GET", path)

    def upload(self, name: str, archive: bytes, **query: str) -> httpx.Response:
        return self.post(f"/api/bots/{name}/versions", content=archive, params=query)

    def submit(self, name: str, archive: bytes, **query: str) -> Any:
        """Upload a bot, and wait for the report of its build."""
        answer = self.upload(name, archive, **query)
        assert answer.status_code == 202, answer.text
        path = f"/api/bots/{name}/versions/{answer.json()['number']}"
        eventually(lambda: self.read(path)["version"]["status"] != "pending")
        return self.read(path)

    def await_state(self, path: str, *states: str) -> Any:
        return eventually(lambda: (found := self.read(path))["state"] in states and found)


class Daemon:
    def __init__(self, folder: Path, *flags: object, env: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        self.errors = folder.with_name(f"{folder.name}.stderr")
        command = [sys.executable, "-m", "arena", "serve", "--data", folder, "--port", 0, *flags]
        with self.errors.open("ab") as errors:
            self.process = subprocess.Popen(
                list(map(str, command)), stdout=subprocess.PIPE, stderr=errors, env=env
            )
        assert self.process.stdout is not None
        self.url = self.process.stdout.readline().decode().strip()
        assert self.url, self.errors.read_text()
        self._visitors: list[Visitor] = []
        self.organiser = self.visit((folder / "organiser.token").read_text().strip())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for visitor in self._visitors:
            visitor.close()
        with self.process:
            self.process.terminate()
            try:
                self.process.wait(120)
            finally:
                self.process.kill()

    def visit(self, token: str | None = None) -> Visitor:
        self._visitors.append(Visitor(self.url, token))
        return self._visitors[-1]

    def enrol(self, name: str) -> Visitor:
        return self.visit(self.organiser.call("POST", "/api/entrants", name=name)["token"])
