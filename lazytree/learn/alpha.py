"""Alpha's polynomial in Samuel's generalisation: how it is corrected, renewed and reset."""

from collections.abc import Mapping
from typing import NamedTuple

from lazytree.search.scoring import sign

CAUTION = 200
"""A new term's correlation starts as if so many errors had had nothing to do with it."""

PACE = 0.02
"""The share of the way to its goal that a weight goes at each correction."""

MOST_TALLIES = 300


class Term(NamedTuple):
    """Its `correlation` is over its `uses`, and its `tally` is how often that was the least."""

    name: str
    weight: float = 0
    correlation: float = 0
    uses: int = 0
    tally: int = 0


class Alpha(NamedTuple):
    """The terms in use, and the queue of those that wait."""

    active: tuple[Term, ...]
    reserve: tuple[Term, ...] = ()

    @property
    def weights(self) -> dict[str, float]:
        return {term.name: term.weight for term in self.active}


def corrected(alpha: Alpha, values: Mapping[str, float], error: float, gain: float) -> Alpha:
    """The backed-up score was higher by `error` than the static one of the terms' `values`.

    Each term's running correlation takes in whether its sign was the error's, and its weight
    moves toward `gain` times that correlation.

    >>> alpha = corrected(Alpha((Term("up"), Term("down"))), {"up": 3, "down": -1}, 0.5, gain=10)
    >>> alpha.weights["up"] > 0 > alpha.weights["down"]
    True
    """

    def learned(term: Term) -> Term:
        if not (agreement := sign(values.get(term.name, 0) * error)):
            return term
        uses = term.uses + 1
        correlation = term.correlation + (agreement - term.correlation) / (uses + CAUTION)
        weight = term.weight + PACE * (gain * correlation - term.weight)
        return Term(term.name, weight, correlation, uses, term.tally)

    return Alpha(tuple(map(learned, alpha.active)), alpha.reserve)


def renewed(alpha: Alpha) -> Alpha:
    """Tally the term that correlates least. Past a limit, it gives way to the first that waits."""
    if not alpha.reserve:
        return alpha
    least = min(alpha.active, key=lambda term: abs(term.correlation))
    if least.tally + 1 < MOST_TALLIES:
        return _with(alpha, least, least._replace(tally=least.tally + 1))
    first, *others = alpha.reserve
    return Alpha(_with(alpha, least, first).active, (*others, least._replace(weight=0, tally=0)))


def reset(alpha: Alpha) -> Alpha:
    """Set the largest weight to 0. It grows again only for as long as its correlation holds."""
    largest = max(alpha.active, key=lambda term: abs(term.weight))
    return _with(alpha, largest, largest._replace(weight=0))


def _with(alpha: Alpha, old: Term, new: Term) -> Alpha:
    return Alpha(tuple(new if term is old else term for term in alpha.active), alpha.reserve)
