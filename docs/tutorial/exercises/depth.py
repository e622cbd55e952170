"""Exercise 6. Finish `cut`, which keeps the nodes at most `depth` edges below the root."""

from typing import Any

from games.othello import Board
from lazytree import Tree, game_tree


def cut(tree: Tree[Any], depth: int) -> Tree[Any]:
    return Tree(tree.value, lambda: (cut(child, depth) for child in tree.children()))


tree = cut(game_tree(Board()), 3)
