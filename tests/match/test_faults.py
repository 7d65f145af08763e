"""Each misbehaviour, by a real subprocess, beside a bot that must come to no harm."""

import sys

import pytest

import arena
from arena.errors import UsageError
from arena.games.interface import Clock
from arena.process.child import Failure
from arena.process.launch import Launch, failure_to_start
from arena.process.limits import Limits
from tests.match.bots import play, script

ON_TURN_3 = {
    "raises": ("raise KeyError('oops')", "crash", "exited with status 1"),
    "exits": ("sys.exit()", "crash", "exited with status 0"),
    "is killed": ("os.kill(os.getpid(), signal.SIGSEGV)", "crash", "signal 11"),
    "closes stdout": ("os.close(1); time.sleep(30)", "crash", "closed its stdout"),
    "leaves a child with its stdout": ("subprocess.Popen(['sleep', '30']); os._exit(4)", "crash", "status 4"),
    "kills its parent": ("os.kill(os.getppid(), 9); time.sleep(30)", "crash", "parent process"),
    "dies in mid-line": ("os.write(1, b'12'); os._exit(0)", "crash", "'12' without a newline"),
    "writes garbage": (r"say('\x1b[2J what')", "protocol", r"'\x1b[2J what'"),
    "writes invalid UTF-8": (r"os.write(1, b'\xff\xfe\n'); read()", "protocol", r"\xff\xfe"),
    "writes an endless line": ("[os.write(1, b'7' * 65536) for _ in range(999)]", "protocol", "over 1 MiB"),
    "floods lines": (
        r"[os.write(1, b'1\n' * 32768) for _ in range(999)]",
        "protocol",
        "ahead of their turns",
    ),
    "breaks a rule": ("say(5000)", "illegal", "'5000'"),
}


def assert_only_first_faulted(played, kind, turn, detail):
    culprit, bystander = played.result.players
    assert (culprit.fault.kind, culprit.fault.turn) == (kind, turn)
    assert detail in culprit.fault.detail
    assert detail in played.logs[0]
    assert (bystander.fault, bystander.rank, culprit.rank) == (None, 1, 2)
    assert played.result.turns == 5


@pytest.mark.parametrize("habit", ON_TURN_3)
def test_a_misbehaviour_is_that_bots_fault_alone(tmp_path, habit):
    code, kind, detail = ON_TURN_3[habit]
    culprit = script(tmp_path, start="print('last words', file=sys.stderr)", turn=f"if turn == 3: {code}")
    played = play([culprit, script(tmp_path)])
    assert_only_first_faulted(played, kind, 3, detail)
    assert "last words" in played.logs[0]


@pytest.mark.parametrize(
    ("code", "detail"),
    [
        ("time.sleep(60)", "no reply within 0.3 s"),
        ("os.write(1, b'4'); time.sleep(60)", "'4' without a newline"),
    ],
)
def test_silence_is_a_timeout(tmp_path, code, detail):
    played = play([script(tmp_path, turn=f"if turn == 2: {code}"), "@thrifty"], Clock(0.3, 60))
    assert_only_first_faulted(played, "timeout", 2, detail)
    assert played.result.players[0].time_ms.max == 300


def test_start_up_has_its_own_limit(tmp_path):
    slow = script(tmp_path, start="time.sleep(1)")
    assert play([slow, "@thrifty"], Clock(0.5, 60)).result.players[0].fault is None
    played = play([script(tmp_path, start="time.sleep(60)"), "@thrifty"], Clock(60, 0.2))
    assert_only_first_faulted(played, "timeout", 0, "before it sent its name")


def test_a_bot_that_never_reads_cannot_block_the_arena():
    played = play(["yes 0 | head -9000; sleep 60", "@thrifty"], Clock(0.5, 60), turns=20_000)
    fault = played.result.players[0].fault
    assert fault.kind == "timeout"
    assert "stopped reading" in fault.detail


def test_a_few_lines_ahead_are_used_one_a_turn():
    played = play([r"printf 'early\r\n1\r\n2\n3\n4\n5\n'; cat >/dev/null", "@thrifty"])
    assert [step.replies[0].text for step in played.record.steps] == list("12345")
    assert (played.result.players[0].name, played.result.players[0].fault) == ("early", None)


@pytest.mark.parametrize(
    "code",
    [
        "hoard = b'x' * (200 << 20); time.sleep(60)",
        "[os.fork() or (os.setsid(), b'x' * (40 << 20), time.sleep(60)) for _ in range(4)]; time.sleep(60)",
    ],
)
def test_memory_is_limited_over_the_whole_tree(tmp_path, code):
    played = play([script(tmp_path, turn=f"if turn == 3: {code}"), script(tmp_path)], limits=Limits(100))
    assert_only_first_faulted(played, "memory", 3, "over the limit")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells shared pages apart")
def test_address_space_and_shared_pages_are_not_memory(tmp_path):
    start = """
import mmap
reserved = mmap.mmap(-1, 2 << 30)
hoard = b'x' * (50 << 20)
for _ in range(3):
    os.fork() or (time.sleep(60), os._exit(0))
"""
    played = play([script(tmp_path, start=start, turn="time.sleep(0.05)"), "@thrifty"], limits=Limits(100))
    assert played.result.players[0].fault is None


def test_padded_replies_cannot_fill_the_arenas_memory(monkeypatch):
    """A vertical tab is white space to the game, and six bytes in the record."""
    monkeypatch.setattr("arena.match.seat.MAX_LONG_REPLY_BYTES_A_MATCH", 70_000)
    padder = r"""python -c 'print("name", *["\v" * 5000] * 5, sep="\n")'; cat >/dev/null"""
    fault = arena.run([padder], turn_limit=5, turn_timeout=None, init_timeout=None).players[0].fault
    assert (fault.kind, fault.turn) == ("protocol", 3) and "came to over" in fault.detail


def test_ordinary_replies_never_add_up_to_a_fault(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.match.seat.MAX_LONG_REPLY_BYTES_A_MATCH", 2)
    assert play([script(tmp_path), "@thrifty"]).result.players[0].fault is None


def test_a_bot_that_floods_stderr_plays_on(tmp_path):
    flooder = script(
        tmp_path,
        start="os.write(2, b'first')",
        turn="sys.stderr.write('noise ' * 1_000_000)",
        finish="sys.stderr.write('last')",
    )
    played = play([flooder, script(tmp_path)])
    assert [player.fault for player in played.result.players] == [None, None]
    kept = played.record.stderr[0]
    assert kept.startswith("first") and kept.endswith("last") and "left out" in kept
    assert len(kept) < 33_000


@pytest.mark.parametrize(
    ("content", "mode", "command", "cause"),
    [
        (None, 0, "./bot", "not found"),
        (None, 0, "./bot --flag", "not found"),
        (None, 0, "no-such-program-anywhere", "not found"),
        (None, 0, "python missing.py", "missing.py was not found"),
        (None, 0, "python -u missing.py --fast", "missing.py was not found"),
        (None, 0, "python -m missing", "missing was not found"),
        (None, 0, "cd . && python missing", "missing was not found"),
        (None, 0, "cd missing && ./bot", "missing was not found"),
        (b"x = 1\nprint(x)\n", 0o755, "./bot", "no #! line"),
        (b"\xef\xbb\xbf#!/usr/bin/env python3\nprint(1)\n", 0o755, "./bot", "byte order mark before"),
        (b"MZ\x90\x00\x03(\x00\n", 0o755, "./bot", "not a program for this system"),
        (b"#!/bin/sh\n", 0o755, "bot --flag", r"write \./bot"),
        (None, 0, "./bot 'unclosed", "yntax error"),
        (b"#!/bin/sh\n", 0o644, "./bot", "not executable"),
        (b"#!/bin/sh\n", 0o644, "./bot --flag", "not executable"),
        (b"#!/no/such/python\n", 0o755, "./bot", "bad interpreter"),
        (b"#!/no/such/python\n", 0o755, "./bot --flag", "bad interpreter"),
        (b"#!/usr/bin/env no-such-python\n", 0o755, "./bot", "bad interpreter"),
        (b"#!/bin/sh\r\n", 0o755, "./bot", "CRLF"),
    ],
)
def test_a_mistyped_command_names_its_cause(tmp_path, monkeypatch, content, mode, command, cause):
    monkeypatch.chdir(tmp_path)
    if content:
        (tmp_path / "bot").write_bytes(content)
        (tmp_path / "bot").chmod(mode)
    with pytest.raises(UsageError, match=cause):
        play([command, "@thrifty"], must_start=True)


def test_a_bot_that_cannot_start_may_simply_lose():
    assert_only_first_faulted(play(["./no-such-bot", "@thrifty"]), "launch", 0, "not found")


def test_a_file_that_the_bot_itself_misses_is_a_crash(tmp_path):
    bot = script(tmp_path, start="open('weights.bin')") + " 2 file"
    assert_only_first_faulted(play([bot, "@thrifty"], must_start=True), "crash", 0, "status 1")


def test_a_program_that_the_sandbox_hides_points_to_the_flag():
    launch = Launch((sys.executable, "bot.py"), "/")
    stderr = f"sandbox: 1: exec: {sys.executable}: not found"
    assert "--runtime" in failure_to_start(launch, Failure("crash", ""), 127, stderr)
