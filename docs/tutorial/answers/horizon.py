"""Answer 11."""

from games.tictactoe import Board
from lazytree import game_tree, pipe
from lazytree.horizons import horizon, quiescence


def wins(board: Board, cell: int) -> bool:
    return bool(board.play(cell).outcome())


tree = pipe(Board.parse("4 0"), game_tree, horizon(2, beyond=quiescence(wins)))
