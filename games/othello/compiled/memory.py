"""The arrays that the compiled search works in, and its transposition table."""

from typing import Any, NamedTuple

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

    table: NDArray[Any]
    lists: NDArray[Any]
    patterns: Patterns
    report: int = 0


MEMORY = types.NamedTuple(
    [from_dtype(ENTRY)[::1], from_dtype(MOVE)[:, ::1], PATTERNS, int64], Memory
)


@inlined
def recall(table: NDArray[Any], own: int, other: int) -> tuple[int, int, int]:
    """The known bounds on a position's margin, and the square that did best, or −1."""
    home = _home(table, own, other)
    for slot in range(home, home + 2):
        entry = table[slot]
        if entry.own == own and entry.other == other:
            return entry.lower, entry.upper, entry.square
    return -64, 64, -1


@inlined
def remember(table: NDArray[Any], own: int, other: int, known: tuple[int, int, int]) -> None:
    """Of a position's two slots, take the one that has it, or else the cheaper one to lose."""
    home = _home(table, own, other)
    first, second = table[home], table[home + 1]
    in_first = first.own == own and first.other == other
    in_second = second.own == own and second.other == other
    # Fewer discs took more work. An empty slot's 0 wraps round to the cheapest.
    is_dearer = count(first.own | first.other) - 1 & 63 < count(second.own | second.other) - 1 & 63
    entry = second if in_second or (is_dearer and not in_first) else first
    entry.own, entry.other = own, other
    entry.lower, entry.upper, entry.square = known


@inlined
def announce(table: NDArray[Any], own: int, other: int) -> None:
    """Have the processor fetch a position's slots, while the search does something else."""
    prefetch(table.ctypes.data + table.itemsize * _home(table, own, other))


@inlined
def _home(table: NDArray[Any], own: int, other: int) -> int:
    mixed = own * 0x2545F4914F6CDD1D + (other ^ other >> 29) * 0x5851F42D4C957F2D
    return (mixed ^ mixed >> 32) * 0x2545F4914F6CDD1D >> 36 & len(table) - 2
