"""`typing.NamedTuple`, but quick to define. Type checkers see the real thing.

Defining a named tuple compiles code, and `ctxline check` would spend a fifth of its time on that.
"""

from typing import TYPE_CHECKING

__all__ = ["Record"]

if TYPE_CHECKING:
    from typing import NamedTuple as Record
else:
    from collections import _tuplegetter

    _new_tuple = tuple.__new__

    class _RecordType(type):
        def __new__(cls, name, bases, namespace):
            fields = tuple(namespace.get("__annotations__", ()))
            if bases != (tuple,) and not fields:
                raise TypeError(f"{name} needs a field, and `from __future__ import annotations`")
            defaults = {field: namespace[field] for field in fields if field in namespace}
            namespace |= {field: _tuplegetter(index, None) for index, field in enumerate(fields)}
            namespace |= {"_fields": fields, "__match_args__": fields, "__slots__": ()}
            namespace["__new__"] = _constructor(fields, defaults)
            return super().__new__(cls, name, bases, namespace)

    def _constructor(fields, defaults):
        size, last_values = len(fields), tuple(defaults.values())
        required = size - len(defaults)

        def construct(cls, /, *values, **named):
            given = len(values)
            if not named and required <= given <= size:
                return _new_tuple(cls, values + last_values[given - required :])
            rest, known = fields[given:], defaults | named
            if given > size or not named.keys() <= set(rest) <= known.keys():
                raise TypeError(f"{cls.__name__} takes the fields {', '.join(fields)}")
            return _new_tuple(cls, (*values, *[known[field] for field in rest]))

        return construct

    class Record(tuple, metaclass=_RecordType):
        @classmethod
        def _make(cls, values):
            return cls(*values)

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def _replace(self, /, **changes):
            values = _new_tuple(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise TypeError(f"{type(self).__name__} has no field {next(iter(changes))}")
            return values

        def __getnewargs__(self):
            return tuple(self)

        def __repr__(self):
            fields = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
            return f"{type(self).__name__}({fields})"
