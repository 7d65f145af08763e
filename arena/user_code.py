"""Running a Python file that the user has named, from its text, so that every process runs the same one."""

import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from types import ModuleType
from typing import Any

from arena.errors import UsageError


def run_source(name: str, path: str, source: str, **names: Any) -> ModuleType:
    """A new module of that name, which starts out with `names`. An error says where in the file it arose."""
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(names, __file__=path)
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise UsageError(
            f"cannot load {path}{line_in(path, error)}: {type(error).__name__}: {error}"
        ) from None
    return module


def line_in(path: str, error: BaseException) -> str:
    """`, line 12`, for the last line of the file that an error passed through, if there is one."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    return f", line {lines[-1]}" if lines else ""


def defined_classes(module: ModuleType, base: type) -> dict[str, Any]:
    """The subclasses of `base` that a module itself defines, but for those whose names start with `_`."""
    return {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type)
        and issubclass(value, base)
        and value.__module__ == module.__name__
        and not name.startswith("_")
    }


def create_with(kind: type, arguments: Sequence[str]) -> Any:
    """An object of the class, from the arguments of `@ClassName:3:fast`. Numerals become numbers."""
    try:
        return kind(*map(_number_or_text, arguments))
    except (TypeError, ValueError) as error:
        raise UsageError(f"cannot create {kind.__name__}({', '.join(arguments)}): {error}") from None


def _number_or_text(argument: str) -> int | float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(argument)
    return argument
