"""The two kinds of move, a roll of the dice and a play of the checkers, and the legal plays."""

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

from more_itertools import first

from games.backgammon.sides import BAR, HOME, OFF, ONE, POINTS, at_least, behind, opposite, rearmost

PASS = "pass"
PLACE_NAMES = {BAR: "bar", OFF: "off"}

Sides = tuple[int, int]
"""The mover's checkers and the other side's."""

PartialPlays = dict[tuple[int, int], tuple[tuple[int, int, bool], ...]]
"""The steps of each unfinished play, keyed by the mover's checkers and the blots not yet hit."""


class Roll(NamedTuple):
    """Two dice, the higher first. In the opening roll, the first is White's."""

    first: int
    second: int

    def __str__(self) -> str:
        return f"{self.first}-{self.second}"


ROLLS = {
    Roll(high, low): (1 if high == low else 2) / 36
    for low, high in combinations_with_replacement(range(1, 7), 2)
}
OPENING_ROLLS = {Roll(*dice): 1 / 30 for dice in permutations(range(1, 7), 2)}


class Play(tuple[tuple[int, int, bool], ...]):
    """The steps of one turn: for each die a source, a target, and whether it hits.

    >>> print(Play([(25, 22, False), (22, 19, True), (6, 3, False), (6, 3, False)]))
    bar/19* 6/3(2)
    """

    __slots__ = ()

    def __str__(self) -> str:
        hits = {target for _, target, hit in self if hit}
        words = []
        for (source, *stops), number in Counter(self._routes(hits)).items():
            names = [_name(source), *(_name(stop) + "*" * (stop in hits) for stop in stops)]
            words.append("/".join(names) + f"({number})" * (number > 1))
            hits -= set(stops)
        return " ".join(words)

    def __repr__(self) -> str:
        return f"<Play {self}>"

    def _routes(self, hits: set[int]) -> list[tuple[int, ...]]:
        """The route of each checker, from the rear. A stop on the way is kept only for a hit."""
        routes: list[list[int]] = []
        for source, target, _ in sorted(self, reverse=True):
            if route := first((each for each in routes if each[-1] == source), None):
                is_only_hitter = source in hits and sum(source in each for each in routes) == 1
                route[-1:] = [source, target] if is_only_hitter else [target]
            else:
                routes.append([source, target])
        return sorted(map(tuple, routes), reverse=True)


@lru_cache(maxsize=256)  # a board asks again for each play that it is given
def legal_plays(mine: int, theirs: int, roll: Roll) -> dict[Play | str, Sides]:
    """Map each legal play to its result. Plays that lead to the same position count as one."""
    facing = opposite(theirs)
    open_points = POINTS & ~at_least(2, facing)
    blots = open_points & facing

    def after(unhit: int) -> int:
        hit = blots - unhit
        return theirs - opposite(hit) + hit.bit_count() * ONE[BAR] if hit else theirs

    plays = _longest_plays({(mine, blots): ()}, roll, open_points).items()
    return {Play(steps) or PASS: (side, after(unhit)) for (side, unhit), steps in plays}


def _longest_plays(start: PartialPlays, roll: Roll, open_points: int) -> PartialPlays:
    """Play as many dice as possible. If either die can be played but not both, play the higher."""
    low, high = sorted(roll)
    if low == high:
        for _ in range(4):
            start = _extended(start, high, open_points, in_order=True) or start
        return start
    by_high, by_low = _extended(start, high, open_points), _extended(start, low, open_points)
    by_both = _extended(by_high, low, open_points) | _extended(by_low, high, open_points)
    return by_both or by_high or by_low or start


def _extended(
    plays: PartialPlays, die: int, open_points: int, in_order: bool = False
) -> PartialPlays:
    """Extend each play by one step. A double moves `in_order` from the rear, to avoid repeats."""
    longer: PartialPlays = {}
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
    if held >= ONE[BAR]:  # a checker on the bar must enter before any other moves
        return ONE[BAR] & unblocked
    if 0 < held <= HOME:  # a die that is higher than the rearmost checker takes that one off
        return held & (unblocked | ONE[min(die, rearmost(held))])
    return held & unblocked


def _name(place: int) -> str:
    return PLACE_NAMES.get(place) or str(place)
