"""Flags that several commands share, declared once."""

import inspect
from functools import cache
from typing import Any, Self, dataclass_transform


@dataclass_transform(kw_only_default=True, frozen_default=True)
class FlagGroup:
    """Its annotated attributes are flags. A command takes them all by naming the class as a parameter's type.

    It is used like a frozen dataclass, but a dozen of those would add a tenth to `arena run`'s start-up.
    """

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)
        self.__post_init__()

    def __post_init__(self) -> None:
        """Raise `UsageError` for flags that do not go together."""

    @classmethod
    @cache
    def flags(cls) -> dict[str, inspect.Parameter]:
        return {
            name: inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=getattr(cls, name), annotation=hint
            )
            for group in reversed(cls.__mro__)
            for name, hint in inspect.get_annotations(group).items()
        }

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.flags()}

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**self.values(), **changes})

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.values() == self.values()
