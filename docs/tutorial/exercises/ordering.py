"""Exercise 10. Try the centre, then the corners, then the edges, and each group in rising order."""

from games.tictactoe import Board
from lazytree import Node, game_tree


def centre_first(node: Node[Board], moves: list[int]) -> list[int]:
    return moves


tree = game_tree(Board(), order=centre_first)
