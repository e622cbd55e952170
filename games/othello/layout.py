"""Which patterns there are, after Buro's Logistello, and tables that read them all at once.

A pattern of n squares has 3ⁿ ways to be filled. Its turns and reflections share their weights.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from struct import Struct
from typing import NamedTuple

from more_itertools import chunked, unique_everseen

from games.othello.board import Board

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


class Layout(NamedTuple):
    """A long int holds a number for each pattern, in `slots` side by side, and last the discs.

    A pattern's number starts from `first`, and adds its squares in base 3: 1 for the mover's disc
    and 2 for the other side's. `by_row` has what each row of either side adds to them all.
    `entry_of` takes the numbers of two mirror images to the same entry.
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
        return _side_by_side([*(digit * values.get(square, 0) for _, values in placed), 1])

    by_row = [
        _sums([0, added_by(square, digit)] for square in row)
        for digit in (1, 2)
        for row in chunked(bits.values(), 8)
    ]
    least = [first + n for first, each in zip(firsts, shapes, strict=True) for n in _least(each)]
    least += range(end, end + len(STAGE_OF))
    entries = {number: entry for entry, number in enumerate(dict.fromkeys(least))}
    first = _side_by_side([*(first for first, _ in placed), end])
    return Layout(first, by_row, Struct(f"<{len(placed) + 1}I"), [entries[n] for n in least])


def _images(squares: Sequence[int]) -> list[tuple[int, ...]]:
    """A pattern under each symmetry, with its squares in matching order. The first is itself."""
    return list(zip(*map(Board.grid.images, squares), strict=True))


def _least(images: Sequence[tuple[int, ...]]) -> Iterable[int]:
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


def _side_by_side(numbers: Iterable[int]) -> int:
    return sum(number << 32 * slot for slot, number in enumerate(numbers))
