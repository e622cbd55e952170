"""The two kinds of move, a roll of the dice and a play of the checkers, and how they print."""

from collections import Counter
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

from more_itertools import first

from games.backgammon.sides import BAR, OFF

PASS = "pass"
PLACE_NAMES = {BAR: "bar", OFF: "off"}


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
        for (source, *stops), number in Counter(self._journeys(hits)).items():
            names = [_name(source), *(_name(stop) + "*" * (stop in hits) for stop in stops)]
            words.append("/".join(names) + f"({number})" * (number > 1))
            hits -= set(stops)
        return " ".join(words)

    def __repr__(self) -> str:
        return f"<Play {self}>"

    def _journeys(self, hits: set[int]) -> list[tuple[int, ...]]:
        """The way of each checker, from the rear. It names a stop between only for a hit."""
        journeys: list[list[int]] = []
        for source, target, _ in sorted(self, reverse=True):
            if journey := first((each for each in journeys if each[-1] == source), None):
                is_only_hitter = source in hits and sum(source in each for each in journeys) == 1
                journey[-1:] = [source, target] if is_only_hitter else [target]
            else:
                journeys.append([source, target])
        return sorted(map(tuple, journeys), reverse=True)


def _name(place: int) -> str:
    return PLACE_NAMES.get(place) or str(place)
