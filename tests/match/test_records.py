import os
import stat
import tracemalloc
from pathlib import Path

import msgspec
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena import bounded
from arena.errors import UsageError
from arena.files import write_atomic, write_new
from arena.games.halite.hlt_export import export as export_hlt
from arena.games.interface import Fault
from arena.games.record import Metric, Note, Reply, resimulate, restart
from arena.games.registry import find_game, parse_options
from arena.games.scene import difference, patched
from arena.match import records
from arena.match.referee import Referee
from arena.match.stderr_log import StderrLog
from arena.viewer import feed
from bench.soak_records import keys, many, swollen
from tests.match.bots import files_limited_to

STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    result = arena.run(
        ["@miner", "@random"], seed=1, width=8, height=8, turn_limit=12, replay_directory=folder
    )
    return Path(result.replay).read_bytes()


@pytest.mark.parametrize("game", ["halite", "catan", "graphwar"])
def test_a_record_of_format_1_opens_whole(game):
    path = STORED / f"{game}-1.arena"
    stored = msgspec.json.decode(zstandard.decompress(path.read_bytes()))
    record = arena.load(path)
    assert record.result.game == game
    for player in stored["result"]["players"]:
        player |= {"cpu_seconds": None, "peak_memory_mb": None, "metrics": {}}
        player["time_ms"]["slowest_turn"] = None
    stored["own_clocks"] = {}
    assert msgspec.json.decode(msgspec.json.encode(record)) == stored


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-9], "truncated"),
        (lambda data: data[:200] + bytes(50) + data[250:], "damaged"),
        (lambda data: b"", "not an Arena record"),
        (lambda data: b"\x89PNG\r\n", "not an Arena record"),
        (lambda data: b'{"players": []}', "not an Arena record"),
        (lambda data: b'{"a":' + b"[" * 100_000, "not an Arena record"),
        (lambda data: zstandard.decompress(data).replace(b'"version":2', b'"version":9'), "format version 9"),
        (lambda data: zstandard.decompress(data).replace(b'"seat":1', b'"seat":7'), "seats"),
    ],
)
def test_a_bad_file_is_named(data, damage, message):
    with pytest.raises(UsageError, match=message):
        records.decode(damage(data))


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(records, "MAX_BYTES", 1 << 20)
    with pytest.raises(UsageError, match="limit of 1 MiB"):
        records.decode(zstandard.compress(bytes(2 << 20)))


def test_every_frame_of_a_file_is_read(data):
    text, whole = zstandard.decompress(data), records.decode(data)
    skippable = b"\x50\x2a\x4d\x18\x01\0\0\0x"
    assert records.decode(skippable + zstandard.compress(text[:99]) + zstandard.compress(text[99:])) == whole
    for more, message in (
        (data, "trailing characters"),
        (data[:-9], "truncated"),
        (b"and junk", "damaged"),
        (skippable * 10_000, "limit of 10,000 zstd frames"),
    ):
        with pytest.raises(UsageError, match=message):
            records.decode(data + more)


@pytest.mark.parametrize("name", ["json", "hlt"])
def test_an_export_opens_as_an_editor_saves_it(data, tmp_path, name):
    record, path = records.decode(data), tmp_path / f"match.{name}"
    exported = records.unpack(export_hlt(record), "") if name == "hlt" else msgspec.json.encode(record)
    text = msgspec.json.format(exported).decode() + "\n"
    path.write_text(text, "utf-8-sig", newline="\r\n")
    assert arena.verify(arena.load(path)) is None
    path.write_text(text, "utf-16")
    with pytest.raises(UsageError, match="UTF-16 text: save it as UTF-8"):
        arena.load(path)


REPLY = ["steps", 0, "replies", 0]
WIDE = ('"😀' + "a" * 3_500_000 + '"').encode()


@pytest.mark.parametrize(
    ("suffix", "place", "filling", "message"),
    [
        (".arena", [*REPLY, "notes"], many(b"{}", 300_000), "memory"),
        (".arena", [*REPLY, "notes"], many(b"{}", 300_000) + b',"notes":[]', "memory"),
        (".arena", [*REPLY, "metrics"], keys(200_000), "memory"),
        (".arena", [*REPLY, "stderr"], WIDE, "memory"),
        (".arena", [*REPLY, "stderr"], WIDE.replace("😀".encode(), b"\\ud83d\\ude00"), "memory"),
        (".arena", ["steps", 0, "changes", "a"], many(b"[]", 300_000), "memory"),
        (".arena", ["scene", "a"], many(b"[]", 300_000), "memory"),
        (".arena", ["options", "a"], many(b"[]", 300_000), "memory"),
        (".arena", [*REPLY, "text"], b'"%s"' % (b"g " * 1_000_001), "characters in a reply"),
        (".arena", ["stderr"], many(b'"ab"', 300_000), "memory"),
        (".arena", ["steps"], many(b'{"turn":1,"replies":[],"changes":{}}', 20_000), "1,000 steps"),
        (".hlt", ["full_frames", 1, "moves", "0"], many(b'{"type":"g"}', 200_000), "memory"),
        (".hlt", ["GAME_CONSTANTS", "a"], many(b"[]", 100_000), "65,536 bytes of constants"),
        (
            ".hlt",
            ["full_frames", 1, "events"],
            many(b'{"type":"construct","location":{"x":0,"y":0}}', 2001),
            "2,000 dropoffs",
        ),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_swollen_file_is_refused_before_it_takes_the_memory(
    data, tmp_path, monkeypatch, suffix, place, filling, message
):
    monkeypatch.setattr(bounded, "MAX_MEMORY", 16 << 20)
    monkeypatch.setattr(records, "MAX_STEPS", 1000)
    path = tmp_path / f"match{suffix}"
    plain = records.unpack(export_hlt(records.decode(data)) if suffix == ".hlt" else data, "")
    path.write_bytes(plain)
    arena.load(path)
    path.write_bytes(zstandard.compress(swollen(plain, place, filling)))
    monkeypatch.setattr(records, "MAX_BYTES", 4 << 20)
    tracemalloc.start()
    try:
        with pytest.raises(
            UsageError, match=f"match{suffix} (has|would take) more than the limit of .*{message}"
        ):
            arena.load(path)
        assert tracemalloc.get_traced_memory()[1] < 16 << 20
    finally:
        tracemalloc.stop()


def test_an_f_log_is_passed_on_as_its_text_and_one_that_swells_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "_PIECE", 3)
    monkeypatch.setattr(feed, "MAX_FLOG_BYTES", 100)
    (path := tmp_path / "f.json").write_bytes('[{"msg": "é😀\\""},\r\n{"msg": "😀'.encode()[:-1])
    assert msgspec.json.decode(feed.read_flog(path).text) == path.read_bytes().decode(errors="replace")
    path.write_bytes(bytes(100))
    with pytest.raises(UsageError, match="not an f-log"):
        feed.read_flog(path)


@given(
    position=st.integers(0, 10**6),
    text=st.sampled_from([b"", b"0", b"-1", b"99", b"null", b'"', b"[]", b"\xff"]),
)
def test_an_edited_record_is_refused_or_judged_without_a_crash(data, position, text):
    plain = zstandard.decompress(data)
    position %= len(plain)
    try:
        verdict = arena.verify(records.decode(plain[:position] + text + plain[position + 1 :]))
    except UsageError as error:
        verdict = str(error)
    assert verdict is None or len(verdict) > 10


def test_verify_says_where_a_record_differs(data):
    assert arena.verify(records.decode(data)) is None
    record = records.decode(data)
    record.steps[0].replies[0].text = ""
    assert arena.verify(record).startswith("on turn 1: changes.")
    record = records.decode(data)
    record.result.players[1].score += 1
    assert "players[1].score" in arena.verify(record)
    record = records.decode(data)
    record.steps.pop()
    assert "the game goes on" in arena.verify(record)
    record.rules_version = 0
    with pytest.raises(UsageError, match="version 0 of the halite rules"):
        arena.verify(record)


def test_files_never_overwrite_one_another(tmp_path):
    paths = [write_new(tmp_path / "new" / "match.arena", content) for content in (b"a", b"b", b"c")]
    assert [path.read_bytes() for path in paths] == [b"a", b"b", b"c"]
    assert sorted(tmp_path.glob("new/*")) == sorted(paths)


def test_an_output_may_be_a_link_or_a_pipe(tmp_path):
    (tmp_path / "link").symlink_to("target")
    write_atomic(tmp_path / "link", b"a")
    assert (tmp_path / "target").read_bytes() == b"a"
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomic(pipe, b"b")
        assert reader.read() == b"b" and stat.S_ISFIFO(pipe.stat().st_mode)


def test_a_failed_write_names_the_file_and_leaves_nothing(tmp_path):
    with files_limited_to(10), pytest.raises(OSError) as failure:
        write_atomic(tmp_path / "report.json", bytes(100))
    assert failure.value.filename == str(tmp_path / "report.json")
    assert not list(tmp_path.iterdir())


def test_a_record_that_leaves_the_rules_is_not_played_on(data):
    record = records.decode(data)
    record.steps[2].replies.pop()
    with pytest.raises(UsageError, match="leaves the rules on turn 3"):
        list(resimulate(restart(record), record))
    game = find_game("halite")
    with Referee(game) as referee, pytest.raises(UsageError, match="leaves the rules on turn 3"):
        referee.play(["@idle"] * 2, 1, parse_options(game, record.options), resume=(record, 9))


def test_scenes_are_patched():
    scene = {"a": {"b": 1, "c": 2}, "d": [1], "private": {"0": {"x": 1}, "1": {"x": 2}}}
    assert patched(scene, {"a": {"b": None}, "d": [2], "private": None}) == {"a": {"c": 2}, "d": [2]}


SCENES = st.recursive(
    st.dictionaries(st.sampled_from("abc"), st.integers(0, 2) | st.lists(st.integers(0, 1), max_size=1)),
    lambda inner: st.dictionaries(st.sampled_from("abc"), inner | st.integers(0, 2)),
    max_leaves=6,
)


@given(SCENES, SCENES)
def test_a_difference_patches_one_scene_into_the_other(old, new):
    assert patched(old, difference(old, new)) == new
    assert (difference(old, new) == {}) == (old == new)


STDERR = (
    b'hello\n@arena {"at": [1, 2], "text": "here", "color": "#f00"}\n@arena {"metric": "depth", "value": 2}\n'
    b'@arena {"metric": "depth", "value": 4}\n@arena {"color": "url(x)"}\n@arena {broken\nbye'
)


@pytest.mark.parametrize("size", [len(STDERR), 1])
def test_annotations_are_taken_out_of_stderr(size):
    remarks, reply = StderrLog(), Reply(0, "", 0)
    for start in range(0, len(STDERR), size):
        remarks.feed(STDERR[start : start + size])
    remarks.attach(reply, 7)
    assert reply.notes == [Note((1, 2), "here", "#f00")]
    assert (reply.metrics, remarks.metrics()) == ({"depth": 4}, {"depth": Metric(3, 4, [(7, 4)])})
    assert reply.stderr == remarks.text() == 'hello\n@arena {"color": "url(x)"}\n@arena {broken\nbye'


def test_a_turn_keeps_the_end_of_its_text_and_a_fault_more_of_it_whatever_came_before():
    log = StderrLog()
    for turn in range(200):
        log.feed(b"x" * 5000 + b"the end")
        log.attach(reply := Reply(0, "", 0), turn)
        kept = "x" * 2041 + "the end" if turn < 128 else ""
        assert reply.stderr == f"[... {5007 - len(kept):,} bytes left out ...]\n{kept}"
    log.feed(b"x" * 5000 + b"the cause")
    log.attach(reply := Reply(0, None, 0, Fault("crash", 200, "")), 200)
    assert reply.stderr == "x" * 5000 + "the cause"


def test_annotations_are_bounded():
    remarks, kept = StderrLog(), 0
    for turn in range(60):
        remarks.feed(b"".join(b'@arena {"metric": "m%d", "value": 1}\n' % n for n in range(turn, turn + 40)))
        remarks.feed((b'@arena {"text": "%s"}\n' % (b"x" * 1000)) * 100)
        remarks.attach(reply := Reply(0, "", 0), 1)
        assert len(reply.notes) < 66 and all(len(note.text) == 200 for note in reply.notes)
        assert len(reply.notes) + reply.notes_left_out == 100
        kept += len(reply.notes)
    assert 2000 < kept < 2100
    assert len(remarks.metrics()) == 32


def test_export_tells_a_folder_from_a_file(cli, data, tmp_path):
    both = [write_new(tmp_path / name, data) for name in ("a.arena", "b.arena")]
    assert cli("export", both[0], "-o", f"{tmp_path}/one/").returncode == 0
    assert cli("export", *both, "-o", tmp_path / "two").returncode == 0
    written = sorted(str(path.relative_to(tmp_path)) for path in tmp_path.glob("*/*.json"))
    assert written == ["one/a.json", "two/a.json", "two/b.json"]
    done = cli("export", *both, "-o", tmp_path / "one/a.json")
    assert (done.returncode, "name a folder" in done.stderr) == (2, True)
    lines = cli("export", *both, "-o", "-").stdout.splitlines()
    assert [msgspec.json.decode(line)["result"]["turns"] for line in lines] == [12, 12]


def test_verify_says_how_to_check_a_file():
    with pytest.raises(UsageError, match=r"arena\.load"):
        arena.verify("match.arena")
