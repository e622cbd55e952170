"""Exercise 11. Past the horizon, keep just the moves that win at once. Finish `wins`."""

from games.tictactoe import Board
from lazytree import game_tree, pipe
from lazytree.horizons import horizon, quiescence


def wins(board: Board, cell: int) -> bool:
    return False


tree = pipe(Board.parse("4 0"), game_tree, horizon(2, beyond=quiescence(wins)))
