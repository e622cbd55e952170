"""Answer 9."""

from collections.abc import Callable
from typing import Any

from lazytree import Tree, unfold


def itmap(function: Callable[[Any], Any], tree: Tree[Any]) -> Tree[Any]:
    return Tree(function(tree.value), lambda: (itmap(function, each) for each in tree.children()))


tree = itmap(hex, unfold(lambda n: (2 * n, 2 * n + 1), 1))
