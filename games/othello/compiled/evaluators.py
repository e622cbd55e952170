"""The evaluator `patterns` and its move order, compiled for the toolkit's own search to call."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import float64, int64, types, uint8, uint64
from numpy.typing import NDArray

from games.othello.board import Board
from games.othello.compiled.bits import flips, playable
from games.othello.compiled.lanes import cached, count, inlined, lowest
from games.othello.compiled.memory import PATTERNS, SLOTS, Patterns
from games.othello.evaluators import SAFE_DISCS, shipped_patterns
from games.othello.features import STAGE_OF, layout
from lazytree import MAX, Fact, Node
from lazytree.ordering import Order

DISC = 8
"""The weights are integers, in which a disc is worth this much."""

NAMES = list(Board.grid.bit)
BYTES = types.ByteArray(uint8, 1, "C")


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
def pattern_sum(patterns: Patterns, own: int, other: int) -> int:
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


@inlined
def _lead(patterns: Patterns, own: int, other: int) -> float:
    margin = pattern_sum(patterns, own, other) / DISC
    leader, loser = (own, other) if margin > 0 else (other, own)
    discs, safe = count(leader), min(SAFE_DISCS, count(loser) / 2)
    return margin if discs >= safe else margin * discs / safe


@cached(float64(PATTERNS, uint64, uint64))
def _compiled_lead(patterns: Patterns, own: int, other: int) -> float:
    """The value of `patterns`, but from the mover's side."""
    return _lead(patterns, int64(own), int64(other))


@cached(int64(PATTERNS, uint64, uint64, float64[::1], BYTES))
def _sort_moves(
    patterns: Patterns, own: int, other: int, leads: NDArray[np.float64], squares: bytearray
) -> int:
    """Sort the playable `squares` by the `leads` that they leave the other side, and count them."""
    mover, rival = int64(own), int64(other)
    moves = playable(mover, rival)
    number = count(moves)
    for listed in range(number):
        square = lowest(moves)
        moves &= moves - 1
        flipped = flips(mover, rival, square)
        theirs, at = _lead(patterns, rival ^ flipped, mover | flipped | 1 << square), listed
        while at and leads[at - 1] > theirs:
            leads[at], squares[at] = leads[at - 1], squares[at - 1]
            at -= 1
        leads[at], squares[at] = theirs, square
    return number


# Choosing among a function's signatures would take longer than the call itself.
_lead_of: Callable[..., float] = _compiled_lead.get_overload(*_compiled_lead.signatures)  # type: ignore[attr-defined]
_sort_moves_of: Callable[..., int] = _sort_moves.get_overload(*_sort_moves.signatures)  # type: ignore[attr-defined]
_ARRAYS, _LEADS = arrays(), np.zeros(64)


def patterns(board: Board) -> float:
    if board.turn is MAX:
        return _lead_of(_ARRAYS, board.black, board.white)
    return 0 - _lead_of(_ARRAYS, board.white, board.black)  # never −0.0


class ByPatterns(Order):
    """Order the moves by `patterns`. It must be the first order, as it finds the moves itself."""

    facts = (Fact.KEEPS_MOVES,)

    def arrange(self, node: Node[Board], moves: list[str]) -> list[str]:
        squares = bytearray(64)
        number = _sort_moves_of(_ARRAYS, *node.state.sides, _LEADS, squares)
        return [NAMES[each] for each in squares[:number]] or moves
