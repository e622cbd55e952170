"""The legal plays of a roll."""

from functools import lru_cache

from games.backgammon.moves import PASS, Play, Roll
from games.backgammon.sides import (
    BAR,
    HOME,
    OFF,
    ONE,
    POINTS,
    at_least,
    behind,
    opposite,
    rearmost,
)

Sides = tuple[int, int]
"""The mover's checkers, and the other side's."""

Partial = dict[tuple[int, int], tuple[tuple[int, int, bool], ...]]
"""The steps of some plays so far, by the mover's checkers and the blots that are still unhit."""


@lru_cache(maxsize=256)  # a board asks again for each play that it is given
def legal_plays(mine: int, theirs: int, roll: Roll) -> dict[Play | str, Sides]:
    """Where each play leads. Plays that lead to the same position are one."""
    facing = opposite(theirs)
    open_points = POINTS & ~at_least(2, facing)
    blots = open_points & facing

    def after(unhit: int) -> int:
        hit = blots - unhit
        return theirs - opposite(hit) + hit.bit_count() * ONE[BAR] if hit else theirs

    plays = _fullest({(mine, blots): ()}, roll, open_points).items()
    return {Play(steps) or PASS: (side, after(unhit)) for (side, unhit), steps in plays}


def _fullest(start: Partial, roll: Roll, open_points: int) -> Partial:
    """As many dice as can be played; and if only one of two can, the higher where possible."""
    low, high = sorted(roll)
    if low == high:
        for _ in range(4):
            start = _stepped(start, high, open_points, in_order=True) or start
        return start
    by_high, by_low = _stepped(start, high, open_points), _stepped(start, low, open_points)
    by_both = _stepped(by_high, low, open_points) | _stepped(by_low, high, open_points)
    return by_both or by_high or by_low or start


def _stepped(plays: Partial, die: int, open_points: int, in_order: bool = False) -> Partial:
    """Each play with one step more. A double's go `in_order` from the rear, to skip repeats."""
    longer: Partial = {}
    unblocked = behind(open_points, die)
    for (side, blots), steps in plays.items():
        sources = _sources(side, die, unblocked)
        if in_order and steps:
            sources &= 2 * ONE[steps[-1][0]] - 1
        while sources:
            source = rearmost(sources)
            sources -= ONE[source]
            target = source - die if source > die else OFF
            hit = blots & ONE[target]
            longer[side - ONE[source] + ONE[target], blots - hit] = (
                *steps,
                (source, target, hit > 0),
            )
    return longer


def _sources(side: int, die: int, unblocked: int) -> int:
    """The places from which the die can be played."""
    held = at_least(1, side) & ~ONE[OFF]
    if held >= ONE[BAR]:  # it enters before anything else moves
        return ONE[BAR] & unblocked
    if 0 < held <= HOME:  # a die that is higher than the rearmost checker takes that one off
        return held & (unblocked | ONE[min(die, rearmost(held))])
    return held & unblocked
