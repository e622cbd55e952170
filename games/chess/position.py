"""A chess position and its past, as plain values that can be hashed, and its mirror images."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, Self

import chess
from toolz import identity

_make = tuple.__new__  # twice as fast as a named tuple's own constructor, and used for every board

Flip = Callable[[int], int]

SIDEWAYS: tuple[Flip, ...] = (identity, chess.flip_horizontal)
EVERY_WAY: tuple[Flip, ...] = (
    *SIDEWAYS,
    *(chess.flip_vertical, chess.flip_diagonal, chess.flip_anti_diagonal),
    *(chess.rotate_90, chess.rotate_180, chess.rotate_270),
)


class Position(NamedTuple):
    """All that makes two positions the same under the rule of repetition. Pieces are bitboards."""

    white: int
    pawns: int
    knights: int
    bishops: int
    rooks: int
    queens: int
    kings: int
    white_to_move: bool
    castling: int
    en_passant: chess.Square | None

    @classmethod
    def of(cls, rules: chess.Board) -> Self:
        fields = (
            rules.occupied_co[chess.WHITE],
            rules.pawns,
            rules.knights,
            rules.bishops,
            rules.rooks,
            rules.queens,
            rules.kings,
            rules.turn,
            rules.castling_rights,
            rules.ep_square if rules.has_legal_en_passant() else None,
        )
        return _make(cls, fields)

    def thawed(self) -> chess.Board:
        """Rebuild python-chess's board. This is the inverse of `of`."""
        rules = chess.Board.empty()
        for kind, squares in zip(chess.PIECE_TYPES, self[1:7], strict=True):
            for square in chess.scan_forward(squares):
                rules.set_piece_at(square, chess.Piece(kind, bool(self.white >> square & 1)))
        rules.turn, rules.castling_rights, rules.ep_square = self[7:]
        return rules


class Past(NamedTuple):
    """What a board remembers of the moves that led to it.

    The rules for draws need the `clock` of plies since a capture or a pawn's move, and the
    `positions` since then. Turochamp asks which sides have `castled`, and which square the last
    move has just `taken_on`.
    """

    clock: int = 0
    positions: tuple[Position, ...] = ()
    castled: frozenset[chess.Color] = frozenset()
    taken_on: chess.Square | None = None

    def after(self, position: Position, rules: chess.Board, move: chess.Move) -> "Past":
        """The past once `move` is made in `position`, which `rules` still shows."""
        if rules.is_zeroing(move):
            taken_on = move.to_square if rules.is_capture(move) else None
            return _make(Past, (0, (), self.castled, taken_on))
        castled = self.castled | {rules.turn} if rules.is_castling(move) else self.castled
        return _make(Past, (self.clock + 1, (*self.positions, position), castled, None))


def canonical_image(rules: chess.Board) -> chess.Board:
    """The mirror image with White's king nearest to a1, which may be `rules` itself.

    A position without pawns has eight images, and one with pawns has two.
    """
    if rules.castling_rights:
        return rules
    flips = _canonical_flips(
        rules.kings & rules.occupied_co[chess.WHITE], has_pawns=rules.pawns != 0
    )
    images = [rules if flip is identity else rules.transform(flip) for flip in flips]
    return images[0] if len(images) == 1 else min(images, key=Position.of)


def canonical_king_squares(has_pawns: bool) -> set[chess.Square]:
    """The squares on which White's king can stand in a canonical image."""
    return {
        square for square in chess.SQUARES if identity in _canonical_flips(1 << square, has_pawns)
    }


@cache
def _canonical_flips(king: int, has_pawns: bool) -> list[Flip]:
    """The flips that take the king to its lowest square. On a diagonal there are two."""
    flips = SIDEWAYS if has_pawns else EVERY_WAY
    lowest = min(flip(king) for flip in flips)
    return [flip for flip in flips if flip(king) == lowest]
