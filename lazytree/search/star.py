"""Ballard's Star1 and Star2: layers that cut off at chance nodes, given bounds on every value."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain
from math import inf
from numbers import Real

from attrs import define, frozen

from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, MAX, MIN, GameTree, Turn
from lazytree.parts import Fact
from lazytree.search.expectimax import are_fractions, as_fraction, average
from lazytree.search.layers import Search, Step, layer
from lazytree.search.result import Found
from lazytree.search.scoring import Score, as_python_number, estimated
from lazytree.states.naming import place
from lazytree.states.outcomes import Drawn, chance_of, odds_at
from lazytree.tree import Tree, no_children


@layer(Fact.EXACT, Fact.AVERAGES)
def star1(step: Step, low: float, high: float) -> Step:
    """Stop at a chance node once its mean must fall outside the window, whatever is left.

    Every leaf must lie between `low` and `high`. The closer they are, the more it cuts.

    >>> from lazytree import Counts, count_built, expectimax, from_nested, pipe
    >>> counts, tree = Counts(), from_nested("MAX(5, CHANCE(-9, 3, 7, 8))")
    >>> pipe(tree, count_built(counts), expectimax(layers=[star1(-9, 9)])).value, counts.built
    (5, 4)
    """
    return _star(step, low, high, probes=False)


@layer(Fact.EXACT, Fact.AVERAGES)
def star2(step: Step, low: float, high: float) -> Step:
    """Like `star1`, but first probe one move under each outcome, which bounds it from one side.

    This pays if the first move is usually good. A move that was probed is not searched again.

    >>> from lazytree import Counts, count_built, expectimax, from_nested, pipe
    >>> counts, tree = Counts(), from_nested("MAX(5, CHANCE([4, 1, 2], [3, 0, 1]))")
    >>> pipe(tree, count_built(counts), expectimax(layers=[star2(-9, 99)])).value, counts.built
    (5, 7)
    """
    return _star(step, low, high, probes=True)


def _star(step: Step, low: float, high: float, probes: bool) -> Step:
    _require_bounds(low, high)
    low, high = as_python_number(low), as_python_number(high)

    def starred(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        node = tree.value
        if isinstance(tree.children, _Probed):
            return tree.children.found
        if node.state.turn is CHANCE and tree.children is not no_children:
            mean = _Mean(tree, low, high, (alpha, beta))
            if probes:
                _probe(search, mean)
            for outcome in mean.open_outcomes():
                window = mean.window(outcome)
                outcome.narrow(search(outcome.tree, *window)[0], window)
            if (bound := mean.cutoff()) or mean.outcomes:
                return bound or mean.exact(), (node,)
        return _require_within(low, high, tree, step(search, tree, alpha, beta))

    return starred


def _probe(search: Search, mean: _Mean) -> None:
    """Search each outcome's first move, for as long as that could lead to a cutoff."""
    could_cut = {MAX: mean.beta < estimated(mean.high), MIN: mean.alpha > estimated(mean.low)}
    for outcome in mean.open_outcomes():
        state, moves = outcome.tree.value.state, outcome.tree.children()
        is_worth_probing = could_cut.get(state.turn) and state.outcome() is None
        if not (is_worth_probing and (first := next(moves, None))):
            return
        found = search(first, *(window := mean.window(outcome)))
        outcome.narrow(found[0], window, chooser=state.turn)
        probed = Tree(first.value, _Probed(first.children, found))
        outcome.tree = _resumed(outcome.tree, chain([probed], moves))


@frozen
class _Probed:
    """A move's `children`, and what its probe `found`. That stays true as the window narrows."""

    children: Callable[[], Iterator[GameTree]]
    found: Found

    def __call__(self) -> Iterator[GameTree]:
        return self.children()


def _resumed(tree: GameTree, begun: Iterator[GameTree]) -> GameTree:
    """The same tree, whose next reader gets these children, so that none is built twice."""
    unread = [begun]
    return Tree(tree.value, lambda: unread.pop() if unread else tree.children())


def _require_within(low: float, high: float, tree: GameTree, found: Found) -> Found:
    """Refuse a leaf that lies outside the bounds. A mean may do so, because of rounding."""
    (_, value, _), _ = found
    if not low <= value <= high and next(tree.children(), None) is None:
        raise LazytreeError(
            f"the value {value} is outside the bounds {low} to {high}, at {place(tree.value)}"
        )
    return found


def _require_bounds(low: float, high: float) -> None:
    if not (isinstance(low, Real) and isinstance(high, Real) and -inf < low <= high < inf):
        raise LazytreeError(
            f"the bounds must be two finite numbers, the lower first, not {low!r} and {high!r}"
        )


# Bounds on a mean


_Window = tuple[Score, Score]

_ROUNDING = 1e-8
"""A bound on the rounding error of a mean of floats, as a share of the largest value."""


@define(eq=False)
class _Outcome:
    """A child of a chance node, whose value lies between `low` and `high`."""

    tree: GameTree
    odds: float
    low: float
    high: float

    def narrow(self, reached: Score, window: _Window, chooser: Turn | None = None) -> None:
        """Tighten the bounds by the result of a fail-soft search.

        If only one move was searched, its `chooser` may have a better one, so only one bound moves.
        """
        (alpha, beta), (_, value, _) = window, reached
        if reached > alpha and chooser is not MIN:
            self.low = value
        if reached < beta and chooser is not MAX:
            self.high = value


class _Mean:
    """Bounds on the value of a chance node, while some of its outcomes are unknown.

    Each outcome lies between `low` and `high`, and the mean between `least` and `most`. In floats,
    those two are widened by some slack, so that they still hold after the mean has been rounded.
    """

    def __init__(self, tree: GameTree, low: float, high: float, window: _Window) -> None:
        self.node, (self.alpha, self.beta) = tree.value, window
        self.least, self.most = self.low, self.high = low, high
        self.outcomes: list[_Outcome] = []
        self._unbuilt = tree.children()
        self._number: Callable[[float], float] = as_fraction
        self._slack: float = 0

    def open_outcomes(self) -> Iterator[_Outcome]:
        """The outcomes whose values are not yet known, built one at a time, until a cutoff."""
        outcomes = chain(list(self.outcomes), (self._added(child) for child in self._unbuilt))
        while not self.cutoff() and (outcome := next(outcomes, None)):
            if outcome.odds and outcome.low < outcome.high:
                yield outcome
                self._add_up()

    def cutoff(self) -> Score | None:
        """A bound on the mean that lies outside the window, if there is one by now."""
        least, most = estimated(max(self.least, self.low)), estimated(min(self.most, self.high))
        return most if most <= self.alpha else least if least >= self.beta else None

    def exact(self) -> Score:
        """The mean itself, once every outcome is known."""
        rolls = [(each.tree.value.move, estimated(each.low)) for each in self.outcomes]
        return average(self.node, rolls)

    def window(self, outcome: _Outcome) -> _Window:
        """The window to search this outcome with: any value outside it causes a cutoff."""
        low, high = estimated(outcome.low), estimated(outcome.high)
        alpha = self._reaching(self.alpha, self.most + self._slack, outcome.high, outcome.odds)
        beta = self._reaching(self.beta, self.least - self._slack, outcome.low, outcome.odds)
        return max(alpha or low, low), min(beta or high, high)

    def _reaching(self, edge: Score, mean: float, value: float, odds: float) -> Score | None:
        """What an outcome's `value` must become for the `mean` to reach this edge of the window."""
        is_infinite, target, nudge = edge
        if is_infinite:
            return None
        return 0, self._number(value) + (self._number(target) - mean) / odds, nudge

    def _added(self, child: GameTree) -> _Outcome:
        move = child.value.move
        if not self.outcomes:  # check the probabilities now, since a cutoff may skip some
            if not (are_fractions(odds_at(self.node).values()) or isinstance(move, Drawn)):
                self._number = float
                self._slack = _ROUNDING * float(max(abs(self.low), abs(self.high)))
            self._add_up()
        self.outcomes.append(_Outcome(child, chance_of(self.node, move), self.low, self.high))
        return self.outcomes[-1]

    def _add_up(self) -> None:
        number, outcomes = self._number, self.outcomes
        unbuilt = 1 - sum([each.odds for each in outcomes])
        least = sum([each.odds * number(each.low) for each in outcomes])
        most = sum([each.odds * number(each.high) for each in outcomes])
        self.least = least + unbuilt * number(self.low) - self._slack
        self.most = most + unbuilt * number(self.high) + self._slack
