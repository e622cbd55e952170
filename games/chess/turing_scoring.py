"""Turochamp's two scores: the ratio of material, and position-play, term by term."""

from math import fsum, log2, sqrt
from typing import NamedTuple

import chess
from chess import BISHOP, BLACK, KNIGHT, PAWN, QUEEN, ROOK, WHITE
from chess import scan_forward as squares

from games.chess.board import Board
from games.chess.tactics import material_of, moves_of, with_the_move
from lazytree.evaluators import Linear

WORTH = {PAWN: 1, KNIGHT: 3, BISHOP: 3.5, ROOK: 5, QUEEN: 10}
BARE_KING = 0.5


def material_ratio(board: Board) -> float:
    """White's material divided by Black's. A bare king counts as half a pawn.

    >>> material_ratio(Board.parse("4k3/4p3/8/8/8/8/8/R3K3 w"))
    5.0
    """
    rules = board.thawed()
    white, black = (material_of(rules, side, WORTH) or BARE_KING for side in (WHITE, BLACK))
    return white / black


def log_ratio(board: Board) -> float:
    """It ranks positions as the ratio does, but equal material is 0, as a draw is."""
    return log2(material_ratio(board))


class _View(NamedTuple):
    """What a term sees: the `rules` with its side to move, and whether that side `has_castled`."""

    rules: chess.Board
    has_castled: bool

    @property
    def men(self) -> int:
        return self.rules.occupied_co[self.rules.turn]

    def defenders(self, square: chess.Square) -> int:
        return self.rules.attackers_mask(self.rules.turn, square)


def _view(board: Board, side: chess.Color) -> _View:
    has_castled = board.past is not None and side in board.past.castled
    return _View(with_the_move(board.thawed(), side), has_castled)


def piece_mobility(seen: _View) -> float:
    """The square root of the moves of each piece but king and pawn. A capture counts twice."""
    pieces = seen.men & ~seen.rules.pawns & ~seen.rules.kings
    return fsum(_mobility(seen.rules, square) for square in squares(pieces))


def piece_safety(seen: _View) -> float:
    """For each rook, bishop and knight, 1 if it is defended, and ½ more if it is twice."""
    pieces = seen.men & (seen.rules.rooks | seen.rules.bishops | seen.rules.knights)
    defences = [seen.defenders(square).bit_count() for square in squares(pieces)]
    return sum((count >= 1) + (count >= 2) / 2 for count in defences)


def king_mobility(seen: _View) -> float:
    """The square root of the king's moves, as for a piece, with castling left out."""
    return _mobility(seen.rules, _king(seen))


def king_exposure(seen: _View) -> float:
    """Minus the same square root for a friendly queen in the king's place."""
    rules = seen.rules.copy(stack=False)
    rules.set_piece_at(_king(seen), chess.Piece(QUEEN, rules.turn))
    return -_mobility(rules, _king(seen))


def castling(seen: _View) -> float:
    """1 while castling is still allowed, 2 if it is possible next move, and 3 once it is done."""
    rules = seen.rules
    if seen.has_castled:
        return 3
    return rules.has_castling_rights(rules.turn) + any(rules.generate_castling_moves())


def pawn_advance(seen: _View) -> float:
    """0.2 for each rank that each pawn has advanced."""
    home = 1 if seen.rules.turn == WHITE else 6
    ranks = map(chess.square_rank, squares(seen.men & seen.rules.pawns))
    return 0.2 * sum(abs(rank - home) for rank in ranks)


def pawn_defence(seen: _View) -> float:
    """0.3 for each pawn that something other than a pawn defends."""
    pawns = seen.rules.pawns
    return 0.3 * sum(seen.defenders(square) & ~pawns != 0 for square in squares(seen.men & pawns))


def mate_threat(seen: _View) -> float:
    """1 if the side could mate, were it to move again."""
    return float(any(map(seen.rules.copy(stack=False).gives_checkmate, moves_of(seen.rules))))


def check(seen: _View) -> float:
    """½ if the enemy king is in check."""
    return seen.rules.was_into_check() / 2


TERMS = (
    *(piece_mobility, piece_safety, king_mobility, king_exposure, castling),
    *(pawn_advance, pawn_defence, mate_threat, check),
)


def turing_terms(board: Board) -> dict[str, float]:
    """The terms of the side that has just moved. Black's are negative, as White is MAX.

    >>> turing_terms(Board().play("e4"))["pawn_advance"]
    0.4
    """
    mover = not board.position.white_to_move
    seen, sign = _view(board, mover), 1 if mover == WHITE else -1
    return {term.__name__: sign * term(seen) for term in TERMS}


position_play = Linear(turing_terms, {term.__name__: 1 for term in TERMS}, name="position_play")


def _mobility(rules: chess.Board, square: chess.Square) -> float:
    moves = (move for move in moves_of(rules, 1 << square) if not rules.is_castling(move))
    return sqrt(sum(1 + rules.is_capture(move) for move in moves))


def _king(seen: _View) -> chess.Square:
    return chess.msb(seen.men & seen.rules.kings)
