"""How many leaves alpha-beta evaluates in a uniform tree, at best, on average and at worst."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from math import ceil, floor, log, log10

from lazytree.errors import LazytreeError, LimitError, require_amount, require_count

MOST_DIGITS = 30
"""In a larger tree, the root's value is too nearly certain for floats to integrate over it."""

FINENESS = 4e-6


def theory(branching: float, depth: int) -> dict[str, float]:
    """The leaves that alpha-beta evaluates in the `worst` order, a `random` one and the `best`.

    They are b^d, the mean for independent leaves that all differ, and Knuth and Moore's minimum.
    `branching` need not be whole, so that it can be a game's mean.

    >>> theory(3, 5)
    {'worst': 243, 'random': 110.487, 'best': 35}
    """
    require_amount("branching", branching)
    require_count("depth", depth)
    if branching < 1:
        raise LazytreeError(f"branching must be 1 or more, not {branching!r}")
    b, depth = int(branching) if branching % 1 == 0 else float(branching), int(depth)  # not numpy's
    if depth * log10(branching) > MOST_DIGITS or depth > 1000:
        raise LimitError(f"the theory stops at 1,000 plies, and at 10^{MOST_DIGITS} leaves")
    return {
        "worst": b**depth,
        "random": float(f"{expected_leaves(b, depth):.6g}"),
        "best": b ** ceil(depth / 2) + b ** floor(depth / 2) - 1,
    }


@lru_cache
def expected_leaves(b: float, depth: int) -> float:
    """A leaf is evaluated if its alpha is below its beta, and those two are independent.

    Let R(x) count the choices for MAX that leave alpha at most x, and S(x) those for MIN that leave
    beta above x, each weighted by its chance. Then the mean is the integral of S dR.
    """

    @cache
    def choices(x: float) -> tuple[float, float]:
        r = s = 1.0
        below = x  # the chance that a node of this ply is worth at most x
        for ply in reversed(range(depth)):
            if ply % 2:
                s, below = s * _geometric(1 - below, b), 1 - (1 - below) ** b
            else:
                r, below = r * _geometric(below, b), below**b
        return r, s

    def grid(low: float, high: float) -> Iterator[float]:
        """Fine where R and S both change, which in a deep tree is a very narrow place."""
        (r0, s0), (r1, s1), middle = choices(low), choices(high), (low + high) / 2
        if log(r1 / r0) * log(s0 / s1) > FINENESS and low < middle < high:
            yield from grid(low, middle)
            yield from grid(middle, high)
        else:
            yield high

    points = [(0, choices(0)[1]), choices(0), *map(choices, grid(0, 1))]
    return sum((r1 - r0) * (s0 + s1) / 2 for (r0, s0), (r1, s1) in pairwise(points))


def _geometric(chance: float, b: float) -> float:
    """1 + chance + chance² + …, to b terms: a move is reached if no earlier one has cut."""
    return float(b if chance > 1 - 1e-9 else (1 - chance**b) / (1 - chance))


def effective_branching(nodes: float, depth: int) -> float | None:
    """The b for which a uniform tree of this depth has this many nodes, its root among them.

    >>> effective_branching(1 + 3 + 9, 2), effective_branching(53, 5)
    (3.0, 1.917)
    """
    if not depth:
        return None

    def is_enough(thousandths: int) -> bool:  # rounded to the nearest
        return sum(((thousandths + 0.5) / 1000) ** ply for ply in range(depth + 1)) >= nodes

    return bisect_left(range(ceil(1000 * nodes ** (1 / depth))), True, key=is_enough) / 1000
