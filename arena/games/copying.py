"""Copying and pickling players whose base class is compiled.

Left to itself, such a class drops the attributes that a subclass in Python has set.
"""

from typing import Any


def attributes_of(player: object) -> dict[str, Any]:
    native = [name for name in getattr(player, "__mypyc_attrs__", ()) if not name.startswith("__")]
    attributes = {name: getattr(player, name) for name in native if hasattr(player, name)}
    return attributes | dict(getattr(player, "__dict__", {}))


def restore_attributes(player: object, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(player, name, value)
