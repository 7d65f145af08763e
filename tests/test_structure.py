"""Rules for the shape of `arena/`, beside the layers in pyproject.toml."""

import ast
import graphlib
import re
from pathlib import Path

import grimp

from arena.games.registry import game_names, replay_suffixes

PACKAGE = Path(__file__).resolve().parent.parent / "arena"


def test_no_file_imports_itself_by_way_of_others():
    """Imports inside functions, and those for type checkers only, count too."""
    graph = grimp.build_graph("arena", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(imports) > 100
    graphlib.TopologicalSorter(imports).prepare()  # its error names the circle


def test_only_a_games_own_folders_know_its_name_or_its_files():
    """Help and docstrings may give a game as an example, but no code may single one out."""
    names = {"catan", "graphwar", "halite"} & set(game_names())
    suffixes = "|".join(map(re.escape, replay_suffixes()))
    telling = re.compile(rf"{'|'.join(names)}|\S*({suffixes})\S*|arena\.\w+\.({'|'.join(names)})\b\S*")
    found = {
        (str(path.relative_to(PACKAGE)), text)
        for path in PACKAGE.rglob("*.py")
        if not names & set(path.relative_to(PACKAGE).parts)
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant | ast.ImportFrom)
        and isinstance(text := node.value if isinstance(node, ast.Constant) else node.module, str)
        and telling.fullmatch(text)
    }
    assert found == {("games/registry.py", "halite")}  # the default of --game
