"""Answer 9."""

from collections.abc import Callable, Iterator
from typing import Any

from lazytree import Tree, keep_first, pipe, unfold


def itmap(function: Callable[[Any], Any], tree: Tree[Any]) -> Tree[Any]:
    return Tree(function(tree.value), lambda: (itmap(function, each) for each in tree.children()))


def multiples(n: int) -> Iterator[int]:
    """So many that it is an error to ask for them all."""
    yield from range(2 * n, 1000 * n, n)
    raise OverflowError("all the children were built at once, and not one at a time")


tree = pipe(itmap(hex, unfold(multiples, 1)), keep_first(3))
