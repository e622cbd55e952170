"""The rules of the 8×8 board for compiled code, which looks along all four axes at once."""

from itertools import takewhile

import numpy as np

from games.othello.bitboard import AXES
from games.othello.compiled.lanes import (
    Lanes,
    count,
    in_any,
    inlined,
    lanes,
    leading_zeros,
    spread,
    where,
)

INNER_COLUMNS, INNER_ROWS = 0x7E7E7E7E7E7E7E7E, 0x00FFFFFFFFFFFF00
INNER = INNER_COLUMNS & INNER_ROWS
CORNERS = ~0x7EFFFFFFFFFFFF7E


def _ray(square: int, right: int, down: int) -> int:
    places = ((square % 8 + step * right, square // 8 + step * down) for step in range(1, 8))
    on_board = takewhile(lambda place: 0 <= min(place) <= max(place) < 8, places)
    return sum(1 << 8 * row + column for column, row in on_board)


RAYS = np.array(
    [
        [_ray(square, way * right, way * down) for way in (1, -1) for right, down in AXES]
        for square in range(64)
    ],
    np.uint64,
).view(np.int64)
"""For each square, the four rays that lead to higher bits, and then the four to lower ones."""


@inlined
def playable(own: int, other: int) -> int:
    """The empty squares where `own` would close a run of `other`'s discs."""
    step, start, passable = _steps(), spread(own), spread(other) & _inner()
    pairs = passable & passable << step
    up, down = start << step & passable, start >> step & passable
    up, down = up | up << step & passable, down | down >> step & passable
    for _ in range(2):  # two discs at a time, up to six
        up, down = up | up << step + step & pairs, down | down >> step + step & pairs >> step
    return in_any(up << step | down >> step) & ~(own | other)


@inlined
def flips(own: int, other: int, square: int) -> int:
    """The discs of `other` that a disc of `own` on the square of this number would turn over."""
    rays, closers, ends = RAYS[square], spread(own), spread(~other)
    up, down = lanes(rays[0], rays[1], rays[2], rays[3]), lanes(rays[4], rays[5], rays[6], rays[7])
    # A run ends at the nearest square that is not `other`'s: the lowest bit up, the highest down.
    up_end = up & ends & spread(0) - (up & ends)
    down_end = spread(1 << 63) >> leading_zeros(down & ends | spread(1))
    up_run, down_run = up & up_end - spread(1), down & spread(0) - down_end - down_end
    return in_any(where(up_end & closers, up_run) | where(down_end & down & closers, down_run))


@inlined
def stable(own: int, other: int) -> int:
    """Discs of `own` that can never be flipped, as `Grid.stable` finds them."""
    step, inner = _steps(), _inner()
    up = down = spread(~(own | other))
    for _ in range(7):  # from each empty square, along its lines
        up = up | (up & _not_last()) << step
        down = down | down >> step & _not_last()
    exposed, found, before = (up | down) & inner, 0, -1
    while found != before:
        beside = spread(found) << step | spread(found) >> step
        found, before = own & ~in_any(exposed & (beside ^ spread(-1))), found
    return found


@inlined
def beside(squares: int) -> int:
    """The squares next to those of `squares` that could be flipped along that axis."""
    inside = spread(squares) & _inner()
    return in_any(inside << _steps() | inside >> _steps())


@inlined
def margin(own: int, other: int) -> int:
    """`own`'s lead in a finished game. The winner gets the empty squares."""
    lead = count(own) - count(other)
    empties = 64 - count(own | other)
    return lead + empties if lead > 0 else lead - empties if lead < 0 else 0


@inlined
def _steps() -> Lanes:
    return lanes(1, 7, 8, 9)


@inlined
def _inner() -> Lanes:
    """The squares that have a neighbour both ways."""
    return lanes(INNER_COLUMNS, INNER, INNER_ROWS, INNER)


@inlined
def _not_last() -> Lanes:
    """The squares from which a step up does not wrap round to another row."""
    return lanes(0x7F7F7F7F7F7F7F7F, ~0x0101010101010101, -1, 0x7F7F7F7F7F7F7F7F)
