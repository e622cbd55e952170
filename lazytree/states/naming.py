"""Names for games and positions that stay the same from one run of Python to the next."""

import dataclasses
import sys
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

import attrs

from lazytree.errors import LazytreeError
from lazytree.game import Node


def position_name(value: object) -> str:
    """The fields that decide a state's equality, or else its `repr`.

    >>> from games.nim import Board
    >>> position_name(Board((1, 2)))
    '((1,2),MAX)'
    """
    if isinstance(value, int | str | None):
        return repr(value)
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, frozenset):  # its own order differs between runs
        return f"{{{','.join(sorted(map(position_name, value)))}}}"
    kind: type = type(value)
    if fields := _compared_fields(kind):
        value = tuple(getattr(value, field) for field in fields)
    if isinstance(value, tuple):
        return f"({','.join(map(position_name, value))})"
    if type(value).__repr__ is object.__repr__:
        raise LazytreeError(
            f"a table, a book or a record cannot name a {kind.__name__}: "
            "make it a frozen attrs class or dataclass, or give it a repr that shows all of it"
        )
    return repr(value)


def game_name(state: object) -> str:
    """The state's module and class. A file that was run or loaded by path goes by its stem."""
    module = type(state).__module__
    if module == "__main__" or module.lower().endswith(".py"):
        module = Path(getattr(sys.modules.get(module), "__file__", module)).stem
    return f"{module}.{type(state).__qualname__}"


def require_game(holder: object, game: str, state: object) -> None:
    """Refuse what was made for another game. `stones.Stones` is `docs.stones.Stones` too."""
    parts = zip(game.split(".")[::-1], game_name(state).split(".")[::-1], strict=False)
    if any(theirs != ours for theirs, ours in parts):
        raise LazytreeError(
            f"{holder} is for {game}, not {game_name(state)}: "
            "use it with that game, or make one for this"
        )


@cache
def _compared_fields(kind: type) -> list[str]:
    if attrs.has(kind):
        return [field.name for field in attrs.fields(kind) if field.eq]
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind) if field.compare]
    return []


def place(node: Node[Any]) -> str:
    """A node as an error message names it."""
    return f"ply {node.ply}, position {node.state!r}"
