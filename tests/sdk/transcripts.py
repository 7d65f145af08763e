"""What one seat received in real matches, and what every SDK's reporter bot must make of it.

In `transcripts/GAME.txt`, `<<` marks the input, `>>` a reply, `==` a line of the log and `!!` an annotation.
After a change to the reporters, `python -m tests.sdk.transcripts` writes the last three anew from Python's.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
GAMES = sorted(path.stem for path in HERE.glob("transcripts/*.txt"))
NUMBER = re.compile(r"-?[\d.]+(e[-+]?\d+)?", re.IGNORECASE)
COMMAND = re.compile(r"g|m \d+ [nsewo]|c \d+")


def marked(game, mark):
    lines = (HERE / f"transcripts/{game}.txt").read_text(encoding="utf-8").splitlines()
    return [line[3:] for line in lines if line.startswith(mark)]


def as_input(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def expected(game):
    return {mark: marked(game, mark) for mark in (">>", "==", "!!")}


def plain(line):
    """Languages space a line and spell a number differently."""
    words = line.replace(";", " ;").split()
    return " ".join(str(shortest(word)) if NUMBER.fullmatch(word) else word for word in words)


def shortest(number):
    return float(number) if float(number) % 1 else int(float(number))


def observed(done, folder):
    """A finished reporter's output, in the form that the transcripts have."""
    replies = done.stdout.decode().splitlines()
    [log] = folder.glob("bot-*.log")
    annotations = re.findall(r"^@arena (.*)$", done.stderr.decode(), re.MULTILINE)
    return {
        ">>": [
            " ".join(sorted(COMMAND.findall(r))) if not COMMAND.sub("", r).strip() else plain(r)
            for r in replies
        ],
        "==": [plain(line) for line in log.read_text().splitlines() if line != "stray"],
        "!!": [json.dumps(json.loads(line, parse_float=shortest), sort_keys=True) for line in annotations],
    }


def rewrite(game):
    lines = marked(game, "<<")
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, HERE.resolve() / "reporters/python/bot.py", game]
        done = subprocess.run(command, input=as_input(lines), cwd=folder, capture_output=True, check=True)
        parts = {"<<": lines, **observed(done, Path(folder))}
    text = "".join(f"{mark} {line}\n" for mark, lines in parts.items() for line in lines)
    (HERE / f"transcripts/{game}.txt").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for game in GAMES:
        rewrite(game)
