"""Sets of squares as the bits of an integer, laid out as in Samuel's program.

One bit is left out after every eighth square. So a step down the board, the way that Black's men
go, is a shift left by 4 or by 5 from any square, and a step off the side lands on no square.
"""

from collections.abc import Iterator
from math import isqrt

BIT = {square: 1 << (square - 1 + (square - 1) // 8) for square in range(1, 33)}
SQUARE = {bit: square for square, bit in BIT.items()}

DOWN, UP = (4, 5), (-5, -4)
DIRECTIONS = UP + DOWN


def squares(*numbers: int) -> int:
    return sum(BIT[number] for number in numbers)


def span(first: int, last: int) -> int:
    return squares(*range(first, last + 1))


ALL, TOP_ROW, BOTTOM_ROW = span(1, 32), span(1, 4), span(29, 32)


def each_bit(bits: int) -> Iterator[int]:
    """Yield the squares one at a time, lowest first."""
    while bits:
        yield (lowest := bits & -bits)
        bits ^= lowest


def moved(bits: int, direction: int) -> int:
    return (bits << direction if direction > 0 else bits >> -direction) & ALL


def turned(bits: int) -> int:
    """The same squares as seen from the other side of the board: n becomes 33 − n."""
    return int(f"{bits:035b}"[::-1], 2)


def neighbours(down: int, up: int) -> int:
    """The squares one step from the pieces that may go `down` and those that may go `up`."""
    return (down << 4 | down << 5 | up >> 4 | up >> 5) & ALL


def attacked(down: int, up: int, empty: int) -> int:
    """The squares over which such pieces could jump, if an enemy stood there."""
    downward = down << 4 & empty >> 4 | down << 5 & empty >> 5
    return downward | up >> 4 & empty << 4 | up >> 5 & empty << 5


def able_to_step(down: int, up: int, empty: int) -> int:
    return down & (empty >> 4 | empty >> 5) | up & (empty << 4 | empty << 5)


def able_to_jump(down: int, up: int, enemies: int, empty: int) -> int:
    downward = enemies >> 4 & empty >> 8 | enemies >> 5 & empty >> 10
    return down & downward | up & (enemies << 4 & empty << 8 | enemies << 5 & empty << 10)


def jump_origins(targets: int, empty: int) -> tuple[int, int, int, int]:
    """For each of the `DIRECTIONS`, the squares from which a target could be jumped that way."""
    return (
        targets << 5 & empty << 10,
        targets << 4 & empty << 8,
        targets >> 4 & empty >> 8,
        targets >> 5 & empty >> 10,
    )


def jumped(origin: int, landing: int) -> int:
    """The square between the two. Each is a power of two, so it is their geometric mean."""
    return isqrt(origin * landing)


def runs_of_three(bits: int) -> int:
    """The number of runs of three adjacent squares of `bits` along the diagonals."""
    return (bits & bits << 4 & bits >> 4).bit_count() + (bits & bits << 5 & bits >> 5).bit_count()


def flanked(bits: int) -> int:
    """The squares with one of `bits` on one side, and another or the edge on the opposite side."""
    rest = ALL ^ bits
    from_above = bits << 4 & ~(rest >> 4) | bits << 5 & ~(rest >> 5)
    return from_above | bits >> 4 & ~(rest << 4) | bits >> 5 & ~(rest << 5)


def between(one: int, other: int) -> int:
    """The squares of a diagonal with a square of `one` before them and of `other` after."""
    return one << 4 & other >> 4 | one << 5 & other >> 5


def among_three(bits: int) -> int:
    """The squares with three or four neighbours in `bits`."""
    a, b, c, d = bits << 4, bits << 5, bits >> 4, bits >> 5
    return a & b & (c | d) | c & d & (a | b)
