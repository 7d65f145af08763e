"""Text from a bot or a user, made safe to show."""


def printable(text: str, keep: str = "") -> str:
    """The text with control characters, escape codes among them, spelled out. Those in `keep` stay."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else c.encode("unicode_escape").decode() for c in text)


def excerpt(text: str | bytes, limit: int = 120) -> str:
    """The start of the text, in quotes, for a message."""
    start = text[:limit] if isinstance(text, str) else text[:limit].decode(errors="backslashreplace")
    return f"'{printable(start)}{'...' if len(text) > limit else ''}'"


def counted(count: int, one: str, many: str = "") -> str:
    """Such as `1 seed` or `1,200 seeds`. `many` is the plural, where an `s` does not make it."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
