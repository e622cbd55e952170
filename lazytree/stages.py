"""Stages that reshape any tree without expanding it, and the fold that consumes one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from lazytree.errors import require_count
from lazytree.node import marked
from lazytree.parts import Fact
from lazytree.steps import stage
from lazytree.tree import Tree, no_children

T = TypeVar("T")
U = TypeVar("U")

# Children come from generators, never from `map` or `filter`: those would take a StopIteration
# that escapes from a user's function for the end of the children.


@stage(Fact.CUTS, Fact.KEEPS_MOVES)
def prune(tree: Tree[T], depth: int) -> Tree[T]:
    """Cut the tree off `depth` edges below the root. Each `Node` is marked with its `depth_left`.

    >>> from lazytree import depth_first, pipe, unfold
    >>> pipe(unfold(lambda n: [n + 1], 0), prune(3), depth_first, list)
    [0, 1, 2, 3]
    """
    return pruned(tree, depth)


# fun prune 0 (iTree (x, _))        = iTree (x, fn () => Nil)
#   | prune n (iTree (x, children)) = iTree (x, fn () => smap (prune (n - 1)) (children ()))
def pruned(tree: Tree[T], n: int) -> Tree[T]:
    if n == 0:
        return Tree(marked(tree.value, 0), no_children)
    return Tree(marked(tree.value, n), partial(pruned_children, tree, n - 1))


def pruned_children(tree: Tree[T], n: int) -> Iterator[Tree[T]]:
    for child in tree.children():
        yield pruned(child, n)


@stage
def fmap(tree: Tree[T], function: Callable[[T], U]) -> Tree[U]:
    """Apply `function` to each value as its node is built. The shape stays.

    >>> from lazytree import depth_first, pipe, unfold
    >>> pipe(unfold(range, 2), fmap(str), depth_first, list)
    ['2', '0', '1', '0']
    """

    def mapped(tree: Tree[T]) -> Tree[U]:
        return Tree(function(tree.value), lambda: (mapped(child) for child in tree.children()))

    return mapped(tree)


@stage(Fact.DROPS, Fact.BY_ORDER)
def keep_first(tree: Tree[T], n: int) -> Tree[T]:
    """Keep the first `n` children of every node. The others are never built.

    >>> from lazytree import depth_first, pipe, unfold
    >>> pipe(unfold(range, 9), keep_first(2), depth_first, list)
    [9, 0, 1, 0]
    """
    require_count("n", n)

    def kept(tree: Tree[T]) -> Tree[T]:
        return Tree(tree.value, lambda: (kept(child) for child in islice(tree.children(), n)))

    return kept(tree)


@stage
def keep_if(tree: Tree[T], test: Callable[[Any], object]) -> Tree[T]:
    """Keep the root, and below it the children whose values pass `test`.

    >>> from lazytree import depth_first, pipe, unfold
    >>> pipe(unfold(range, 4), keep_if(lambda n: n % 2), depth_first, list)
    [4, 1, 3, 1]
    """

    def kept(tree: Tree[T]) -> Tree[T]:
        return Tree(
            tree.value, lambda: (kept(child) for child in tree.children() if test(child.value))
        )

    return kept(tree)


@stage
def fold(tree: Tree[T], combine: Callable[[T, Iterator[U]], U]) -> U:
    """Reduce the tree from the leaves up, by `combine(value, results of the children)`.

    The results come lazily: a child whose result is not read is never built.

    >>> from lazytree import pipe, unfold
    >>> pipe(unfold(range, 3), fold(lambda value, sizes: 1 + sum(sizes)))
    8
    """

    def folded(tree: Tree[T]) -> U:
        return combine(tree.value, (folded(child) for child in tree.children()))

    return folded(tree)
