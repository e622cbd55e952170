"""Textbook trees, written as nested lists of numbers."""

from numbers import Real
from typing import Any

from attrs import field, frozen

from lazytree.errors import IllegalMoveError, LazytreeError, LimitError
from lazytree.game import MAX, MIN, Node, Turn, game_tree
from lazytree.tree import Tree

MAX_NESTING = 200


def from_nested(nested: Any) -> Tree[Node["Nested"]]:
    """The game tree of nested lists: MAX at the root, turns alternating, moves numbered from 0.

    Its leaves are plain numbers, so a search makes the cuts that the textbooks show.

    >>> from lazytree import alphabeta, pipe
    >>> pipe([[3, 12, 8], [2, 4, 6], [14, 5, 2]], from_nested, alphabeta())
    Result(value=3, line=(0, 0), decided=True)
    """
    return game_tree(Nested(_freeze(nested, path=())))


@frozen(repr=False)
class Nested:
    """The game of walking down nested tuples until a number is reached."""

    below: Any
    turn: Turn = MAX
    path: tuple[int, ...] = field(default=(), eq=False)

    def moves(self) -> range:
        return range(len(self.below) if isinstance(self.below, tuple) else 0)

    def play(self, move: int) -> "Nested":
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        return Nested(self.below[move], MIN if self.turn is MAX else MAX, (*self.path, move))

    def outcome(self) -> float | None:
        return None if isinstance(self.below, tuple) else self.below

    def __repr__(self) -> str:
        return f"<{_place(self.path)}>"


def _freeze(nested: Any, path: tuple[int, ...]) -> Any:
    if len(path) > MAX_NESTING:
        raise LimitError(f"the lists are nested deeper than the limit of {MAX_NESTING}")
    if isinstance(nested, Real):
        return nested
    if not (isinstance(nested, list | tuple) and nested):
        raise LazytreeError(f"{_place(path)} is {nested!r}, not a number or a list with items")
    return tuple(_freeze(item, (*path, move)) for move, item in enumerate(nested))


def _place(path: tuple[int, ...]) -> str:
    return f"node {'.'.join(map(str, path))}" if path else "the root"
