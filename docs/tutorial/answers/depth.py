"""Answer 6."""

from typing import Any

from games.othello import Board
from lazytree import Tree, game_tree, leaf


def cut(tree: Tree[Any], depth: int) -> Tree[Any]:
    if depth == 0:
        return leaf(tree.value)
    return Tree(tree.value, lambda: (cut(child, depth - 1) for child in tree.children()))


tree = cut(game_tree(Board()), 3)
