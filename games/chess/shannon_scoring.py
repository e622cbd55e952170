"""Shannon's evaluation function of 1950: a function for each term, and his weights."""

from collections.abc import Callable
from functools import partial

import chess
from chess import BB_FILES, BLACK, WHITE, Color
from chess import scan_forward as squares
from more_itertools import ilen

from games.chess.board import Board
from games.chess.tactics import moves_of, with_the_move
from lazytree.evaluators import Linear, Terms

Count = Callable[[chess.Board, Color], int]

NEXT_FILES = [chess.shift_left(file) | chess.shift_right(file) for file in BB_FILES]


def men(kind: chess.PieceType, rules: chess.Board, side: Color) -> int:
    return rules.pieces_mask(kind, side).bit_count()


def doubled(rules: chess.Board, side: Color) -> int:
    """The pawns that stand on a file with another, not counting the first on each file."""
    pawns = rules.pieces_mask(chess.PAWN, side)
    return pawns.bit_count() - sum([pawns & file != 0 for file in BB_FILES])


def isolated(rules: chess.Board, side: Color) -> int:
    """The pawns with no friendly pawn on either neighbouring file."""
    pawns = rules.pieces_mask(chess.PAWN, side)
    return sum([not pawns & NEXT_FILES[square % 8] for square in squares(pawns)])


def backward(rules: chess.Board, side: Color) -> int:
    """The pawns whose neighbours are all ahead, and whose next square an enemy pawn guards."""
    pawns, enemies = rules.pieces_mask(chess.PAWN, side), rules.pieces_mask(chess.PAWN, not side)
    if side == BLACK:  # so that ahead is up
        pawns, enemies = chess.flip_vertical(pawns), chess.flip_vertical(enemies)
    guarded = chess.shift_down_left(enemies) | chess.shift_down_right(enemies)

    def is_left_behind(square: chess.Square) -> bool:
        neighbours = pawns & NEXT_FILES[square % 8]
        return neighbours != 0 and chess.lsb(neighbours) // 8 > square // 8

    return sum(map(is_left_behind, squares(pawns & chess.shift_down(guarded))))


def mobility(rules: chess.Board, side: Color) -> int:
    """The legal moves that the side has, or would have if it were its turn."""
    return ilen(moves_of(with_the_move(rules, side)))


def _lead(count: Count, rules: chess.Board) -> int:
    return count(rules, WHITE) - count(rules, BLACK)


_MEN = {f"{chess.piece_name(kind)}s": partial(men, kind) for kind in chess.PIECE_TYPES[::-1]}
_COUNTS = _MEN | {each.__name__: each for each in (doubled, backward, isolated, mobility)}
LEADS = {name: partial(_lead, count) for name, count in _COUNTS.items()}


def shannon_terms(board: Board) -> Terms:
    """Each of White's counts minus Black's.

    >>> shannon_terms(Board().play("e4"))["mobility"]
    10
    """
    return Terms(LEADS, board.thawed())


MATERIAL = {"kings": 200, "queens": 9, "rooks": 5, "bishops": 3, "knights": 3, "pawns": 1}
POSITION = {"doubled": -0.5, "backward": -0.5, "isolated": -0.5, "mobility": 0.1}

shannon = Linear(shannon_terms, MATERIAL | POSITION, name="shannon")
material = Linear(shannon_terms, MATERIAL, name="material")
