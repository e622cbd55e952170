"""Which move the compiled search tries first: the one that leaves the other side worst off."""

from typing import Any

from numba import int64
from numpy.typing import NDArray

from games.othello.compiled.bits import beside, flips, playable
from games.othello.compiled.estimating import DISC, estimate
from games.othello.compiled.lanes import cached, count, inlined, lowest
from games.othello.compiled.last_moves import CORNERS
from games.othello.compiled.memory import MEMORY, Memory, announce, recall

PATTERNS_FROM = TABLE_FROM = 11
"""With fewer empty squares, asking the patterns or the table costs more than it saves."""

A_MOVE = 2 * DISC
FIRST = -10_000


@inlined
def cost(memory: Memory, own: int, other: int) -> int:
    """How well the move that led here has left this side.

    Fastest first: the fewer its moves, the sooner they are refuted. Early on, look ahead as well.
    """
    empties, moves = 64 - count(own | other), playable(own, other)
    freedom = A_MOVE * (count(moves) + count(moves & CORNERS))
    if empties < PATTERNS_FROM:
        return freedom + count(beside(other) & ~(own | other))
    depth = 0 if empties < 16 else 2 if empties < 19 else 4 if empties < 23 else 6
    return freedom + estimate(memory, own, other, depth, -64 * DISC, 64 * DISC)


@cached(int64(MEMORY, int64, int64))
def cost_of(memory: Memory, own: int, other: int) -> int:
    return cost(memory, own, other)


@inlined
def list_moves(memory: Memory, own: int, other: int, moves: int, favourite: int, beta: int) -> None:
    """List each move with its flips and its cost. One that the table says will cut costs least."""
    empties, number = 64 - count(own | other), count(moves)
    listed = memory.lists[empties]
    for index in range(number):
        move, square = listed[index], lowest(moves)
        moves &= moves - 1
        flipped = flips(own, other, square)
        mine, theirs = own | flipped | 1 << square, other ^ flipped
        announce(memory.table, theirs, mine)
        move.square, move.flipped = square, flipped
        move.cost = FIRST if square == favourite or number == 1 else cost(memory, theirs, mine)
    for index in range(number if empties >= TABLE_FROM else 0):
        move = listed[index]
        mine, theirs = own | move.flipped | 1 << move.square, other ^ move.flipped
        _, their_most, _ = recall(memory.table, theirs, mine)
        if -their_most >= beta:
            move.cost = FIRST - 1


@inlined
def take_cheapest(listed: NDArray[Any], left: int) -> tuple[int, int]:
    """Take the square and the flips of one of the first `left` moves. Most lists need no more."""
    cheapest = 0
    for index in range(1, left):
        cheapest = index if listed[index].cost < listed[cheapest].cost else cheapest
    taken = listed[cheapest].square, listed[cheapest].flipped
    listed[cheapest] = listed[left - 1]
    return taken
