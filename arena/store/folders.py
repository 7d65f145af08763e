"""Which files in a bot's folder are the bot."""

import re
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from arena.files import read_text
from arena.games.registry import replay_suffixes

_SOURCE_SUFFIX = re.compile(
    r"\.(c|cc|cpp|cs|cxx|go|h|hpp|hs|java|jl|[cm]?js|kt|lua|ml|php|py|rb|rs|sh|ts|zig)"
)
_NOT_SOURCES = GitIgnoreSpec.from_lines(["build/", "node_modules/", "site-packages/", "target/"])
# Hidden files hold secrets (.env, .ssh) and history (.git). The rest is what a run itself writes.
_NEVER = GitIgnoreSpec.from_lines([".*", "__pycache__/", "*.arena", "*.log", "*.sqlite", "*.sqlite-*"])

Rules = list[tuple[Path, GitIgnoreSpec]]


def source_files(home: Path) -> list[Path]:
    """Only program text: anything else might be a file that the bot writes as it plays."""
    files = _walk(home, [*_inherited_rules(home), (home, _NOT_SOURCES)])
    return sorted(path for path in files if _SOURCE_SUFFIX.fullmatch(path.suffix))


def own_files(home: Path) -> Iterator[Path]:
    """A folder's files, without those that are hidden, ignored or written by a run."""
    return _walk(home, _inherited_rules(home))


def _rules_in(folder: Path) -> Rules:
    path = folder / ".gitignore"
    return [(folder, GitIgnoreSpec.from_lines(read_text(path).splitlines()))] if path.is_file() else []


def _inherited_rules(home: Path) -> Rules:
    """Those of the folders between the repository's top and `home`."""
    rules: Rules = []
    for folder in (home, *home.parents):
        rules = (_rules_in(folder) if folder != home else []) + rules
        if (folder / ".git").exists():
            return rules
    return []


def _walk(folder: Path, rules: Rules) -> Iterator[Path]:
    """Links are left out: they could lead anywhere."""
    rules = rules + _rules_in(folder)
    for path in folder.iterdir():
        slash = "/" if path.is_dir() else ""
        verdicts = [
            spec.check_file(f"{path.relative_to(top)}{slash}").include for top, spec in reversed(rules)
        ]
        ignored = next((verdict for verdict in verdicts if verdict is not None), False)
        never = _NEVER.match_file(path.name + slash) or path.name.endswith(replay_suffixes())
        if ignored or never or path.is_symlink():
            continue
        if slash:
            yield from _walk(path, rules)
        elif path.is_file():
            yield path
