"""Questions that both classic programs ask of python-chess's board."""

from collections.abc import Iterator, Mapping

import chess
from chess import BB_SQUARES, Color, PieceType

Worth = Mapping[PieceType, float]


def material_of(rules: chess.Board, side: Color, worth: Worth) -> float:
    return sum([each * rules.pieces_mask(kind, side).bit_count() for kind, each in worth.items()])


def _victim(rules: chess.Board, move: chess.Move) -> PieceType | None:
    return chess.PAWN if rules.is_en_passant(move) else rules.piece_type_at(move.to_square)


def gain(rules: chess.Board, move: chess.Move) -> int:
    """Order captures by most valuable victim, then least valuable attacker. A quiet move has 0."""
    prize = (_victim(rules, move) or 0) + (move.promotion or 0)
    if not prize:
        return 0
    attacker = rules.piece_type_at(move.from_square) or 0
    return 8 * prize - attacker  # kinds run from 1 to 6, so the victim always matters more


def profit(rules: chess.Board, capture: chess.Move, worth: Worth) -> float:
    """What a capture gains if the attacker is then taken. A king cannot be, so it costs nothing."""
    taken, attacker = _victim(rules, capture), rules.piece_type_at(capture.from_square)
    return worth.get(taken or 0, 0) - worth.get(attacker or 0, 0)


def is_defended(rules: chess.Board, move: chess.Move) -> bool:
    """Whether the other side attacks the move's target, even through the square that it leaves."""
    others = rules.occupied ^ BB_SQUARES[move.from_square]
    return bool(rules.attackers_mask(not rules.turn, move.to_square, others))


def with_the_move(rules: chess.Board, side: Color) -> chess.Board:
    """A copy in which it is this side's turn."""
    copy = rules.copy(stack=False)
    if copy.turn != side:
        copy.turn, copy.ep_square = side, None
    return copy


def moves_of(rules: chess.Board, men: int = chess.BB_ALL) -> Iterator[chess.Move]:
    """The legal moves of some men. Even when they move out of turn, they may not take a king."""
    return rules.generate_legal_moves(men, ~(rules.kings & rules.occupied_co[not rules.turn]))
