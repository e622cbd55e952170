"""Stages that make a tree keep its nodes: all now, a node's children at once, or each in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import TypeVar, overload

from lazytree.errors import LimitError, require_count
from lazytree.parts import Fact
from lazytree.stages import fold
from lazytree.steps import stage
from lazytree.tree import Tree, no_children
from lazytree.watching import with_side_effects

T = TypeVar("T")

NODE_LIMIT = 1_000_000


@overload
def force(tree: Tree[T], /, *, limit: int = ...) -> Tree[T]: ...
@overload
def force(*, limit: int = ...) -> Callable[[Tree[T]], Tree[T]]: ...
@stage(Fact.EAGER, Fact.KEEPS_MOVES)  # type: ignore[misc]  # mypy would not allow a bare `force`
def force(tree: Tree[T], *, limit: int = NODE_LIMIT) -> Tree[T]:
    """Build the whole tree now and keep it: the eager tree. Past `limit` nodes, `LimitError`.

    >>> from lazytree import pipe, unfold
    >>> pipe(unfold(range, 20), force(limit=1000))
    Traceback (most recent call last):
    lazytree.errors.LimitError: force stopped at its limit of 1,000 nodes: prune the tree first, or raise the limit
    """  # noqa: E501
    require_count("limit", limit)
    built = count(1)

    def keep(value: T, children: Iterator[Tree[T]]) -> Tree[T]:
        if next(built) > limit:
            raise LimitError(
                f"force stopped at its limit of {limit:,} nodes: "
                "prune the tree first, or raise the limit"
            )
        return Tree(value, tuple(children).__iter__)

    return fold(keep)(tree)


@overload
def force_children(tree: Tree[T], /) -> Tree[T]: ...
@overload
def force_children() -> Callable[[Tree[T]], Tree[T]]: ...
@stage(Fact.KEEPS_MOVES, Fact.LOOKS_AHEAD)  # type: ignore[misc]
def force_children(tree: Tree[T]) -> Tree[T]:
    """Build all of a node's children as soon as one is asked for: the half-lazy tree.

    Of the two delays in an `itree`, it keeps that of the children and drops that of the siblings.

    >>> from lazytree import Counts, alphabeta, count_built, from_nested, pipe
    >>> counts = Counts()
    >>> _ = pipe([[7], [6, [8, 1]]], from_nested, count_built(counts), force_children, alphabeta())
    >>> counts.built  # the sibling after the cut, but not its children
    6
    """
    return _half_lazy(tree)


def _half_lazy(tree: Tree[T]) -> Tree[T]:
    if tree.children is no_children:  # a search knows a leaf of the horizon by this
        return tree
    return Tree(tree.value, lambda: iter([_half_lazy(child) for child in tree.children()]))


@overload
def memoize(tree: Tree[T], /) -> Tree[T]: ...
@overload
def memoize() -> Callable[[Tree[T]], Tree[T]]: ...
@stage(Fact.KEEPS_MOVES)  # type: ignore[misc]
def memoize(tree: Tree[T]) -> Tree[T]:
    """Build each node when it is first asked for, and keep it. Readers may interleave.

    >>> from lazytree import unfold
    >>> tree = memoize(unfold(range, 3))
    >>> next(tree.children()) is next(tree.children())
    True
    """
    return _memoized(tree)


def _memoized(tree: Tree[T]) -> Tree[T]:
    kept: list[Tree[T]] = []
    unread: Iterator[Tree[T]] | None = None

    def keep_one_more() -> bool:
        nonlocal unread
        source = unread or islice(tree.children(), len(kept), None)
        unread = None  # if the source raises it will look finished, so the next reader starts anew
        if child := next(source, None):
            kept.append(_memoized(child))
        unread = source
        return child is not None

    def children() -> Iterator[Tree[T]]:
        position = 0
        while position < len(kept) or keep_one_more():
            yield kept[position]
            position += 1

    return with_side_effects(tree, children)
