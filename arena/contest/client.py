"""Uploading a bot to a contest, as `arena submit` does."""

import io
import time
import zipfile
from http.client import HTTPException
from pathlib import Path
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

import msgspec

from arena.contest import limits
from arena.contest.models import BotName, BuildReport, ErrorBody, Identity, Version
from arena.errors import ArenaError, UsageError
from arena.files import read_bytes
from arena.match.bots import BotSpec
from arena.match.manifest import FILE_NAME, find_bot_folder, read_manifest
from arena.match.revisions import unbuilt_revision
from arena.store.bot_files import footprint, sendable_files
from arena.text import excerpt

T = TypeVar("T")
_LOOK_SECONDS = 0.5
_MAX_ANSWER_BYTES = 1 << 20


def pack(folder: Path) -> bytes:
    """A zip file of the folder, without links, hidden files, records, logs and what Git ignores.

    What its bot.toml declares goes in, even where Git ignores it.
    """
    declared = [path for path in footprint(BotSpec(str(folder))).declared if path.is_relative_to(folder)]
    wanted = [path for path in declared if "/." not in f"/{path.relative_to(folder)}"]
    buffer, size = io.BytesIO(), 0
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for count, path in enumerate(sorted({*sendable_files(folder), *wanted}), 1):
            size += path.stat().st_size
            if count > limits.UPLOAD_FILES or size > limits.UNPACKED_BYTES:
                raise UsageError(
                    f"{folder} holds over {limits.UPLOAD_FILES} files or {limits.UNPACKED_BYTES >> 20} MiB: "
                    "list what the bot does not need in a .gitignore"
                )
            archive.write(path, path.relative_to(folder))
    if buffer.tell() > limits.UPLOAD_BYTES:
        raise UsageError(f"{folder} zips to over the limit of {limits.UPLOAD_BYTES >> 20} MiB")
    return buffer.getvalue()


class _NoRedirects(HTTPRedirectHandler):
    """The token is for the server that was named, and no other."""

    def redirect_request(self, *_: Any) -> None:
        return None


class Client:
    """An entrant's connection to a contest's API."""

    def __init__(self, server: str, token: str) -> None:
        try:
            is_address = urlsplit(server).scheme in ("http", "https")
        except ValueError:
            is_address = False
        if not is_address:
            raise UsageError(
                f"the server's address must start with http:// or https://, unlike {excerpt(server)}"
            )
        self.server, self._token = server.strip().rstrip("/"), token.strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise UsageError("the token has characters that no token has: copy it again")

    def upload(self, path: Path, name: str | None = None) -> Version:
        """Upload a bot's folder, or one file. Without a name, it takes its bot.toml's, or else the path's."""
        if (source := find_bot_folder(str(path), ".")) and source.revision:
            with unbuilt_revision(Path(source.path), source.revision) as folder:
                return self.upload(folder, name)
        path = path.resolve()
        if path.is_file():
            name, query = name or path.stem, f"?{urlencode({'filename': path.name}, errors='replace')}"
        elif (path / FILE_NAME).is_file():
            name, query = name or read_manifest(path).name or path.name, ""
        elif not path.exists():
            raise UsageError(f"{path} was not found: give a bot's folder, a zip file or a source file")
        else:
            raise UsageError(f"{path} has no {FILE_NAME}; `arena new` writes one")
        try:
            msgspec.convert(name, BotName)
        except msgspec.ValidationError:
            raise UsageError(
                f"{excerpt(name)} cannot name a bot: give --name, with up to 30 letters, digits, _, . and -"
            ) from None
        archive = read_bytes(path, limits.UPLOAD_BYTES) if query else pack(path)
        # At a bad token the server hangs up while an upload is still being sent, so its reason is lost.
        self._ask("/api/me", Identity)
        try:
            return self._ask(f"/api/bots/{name}/versions{query}", Version, archive)
        except UsageError as refusal:
            if str(refusal).endswith(limits.NAME_ADVICE):
                raise UsageError(f"{refusal}, with --name") from None
            raise

    def await_build(self, version: Version) -> BuildReport:
        path = f"/api/bots/{version.bot}/versions/{version.number}"
        while (report := self._ask(path, BuildReport)).version.status == "pending":
            time.sleep(_LOOK_SECONDS)
        return report

    def _ask(self, path: str, kind: type[T], archive: bytes | None = None) -> T:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/octet-stream"}
        try:
            request = Request(self.server + path, archive, headers)
            with build_opener(_NoRedirects).open(request, timeout=limits.BODY_SECONDS) as answer:
                return msgspec.json.decode(answer.read(_MAX_ANSWER_BYTES), type=kind)
        except HTTPError as refusal:
            with refusal:
                raise self._refused(refusal) from None
        except msgspec.DecodeError:
            raise self._no_contest() from None
        except (OSError, HTTPException, ValueError) as error:
            raise ArenaError(f"cannot reach {self.server}: {getattr(error, 'reason', error)}") from None

    def _refused(self, refusal: HTTPError) -> ArenaError:
        try:
            reason = msgspec.json.decode(refusal.read(_MAX_ANSWER_BYTES), type=ErrorBody).error
        except (msgspec.DecodeError, UnicodeDecodeError):
            if refusal.code == 404:
                return self._no_contest()
            reason = f"{refusal.code} {refusal.reason} {refusal.headers.get('location', '')}".rstrip()
        return (UsageError if refusal.code < 500 else ArenaError)(f"the server refused: {reason}")

    def _no_contest(self) -> UsageError:
        return UsageError(
            f"{self.server} does not answer as an Arena contest does: give the address of its home page"
        )
