"""What is known of a chance node's value, from its outcomes so far and the bounds on any value."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from attrs import define

from lazytree.game import MAX, MIN, Node, Turn
from lazytree.search.expectimax import average
from lazytree.search.scoring import Score, estimated
from lazytree.states.odds import chance_of, odds_at
from lazytree.tree import Tree

Window = tuple[Score, Score]

ROUNDING = 1e-9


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
    """The mean lies between `least` and `most`, as any outcome does between `low` and `high`."""

    def __init__(self, tree: Tree[Node[Any]], low: Any, high: Any, window: Window) -> None:
        self.node, (self.alpha, self.beta) = tree.value, window
        self.least, self.most = self.low, self.high = low, high
        self.outcomes: list[Outcome] = []
        self._unbuilt = tree.children()

    def open_outcomes(self) -> Iterator[Outcome]:
        """Those whose values are in doubt, each built when it is due, until there is a cut."""
        outcomes = chain(list(self.outcomes), (self._added(child) for child in self._unbuilt))
        while not self.cut() and (outcome := next(outcomes, None)):
            if outcome.odds and outcome.low < outcome.high:
                yield outcome
                self._add_up()

    def cut(self) -> Score | None:
        """A bound on the mean that lies outside the window, if there is one by now."""
        least, most = estimated(self.least), estimated(self.most)
        return most if most <= self.alpha else least if least >= self.beta else None

    def exact(self) -> Score:
        """Once no outcome is open."""
        rolls = [(each.tree.value.move, estimated(each.low)) for each in self.outcomes]
        return average(self.node, rolls)

    def window(self, outcome: Outcome) -> Window:
        """The values of this outcome that would make no cut."""
        low, high = estimated(outcome.low), estimated(outcome.high)
        slack = ROUNDING * (self.high - self.low)
        alpha = _reaching(self.alpha, self.most, outcome.high, outcome.odds, -slack)
        beta = _reaching(self.beta, self.least, outcome.low, outcome.odds, slack)
        return max(alpha or low, low), min(beta or high, high)

    def _added(self, child: Tree[Node[Any]]) -> Outcome:
        if not self.outcomes:
            odds_at(self.node)  # after a cut, it would be too late to refuse them
        outcome = Outcome(child, chance_of(self.node, child.value.move), self.low, self.high)
        self.outcomes.append(outcome)
        return outcome

    def _add_up(self) -> None:
        unbuilt = 1 - sum([each.odds for each in self.outcomes])
        self.least = sum([each.odds * each.low for each in self.outcomes]) + unbuilt * self.low
        self.most = sum([each.odds * each.high for each in self.outcomes]) + unbuilt * self.high


def _reaching(edge: Score, mean: Any, value: Any, odds: Any, slack: float) -> Score | None:
    """What an outcome's `value` must become for the `mean` to reach this edge of the window."""
    is_infinite, target, nudge = edge
    if is_infinite:
        return None
    needed = value + (target - mean) / odds
    # Rounding must never let an outcome fall outside its window, and yet make no cut.
    return 0, needed + slack / odds if isinstance(needed, float) else needed, nudge
