"""Textbook trees, written as nested lists of numbers or typed as text."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from numbers import Real
from typing import Any

from attrs import evolve, field, frozen

from lazytree.errors import IllegalMoveError, LazytreeError, LimitError
from lazytree.game import CHANCE, MAX, Turn, game_tree
from lazytree.node import Node
from lazytree.states.typed import MAX_NESTING, Branch, Named, parse_tree, quoted_name, spelled_name
from lazytree.tree import Tree

CONFUSING = re.compile(r'(^|\.)\d+$|[,"(]')


def from_nested(nested: Any) -> Tree[Node["Nested"]]:
    """The game tree of nested lists: MAX at the root, turns alternating, moves numbered from 0.

    Its leaves are plain numbers, so a search makes the cuts that the textbooks show. Given as
    text, a node may also state its turn, as `MAX(...)`, `MIN(...)` or `CHANCE(...)`, and have a
    name, as `B(...)` or `D=3`. Names are for pictures and traces, and no search sees them.

    >>> from lazytree import alphabeta, pipe
    >>> pipe([[3, 12, 8], [2, 4, 6], [14, 5, 2]], from_nested, alphabeta())
    Result(value=3, line=(0, 0), decided=True)
    >>> pipe("MAX(MAX(1, 9), MIN(4, 6))", from_nested, alphabeta()).value
    9
    """
    return game_tree(read_nested(nested))


@frozen(repr=False, cache_hash=True)
class Nested:
    """The game of walking down a written tree until a number is reached."""

    below: Any  # a number, or a tuple of positions
    turn: Turn = MAX
    odds: tuple[Fraction, ...] = ()
    path: tuple[int, ...] = field(default=(), eq=False)
    plies_left: int = field(default=0, eq=False)
    name: str = field(default="", eq=False)
    label: str = field(default="", eq=False)  # in a tree with names, like no other node's

    draw_value = None  # a textbook's leaves are plain numbers

    def moves(self) -> range:
        return range(len(self.below) if isinstance(self.below, tuple) else 0)

    def play(self, move: int) -> "Nested":
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        child: Nested = self.below[move]
        return child

    def outcome(self) -> float | None:
        return None if isinstance(self.below, tuple) else self.below

    def probability(self, move: int) -> Fraction:
        return self.odds[move]

    def has_chance(self) -> bool:
        below = self.below if self.moves() else ()
        return self.turn is CHANCE or any(child.has_chance() for child in below)

    def typed(self) -> str:
        """The text that reads back as this tree: plain lists, if they can say it.

        >>> read_nested("MAX(MIN(1, 2), 3)").typed(), read_nested("[[1, 2], MAX(3)]").typed()
        ('[[1, 2], 3]', 'MAX(MIN(1, 2), MAX(3))')
        """
        return self._spelled(names_turns=not self._alternates(MAX))

    def _alternates(self, turn: Turn) -> bool:
        below = self.below if self.moves() else ()
        return all(self.turn is turn and each._alternates(_next_turn(turn, turn)) for each in below)

    def _spelled(self, names_turns: bool) -> str:
        name = self.name and spelled_name(self.name)
        if not self.moves():
            return f"{name}={self.below}" if name else str(self.below)
        items = [child._spelled(names_turns) for child in self.below]
        if len(set(self.odds)) > 1:
            items = [f"{odds}: {item}" for odds, item in zip(self.odds, items, strict=True)]
        head = "=".join(filter(None, [name, str(self.turn) if names_turns else ""]))
        return f"{head}({', '.join(items)})" if head else f"[{', '.join(items)}]"

    def __repr__(self) -> str:
        return f"<{place_of(self.path)}>"


def read_nested(nested: Any) -> Nested:
    if not isinstance(nested, str):
        return _freeze(nested, MAX, path=())
    root = _freeze(parse_tree(nested), MAX, path=())
    uses = Counter(_names(root))
    return _labelled(root, "", uses) if uses else root


def _names(node: Nested) -> Iterator[str]:
    yield from filter(None, [node.name])
    for move in node.moves():
        yield from _names(node.below[move])


def _labelled(node: Nested, address: str, uses: Counter[str]) -> Nested:
    """Label a node by its name, or by the moves from the nearest name above it, as in C.1.

    A name that is used twice gets both, and one that reads like a path or a list gets quotes.
    """
    is_confusing = CONFUSING.search(node.name) or (node.path and node.name == "root")
    name = quoted_name(node.name) if is_confusing else node.name
    if uses[node.name] == 1:
        label = address = name
    else:
        label = f"{name} ({address or 'root'})" if name else address or "root"
    below = [
        _labelled(node.below[move], f"{address}.{move}" if address else f"{move}", uses)
        for move in node.moves()
    ]
    return evolve(node, below=tuple(below) or node.below, label=label)


def _freeze(nested: Any, unnamed: Turn, path: tuple[int, ...]) -> Nested:
    if isinstance(nested, Named):
        return evolve(_freeze(nested.tree, unnamed, path), name=nested.name)
    if len(path) > MAX_NESTING:
        raise LimitError(f"the lists are nested deeper than the limit of {MAX_NESTING}")
    if isinstance(nested, Real):
        return Nested(nested, unnamed, path=path)
    if not (isinstance(nested, list | tuple) and nested):
        raise LazytreeError(f"{place_of(path)} is {nested!r}, not a number or a list with items")
    named, items, odds = nested if isinstance(nested, Branch) else (None, nested, ())
    turn = named or unnamed
    following = _next_turn(turn, unnamed)
    children = [_freeze(item, following, (*path, move)) for move, item in enumerate(items)]
    return Nested(tuple(children), turn, odds, path, 1 + max(each.plies_left for each in children))


def _next_turn(turn: Turn, unnamed: Turn) -> Turn:
    """Who moves below a node, unless the text says otherwise. Dice take nobody's turn."""
    return unnamed if turn is CHANCE else turn.rival


def place_of(path: tuple[int, ...]) -> str:
    return f"node {'.'.join(map(str, path))}" if path else "the root"
