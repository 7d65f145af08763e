import io
import os
import stat
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.contest import limits
from arena.contest.entries.uploads import as_zip, unpack
from arena.errors import UsageError
from arena.games.registry import find_game
from arena.match.manifest import read_manifest
from bench.contest import zipped

MANIFEST = {"bot.toml": "run = 'sh bot.sh'"}


def with_member(name, mode=stat.S_IFREG, method=zipfile.ZIP_STORED):
    buffer = io.BytesIO(zipped(MANIFEST))
    with zipfile.ZipFile(buffer, "a") as archive:
        member = zipfile.ZipInfo(name)
        member.external_attr, member.compress_type = mode << 16, method
        archive.writestr(member, "target")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (with_member("../outside"), "leads out"),
        (with_member("a\\..\\..\\outside"), "leads out"),
        (with_member("C:/outside"), "leads out"),
        (with_member("link", stat.S_IFLNK), "is a link"),
        (with_member("pipe", stat.S_IFIFO), "special file"),
        (with_member("a/" * 20 + "b"), "folders deep"),
        (with_member("n" * 300), "bytes long"),
        (with_member("packed", method=zipfile.ZIP_LZMA), "deflate"),
        (with_member("bot.toml/inner"), "same name"),
        (zipped({**MANIFEST, **{str(n): "" for n in range(limits.UPLOAD_FILES)}}), "over 1000 files"),
        (zipped({"bot.py": ""}), "no bot.toml"),
        (zipped({}), "no bot.toml"),
        (zipped({"a/bot.toml.txt": ""}), "rename 'a/bot.toml.txt'"),
        (zipped({"a/bot.toml": "", "b/bot.toml": ""}), "more than one bot, in 'a' and 'b'"),
        (zipped({"bot.toml/": ""}), "Is a directory"),
        (zipped({"bot.toml": "run = "}), "^bot.toml: "),
        (zipped({"bot.toml": "#" * 20_000}), "16 KiB"),
        (zipped(MANIFEST)[:-10], "not a readable zip"),
        (b"\x1f\x8b a tar.gz", "not a readable zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_with_its_cause(tmp_path, archive, cause):
    with pytest.raises(UsageError, match=cause):
        unpack(archive, tmp_path / "bot")
    assert os.listdir(tmp_path) in ([], ["bot"])


def test_an_absolute_path_is_refused(tmp_path):
    with pytest.raises(UsageError, match="leads out"):
        unpack(with_member(f"{tmp_path}/outside"), tmp_path / "bot")
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(("top", "slash"), [("", "/"), ("My Bot/", "/"), ("./", "/"), ("bot\\", "\\")])
def test_archives_as_people_make_them(tmp_path, top, slash):
    files = {"bot.toml": "\ufeffrun = 'x'\r\n", f"lib{slash}run": "#!/bin/sh", ".env": "KEY=1"}
    unpack(zipped({"__MACOSX/._x": "", **{top + name: text for name, text in files.items()}}), tmp_path)
    assert sorted(str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*")) == [
        "bot.toml",
        "lib",
        "lib/run",
    ]
    assert os.access(tmp_path / "lib/run", os.X_OK)


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("environment", [".venv", "venv"])
def test_what_lies_around_and_beside_a_bot_is_left_out(tmp_path, environment):
    inside = {**MANIFEST, "old/bot.toml": "", "__pycache__/a.pyc": "", f"{environment}/pyvenv.cfg": ""}
    inside |= {f"{environment}/lib/{n}.py": "" for n in range(2 * limits.UPLOAD_FILES)}
    buffer = io.BytesIO(zipped({"README.md": "", **{f"a/a/{name}": text for name, text in inside.items()}}))
    with zipfile.ZipFile(buffer, "a") as archive:
        link = zipfile.ZipInfo(f"a/a/{environment}/bin/python")
        link.external_attr = stat.S_IFLNK << 16
        archive.writestr(link, "/usr/bin/python3")
    unpack(buffer.getvalue(), tmp_path)
    assert files_in(tmp_path) == ["bot.toml", "old/bot.toml"]


@pytest.mark.parametrize("stored", ["día".encode(), "di\u0301a".encode(), "día".encode("cp437")])
def test_a_name_without_the_utf8_flag_is_read_as_its_tool_wrote_it(tmp_path, stored):
    stand_in = "Q" * len(stored)
    unpack(zipped({**MANIFEST, f"{stand_in}.py": ""}).replace(stand_in.encode(), stored), tmp_path)
    assert files_in(tmp_path) == ["bot.toml", "día.py"]


def test_a_source_file_gets_a_manifest_and_the_sdk(tmp_path):
    source = b"\xef\xbb\xbfpublic class Mine {\r\n}"
    unpack(as_zip(find_game("halite"), "Mine (2).JAVA", source), tmp_path)
    assert [path.name for path in tmp_path.glob("*.java")] == ["Mine.java"]
    assert (tmp_path / "Mine.java").read_bytes() == b"public class Mine {\n}"
    assert read_manifest(tmp_path).run.endswith(" Mine") and (tmp_path / "arenasdk").is_dir()
    with pytest.raises(UsageError, match="neither a zip file nor a source file"):
        as_zip(find_game("halite"), "bot.rar", b"Rar!")


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 219), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_archive_unpacks_or_is_refused(tmp_path_factory, changes):
    data, folder = bytearray(with_member("bot.sh")), tmp_path_factory.mktemp("damaged")
    for place, value in changes:
        data[place % len(data)] = value
    with suppress(UsageError):
        unpack(bytes(data), folder / "bot")
        assert (folder / "bot/bot.toml").is_file()
    assert os.listdir(folder) in ([], ["bot"])
