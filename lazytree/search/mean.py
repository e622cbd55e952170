"""What is known of a chance node's value, from its outcomes so far and the bounds on any value."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import Factory, define

from lazytree.chance import chance_of, odds_at
from lazytree.game import Node
from lazytree.search.scoring import Score, estimated
from lazytree.tree import Tree

ROUNDING = 1e-9


@define(eq=False)
class Outcome:
    """A child of a chance node, whose value lies between `low` and `high`."""

    tree: Tree[Node[Any]]
    odds: Any
    low: Any
    high: Any


@define
class Mean:
    """A chance node's outcomes so far. Those still unbuilt lie between `low` and `high`."""

    low: Any
    high: Any
    alpha: Score
    beta: Score
    outcomes: list[Outcome] = Factory(list)

    def read(self, tree: Tree[Node[Any]]) -> Iterator[Outcome]:
        for child in tree.children():
            if not self.outcomes:
                odds_at(tree.value)  # after a cut, it would be too late to refuse them
            odds = chance_of(tree.value, child.value.move)
            self.outcomes.append(outcome := Outcome(child, odds, self.low, self.high))
            yield outcome

    @property
    def least(self) -> Any:
        return sum([each.odds * each.low for each in self.outcomes]) + self._unbuilt * self.low

    @property
    def most(self) -> Any:
        return sum([each.odds * each.high for each in self.outcomes]) + self._unbuilt * self.high

    def cut(self) -> Score | None:
        """A bound on the mean that lies outside the window, if there is one by now."""
        least, most = estimated(self.least), estimated(self.most)
        return most if most <= self.alpha else least if least >= self.beta else None

    def window(self, outcome: Outcome) -> tuple[Score, Score]:
        """The values of this outcome that would make no cut."""
        low, high = estimated(outcome.low), estimated(outcome.high)
        slack = ROUNDING * (self.high - self.low)
        alpha = _reaching(self.alpha, self.most, outcome.high, outcome.odds, -slack)
        beta = _reaching(self.beta, self.least, outcome.low, outcome.odds, slack)
        return max(alpha or low, low), min(beta or high, high)

    @property
    def _unbuilt(self) -> Any:
        return 1 - sum([each.odds for each in self.outcomes])


def _reaching(edge: Score, mean: Any, value: Any, odds: Any, slack: float) -> Score | None:
    """What an outcome's `value` must become for the `mean` to reach this edge of the window."""
    is_infinite, target, nudge = edge
    if is_infinite:
        return None
    needed = value + (target - mean) / odds
    # Rounding must never let an outcome fall outside its window, and yet make no cut.
    return 0, needed + slack / odds if isinstance(needed, float) else needed, nudge
