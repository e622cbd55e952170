"""Othello on the 8×8, 6×6 and 4×4 boards. Black moves first, and is MAX."""

from games.othello.board import Board, Board4, Board6
from games.othello.evaluators import disc_count, mobility, takes_corner, weighted_discs
from games.othello.notation import PASS

__all__ = [
    "PASS",
    "Board",
    "Board4",
    "Board6",
    "disc_count",
    "mobility",
    "takes_corner",
    "weighted_discs",
]

EVALUATORS = (weighted_discs, disc_count, mobility)
