"""Every position with few pieces, for an endgame table."""

from collections.abc import Iterator
from itertools import combinations, product

from games.checkers.bitboard import BIT, BOTTOM_ROW, TOP_ROW
from games.checkers.board import Board
from lazytree import MAX, MIN, LazytreeError

MOST_PIECES = 3


def endings(pieces: int) -> Iterator[Board]:
    """Every position with exactly this many `pieces`, with each side to move.

    Each side has at least one piece. `retrograde(*endings(2))` solves them. Four pieces make 12
    million positions, which is too many.

    >>> len(list(endings(2)))
    6976
    """
    if pieces not in range(2, MOST_PIECES + 1):
        raise LazytreeError(f"a table has from 2 to {MOST_PIECES} pieces, not {pieces!r}")
    return (
        Board(black, white, kings, turn, clock=None)
        for count in range(1, pieces)
        for black, white, kings in _placements(count, pieces - count)
        for turn in (MAX, MIN)
    )


def _placements(blacks: int, whites: int) -> Iterator[tuple[int, int, int]]:
    for (black, black_kings), (white, white_kings) in product(
        _side_placements(blacks, BOTTOM_ROW), _side_placements(whites, TOP_ROW)
    ):
        if not black & white:
            yield black, white, black_kings | white_kings


def _side_placements(count: int, far_row: int) -> Iterator[tuple[int, int]]:
    """One side's squares, and those of its kings. A piece on the far row is always a king."""
    for bits in combinations(BIT.values(), count):
        for crowns in product(*([bit] if bit & far_row else [0, bit] for bit in bits)):
            yield sum(bits), sum(crowns)
