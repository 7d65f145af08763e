"""A bot as it is uploaded: a zip file of its folder, or one source file, which is made into such a zip."""

import codecs
import io
import json
import re
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.contest import limits
from arena.contest.limits import Refusal
from arena.errors import UsageError
from arena.games.interface import Game
from arena.kits import starter
from arena.match.manifest import FILE_NAME, read_manifest
from arena.text import excerpt

Members = dict[PurePosixPath, zipfile.ZipInfo]


class SourceKind(NamedTuple):
    """How a lone source file is run: as `main` in its language's starter, and by `run` if that is given."""

    language: str
    main: str
    run: str | None = None


SOURCE_KINDS = {
    ".py": SourceKind("python", "bot.py", "python3 bot.py"),
    **{end: SourceKind("javascript", f"bot{end}", f"node bot{end}") for end in (".js", ".mjs", ".cjs")},
    **dict.fromkeys((".cpp", ".cc", ".cxx"), SourceKind("cpp", "bot.cpp")),
    ".java": SourceKind("java", "Bot.java"),
    ".rs": SourceKind("rust", "src/main.rs"),
    ".sh": SourceKind("shell", "bot.sh", "sh bot.sh"),
}

_ZIP_MARK = b"PK"
_UTF8_FLAG = 1 << 11
_CLUTTER = ("__MACOSX", "__pycache__")
_MOST_ENVIRONMENTS = 10
_JAVA_CLASS = re.compile(rb"^public (?:final )?class (\w{1,100})", re.MULTILINE)
_ENTRY_MARK = b"PK\x01\x02"
# Counted before the archive is parsed. It leaves room for jars that lie inside, and for what is left out.
_MOST_ENTRY_MARKS = 30 * limits.UPLOAD_FILES
_MAX_NAME_BYTES = 255
_MAX_MANIFEST_BYTES = 16 << 10
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


def as_zip(game: Game, filename: str, data: bytes) -> bytes:
    """The upload itself if it is a zip file. A source file gets a `bot.toml` and the SDK around it."""
    suffix = PurePosixPath(filename).suffix.lower()
    if suffix in ("", ".zip") or (data.startswith(_ZIP_MARK) and suffix not in SOURCE_KINDS):
        return data
    if (kind := SOURCE_KINDS.get(suffix)) is None:
        raise UsageError(
            f"{excerpt(filename)} is neither a zip file nor a source file ({', '.join(SOURCE_KINDS)})"
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "bot")
        folder.mkdir()
        if kind.language in starter.languages(game):
            starter.write_starter(folder, game, kind.language)
        elif not kind.run:
            raise UsageError(f"{game.name} has no {kind.language} starter: upload a zip with a {FILE_NAME}")
        _put_source(folder, kind, data)
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(folder.rglob("*")):
                archive.write(path, path.relative_to(folder))
    return buffer.getvalue()


def _put_source(folder: Path, kind: SourceKind, source: bytes) -> None:
    source = source.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")  # javac and sh take neither
    main, manifest = folder / kind.main, folder / FILE_NAME
    if kind.run:
        manifest.write_text(f"run = {json.dumps(kind.run)}\n")
    elif kind.language == "java" and (found := _JAVA_CLASS.search(source)):
        # A public class must be in a file of its own name.
        main.unlink()
        main = main.with_stem(found[1].decode())
        manifest.write_text(re.sub(r'\bBot"', f'{main.stem}"', manifest.read_text()))
    main.write_bytes(source)


def unpack(data: bytes, folder: Path) -> None:
    """Unpack the bot in a zip file into a new folder.

    The bot is the folder with the topmost `bot.toml`. What lies outside it is left out, and so are hidden
    files and Python's environments and caches, before any of them counts against a limit.
    """
    if data.count(_ENTRY_MARK) > _MOST_ENTRY_MARKS:
        raise _too_many_files()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name, member in _members(archive).items():
                _extract(archive, member, folder / name)
    except UsageError:
        raise
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise UsageError("the archive has a file and a folder of the same name") from None
    except _DAMAGE as error:
        raise UsageError(f"the upload is not a readable zip file: {error}") from None
    if (folder / FILE_NAME).stat().st_size > _MAX_MANIFEST_BYTES:
        raise Refusal(413, f"{FILE_NAME} is over the limit of {_MAX_MANIFEST_BYTES >> 10} KiB")
    try:
        read_manifest(folder)
    except UsageError as error:
        raise UsageError(str(error).replace(f"{folder}/", "")) from None


def _too_many_files() -> Refusal:
    return Refusal(413, f"the archive holds over {limits.UPLOAD_FILES} files and folders")


def _members(archive: zipfile.ZipFile) -> Members:
    """The bot's files and folders, by their paths within it."""
    members = _without_clutter({_path(member): member for member in archive.infolist()})
    top = _bot_folder(members)
    members = {name.relative_to(top): each for name, each in members.items() if _is_in(name, top)}
    for name, member in members.items():
        _check(name, member)
    if len({place for name in members for place in (name, *name.parents[:-1])}) > limits.UPLOAD_FILES:
        raise _too_many_files()
    # zipfile reads no more of a member than the size that it declares.
    if sum(member.file_size for member in members.values()) > limits.UNPACKED_BYTES:
        raise Refusal(413, f"the archive unpacks to over {limits.UNPACKED_BYTES >> 20} MiB")
    return members


def _is_in(name: PurePosixPath, folder: PurePosixPath) -> bool:
    return name != folder and name.parts[: len(folder.parts)] == folder.parts


def _path(member: zipfile.ZipInfo) -> PurePosixPath:
    text = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        # Info-ZIP and macOS write UTF-8 without the flag for it, which zipfile then reads as code page 437.
        with suppress(UnicodeError):
            text = text.encode("cp437").decode()
    # macOS writes an accent apart from its letter, and some Windows tools write backslashes.
    name = PurePosixPath(unicodedata.normalize("NFC", text).replace("\\", "/"))
    if name.is_absolute() or ".." in name.parts or text[1:2] == ":":
        raise UsageError(f"{excerpt(text)} in the archive leads out of the bot's folder")
    return name


def _without_clutter(members: Members) -> Members:
    environments = [name.parent for name in members if name.name == "pyvenv.cfg" and name.parent.parts]
    return {
        name: member
        for name, member in members.items()
        if name.parts
        and not any(part[0] == "." or part in _CLUTTER for part in name.parts)
        and not any(_is_in(name, environment) for environment in environments[:_MOST_ENVIRONMENTS])
    }


def _bot_folder(members: Members) -> PurePosixPath:
    manifests = sorted((name for name in members if name.name == FILE_NAME), key=lambda name: len(name.parts))
    if not manifests:
        near = next((name for name in members if name.name.lower().startswith(FILE_NAME)), None)
        advice = f"rename {excerpt(str(near))}" if near else "add one, or upload your one source file alone"
        raise UsageError(f"the archive has no {FILE_NAME}, which says how to run the bot: {advice}")
    first, *others = manifests
    if others and len(others[0].parts) == len(first.parts):
        folders = " and ".join(excerpt(str(name.parent)) for name in (first, others[0]))
        raise UsageError(f"the archive holds more than one bot, in {folders}: zip only one of them")
    return first.parent


def _check(name: PurePosixPath, member: zipfile.ZipInfo) -> None:
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        objection = "is a link or a special file"
    elif len(name.parts) > limits.PATH_DEPTH or len(str(name).encode()) > _MAX_NAME_BYTES:
        objection = f"is over {limits.PATH_DEPTH} folders deep or {_MAX_NAME_BYTES} bytes long"
    elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        objection = "is compressed by a method other than deflate"
    else:
        return
    raise UsageError(f"{excerpt(str(name))} in the archive {objection}")


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    if member.filename.endswith(("/", "\\")):
        path.mkdir(parents=True, exist_ok=True)
        return
    with archive.open(member) as file:
        data = file.read(member.file_size + 1)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    runs = member.external_attr >> 16 & stat.S_IXUSR or data.startswith((b"#!", b"\x7fELF"))
    path.chmod(0o755 if runs else 0o644)
