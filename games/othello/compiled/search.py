"""The compiled search. It asks one question of a position: does the mover get `beta` or more?"""

from numba import int64, types

from games.othello.compiled.bits import flips, margin, playable, stable
from games.othello.compiled.lanes import cached, count, inlined, lowest
from games.othello.compiled.last_moves import CORNERS, WORST, Answer, last_few
from games.othello.compiled.memory import MEMORY, Memory, announce, recall, remember
from games.othello.compiled.ordering import DISC, P, cost, estimate

FEW = P("FEW", 6)
ETC = P("ETC", 11)
FIRST = -1 << 20


@inlined
def _list_moves(memory: Memory, own: int, other: int, moves: int, favourite: int) -> None:
    listed = memory.lists[64 - count(own | other)]
    for index in range(count(moves)):
        square = lowest(moves)
        moves &= moves - 1
        flipped = flips(own, other, square)
        mine, theirs = own | flipped | 1 << square, other ^ flipped
        announce(memory.table, theirs, mine)
        move = listed[index]
        move.square, move.flipped = square, flipped
        move.cost = cost(memory, theirs, mine) - 8 * (CORNERS >> square & 1)


@inlined
def _take_cheapest(listed, left: int) -> tuple[int, int]:
    cheapest = 0
    for index in range(1, left):
        cheapest = index if listed[index].cost < listed[cheapest].cost else cheapest
    taken = listed[cheapest].square, listed[cheapest].flipped
    listed[cheapest] = listed[left - 1]
    return taken


@cached(types.UniTuple(int64, 2)(MEMORY, int64, int64, int64))
def at_least(memory: Memory, own: int, other: int, beta: int) -> Answer:
    """A bound on the mover's margin, from below if it is `beta` or more and otherwise from above.

    It comes with the number of positions that were visited.
    """
    empties = 64 - count(own | other)
    if empties <= FEW:
        return last_few(own, other, beta)
    lower, upper, favourite = recall(memory.table, own, other)
    if 64 - 2 * count(other) < beta - 4:  # the other side's stable discs may be enough
        upper = min(upper, 64 - 2 * count(stable(other, own)))
    if lower >= beta or upper < beta:
        return (lower if lower >= beta else upper), 1
    moves = playable(own, other)
    if not moves:
        if not playable(other, own):
            return margin(own, other), 1
        reply, visited = at_least(memory, other, own, 1 - beta)
        return -reply, visited + 1

    best, visited, listed = WORST, 1, 0
    while moves and best < beta:
        if best == WORST and favourite >= 0:
            square, flipped = favourite, flips(own, other, favourite)
        else:
            if not listed:
                _list_moves(memory, own, other, moves, favourite)
                listed = 1
                if empties >= ETC:
                    for index in range(count(moves)):
                        move = memory.lists[empties, index]
                        if (
                            recall(
                                memory.table,
                                other ^ move.flipped,
                                own | move.flipped | 1 << move.square,
                            )[1]
                            <= -beta
                        ):
                            move.cost = FIRST
            square, flipped = _take_cheapest(memory.lists[empties], count(moves))
        moves ^= 1 << square
        reply, below = at_least(memory, other ^ flipped, own | flipped | 1 << square, 1 - beta)
        visited += below
        if -reply > best:
            best, favourite = -reply, square
    known = (best, upper, favourite) if best >= beta else (lower, best, favourite)
    remember(memory.table, own, other, known)
    return best, visited


@cached(int64(MEMORY, int64, int64))
def guess_of(memory: Memory, own: int, other: int) -> int:
    depth = max(0, 64 - count(own | other) - 10) // 2
    return estimate(memory, own, other, min(depth, 6), -64 * DISC, 64 * DISC) // DISC


@cached(int64(MEMORY, int64, int64))
def cost_of(memory: Memory, own: int, other: int) -> int:
    return cost(memory, own, other)


@cached(int64(MEMORY, int64, int64))
def favourite_of(memory: Memory, own: int, other: int) -> int:
    return recall(memory.table, own, other)[2]
