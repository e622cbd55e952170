"""Exercise 9. This `itmap` is lazy, but its tree can be read only once. Mend it."""

from collections.abc import Callable
from typing import Any

from lazytree import Tree, unfold


def itmap(function: Callable[[Any], Any], tree: Tree[Any]) -> Tree[Any]:
    children = (itmap(function, child) for child in tree.children())
    return Tree(function(tree.value), lambda: children)


tree = itmap(hex, unfold(lambda n: (2 * n, 2 * n + 1), 1))
