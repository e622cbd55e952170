"""The patterns in compiled code. They only order the solver's moves, so no value rests on them."""

from numba import int64

from games.othello.compiled.bits import flips, margin, playable
from games.othello.compiled.lanes import cached, count, inlined, lowest
from games.othello.compiled.last_moves import CORNERS
from games.othello.compiled.memory import MEMORY, SLOTS, Memory

DISC = 8
"""What a disc is worth in the weights."""


@inlined
def static(memory: Memory, own: int, other: int) -> int:
    """The sum of the patterns' weights, for the mover."""
    by_row, numbers = memory.by_row, memory.numbers
    for slot in range(SLOTS):
        number = 0
        for row in range(8):
            number += by_row[row, own >> 8 * row & 255, slot]
            number += by_row[row + 8, other >> 8 * row & 255, slot]
        numbers[slot] = number
    weights, total = memory.weights[memory.stage_of[count(own | other)]], 0
    for slot in range(SLOTS - 1):
        total += weights[numbers[slot]]
    return total


@cached(int64(MEMORY, int64, int64, int64, int64, int64))
def estimate(memory: Memory, own: int, other: int, depth: int, alpha: int, beta: int) -> int:
    """The mover's prospects, by alpha-beta to `depth`."""
    if depth == 0:
        return static(memory, own, other)
    moves = playable(own, other)
    if not moves:
        if not playable(other, own):
            return DISC * margin(own, other)
        return -estimate(memory, other, own, depth, -beta, -alpha)
    while moves and alpha < beta:
        square = lowest(moves & CORNERS or moves)
        moves ^= 1 << square
        flipped = flips(own, other, square)
        mine, theirs = own | flipped | 1 << square, other ^ flipped
        alpha = max(alpha, -estimate(memory, theirs, mine, depth - 1, -beta, -alpha))
    return alpha
