"""Estimates of an Othello position, each Black's count minus White's, and what upsets them."""

from games.othello.board import Board


def weighted_discs(board: Board) -> int:
    """A corner counts 4, any other edge square 2, and the rest 1.

    >>> weighted_discs(Board.parse("f5"))
    3
    """
    return board.grid.weight_lead(board.black, board.white)


def disc_count(board: Board) -> int:
    """Every disc counts 1.

    >>> disc_count(Board.parse("f5f6e6"))
    3
    """
    return board.black.bit_count() - board.white.bit_count()


def mobility(board: Board) -> int:
    """Every square that a side could play counts 1, whoever is to move.

    >>> mobility(Board.parse("f5f6"))
    -1
    """
    black, white, playable = board.black, board.white, board.grid.playable
    return playable(black, white).bit_count() - playable(white, black).bit_count()


def takes_corner(board: Board, move: str) -> bool:
    """Whether a move is noisy, for `quiescence`.

    >>> takes_corner(Board(), "a1"), takes_corner(Board(), "d3")
    (True, False)
    """
    return bool(board.grid.bit.get(move, 0) & board.grid.corners)
