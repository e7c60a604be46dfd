"""Live objects that a run's hooks and tools share."""

from typing import Self, TypeVar

T = TypeVar("T")


class Dependencies:
    """Objects found by their exact type, or by name. They are never copied or serialized."""

    def __init__(self) -> None:
        self._values: dict[str, object] = {}
        self._current_names: dict[type, str] = {}

    def insert(self, value: object) -> None:
        """Store `value` under its type's full name."""
        kind = type(value)
        self.insert_named(f"{kind.__module__}.{kind.__qualname__}", value)

    def insert_named(self, name: str, value: object) -> None:
        """Store or replace `name`, and make it the one that `get` finds for this type."""
        self._values[name] = value
        self._current_names[type(value)] = name

    def get(self, kind: type[T]) -> T | None:
        name = self._current_names.get(kind)
        return None if name is None else self.get_named(kind, name)

    def get_named(self, kind: type[T], name: str) -> T | None:
        value = self._values.get(name)
        return value if type(value) is kind else None

    def keys(self) -> list[str]:
        return sorted(self._values)

    def is_empty(self) -> bool:
        return not self._values

    def copy(self) -> Self:
        """A separate store of the same objects."""
        other = type(self)()
        other._values = dict(self._values)
        other._current_names = dict(self._current_names)
        return other

    def __repr__(self) -> str:
        # Dependencies often hold credentials.
        return f"Dependencies(keys={self.keys()})"
