"""One side's checkers as one integer, with a byte for each place, so that a step is an addition.

Each side numbers the points for itself and moves toward 1. Place 0 is off, and 25 is the bar.
A set of places is such an integer too, with a 1 in the byte of each.
"""

from collections.abc import Mapping
from operator import mul

OFF, BAR, PLACES, CHECKERS = 0, 25, 26, 15

ONE = tuple(1 << 8 * place for place in range(PLACES))
"""A lone checker on each place."""

EVERYWHERE, POINTS, HOME = sum(ONE), sum(ONE[1:BAR]), sum(ONE[1:7])
ALL_OFF = CHECKERS * ONE[OFF]


def side_of(checkers: Mapping[int, int]) -> int:
    """The side that has these numbers of checkers on these places, and the rest off."""
    return ALL_OFF + sum(number * (ONE[place] - ONE[OFF]) for place, number in checkers.items())


def counts(side: int) -> bytes:
    """The number of checkers on each place.

    >>> list(counts(side_of({1: 2, 3: 1}))[:4])
    [12, 2, 0, 1]
    """
    return side.to_bytes(PLACES, "little")


def at_least(number: int, side: int) -> int:
    """The places with `number` checkers or more, where the sum carries into the byte's top bit."""
    return (side + (128 - number) * EVERYWHERE) >> 7 & EVERYWHERE


def behind(places: int, pips: int) -> int:
    """The places from which a checker reaches these `places` by moving `pips`."""
    return places << 8 * pips


def rearmost(places: int) -> int:
    return (places.bit_length() - 1) >> 3


def opposite(side: int) -> int:
    """The same checkers, in the other side's numbering."""
    return int.from_bytes(counts(side), "big")


def pip_count(side: int) -> int:
    return sum(map(mul, counts(side), range(PLACES)))
