"""The cheapest immutable record in Python, for those that a search builds at every board."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, dataclass_transform

if TYPE_CHECKING:
    # mypy cannot follow a recursive NamedTuple through a pipeline, so it sees a frozen class.
    @dataclass_transform(frozen_default=True)
    class Record: ...

else:
    Record = NamedTuple

R = TypeVar("R")

make: Callable[[type[R], tuple[Any, ...]], R] = tuple.__new__  # type: ignore[assignment]
"""`make(Tree, (a, b))` is `Tree(a, b)` in half the time."""


def opaque(record: type[R]) -> type[R]:
    """Hide the tuple: compare by identity, and make `for child in tree` an error."""
    for name in "__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__hash__":
        setattr(record, name, getattr(object, name))
    for name, method in ("__iter__", None), ("__getnewargs__", lambda self: self[:]):
        setattr(record, name, method)
    return record
