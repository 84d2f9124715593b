"""The names that we use from `typing`, without its cost. Import them from here.

`typing` is slow to load, and compiles the annotation of every field of every record. Together
that is an eighth of a run. A type checker sees the real names, and a run gets plain stand-ins.
"""

from collections import namedtuple
from types import GenericAlias

__all__ = ["TYPE_CHECKING", "Any", "Generic", "NamedTuple", "TypeVar"]

TYPE_CHECKING = False  # type checkers take this name as true

if TYPE_CHECKING:
    from typing import Any, Generic, NamedTuple, TypeVar
else:
    Any = object
    TypeVar = str

    class Generic:
        __class_getitem__ = classmethod(GenericAlias)

    class _RecordMaker(type):
        def __new__(cls, name, bases, body):
            """Turn a class statement into a `collections.namedtuple` with the same methods."""
            written = type(name, (), body)
            fields = list(written.__annotations__)
            defaults = [body[field] for field in fields if field in body]
            record = namedtuple(name, fields, defaults=defaults)
            for key in body.keys() - fields - {"__qualname__"}:
                setattr(record, key, body[key])
            return record

    NamedTuple = type.__new__(_RecordMaker, "NamedTuple", (), {})
