"""The compiled endgame search. It asks of a position only whether the mover gets `beta` or more.

`Kernel` is the way in from Python, and `_at_least`, near the end, is the search itself.
"""

from collections.abc import Callable

import numpy as np
from numba import int64, types
from numpy.typing import NDArray

from games.othello.compiled.bits import CORNERS, beside, flips, margin, playable, stable
from games.othello.compiled.evaluators import DISC, arrays, pattern_sum
from games.othello.compiled.lanes import cached, call_python, count, inlined, lowest
from games.othello.compiled.memory import ENTRY, MEMORY, MOVE, Memory, prefetch_slots, probe, store

QUARTER = 0x0F0F0F0F
QUARTERS = QUARTER, QUARTER << 4, QUARTER << 32, ~(QUARTER << 32 | 0xFFFFFFFF)
WORST = -65

PATTERNS_FROM = TABLE_FROM = 11
"""With fewer empty squares, asking the patterns or the table costs more than it saves."""

COST_PER_REPLY = 2 * DISC
FIRST = -10_000
FEW_EMPTIES = 6
REPORT_FROM = 16
"""With fewer empty squares, a search is over in milliseconds and need not be stopped."""

LARGEST_TABLE = 1 << 22


Answer = tuple[int, int]
"""A bound on the mover's margin, and the number of positions that were visited."""

Report = Callable[[int], None]
"""A function that is told how many more positions were visited. It may raise to stop a search."""


class Kernel:
    """A table that suits positions of `empties` empty squares, and the searches that share it."""

    def __init__(self, empties: int) -> None:
        table = np.zeros(min(4 ** max(empties - 7, 6), LARGEST_TABLE), ENTRY)
        self._memory = Memory(table, np.zeros((65, 64), MOVE), arrays())

    def between(self, own: int, other: int, low: int, high: int, report: Report) -> int:
        """The mover's margin if it lies between `low` and `high`, and otherwise a bound on it.

        As in MTD(f), each null-window search starts from the answer of the last.
        """
        # Another thread may search during a report, so each search has its own move lists.
        memory = self._memory._replace(lists=np.empty_like(self._memory.lists), report=id(report))
        position = memory, _signed(own), _signed(other)
        lower, upper = -64, 64
        reached = _estimate(*position, 2, -64 * DISC, 64 * DISC) // DISC if high - low > 2 else high
        while max(lower, low) < min(upper, high):
            beta = min(max(reached, lower + 1, low + 1), upper, high)
            reached, visited = _at_least(*position, beta)
            report(visited)
            lower, upper = (reached, upper) if reached >= beta else (lower, reached)
        return upper if upper <= low else lower

    def move_cost(self, own: int, other: int) -> int:
        """The ordering cost of the move that led to this position. Lower is tried sooner."""
        return _cost_of(self._memory, _signed(own), _signed(other))

    def hash_move(self, own: int, other: int) -> int:
        """The square that last did best here, as a bitboard, or 0."""
        square = _hash_move_of(self._memory, _signed(own), _signed(other))
        return 0 if square < 0 else 1 << square


def _signed(squares: int) -> int:
    return squares - (squares >> 63 << 64)


# The last few empty squares, where a table or a sorted list costs more than it saves.


@inlined
def _odd_quarters(empty: int) -> int:
    """The quarters with an odd number of empty squares, where the mover may play last."""
    odd = 0
    for quarter in QUARTERS:
        odd |= quarter & -(count(empty & quarter) & 1)
    return odd


@inlined
def _last_one(own: int, other: int) -> int:
    """The mover's final margin with one square left, whoever takes it."""
    square, lead = lowest(~(own | other)), 2 * count(own) - 63
    flipped = flips(own, other, square)
    if flipped:
        return lead + 1 + 2 * count(flipped)
    flipped = flips(other, own, square)
    if flipped:
        return lead - 1 - 2 * count(flipped)
    return lead + 1 if lead > 0 else lead - 1


@inlined
def _last_two(own: int, other: int, beta: int) -> Answer:
    best, visited = _best_of_two(own, other, beta)
    if best == WORST:
        reply, visited = _best_of_two(other, own, 1 - beta)
        best = margin(own, other) if reply == WORST else -reply
    return best, visited


@inlined
def _best_of_two(own: int, other: int, beta: int) -> Answer:
    """Try both squares, which is quicker than listing the moves. With no move, give `WORST`."""
    best, visited, empty = WORST, 1, ~(own | other)
    while empty and best < beta:
        square = lowest(empty)
        empty &= empty - 1
        flipped = flips(own, other, square)
        if flipped:
            reply = _last_one(other ^ flipped, own | flipped | 1 << square)
            best, visited = max(best, -reply), visited + 1
    return best, visited


@cached(types.UniTuple(int64, 2)(int64, int64, int64))
def _last_few(own: int, other: int, beta: int) -> Answer:
    """Search to the end with no table. It tries the odd quarters first, and in them the corners."""
    moves = playable(own, other)
    if not moves:
        if not playable(other, own):
            return margin(own, other), 1
        reply, visited = _last_few(other, own, 1 - beta)
        return -reply, visited + 1
    best, visited, empty = WORST, 1, ~(own | other)
    odd, is_last = _odd_quarters(empty), count(empty) == 3
    while moves and best < beta:
        choice = moves & odd or moves
        square = lowest(choice & CORNERS or choice)
        moves ^= 1 << square
        flipped = flips(own, other, square)
        after = other ^ flipped, own | flipped | 1 << square, 1 - beta
        reply, below = _last_two(*after) if is_last else _last_few(*after)
        best, visited = max(best, -reply), visited + below
    return best, visited


# Move ordering. The search first tries the move that leaves the other side worst off.


@cached(int64(MEMORY, int64, int64, int64, int64, int64))
def _estimate(memory: Memory, own: int, other: int, depth: int, alpha: int, beta: int) -> int:
    """Estimate the mover's margin by the patterns, with alpha-beta to `depth`."""
    if depth == 0:
        return pattern_sum(memory.patterns, own, other)
    moves = playable(own, other)
    if not moves:
        if not playable(other, own):
            return DISC * margin(own, other)
        return -_estimate(memory, other, own, depth, -beta, -alpha)
    while moves and alpha < beta:
        square = lowest(moves & CORNERS or moves)
        moves ^= 1 << square
        flipped = flips(own, other, square)
        mine, theirs = own | flipped | 1 << square, other ^ flipped
        alpha = max(alpha, -_estimate(memory, theirs, mine, depth - 1, -beta, -alpha))
    return alpha


@inlined
def _cost(memory: Memory, own: int, other: int) -> int:
    """How well off the move that led here has left this side.

    This is fastest-first ordering: the fewer replies there are, the sooner they are refuted. With
    many empty squares, a shallow search counts as well.
    """
    empties, moves = 64 - count(own | other), playable(own, other)
    freedom = COST_PER_REPLY * (count(moves) + count(moves & CORNERS))
    if empties < PATTERNS_FROM:
        return freedom + count(beside(other) & ~(own | other))
    depth = 0 if empties < 16 else 2 if empties < 19 else 4 if empties < 23 else 6
    return freedom + _estimate(memory, own, other, depth, -64 * DISC, 64 * DISC)


@cached(int64(MEMORY, int64, int64))
def _cost_of(memory: Memory, own: int, other: int) -> int:
    return _cost(memory, own, other)


@inlined
def _list_moves(
    memory: Memory, own: int, other: int, moves: int, hash_move: int, beta: int
) -> None:
    """List each move with its flips and its cost. One that the table says will cut costs least."""
    empties, number = 64 - count(own | other), count(moves)
    listed = memory.lists[empties]
    for index in range(number):
        move, square = listed[index], lowest(moves)
        moves &= moves - 1
        flipped = flips(own, other, square)
        mine, theirs = own | flipped | 1 << square, other ^ flipped
        prefetch_slots(memory.table, theirs, mine)
        move.square, move.flipped = square, flipped
        move.cost = FIRST if square == hash_move or number == 1 else _cost(memory, theirs, mine)
    for index in range(number if empties >= TABLE_FROM else 0):
        move = listed[index]
        mine, theirs = own | move.flipped | 1 << move.square, other ^ move.flipped
        _, their_most, _ = probe(memory.table, theirs, mine)
        if -their_most >= beta:
            move.cost = FIRST - 1


@inlined
def _take_cheapest(listed: NDArray[np.void], left: int) -> tuple[int, int]:
    """Remove the cheapest of the first `left` moves, and return its square and its flips.

    Most nodes cut after one move, so sorting the whole list would be wasted.
    """
    cheapest = 0
    for index in range(1, left):
        cheapest = index if listed[index].cost < listed[cheapest].cost else cheapest
    taken = listed[cheapest].square, listed[cheapest].flipped
    listed[cheapest] = listed[left - 1]
    return taken


# The search


@inlined
def _known(memory: Memory, own: int, other: int, beta: int) -> tuple[int, int, int]:
    """The table's bounds and move. The other side's stable discs may lower the upper bound."""
    lower, upper, hash_move = probe(memory.table, own, other)
    if 64 - 2 * count(other) < beta - 4:
        upper = min(upper, 64 - 2 * count(stable(other, own)))
    return lower, upper, hash_move


@cached(types.UniTuple(int64, 2)(MEMORY, int64, int64, int64))
def _at_least(memory: Memory, own: int, other: int, beta: int) -> Answer:
    """A bound on the mover's margin: from below if it is `beta` or more, and otherwise from above.

    It comes with the number of positions that were visited, minus those already reported.
    """
    empties = 64 - count(own | other)
    if empties <= FEW_EMPTIES:
        return _last_few(own, other, beta)
    lower, upper, hash_move = _known(memory, own, other, beta)
    if lower >= beta or upper < beta:
        return (lower if lower >= beta else upper), 1
    moves = playable(own, other)
    if not moves:
        if not playable(other, own):
            return margin(own, other), 1
        reply, visited = _at_least(memory, other, own, 1 - beta)
        return -reply, visited + 1

    _list_moves(memory, own, other, moves, hash_move, beta)
    best, visited = WORST, 1
    for left in range(count(moves), 0, -1):
        if empties >= REPORT_FROM:
            call_python(memory.report, visited)
            visited = 0
        square, flipped = _take_cheapest(memory.lists[empties], left)
        reply, below = _at_least(memory, other ^ flipped, own | flipped | 1 << square, 1 - beta)
        visited += below
        if -reply > best:
            best, hash_move = -reply, square
        if best >= beta:
            break
    known = (best, upper, hash_move) if best >= beta else (lower, best, hash_move)
    store(memory.table, own, other, known)
    return best, visited


@cached(int64(MEMORY, int64, int64))
def _hash_move_of(memory: Memory, own: int, other: int) -> int:
    return probe(memory.table, own, other)[2]
