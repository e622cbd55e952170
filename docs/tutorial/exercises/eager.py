"""Exercise 8. `search` makes every cut, and yet builds every board. Make `copy` lazy."""

from typing import Any

from lazytree import Result, Tree, alphabeta


def copy(tree: Tree[Any]) -> Tree[Any]:
    children = [copy(child) for child in tree.children()]
    return Tree(tree.value, lambda: iter(children))


def search(tree: Tree[Any]) -> Result:
    return alphabeta()(copy(tree))
