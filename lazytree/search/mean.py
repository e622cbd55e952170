"""The value of a chance node: the mean, and the bounds on it while some outcomes are in doubt."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, compress
from math import fsum, isfinite
from numbers import Rational
from operator import mul
from typing import Any

from attrs import define

from lazytree.game import MAX, MIN, Turn
from lazytree.node import Node
from lazytree.search.scoring import Score, Unrounded, estimated
from lazytree.states.odds import Drawn, chance_of, odds_at, require_odds
from lazytree.tree import Tree

Window = tuple[Score, Score]

ROUNDING = 1e-8
"""More than floats can put a mean out by, as a share of the largest value."""


def average(node: Node[Any], rolls: Sequence[tuple[Any, Score]]) -> Score:
    """The score of a chance node, from each of its moves and the score that follows it.

    Odds in fractions give the exact mean. Odds in floats give one that does not depend on the
    order of the moves, and that stays among their values.
    """
    require_odds(node, odds := [chance_of(node, move) for move, _ in rolls])
    weights, values = [*filter(None, odds)], [value for _, (_, value, _) in compress(rolls, odds)]
    if not all(map(isfinite, values)):
        return estimated(sum(map(mul, weights, values)))
    if not _are_fractions(odds):
        mean = fsum(map(mul, weights, map(float, values)))
        return estimated(min(max(mean, float(min(values))), float(max(values))))
    mean = sum(map(mul, weights, map(_exact, values)))
    is_of_floats = any(isinstance(each, Unrounded) or each is not _exact(each) for each in values)
    return estimated(Unrounded(mean) if is_of_floats else mean)  # type: ignore[arg-type]


@define(eq=False)
class Outcome:
    """A child of a chance node, whose value lies between `low` and `high`."""

    tree: Tree[Node[Any]]
    odds: Any
    low: Any
    high: Any

    def learn(self, reached: Score, window: Window, chooser: Turn | None = None) -> None:
        """From a search that fails soft. If it was of one move, its `chooser` may do better."""
        (alpha, beta), (_, value, _) = window, reached
        if reached > alpha and chooser is not MIN:
            self.low = value
        if reached < beta and chooser is not MAX:
            self.high = value


class Mean:
    """The mean lies between `least` and `most`, as any outcome does between `low` and `high`.

    In floats they are wider by some slack, so that they hold for the mean as it will be rounded.
    """

    def __init__(self, tree: Tree[Node[Any]], low: Any, high: Any, window: Window) -> None:
        self.node, (self.alpha, self.beta) = tree.value, window
        self.least, self.most = self.low, self.high = low, high
        self.outcomes: list[Outcome] = []
        self._unbuilt = tree.children()
        self._number: Callable[[Any], Any] = _exact
        self._slack: float = 0

    def open_outcomes(self) -> Iterator[Outcome]:
        """Those whose values are in doubt, each built when it is due, until there is a cut."""
        outcomes = chain(list(self.outcomes), (self._added(child) for child in self._unbuilt))
        while not self.cut() and (outcome := next(outcomes, None)):
            if outcome.odds and outcome.low < outcome.high:
                yield outcome
                self._add_up()

    def cut(self) -> Score | None:
        """A bound on the mean that lies outside the window, if there is one by now."""
        least, most = estimated(max(self.least, self.low)), estimated(min(self.most, self.high))
        return most if most <= self.alpha else least if least >= self.beta else None

    def exact(self) -> Score:
        """Once no outcome is open."""
        rolls = [(each.tree.value.move, estimated(each.low)) for each in self.outcomes]
        return average(self.node, rolls)

    def window(self, outcome: Outcome) -> Window:
        """The values of this outcome that would make no cut. With slack, any other surely does."""
        low, high = estimated(outcome.low), estimated(outcome.high)
        alpha = self._reaching(self.alpha, self.most + self._slack, outcome.high, outcome.odds)
        beta = self._reaching(self.beta, self.least - self._slack, outcome.low, outcome.odds)
        return max(alpha or low, low), min(beta or high, high)

    def _reaching(self, edge: Score, mean: Any, value: Any, odds: Any) -> Score | None:
        """What an outcome's `value` must become for the `mean` to reach this edge of the window."""
        is_infinite, target, nudge = edge
        if is_infinite:
            return None
        return 0, self._number(value) + (self._number(target) - mean) / odds, nudge

    def _added(self, child: Tree[Node[Any]]) -> Outcome:
        move = child.value.move
        if not self.outcomes:  # after a cut, it would be too late to refuse bad odds
            if not (_are_fractions(odds_at(self.node).values()) or isinstance(move, Drawn)):
                self._number = float
                self._slack = ROUNDING * float(max(abs(self.low), abs(self.high)))
            self._add_up()
        self.outcomes.append(Outcome(child, chance_of(self.node, move), self.low, self.high))
        return self.outcomes[-1]

    def _add_up(self) -> None:
        number, outcomes = self._number, self.outcomes
        unbuilt = 1 - sum([each.odds for each in outcomes])
        least = sum([each.odds * number(each.low) for each in outcomes])
        most = sum([each.odds * number(each.high) for each in outcomes])
        self.least = least + unbuilt * number(self.low) - self._slack
        self.most = most + unbuilt * number(self.high) + self._slack


def _are_fractions(odds: Any) -> bool:
    return all(isinstance(each, Rational) for each in odds)


def _exact(number: Any) -> Any:
    return number if isinstance(number, Rational) else Fraction(float(number))
