"""Answer 14."""

from games.othello import Board4
from lazytree import Node, game_tree, pipe
from lazytree.horizons import horizon


def cornered(node: Node[Board4]) -> bool:
    return len(node.state.moves()) <= 2


tree = pipe(Board4(), game_tree, horizon(3, extend=cornered))
