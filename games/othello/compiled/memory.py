"""The arrays that the compiled search works in, and its transposition table."""

from typing import NamedTuple

import numpy as np
from numba import from_dtype, int16, int64, types, uint32
from numpy.typing import NDArray

from games.othello.compiled.lanes import count, inlined, prefetch

SLOTS = 48
"""Room for the 47 numbers of the patterns, in whole vectors."""

ENTRY = np.dtype(
    {
        "names": ["own", "other", "lower", "upper", "square"],
        "formats": ["i8", "i8", "i1", "i1", "i1"],
    },
    align=True,
)
MOVE = np.dtype([("flipped", "i8"), ("square", "i4"), ("cost", "i4")])


Patterns = tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.int16], NDArray[np.int64]]
"""Room for the patterns' numbers, what each row adds to them, their weights, and the stages."""

PATTERNS = types.Tuple([uint32[::1], uint32[:, :, ::1], int16[:, ::1], int64[::1]])


class Memory(NamedTuple):
    """The `table`, a list of moves for each number of empty squares, and the `patterns`.

    `report` is the `id` of the Python function that is told of the positions visited.
    """

    table: NDArray[np.void]
    lists: NDArray[np.void]
    patterns: Patterns
    report: int = 0


MEMORY = types.NamedTuple(
    [from_dtype(ENTRY)[::1], from_dtype(MOVE)[:, ::1], PATTERNS, int64], Memory
)


@inlined
def probe(table: NDArray[np.void], own: int, other: int) -> tuple[int, int, int]:
    """The known bounds on a position's margin, and the square that did best, or −1."""
    start = _first_slot(table, own, other)
    for slot in range(start, start + 2):
        entry = table[slot]
        if entry.own == own and entry.other == other:
            return entry.lower, entry.upper, entry.square
    return -64, 64, -1


@inlined
def store(table: NDArray[np.void], own: int, other: int, known: tuple[int, int, int]) -> None:
    """Of a position's two slots, use the one that holds it, or else the one that took less work."""
    start = _first_slot(table, own, other)
    first, second = table[start], table[start + 1]
    in_first = first.own == own and first.other == other
    in_second = second.own == own and second.other == other
    # An entry with fewer discs took more work. An empty slot's 0 wraps round to the least work.
    is_costlier = (
        count(first.own | first.other) - 1 & 63 < count(second.own | second.other) - 1 & 63
    )
    entry = second if in_second or (is_costlier and not in_first) else first
    entry.own, entry.other = own, other
    entry.lower, entry.upper, entry.square = known


@inlined
def prefetch_slots(table: NDArray[np.void], own: int, other: int) -> None:
    """Have the processor fetch a position's slots, while the search does something else."""
    prefetch(table.ctypes.data + table.itemsize * _first_slot(table, own, other))


@inlined
def _first_slot(table: NDArray[np.void], own: int, other: int) -> int:
    mixed = own * 0x2545F4914F6CDD1D + (other ^ other >> 29) * 0x5851F42D4C957F2D
    return (mixed ^ mixed >> 32) * 0x2545F4914F6CDD1D >> 36 & len(table) - 2
