"""Writes `api.md` from the docstrings. Run it after changing one: `python docs/write_api.py`."""

import ast
import sys
import textwrap
from pathlib import Path
from pkgutil import resolve_name

import arena

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """# The Python API

This page lists what a Python program can call. It is generated from the docstrings by `docs/write_api.py`;
the other pages explain each part. For example:

```python
import arena

summary = arena.run_batch(["@miner", "@random"], games=4, width=16, height=16, turn_limit=50)
print([(bot.name, bot.wins) for bot in summary.bots])
```
"""
SECTIONS = {
    "Playing and reading matches": [f"arena:{name}" for name in sorted(arena._HOMES, key=str.lower)],
    "Keywords that they share": ["arena.match.config:MatchConfig.of", "arena.runner.settings:RunSettings"],
    "What they return": [
        *(f"arena.games.record:{name}" for name in ("PlayerResult", "Timing", "Metric", "Step", "Reply")),
        "arena.games.interface:Fault",
        "arena.stats.intervals:Estimate",
        "arena.tournament.summary:Summary",
        "arena.tournament.summary:BotResults",
        *(f"arena.tournament.leaderboard:{name}" for name in ("Leaderboard", "Rating")),
        "arena.tournament.comparison:Comparison",
        *(f"arena.tournament.tuning:{name}" for name in ("Tuning", "Trial")),
        "arena.store.database:Entry",
    ],
    "Halite III": ["arena.games.halite.player:Player", "arena.games.halite.forward:ForwardModel"],
    "Catan": [
        *(f"arena.games.catan:{name}" for name in ("Game", "View", "Player", "Action")),
        "arena.games.catan.library.position:Position",
    ],
    "Graphwar": [
        *(f"arena.games.graphwar:{name}" for name in ("Formula", "trace")),
        "arena.games.graphwar.player:Player",
    ],
    "A game with a wire of its own": [f"arena.games.interface:{name}" for name in ("Game", "Match", "Setup")],
}


def definition(name):
    """From the source, since a compiled class keeps no docstring."""
    found = resolve_name(name)
    package, *inner = found.__module__.split(".")
    path = Path(sys.modules[package].__file__).parent.joinpath(*inner)
    source = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    node = ast.parse(source.read_text(encoding="utf-8"))
    for part in getattr(found, "__qualname__", found.__name__).split("."):
        node = next(each for each in node.body if getattr(each, "name", None) == part)
    return node


def signature(function, name):
    arguments = ast.unparse(function.args).removeprefix("self").removeprefix("cls").removeprefix(", ")
    returns = f" -> {ast.unparse(function.returns)}" if function.returns else ""
    if any(ast.unparse(each).endswith("property") for each in function.decorator_list):
        return f"{name}:{returns[3:]}"
    return f"{name}({arguments}){returns}"


def outline(node, name):
    """The lines of a function's signature, or of a class's fields and public methods."""
    if isinstance(node, ast.FunctionDef):
        return [signature(node, name)]
    lines = []
    for member in node.body:
        if isinstance(member, ast.AnnAssign) and not member.target.id.startswith("_"):
            lines.append(ast.unparse(member))
        elif isinstance(member, ast.FunctionDef) and member.name == "__init__":
            lines.append(signature(member, name).removesuffix(" -> None"))
        elif isinstance(member, ast.FunctionDef) and not member.name.startswith("_"):
            lines.append(signature(member, member.name))
            lines += [f"    {line}" for line in (ast.get_docstring(member) or "").splitlines() if line]
    return lines


def entry(name):
    node, title = definition(name), name.replace(":", ".")
    wrapped = [
        textwrap.fill(line, 110, subsequent_indent=" " * 8, break_long_words=False)
        for line in outline(node, name.partition(":")[2])
    ]
    parts = [f"### `{title}`"]
    for paragraph in (ast.get_docstring(node) or "").split("\n\n"):
        is_laid_out = "  " in paragraph
        parts.append(f"```text\n{paragraph}\n```" if is_laid_out else paragraph)
    parts += ["```text\n" + "\n".join(wrapped) + "\n```"] if wrapped else []
    return "\n\n".join(filter(None, parts))


def page():
    sections = [f"## {title}\n\n" + "\n\n".join(map(entry, names)) for title, names in SECTIONS.items()]
    return "\n".join([INTRODUCTION, "\n\n".join(sections)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
