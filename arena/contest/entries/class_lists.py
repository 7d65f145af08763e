"""Reads the names in a class list: one to a line, or a spreadsheet's columns under their headings."""

import csv
import io
import re
import string
from collections.abc import Iterator

from arena.contest import limits
from arena.contest.models import MAX_LABEL, clean_name
from arena.errors import UsageError
from arena.text import excerpt

# The headings that give a name, in order of preference. Those of one entry are joined.
_HEADINGS = (
    *[
        (word,)
        for word in ("entrant", "team", "teamname", "name", "names", "fullname", "student", "studentname")
    ],
    *[
        (first, last)
        for first in ("firstname", "givenname")
        for last in ("lastname", "surname", "familyname")
    ],
)
_DELIMITERS = "\t;,"
_MOST_TITLE_ROWS = 10
_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_FENCE = re.compile(r"\s*(```+|~~~+)\w*\s*")
_BULLET = re.compile(r"^[ \t]*[-*•][ \t]+")
_NUMBER = re.compile(r"^[ \t]*\d+[.)][ \t]+")


def read_names(data: bytes) -> list[str]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError("the list is not UTF-8 text: save it as CSV UTF-8, or paste the names") from None
    names: dict[str, tuple[int, str]] = {}
    for line, given in _entries(text):
        if re.search(r"[\r\n]", given.strip()):
            raise UsageError(f"the name that ends on line {line} spans lines: look for open quotes")
        try:
            name = clean_name(given)
        except UsageError as error:
            raise UsageError(f"line {line}: {error}") from None
        if not name.strip(f" {string.punctuation}"):
            raise UsageError(
                f"line {line}: {excerpt(name, 30)} is not a name: give only names, one to a line"
            )
        if len(name) > MAX_LABEL:
            raise UsageError(f"line {line}: {excerpt(name, 30)} is over {MAX_LABEL} characters long")
        if earlier := names.get(name.lower()):
            raise UsageError(f"lines {earlier[0]} and {line} both say {excerpt(name)}: tell them apart")
        names[name.lower()] = (line, name)
        if len(names) > limits.NAMES_A_LIST:
            raise UsageError(f"a list may have {limits.NAMES_A_LIST:,} names")
    if not names:
        raise UsageError("the list has no names")
    return [name for _, name in names.values()]


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """Each name as it is written, with the number of its line."""
    lines = ["\n" if _FENCE.fullmatch(line) else line for line in io.StringIO(text, newline=None)]
    for rows in (_rows(lines, delimiter) for delimiter in _DELIMITERS):
        for place, (_, cells) in enumerate(rows[:_MOST_TITLE_ROWS]):
            if len(cells) > 1 and (columns := _name_columns(cells)):
                for line, cells in rows[place + 1 :]:
                    yield line, " ".join(cells[column] for column in columns if column < len(cells))
                return
    readings = [_rows(_without_markers(lines), delimiter) for delimiter in _DELIMITERS]
    rows = next((rows for rows in readings if rows and len(rows[0][1]) > 1), readings[-1])
    has_heading = bool(rows and _name_columns(rows[0][1]))
    for line, cells in rows[has_heading:]:
        yield line, _sole_name(line, cells)


def _without_markers(lines: list[str]) -> list[str]:
    """The lines without a document's bullets or numbers. One number may belong to a name: "1. FC Köln"."""
    is_numbered = sum(bool(_NUMBER.match(line)) for line in lines) > 1
    return [(_NUMBER if is_numbered else _BULLET).sub("", line) for line in lines]


def _rows(lines: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
    """The rows that are not empty, each with the number of its last line."""
    reader = csv.reader(lines, delimiter=delimiter)
    try:
        return [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise UsageError(f"line {reader.line_num} is not CSV: {error}") from None


def _name_columns(cells: list[str]) -> list[int]:
    """If these cells are headings, the columns that make up a name."""
    headings = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    return next(([*map(headings.index, each)] for each in _HEADINGS if set(each) <= set(headings)), [])


def _sole_name(line: int, cells: list[str]) -> str:
    filled = [cell for cell in cells if cell.strip()]
    rest = [cell for cell in filled if not _ADDRESS.fullmatch(cell.strip())] or filled
    # A spreadsheet puts no space after its commas, so this is a name such as "Lovelace, Ada".
    if len(rest) == 1 or (len(rest) == 2 and rest[1].startswith(" ")):
        return ",".join(rest)
    raise UsageError(
        f"line {line} has several columns: put one name on each line, "
        "or add a first line that heads the right column with the word Name"
    )
