"""The last few empty squares, where a table or a sorted list costs more than it saves.

An `Answer` is that of `search.at_least`: a bound, and the number of positions visited.
"""

from numba import int64, types

from games.othello.compiled.bits import flips, margin, playable
from games.othello.compiled.lanes import cached, count, inlined, lowest

QUARTER = 0x0F0F0F0F
QUARTERS = QUARTER, QUARTER << 4, QUARTER << 32, ~(QUARTER << 32 | 0xFFFFFFFF)
CORNERS = ~0x7EFFFFFFFFFFFF7E
WORST = -65

Answer = tuple[int, int]


@inlined
def odd_quarters(empty: int) -> int:
    """The quarters with an odd number of empty squares, where the mover may get the last word."""
    odd = 0
    for quarter in QUARTERS:
        odd |= quarter & -(count(empty & quarter) & 1)
    return odd


@inlined
def last_one(own: int, other: int) -> int:
    """The mover's margin, whoever takes the square."""
    square, lead = lowest(~(own | other)), 2 * count(own) - 63
    flipped = flips(own, other, square)
    if flipped:
        return lead + 1 + 2 * count(flipped)
    flipped = flips(other, own, square)
    if flipped:
        return lead - 1 - 2 * count(flipped)
    return lead + 1 if lead > 0 else lead - 1


@inlined
def last_two(own: int, other: int, beta: int) -> Answer:
    best, visited = _best_of_two(own, other, beta)
    if best == WORST:
        reply, visited = _best_of_two(other, own, 1 - beta)
        best = margin(own, other) if reply == WORST else -reply
    return best, visited


@inlined
def _best_of_two(own: int, other: int, beta: int) -> Answer:
    """`WORST` if neither square is a move. Trying them is quicker than asking."""
    best, visited, empty = WORST, 1, ~(own | other)
    while empty and best < beta:
        square = lowest(empty)
        empty &= empty - 1
        flipped = flips(own, other, square)
        if flipped:
            reply = last_one(other ^ flipped, own | flipped | 1 << square)
            best, visited = max(best, -reply), visited + 1
    return best, visited


@cached(types.UniTuple(int64, 2)(int64, int64, int64))
def last_few(own: int, other: int, beta: int) -> Answer:
    """It tries the odd quarters first, and in them the corners."""
    moves = playable(own, other)
    if not moves:
        if not playable(other, own):
            return margin(own, other), 1
        reply, visited = last_few(other, own, 1 - beta)
        return -reply, visited + 1
    best, visited, empty = WORST, 1, ~(own | other)
    odd, is_last = odd_quarters(empty), count(empty) == 3
    while moves and best < beta:
        choice = moves & odd or moves
        square = lowest(choice & CORNERS or choice)
        moves ^= 1 << square
        flipped = flips(own, other, square)
        after = other ^ flipped, own | flipped | 1 << square, 1 - beta
        reply, below = last_two(*after) if is_last else last_few(*after)
        best, visited = max(best, -reply), visited + below
    return best, visited
