"""What an evaluator looks at: a few counts that players talk of, or thousands of patterns."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from operator import getitem, itemgetter
from struct import Struct
from typing import NamedTuple

from more_itertools import chunked, unique_everseen

from games.othello.board import Board
from lazytree import MAX, LazytreeError
from lazytree.evaluators import Entries

SHAPES = [
    "a1 b1 c1 d1 e1 f1 g1 h1 b2 g2",  # an edge with its X-squares
    "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2",  # two blocks in a corner
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "a2 b2 c2 d2 e2 f2 g2 h2",  # rows
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",  # diagonals
    "b1 c2 d3 e4 f5 g6 h7",
    "c1 d2 e3 f4 g5 h6",
    "d1 e2 f3 g4 h5",
    "e1 f2 g3 h4",
]

STAGE_OF = [min(max(discs - 4, 0) // 5, 11) for discs in range(65)]
"""Twelve stages of five moves each, by the number of discs."""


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


# The patterns follow Buro's Logistello. A pattern of n squares can be filled in 3ⁿ ways, and its
# rotations and reflections share their weights.


class Layout(NamedTuple):
    """Tables that work out the numbers of all the patterns at once, in one long integer.

    The integer has a slot for each pattern, and a last one for the count of discs. A pattern's
    number starts from `first`, and adds its squares in base 3: 1 for the mover's disc and 2 for the
    other side's. `by_row` has what each row of either side adds to all the slots. `entry_of` maps
    the numbers of two mirror images to the same entry.
    """

    first: int
    by_row: list[list[int]]
    slots: Struct
    entry_of: list[int]


@cache
def layout() -> Layout:
    bits = Board.grid.bit
    shapes = [_images([bits[name] for name in shape.split()]) for shape in SHAPES]
    *firsts, end = accumulate((3 ** len(images[0]) for images in shapes), initial=0)
    placed = [
        (first, _place_values(squares))
        for first, images in zip(firsts, shapes, strict=True)
        for squares in unique_everseen(images, key=frozenset)
    ]

    def added_by(square: int, digit: int) -> int:
        return _packed([*(digit * values.get(square, 0) for _, values in placed), 1])

    by_row = [
        _sums([0, added_by(square, digit)] for square in row)
        for digit in (1, 2)
        for row in chunked(bits.values(), 8)
    ]
    canonical = [
        first + n
        for first, each in zip(firsts, shapes, strict=True)
        for n in _canonical_numbers(each)
    ]
    canonical += range(end, end + len(STAGE_OF))
    entries = {number: entry for entry, number in enumerate(dict.fromkeys(canonical))}
    first = _packed([*(first for first, _ in placed), end])
    return Layout(first, by_row, Struct(f"<{len(placed) + 1}I"), [entries[n] for n in canonical])


def _images(squares: Sequence[int]) -> list[tuple[int, ...]]:
    """A pattern under each symmetry, with its squares in matching order. The first is itself."""
    return list(zip(*map(Board.grid.images, squares), strict=True))


def _canonical_numbers(images: Sequence[tuple[int, ...]]) -> Iterable[int]:
    """For each way to fill a pattern, its number, or that of its mirror image if that is less."""
    values = _place_values(images[0])
    *_, mirrored = unique_everseen(each for each in images if set(each) == set(values))
    mirrors = _sums([0, values[square], 2 * values[square]] for square in mirrored)
    return (mirror if mirror < number else number for number, mirror in enumerate(mirrors))


def _place_values(squares: Iterable[int]) -> dict[int, int]:
    return {square: 3**place for place, square in enumerate(squares)}


def _sums(choices: Iterable[Sequence[int]]) -> list[int]:
    """Every sum of one term from each of the `choices`. The first varies fastest."""
    sums = [0]
    for terms in choices:
        sums = [term + each for term in terms for each in sums]
    return sums


def _packed(numbers: Iterable[int]) -> int:
    return sum(number << 32 * slot for slot, number in enumerate(numbers))
