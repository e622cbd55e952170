"""`patterns`, and the moves in its order, compiled. The search that calls them is the toolkit's."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import float64, int64, types, uint8, uint64

from games.othello.board import Board
from games.othello.compiled.bits import flips, playable
from games.othello.compiled.estimating import DISC, arrays, static
from games.othello.compiled.lanes import cached, count, inlined, lowest
from games.othello.compiled.memory import PATTERNS, Patterns
from games.othello.evaluators import SAFE_DISCS
from lazytree import MAX, Fact, Node
from lazytree.ordering import Order

NAMES = list(Board.grid.bit)
BYTES = types.ByteArray(uint8, 1, "C")


@inlined
def _lead(patterns: Patterns, own: int, other: int) -> float:
    margin = static(patterns, own, other) / DISC
    leader, loser = (own, other) if margin > 0 else (other, own)
    discs, safe = count(leader), min(SAFE_DISCS, count(loser) / 2)
    return margin if discs >= safe else margin * discs / safe


@cached(float64(PATTERNS, uint64, uint64))
def lead(patterns: Patterns, own: int, other: int) -> float:
    """What `patterns` says, but for the mover."""
    return _lead(patterns, int64(own), int64(other))


@cached(int64(PATTERNS, uint64, uint64, float64[::1], BYTES))
def rank(patterns: Patterns, own: int, other: int, leads: Any, squares: Any) -> int:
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
_lead_of: Callable[..., float] = lead.get_overload(*lead.signatures)  # type: ignore[attr-defined]
_rank_of: Callable[..., int] = rank.get_overload(*rank.signatures)  # type: ignore[attr-defined]
_ARRAYS, _LEADS = arrays(), np.zeros(64)


def patterns(board: Board) -> float:
    if board.turn is MAX:
        return _lead_of(_ARRAYS, board.black, board.white)
    return 0 - _lead_of(_ARRAYS, board.white, board.black)  # never −0.0


class ByPatterns(Order):
    """It must be the first order, since it finds the moves for itself."""

    facts = (Fact.KEEPS_MOVES,)

    def arrange(self, node: Node[Board], moves: list[str]) -> list[str]:
        squares = bytearray(64)
        number = _rank_of(_ARRAYS, *node.state.sides, _LEADS, squares)
        return [NAMES[each] for each in squares[:number]] or moves
