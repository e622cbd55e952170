"""What python-chess's board holds, as plain values that can be hashed, compared and stored."""

from typing import NamedTuple, Self

import chess

make = tuple.__new__  # for each board, in half the time of a named tuple's own constructor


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
        return make(cls, fields)

    def thawed(self) -> chess.Board:
        """The inverse of `of`."""
        rules = chess.Board.empty()
        for kind, squares in zip(chess.PIECE_TYPES, self[1:7], strict=True):
            for square in chess.scan_forward(squares):
                rules.set_piece_at(square, chess.Piece(kind, bool(self.white >> square & 1)))
        rules.turn, rules.castling_rights, rules.ep_square = self[7:]
        return rules


class Past(NamedTuple):
    """What a board remembers of the way to it.

    The draws need the `clock` of plies since a capture or a pawn's move, and the `positions` since.
    Turochamp asks which sides have `castled`, and what square the last move has just `taken_on`.
    """

    clock: int = 0
    positions: tuple[Position, ...] = ()
    castled: frozenset[chess.Color] = frozenset()
    taken_on: chess.Square | None = None

    def after(self, position: Position, rules: chess.Board, move: chess.Move) -> "Past":
        """The past once `move` is made in `position`, which `rules` still shows."""
        if rules.is_zeroing(move):
            taken_on = move.to_square if rules.is_capture(move) else None
            return make(Past, (0, (), self.castled, taken_on))
        castled = self.castled | {rules.turn} if rules.is_castling(move) else self.castled
        return make(Past, (self.clock + 1, (*self.positions, position), castled, None))
