"""The uncounted twin of a tree, which a picture can read without leaving a mark."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

from lazytree.tree import Tree
from lazytree.tuples import make

T = TypeVar("T")

# A counting stage may lie under any others, so only the reader can tell it to stand aside.
_reader_is_a_twin = ContextVar("reader_is_a_twin", default=False)


def twin(tree: Tree[T]) -> Tree[T]:
    """The same tree, but reading it adds to no count, spends no budget and fills no memo.

    >>> from lazytree import Counts, count_built, depth_first, pipe, unfold
    >>> counts = Counts()
    >>> pipe(unfold(range, 2), count_built(counts), twin, depth_first, list), counts.built
    ([2, 0, 1, 0], 1)
    """

    def children() -> Iterator[Tree[T]]:
        siblings = _unwatched(tree.children)
        while child := _unwatched(next, siblings, None):
            yield twin(child)

    return Tree(tree.value, children)


def watching(tree: Tree[T], children: Callable[[], Iterator[Tree[T]]]) -> Tree[T]:
    """`tree` with `children` that take note of being read. A twin reads its own instead."""
    return make(
        Tree, (tree.value, lambda: tree.children() if _reader_is_a_twin.get() else children())
    )


def _unwatched(read: Callable[..., Any], *args: Any) -> Any:
    token = _reader_is_a_twin.set(True)
    try:
        return read(*args)
    finally:
        _reader_is_a_twin.reset(token)
