"""A bot as it is uploaded: a zip file of its folder."""

import io
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from arena.contest import limits
from arena.contest.limits import Refusal
from arena.errors import UsageError
from arena.match.manifest import FILE_NAME, read_manifest
from arena.text import excerpt

_ENTRY_MARK = b"PK\x01\x02"
# Counted before the archive is parsed. It leaves room for the entries of jars that lie inside.
_MOST_ENTRY_MARKS = 30 * limits.UPLOAD_FILES
_MAX_NAME_BYTES = 255
_MAX_MANIFEST_BYTES = 16 << 10
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


def unpack(data: bytes, folder: Path) -> None:
    """Unpack a zip file into a new folder, without hidden files and without a folder around the bot."""
    if data.count(_ENTRY_MARK) > _MOST_ENTRY_MARKS:
        raise _too_many_files()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name, member in _lifted(_members(archive)).items():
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


def _members(archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    named = {_checked_name(member): member for member in archive.infolist()}
    members = {
        name: member
        for name, member in named.items()
        if name.parts and not any(part[0] == "." or part == "__MACOSX" for part in name.parts)
    }
    if len({place for name in members for place in (name, *name.parents[:-1])}) > limits.UPLOAD_FILES:
        raise _too_many_files()
    # zipfile reads no more of a member than the size that it declares.
    if sum(member.file_size for member in members.values()) > limits.UNPACKED_BYTES:
        raise Refusal(413, f"the archive unpacks to over {limits.UNPACKED_BYTES >> 20} MiB")
    return members


def _checked_name(member: zipfile.ZipInfo) -> PurePosixPath:
    name = PurePosixPath(member.filename.replace("\\", "/"))  # as some Windows tools write it
    if name.is_absolute() or ".." in name.parts or member.filename[1:2] == ":":
        objection = "leads out of the bot's folder"
    elif stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        objection = "is a link or a special file"
    elif len(name.parts) > limits.PATH_DEPTH or len(member.filename.encode()) > _MAX_NAME_BYTES:
        objection = f"is over {limits.PATH_DEPTH} folders deep or {_MAX_NAME_BYTES} bytes long"
    elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        objection = "is compressed by a method other than deflate"
    else:
        return name
    raise UsageError(f"{excerpt(member.filename)} in the archive {objection}")


def _lifted(members: dict[PurePosixPath, zipfile.ZipInfo]) -> dict[PurePosixPath, zipfile.ZipInfo]:
    tops = {name.parts[0] for name in members}
    top = PurePosixPath(tops.pop() if len(tops) == 1 and FILE_NAME not in tops else ".")
    if top / FILE_NAME not in members:
        raise UsageError(f"the archive has no {FILE_NAME} at its top; `arena new` writes one")
    return {name.relative_to(top): member for name, member in members.items()}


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
