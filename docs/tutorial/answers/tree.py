"""Answer 3."""

from collections.abc import Iterable

from games.tictactoe import Board
from lazytree import unfold


def successors(board: Board) -> Iterable[Board]:
    return (board.play(move) for move in board.moves())


tree = unfold(successors, Board())
