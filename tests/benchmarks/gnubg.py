"""GNU Backgammon's network, from the package gnubg-nn, as a player and as an evaluator."""

import gnubg_nn

from games.backgammon import PASS
from lazytree import MAX


def zero_ply(board):
    """Its own choice at 0 plies."""
    steps = gnubg_nn.best_move(_theirs(board), *board.dice, 0)
    return board.parse_move(" ".join("/".join(map(str, step)) for step in steps) or PASS)


def equity(board):
    """Its estimate of the outcome, before the roll."""
    win, gammon, backgammon, lost_gammon, lost_backgammon = gnubg_nn.probabilities(
        _theirs(board), 0
    )
    value = 2 * win - 1 + gammon + backgammon - lost_gammon - lost_backgammon
    return value if board.mover is MAX else -value


def _theirs(board):
    return gnubg_nn.board_from_position_id(board.position_id)
