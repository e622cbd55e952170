"""The way in from Python: the memory that the search works in, and from bounds to a value."""

from collections.abc import Callable

import numpy as np

from games.othello.compiled.estimating import DISC, arrays, estimate
from games.othello.compiled.memory import ENTRY, MOVE, Memory
from games.othello.compiled.ordering import cost_of
from games.othello.compiled.search import at_least, favourite_of

LARGEST_TABLE = 1 << 22

Report = Callable[[int], None]
"""It is told often how many more positions were visited, and may raise to stop the search."""


class Kernel:
    """A table that suits positions of `empties` empty squares, and the searches that share it."""

    def __init__(self, empties: int) -> None:
        table = np.zeros(min(4 ** max(empties - 7, 6), LARGEST_TABLE), ENTRY)
        self._memory = Memory(table, np.zeros((65, 64), MOVE), arrays())

    def between(self, own: int, other: int, low: int, high: int, report: Report) -> int:
        """The mover's margin if it lies between `low` and `high`, and otherwise a bound on it.

        As in MTD(f), each question closes in on it from the last answer.
        """
        # Another thread may search during a report, so each search lists its moves apart.
        memory = self._memory._replace(lists=np.empty_like(self._memory.lists), report=id(report))
        position = memory, _signed(own), _signed(other)
        lower, upper = -64, 64
        reached = estimate(*position, 2, -64 * DISC, 64 * DISC) // DISC if high - low > 2 else high
        while max(lower, low) < min(upper, high):
            beta = min(max(reached, lower + 1, low + 1), upper, high)
            reached, visited = at_least(*position, beta)
            report(visited)
            lower, upper = (reached, upper) if reached >= beta else (lower, reached)
        return upper if upper <= low else lower

    def cost(self, own: int, other: int) -> int:
        """How little the move that led to this position promises."""
        return cost_of(self._memory, _signed(own), _signed(other))

    def favourite(self, own: int, other: int) -> int:
        """The square that last did best here, as a bitboard, or 0."""
        square = favourite_of(self._memory, _signed(own), _signed(other))
        return 0 if square < 0 else 1 << square


def _signed(squares: int) -> int:
    return squares - (squares >> 63 << 64)
