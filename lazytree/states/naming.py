"""Names for games and positions that stay the same from one run of Python to the next."""

import dataclasses
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import attrs

from lazytree.errors import LazytreeError, SetupError
from lazytree.game import State, Turn
from lazytree.node import Node
from lazytree.validation import public_fields, state_fields


def position_name(value: object, *, classes: bool = False) -> str:
    """Name a state by the fields that decide its equality, or else by its `repr`.

    With `classes`, the name also has each field's class, and any field that the `repr` leaves out.

    >>> from games.nim import Board
    >>> position_name(Board((1, 2)))
    '((1,2),MAX)'
    """
    if isinstance(value, int | str | None):
        return repr(value)
    if isinstance(value, Enum):
        return f"{value.name}"
    name = _with_its_class if classes else position_name
    if isinstance(value, frozenset):  # its own order differs between runs
        return f"{{{','.join(sorted(map(name, value)))}}}"
    if (parts := _parts(value)) is not None:
        return f"({','.join(map(name, parts))})"
    if type(value).__repr__ is object.__repr__:
        raise LazytreeError(
            f"a table, a book or a record cannot name a {type(value).__name__}: "
            "make it a frozen attrs class or dataclass, or give it a repr that shows all of it"
        )
    return "".join([repr(value), *(_fields_outside_repr(value) if classes else ())])


@attrs.frozen
class Naming:
    """How a table, a book or a memory names the positions of its `game`.

    A file of version 1 has names without `classes`. It keeps them, because a name cannot be turned
    back into a state to be named again.
    """

    game: str
    classes: bool = True

    def __call__(self, state: object) -> str:
        name, kind = position_name(state, classes=self.classes), type(state).__qualname__
        return f"{kind}:{name}" if self.classes and not self.game.endswith(f".{kind}") else name


def game_name(state: object) -> str:
    """The state's module and class. A file that was run or loaded by path is named by its stem."""
    module = type(state).__module__
    if module == "__main__" or module.lower().endswith(".py"):
        module = Path(getattr(sys.modules.get(module), "__file__", module)).stem
    return f"{module}.{type(state).__qualname__}"


def place(node: Node[State]) -> str:
    """Say where a node is, for an error message."""
    return f"ply {node.ply}, position {node.state!r}"


def require_game(holder: object, game: str, state: object) -> None:
    """Refuse what was made for another game. `stones.Stones` is `docs.stones.Stones` too."""
    parts = zip(game.split(".")[::-1], game_name(state).split(".")[::-1], strict=False)
    if any(theirs != ours for theirs, ours in parts):
        raise LazytreeError(
            f"{holder} is for {game}, not {game_name(state)}: "
            "use it with that game, or make one for this"
        )


def require_one_position(one: object, other: object) -> None:
    """Refuse two states that are about to share an entry, unless they are the same position."""
    if one != other and (has_an_equality(one) or not _hold_the_same(one, other)):
        raise SetupError(
            f"different positions of {game_name(one)} look alike, as {one!r}: "
            "give each of its classes a repr that shows all of it, and make any stored file again"
        )
    for mine, theirs in _unlike_tuples(one, other):
        raise SetupError(
            f"{mine!r} equals {theirs!r}, as named tuples do, so {one!r} and {other!r} would be "
            "taken for one position: make them frozen attrs classes or dataclasses"
        )


def has_an_equality(value: object) -> bool:
    return type(value).__eq__ is not object.__eq__


def _with_its_class(value: object) -> str:
    name = position_name(value, classes=True)
    is_plain = isinstance(value, int | str | None | tuple | frozenset | float | bytes | Turn)
    return name if is_plain else f"{type(value).__qualname__}:{name}"


def _parts(value: object) -> tuple[object, ...] | None:
    kind: type = type(value)
    if fields := _compared_fields(kind):
        return tuple(getattr(value, field) for field in fields)
    return value if isinstance(value, tuple) else None


@cache
def _compared_fields(kind: type) -> list[str]:
    if attrs.has(kind):
        return [field.name for field in attrs.fields(kind) if field.eq]
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind) if field.compare]
    return []


def _hold_the_same(one: object, other: object) -> bool:
    """Compare field by field, skipping any that is None, which may be an empty cache."""
    mine, theirs = state_fields(one), state_fields(other)
    filled = (name for name in mine if mine[name] is not None and theirs.get(name) is not None)
    return all(repr(mine[name]) == repr(theirs[name]) for name in filled)


def _unlike_tuples(one: object, other: object) -> Iterator[tuple[object, object]]:
    """The pairs of parts that are named tuples of different classes, which may yet be equal."""
    if one is other:
        return
    if type(one) is not type(other) and hasattr(one, "_fields") and hasattr(other, "_fields"):
        yield one, other
    for pair in zip(_parts(one) or (), _parts(other) or (), strict=False):
        yield from _unlike_tuples(*pair)


_OUTSIDE_REPR: WeakKeyDictionary[type, list[str]] = WeakKeyDictionary()


def _fields_outside_repr(value: object) -> Iterator[str]:
    """The fields of a plain class that count for its equality, and that its `repr` leaves out."""
    if (kind := type(value)) not in _OUTSIDE_REPR:
        fields = state_fields(value) if has_an_equality(value) else public_fields(value)
        _OUTSIDE_REPR[kind] = sorted(each for each in fields if _is_outside_repr(value, each))
    for field in _OUTSIDE_REPR[kind]:
        with suppress(LazytreeError):
            yield f" {field}={position_name(getattr(value, field, None))}"


def _is_outside_repr(value: object, field: str) -> bool:
    """Find out by experiment, on a copy that has another value in that field."""
    if "hash" in field:  # a kept hash says no more than the other fields, and varies between runs
        return False
    is_outside = False
    with suppress(Exception):  # a `repr` or an `==` that fails has tried to use the field
        copy = object.__new__(type(value))
        for name, held in (state_fields(value) | {field: object()}).items():
            object.__setattr__(copy, name, held)
        is_outside = repr(copy) == repr(value)
        return is_outside and copy != value
    return is_outside
