"""What an evaluator looks at: a few counts that players talk of, or thousands of patterns."""

from operator import getitem, itemgetter

from games.othello.board import Board
from games.othello.layout import STAGE_OF, layout
from lazytree import MAX, LazytreeError
from lazytree.evaluators import Entries


def classic_features(board: Board) -> dict[str, int]:
    """Black's count minus White's of moves, and of four kinds of disc.

    The frontier lies next to an empty square, and an X-square diagonally next to an empty corner.

    >>> classic_features(Board.parse("d3c3b3b2b1"))
    {'mobility': -3, 'frontier': 3, 'corners': 0, 'x_squares': 1, 'stable': 0}
    """
    black, white, grid = board.black, board.white, board.grid
    empty = grid.all ^ black ^ white

    def lead(blacks: int, whites: int) -> int:
        return blacks.bit_count() - whites.bit_count()

    frontier, risky = grid.beside(empty), grid.beside(empty & grid.corners) & grid.inner
    return {
        "mobility": lead(grid.playable(black, white), grid.playable(white, black)),
        "frontier": lead(black & frontier, white & frontier),
        "corners": lead(black & grid.corners, white & grid.corners),
        "x_squares": lead(black & risky, white & risky),
        "stable": lead(grid.stable(black, white), grid.stable(white, black)),
    }


def pattern_features(board: Board) -> Entries:
    """An entry for each of 46 patterns as the mover sees them, and one for the number of discs.

    >>> found = pattern_features(Board.parse("f5"))
    >>> len(found.indices), found.sign, found.stage
    (47, -1, 0)
    """
    if board.grid is not Board.grid:
        raise LazytreeError("the patterns are for the 8×8 board: use the evaluator classic")
    first, by_row, slots, entry_of = layout()
    black, white = board.black, board.white
    discs, sign = (white << 64 | black, 1) if board.turn is MAX else (black << 64 | white, -1)
    packed = sum(map(getitem, by_row, discs.to_bytes(16, "little")), first)
    numbers = slots.unpack(packed.to_bytes(slots.size, "little"))
    return Entries(itemgetter(*numbers)(entry_of), sign, STAGE_OF[discs.bit_count()])
