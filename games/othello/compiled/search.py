"""The compiled search. It asks one question of a position: does the mover get `beta` or more?"""

from numba import int64, types

from games.othello.compiled.bits import margin, playable, stable
from games.othello.compiled.callback import call_python
from games.othello.compiled.lanes import cached, count, inlined
from games.othello.compiled.last_moves import WORST, Answer, last_few
from games.othello.compiled.memory import MEMORY, Memory, recall, remember
from games.othello.compiled.ordering import list_moves, take_cheapest

FEW = 6
REPORT_FROM = 16
"""With fewer empty squares, a search is over in milliseconds and need not be stopped."""


@inlined
def _known(memory: Memory, own: int, other: int, beta: int) -> tuple[int, int, int]:
    """What the table says. If the other side has many discs, its stable ones may say more."""
    lower, upper, favourite = recall(memory.table, own, other)
    if 64 - 2 * count(other) < beta - 4:
        upper = min(upper, 64 - 2 * count(stable(other, own)))
    return lower, upper, favourite


@cached(types.UniTuple(int64, 2)(MEMORY, int64, int64, int64))
def at_least(memory: Memory, own: int, other: int, beta: int) -> Answer:
    """A bound on the mover's margin: from below if it is `beta` or more, and otherwise from above.

    It comes with the number of positions that were visited, less those already reported.
    """
    empties = 64 - count(own | other)
    if empties <= FEW:
        return last_few(own, other, beta)
    lower, upper, favourite = _known(memory, own, other, beta)
    if lower >= beta or upper < beta:
        return (lower if lower >= beta else upper), 1
    moves = playable(own, other)
    if not moves:
        if not playable(other, own):
            return margin(own, other), 1
        reply, visited = at_least(memory, other, own, 1 - beta)
        return -reply, visited + 1

    list_moves(memory, own, other, moves, favourite, beta)
    best, visited = WORST, 1
    for left in range(count(moves), 0, -1):
        if empties >= REPORT_FROM:
            call_python(memory.report, visited)
            visited = 0
        square, flipped = take_cheapest(memory.lists[empties], left)
        reply, below = at_least(memory, other ^ flipped, own | flipped | 1 << square, 1 - beta)
        visited += below
        if -reply > best:
            best, favourite = -reply, square
        if best >= beta:
            break
    known = (best, upper, favourite) if best >= beta else (lower, best, favourite)
    remember(memory.table, own, other, known)
    return best, visited


@cached(int64(MEMORY, int64, int64))
def favourite_of(memory: Memory, own: int, other: int) -> int:
    return recall(memory.table, own, other)[2]
