"""Connect Four on a board of any size. X moves first, and is MAX."""

from games.connect4.board import Board, open_lines

__all__ = ["Board", "open_lines"]

EVALUATORS = (open_lines,)
