"""Exercise 3. Finish `successors`, so that `tree` holds every game of tic-tac-toe."""

from collections.abc import Iterable

from games.tictactoe import Board
from lazytree import unfold


def successors(board: Board) -> Iterable[Board]:
    return []


tree = unfold(successors, Board())
