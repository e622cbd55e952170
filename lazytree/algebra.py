"""An algebra of lazy trees, after Haskell's `Data.Tree`. None of it recurses with depth."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import count, takewhile
from math import inf
from typing import TypeVar

from more_itertools import peekable

from lazytree.errors import LazytreeError, PipelineError
from lazytree.node import Node
from lazytree.parts import Fact, has_met
from lazytree.states.naming import place
from lazytree.steps import stage
from lazytree.tree import Tree

T = TypeVar("T")
U = TypeVar("U")


def paths(tree: Tree[T]) -> Iterator[tuple[T, ...]]:
    """The values from the root down to each leaf, left to right.

    Law: `paths` is `leaves` after `scan(lambda path, value: (*path, value), ())`.

    >>> from lazytree import unfold
    >>> list(paths(unfold(range, 2)))
    [(2, 0), (2, 1, 0)]
    """
    return (tuple(path) for path in _descents(tree))


def leaves(tree: Tree[T]) -> Iterator[T]:
    """The values of the nodes that have no children, left to right.

    Law: they are the last values of the `paths`.

    >>> from lazytree import pipe, prune, unfold
    >>> pipe(unfold(lambda n: (2 * n, 2 * n + 1), 1), prune(2), leaves, list)
    [4, 5, 6, 7]
    """
    return (path[-1] for path in _descents(tree))


def levels(tree: Tree[T]) -> Iterator[Iterator[T]]:
    """The values at each depth. Each level is lazy, and is read from the root, holding one path.

    Law: the levels, one after another, are `breadth_first`.

    >>> from lazytree import unfold
    >>> [list(level) for level in levels(unfold(range, 3))]
    [[3], [0, 1, 2], [0, 0, 1], [0]]
    """

    def level(length: int) -> Iterator[T]:
        return peekable(path[-1] for path in _descents(tree, length) if len(path) == length)

    return takewhile(bool, (level(length) for length in count(1)))


def _descents(tree: Tree[T], longest: float = inf) -> Iterator[list[T]]:
    """Each path that ends at a leaf or has `longest` nodes. It is one list, updated in place."""
    path: list[T] = []
    unread, has_descended = [iter([tree])], False
    while unread:
        if child := next(unread[-1], None):
            path.append(child.value)
            unread.append(child.children() if len(path) < longest else iter(()))
        else:
            if has_descended:
                yield path
            del path[-1:], unread[-1]
        has_descended = child is not None


@stage
def scan(tree: Tree[T], function: Callable[[U, T], U], initial: U) -> Tree[U]:
    """Accumulate downwards: a node gets `function(its parent's new value, its own value)`.

    Law: a node's new value is `reduce(function, the values from the root down to it, initial)`.

    >>> from operator import add
    >>> from lazytree import depth_first, pipe, unfold
    >>> pipe(unfold(range, 2), scan(add, 10), depth_first, list)
    [12, 12, 13, 13]
    """

    def scanned(above: U, tree: Tree[T]) -> Tree[U]:
        value = function(above, tree.value)
        return Tree(value, lambda: (scanned(value, child) for child in tree.children()))

    return scanned(initial, tree)


@stage
def zip_trees(tree: Tree[T], other: Tree[U]) -> Tree[tuple[T, U]]:
    """Pair the values that stand in the same place. A node that either tree lacks is left out.

    Law: a tree zipped with its own `fmap(f)` is its `fmap(lambda value: (value, f(value)))`.

    >>> from lazytree import depth_first, pipe, unfold
    >>> pipe(unfold(range, 2), zip_trees(unfold(range, 9)), depth_first, list)
    [(2, 9), (0, 0), (1, 1), (0, 0)]
    """
    if not isinstance(other, Tree):
        raise PipelineError(f"zip_trees needs another Tree, not a {type(other).__name__}")

    def zipped(left: Tree[T], right: Tree[U]) -> Tree[tuple[T, U]]:
        def children() -> Iterator[Tree[tuple[T, U]]]:
            return (zipped(*pair) for pair in zip(left.children(), right.children(), strict=False))

        return Tree((left.value, right.value), children)

    return zipped(tree, other)


@stage(Fact.DESCENDS, Fact.KEEPS_MOVES)
def subtree(tree: Tree[T], moves: Sequence[object]) -> Tree[T]:
    """The tree that `moves` lead to, as it stands. No sibling after one of them is built.

    A move is given as itself or as its `str`. Outside a game, children are numbered from 0.

    Law: `subtree(a + b)` is `subtree(a)` and then `subtree(b)`.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> pipe(Board(), game_tree, subtree([4, 0])).value
    Node(state=Board(cells='O...X....'), move=0, ply=2, depth_left=None)
    """
    if isinstance(moves, str) or not isinstance(moves, Sequence):
        raise PipelineError(f"subtree needs a list of moves, not {moves!r}")
    if has_met(tree, Fact.GROWS) and not isinstance(tree.value, Node):
        raise PipelineError("subtree must come before the stage that replaces the tree's Nodes")
    for move in moves:
        tree = _child(tree, move)
    return tree


def _child(tree: Tree[T], move: object) -> Tree[T]:
    for number, child in enumerate(tree.children()):
        own = child.value.move if isinstance(child.value, Node) else number
        if move in (own, str(own)):
            return child
    where = place(tree.value) if isinstance(tree.value, Node) else f"the value {tree.value!r}"
    raise LazytreeError(f'the tree has no move "{move}" at {where}')
