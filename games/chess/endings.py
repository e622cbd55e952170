"""Every position of two kings and one more man, for an endgame table."""

import re
from collections.abc import Iterator
from itertools import permutations, product

import chess

from games.chess.board import Board
from games.chess.position import canonical_image, canonical_king_squares
from lazytree import LazytreeError

MATERIAL = re.compile(r"K([QRBNP]?)V?K([QRBNP]?)")


def endings(pieces: str) -> Iterator[Board]:
    """Every legal position of these men, with each side to move, without its mirror images.

    White's men come first, so `retrograde(*endings("KQK"))` solves White's queen against a bare
    king.

    >>> next(endings("KRK"))
    Board.parse('8/8/8/8/8/8/8/KRk5 b - - 0 1 unclocked')
    """
    found = MATERIAL.fullmatch(re.sub(r"VS|[\s.+-]", "", str(pieces).upper()))
    if found is None or len(extra := found[1] + found[2].lower()) != 1:
        raise LazytreeError(
            f'a table has two kings and one more man, as in KQK, KRK or KKP, not "{pieces}"'
        )
    legal = (rules for rules in _placements(f"K{extra}k") if _is_legal(rules))
    return (Board(rules=rules, past=None) for rules in legal if canonical_image(rules) is rules)


def _placements(symbols: str) -> Iterator[chess.Board]:
    men = [chess.Piece.from_symbol(symbol) for symbol in symbols]
    allowed = canonical_king_squares(has_pawns="P" in symbols.upper())
    for squares, side in product(permutations(chess.SQUARES, len(men)), chess.COLORS):
        if squares[0] in allowed:
            rules = chess.Board.empty()
            rules.set_piece_map(dict(zip(squares, men, strict=True)))
            rules.turn = side
            yield rules


def _is_legal(rules: chess.Board) -> bool:
    return not (rules.was_into_check() or rules.pawns & chess.BB_BACKRANKS)
