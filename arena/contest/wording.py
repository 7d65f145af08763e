"""Says in plain words why msgspec refused a value, since the message reaches people through forms."""

import re

import msgspec

_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a JSON object",
    "datetime": "a date and time",
    "null": "null",
}
_PHRASES = {
    r"Expected `(?:int|float)` >= (\S+?)(?:\.0)?": r"must be at least \1",
    r"Expected `(?:int|float)` <= (\S+?)(?:\.0)?": r"must be at most \1",
    r"Expected `\w+` of length >= 1": "must not be empty",
    r"Expected `str` of length <= (\d+)": r"may have at most \1 characters",
    r"Expected `array` of length <= (\d+)": r"may have at most \1 items",
    r"Expected `str` matching regex .*": "must be a letter or digit, and up to 29 more or _ . -",
    r"(Invalid RFC3339|Expected `datetime` with).*": "must be a time such as 2030-05-01T18:00:00Z",
    r"Invalid enum value (.*)": r"cannot be \1",
    r"Object contains unknown field `(.*)`": r"has an unknown field, \1",
    r"Object missing required field `(.*)`": r"lacks \1",
    r".* out of range": "is too large",
}


def explain(error: msgspec.ValidationError, subject: str) -> str:
    """Such as "seats must be at least 2". `subject` names the whole value, for a fault in no one field."""
    message, _, path = str(error).partition(" - at `$")
    if field := re.match(r"\.(\w+)", path):
        subject = field[1].replace("_", " ")
    if kinds := re.fullmatch(r"Expected `(.*)`, got `.*`", message):
        return f"{subject} must be {' or '.join(_KINDS.get(kind, kind) for kind in kinds[1].split(' | '))}"
    for pattern, phrase in _PHRASES.items():
        if found := re.fullmatch(pattern, message, re.DOTALL):
            return f"{subject} {found.expand(phrase)}"
    return f"{subject} is wrong: {message}"
