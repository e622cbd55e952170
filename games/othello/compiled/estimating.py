"""The patterns in compiled code, and the look ahead by which the solver orders its moves."""

from functools import cache

import numpy as np
from numba import int64

from games.othello.compiled.bits import flips, margin, playable
from games.othello.compiled.lanes import cached, count, inlined, lowest
from games.othello.compiled.last_moves import CORNERS
from games.othello.compiled.memory import MEMORY, SLOTS, Memory, Patterns
from games.othello.evaluators import shipped_patterns
from games.othello.layout import STAGE_OF, layout

DISC = 8
"""What a disc is worth in the weights."""


@cache
def arrays() -> Patterns:
    """The tables of `pattern_features` and the weights of `patterns`."""
    first, by_row, _, entry_of = layout()
    linear = shipped_patterns()
    rows = [[first + each for each in by_row[0]], *by_row[1:]]
    packed = b"".join(each.to_bytes(4 * SLOTS, "little") for row in rows for each in row)
    tables = np.rint(np.array(linear.weights, float) * linear.unit * DISC).astype(np.int16)
    return (  # a weight that is missing is 0
        np.zeros(SLOTS, np.uint32),
        np.frombuffer(packed, "<u4").reshape(16, 256, SLOTS).copy(),
        np.pad(tables, [(0, 0), (0, 1)]).take(entry_of, axis=1, mode="clip"),
        np.array(STAGE_OF, np.int64).clip(max=len(tables) - 1),
    )


@inlined
def static(patterns: Patterns, own: int, other: int) -> int:
    """The sum of the patterns' weights, for the mover."""
    numbers, by_row, by_stage, stage_of = patterns
    for slot in range(SLOTS):
        number = 0
        for row in range(8):
            number += by_row[row, own >> 8 * row & 255, slot]
            number += by_row[row + 8, other >> 8 * row & 255, slot]
        numbers[slot] = number
    weights, total = by_stage[stage_of[count(own | other)]], 0
    for slot in range(SLOTS - 1):
        total += weights[numbers[slot]]
    return total


@cached(int64(MEMORY, int64, int64, int64, int64, int64))
def estimate(memory: Memory, own: int, other: int, depth: int, alpha: int, beta: int) -> int:
    """The mover's prospects, by alpha-beta to `depth`."""
    if depth == 0:
        return static(memory.patterns, own, other)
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
