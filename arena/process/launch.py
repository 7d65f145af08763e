"""What to execute for a command, and why it could not be."""

import os
import re
import shlex
import shutil
import sys
from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from arena.process.child import Failure
from arena.text import excerpt

SHELL = "/bin/sh"
SHELL_SYNTAX = re.compile(r"[;&|<>()$`\\*?\[~#{!\n]")
SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".jar", ".sh", ".rb", ".pl", ".lua", ".dll")
NOT_EXECUTABLE, NOT_FOUND = 126, 127  # the statuses that POSIX gives a shell
_NATIVE_MAGIC = (b"\x7fELF",) if sys.platform == "linux" else (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_NOT_THERE = re.compile(
    r"(can't|cannot|could not) (open|find|cd)|no such file|no module named|unable to access", re.IGNORECASE
)


class Launch(Struct, frozen=True):
    """How to start a bot. `argv[0]` is a path, `env` adds to the arena's, and `folder` has the bot's files.

    A `debugged` bot gets the arena's stdin as descriptor 3, and any of the user's debuggers may attach to it.
    """

    argv: tuple[str, ...]
    cwd: str
    env: dict[str, str] = {}
    folder: str | None = None
    confined: bool = False
    debugged: bool = False


def _is_off_limits(launch: Launch, word: str) -> bool:
    """What is said of a confined bot's command must tell its author nothing of the files around it."""
    return launch.confined and _leads_out(Path(launch.cwd, word), launch.folder or launch.cwd)


def _leads_out(path: Path, folder: str) -> bool:
    return ".." in path.parts or not path.is_relative_to(folder)


def shell_argv(command: str, cwd: str, env: dict[str, str], *, confined: bool = False) -> tuple[str, ...]:
    """What `sh -c` would run. A plain command skips the shell, which would hide a closed stdout."""
    words = [] if SHELL_SYNTAX.search(command) else words_of(command)
    if words and "=" not in words[0]:
        if confined and _leads_out(Path(cwd, words[0]), cwd):  # the sandbox will tell whether it is there
            return (os.path.join(cwd, words[0]), *words[1:])
        program = shutil.which(
            os.path.join(cwd, words[0]) if "/" in words[0] else words[0], path=env.get("PATH")
        )
        if program and os.path.isabs(program):
            return (program, *words[1:])
    return (SHELL, "-c", command)


def words_of(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return []


def obstacle(program: Path) -> str | None:
    """Why this file cannot be executed, if that can be told without trying."""
    if not os.path.exists(program):
        return f"{program} was not found"
    if program.is_dir():
        return f"{program} is a folder without a bot.toml"
    if not os.access(program, os.X_OK):
        return f"{program} is not executable: run chmod +x on it, or put its interpreter in front"
    if not os.access(program, os.R_OK):
        return None
    with program.open("rb") as file:
        first_line = file.readline(256)
    if not first_line.startswith(b"#!"):
        return None
    if first_line.endswith(b"\r\n"):
        return f"{program} has a bad interpreter: its #! line ends in CRLF; save it with LF line endings"
    words = os.fsdecode(first_line[2:]).split() or [""]
    named = words[1] if words[0].endswith("/env") and words[1:] and words[1][0] != "-" else words[0]
    return None if shutil.which(named) else f"{program} has a bad interpreter: {named} was not found"


def failure_to_start(launch: Launch, failure: Failure, status: int | None, stderr: str) -> str | None:
    """Why a bot that ended before it sent its name never ran; None if it ran and crashed."""
    if failure.kind == "launch":
        status, stderr = NOT_FOUND, failure.detail
    elif failure.kind != "crash":
        return None
    words = words_of(launch.argv[2]) if launch.argv[:2] == (SHELL, "-c") else launch.argv
    last_line = stderr.strip().rpartition("\n")[2]
    last_words = excerpt(last_line, 300) if last_line else f"exit status {status}"
    if last_line.startswith("sandbox: ") and status == NOT_FOUND:  # the name that the sandbox's shell has
        last_words += "; the sandbox shows a program outside the bot's folder only with --runtime DIR"
    can_look = words and "=" not in words[0] and not _is_off_limits(launch, words[0])
    program = Path(launch.cwd, words[0]) if can_look else None
    if status in (NOT_EXECUTABLE, NOT_FOUND):
        if program and "/" in words[0]:
            return obstacle(program) or _left_to_the_shell(program) or last_words
        if program and os.path.exists(program) and not shutil.which(words[0]):
            return obstacle(program) or f"{words[0]} was not found on PATH: write ./{words[0]}"
        return last_words
    if status == 2 and "syntax error" in last_line.lower():
        if cause := program and _left_to_the_shell(program):
            return cause
        if launch.argv[0] == SHELL:
            return last_words
    return _missing_argument(words[1:], launch, stderr)


def _left_to_the_shell(program: Path) -> str | None:
    """What the kernel cannot execute is run as a shell script, and fails in words that do not say so."""
    if not (os.path.isfile(program) and os.access(program, os.R_OK)):
        return None
    with program.open("rb") as file:
        head = file.read(256)
    if head.startswith((b"#!", *_NATIVE_MAGIC)):
        return None
    if head.startswith(BOM_UTF8 + b"#!"):
        return f"{program} has a byte order mark before its #! line: save it as UTF-8 without a BOM"
    if b"\0" in head:
        return f"{program} is not a program for this system: build it here"
    return f"{program} has no #! line, and failed as a shell script: add one, or put its interpreter in front"


def _missing_argument(words: Sequence[str], launch: Launch, stderr: str) -> str | None:
    """A script, module, class or folder that the command names, and that its interpreter could not find."""
    complaints = "\n".join(filter(_NOT_THERE.search, stderr.splitlines()))
    for word in words:
        name = os.path.basename(word.rstrip("/;"))
        named = name and re.search(rf"[ /'\"]{re.escape(name)}(['\":]| \(|$)", complaints, re.MULTILINE)
        if named and (_is_off_limits(launch, word) or not os.path.exists(os.path.join(launch.cwd, word))):
            return f"{word} was not found"
    return None
