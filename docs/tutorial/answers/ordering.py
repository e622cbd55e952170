"""Answer 10."""

from games.tictactoe import Board
from lazytree import Node, game_tree


def centre_first(node: Node[Board], moves: list[int]) -> list[int]:
    return sorted(moves, key=lambda cell: (cell != 4, cell % 2))


tree = game_tree(Board(), order=centre_first)
