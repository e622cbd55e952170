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
