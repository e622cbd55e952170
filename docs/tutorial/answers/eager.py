"""Answer 8."""

from typing import Any

from lazytree import Result, Tree, alphabeta


def copy(tree: Tree[Any]) -> Tree[Any]:
    return Tree(tree.value, lambda: (copy(child) for child in tree.children()))


def search(tree: Tree[Any]) -> Result:
    return alphabeta()(copy(tree))
