"""Exercise 14. Look one ply further wherever the player to move is nearly out of moves."""

from games.othello import Board4
from lazytree import Node, game_tree, pipe
from lazytree.horizons import horizon


def cornered(node: Node[Board4]) -> bool:
    """Whether there are at most two moves."""
    return False


tree = pipe(Board4(), game_tree, horizon(3, extend=cornered))
