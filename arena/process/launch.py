"""What to execute for a command, and why it could not be."""

import os
import re
import shlex
import shutil
from pathlib import Path

from msgspec import Struct

from arena.process.child import Failure
from arena.text import excerpt

SHELL = "/bin/sh"
SHELL_SYNTAX = re.compile(r"[;&|<>()$`\\*?\[~#{!\n]")
SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".jar", ".sh", ".rb", ".pl", ".lua", ".dll")
NOT_EXECUTABLE, NOT_FOUND = 126, 127  # the statuses that POSIX gives a shell


class Launch(Struct, frozen=True):
    """`argv[0]` is a path. `env` adds to the arena's environment. `folder` holds the bot's own files."""

    argv: tuple[str, ...]
    cwd: str
    env: dict[str, str] = {}
    folder: str | None = None
    confined: bool = False


def shell_argv(command: str, cwd: str, env: dict[str, str]) -> tuple[str, ...]:
    """What `sh -c` would run. A plain command skips the shell, which would hide a closed stdout."""
    words = [] if SHELL_SYNTAX.search(command) else words_of(command)
    if words and "=" not in words[0]:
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
    last_words = stderr.strip().rpartition("\n")[2]
    if status in (NOT_EXECUTABLE, NOT_FOUND):
        named = words and "/" in words[0] and "=" not in words[0]
        cause = obstacle(Path(launch.cwd, words[0])) if named else None
        return cause or (excerpt(last_words, 300) if last_words else f"exit status {status}")
    if launch.argv[0] == SHELL and status == 2 and "syntax error" in last_words.lower():
        return excerpt(last_words, 300)
    script = words[1] if len(words) > 1 and words[1] != "-jar" else words[-1] if words else ""
    missing = script.endswith(SCRIPT_SUFFIXES) and not os.path.exists(os.path.join(launch.cwd, script))
    return f"{script} was not found" if missing and Path(script).name in stderr else None
