"""Expectimax: alpha-beta where a player chooses, and an average where chance does."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, compress
from math import fsum, isfinite
from numbers import Rational
from operator import mul
from typing import Any

from attrs import define
from more_itertools import flatten

from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, MAX, MIN, Turn
from lazytree.node import Node
from lazytree.parts import Fact
from lazytree.search.alphabeta import alphabeta_step
from lazytree.search.deepening import GameTree
from lazytree.search.drivers import Driver, driven
from lazytree.search.layers import Layer, Search, Step, layer, read_layers, recursion
from lazytree.search.result import Found, Result
from lazytree.search.scoring import (
    HIGHEST,
    LOWEST,
    Evaluator,
    Score,
    Unrounded,
    estimated,
    payoff,
    require_evaluator,
)
from lazytree.states.outcomes import Drawn, chance_of, odds_at, require_odds
from lazytree.steps import stage
from lazytree.tree import Tree

# --- The value of a chance node: the mean, and the bounds on it while some outcomes are in doubt.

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


# --- Evaluating all the children of a node at once, for an evaluator that has a `batch` method.


def in_batches(evaluate: Evaluator | None) -> tuple[Evaluator | None, list[Layer]]:
    """An evaluator that gives the same values, and any layer that it needs in one search."""
    if not hasattr(evaluate, "batch"):
        return evaluate, []
    batcher = Batcher(evaluate)
    return batcher.value_of, [_showing_siblings(batcher)]


def glances(states: Sequence[Any], evaluate: Any) -> list[Result]:
    """What `expectimax` finds at depth 1 for the player in each state, from one batch for all."""
    families = [[(move, state.play(move)) for move in state.moves()] for state in states]
    outcomes = [[child.outcome() for _, child in family] for family in families]
    pairs = zip(flatten(families), flatten(outcomes), strict=True)
    unfinished = [child for (_, child), outcome in pairs if outcome is None]
    estimates = iter(values_of(unfinished, evaluate))

    def best(state: Any, family: list[Any], known: list[float | None]) -> Result:
        values = [next(estimates) if outcome is None else outcome for outcome in known]
        at = values.index((max if state.turn is MAX else min)(values))
        return Result(values[at], (family[at][0],), decided=known[at] is not None)

    return list(map(best, states, families, outcomes))


def values_of(states: Sequence[Any], evaluate: Any) -> list[float]:
    """The estimates of the states, in one batch if the evaluator takes that."""
    if not (states and hasattr(evaluate, "batch")):
        return [evaluate(state) for state in states]
    if len(values := list(evaluate.batch(states))) != len(states):
        raise LazytreeError(
            f"the evaluator's batch gave {len(values)} values for {len(states)} states"
        )
    return values


class Batcher:
    """When it is asked about a leaf, it builds the later siblings and evaluates them with it."""

    def __init__(self, evaluate: Any) -> None:
        self._evaluate = evaluate
        self._values: dict[int, float] = {}
        self._states: list[Any] = []  # so that their ids stay theirs
        self._latest: tuple[Any, Iterator[GameTree], list[GameTree]] = None, iter(()), []

    def value_of(self, state: Any) -> float:
        if id(state) not in self._values:
            latest, unbuilt, built = self._latest
            built += (siblings := list(unbuilt) if state is latest else [])
            later = (each.value.state for each in siblings)
            self._states = [state, *(each for each in later if each.outcome() is None)]
            values = values_of(self._states, self._evaluate)
            self._values = dict(zip(map(id, self._states), values, strict=True))
        return self._values[id(state)]

    def children(self, tree: GameTree) -> Iterator[GameTree]:
        built: list[GameTree] = []
        for child in (unbuilt := tree.children()):
            self._latest = child.value.state, unbuilt, built
            yield child
        yield from built


@layer(Fact.SKIPS_LEAVES)
def _showing_siblings(step: Step, batcher: Batcher) -> Step:
    def shown(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        return step(search, Tree(tree.value, lambda: batcher.children(tree)), alpha, beta)

    return shown


@stage(Fact.SEARCHES, Fact.AVERAGES)
def expectimax(
    tree: Tree[Node[Any]],
    evaluate: Evaluator | None = None,
    layers: Layer | Sequence[Layer] = (),
    driver: Driver | None = None,
) -> Result:
    """Return the expected value under best play. The line stops where chance takes over.

    Values are averaged, so a win counts as its `outcome()` alone, which `evaluate` must estimate.
    The layers `star1` and `star2` cut at chance nodes too.

    >>> from lazytree import from_nested, pipe
    >>> pipe("MAX(5, CHANCE(½ MIN(4, −10), ½ MIN(8, 9)))", from_nested, expectimax())
    Result(value=5, line=(0,), decided=True)
    """
    require_evaluator(evaluate)
    layers = read_layers(layers, tree, evaluate, averages=True)
    evaluate, batching = in_batches(evaluate)
    with recursion(alphabeta_step, [AVERAGING, *batching, *layers], evaluate, payoff) as search:
        return driven(search, tree, layers, driver)


@layer(Fact.SKIPS_LEAVES)
def averaging(step: Step) -> Step:
    """Average at a chance node. Any outcome can swing the average, so no window passes through."""

    def averaged(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node = tree.value
        outcomes = tree.children() if node.state.turn is CHANCE else ()
        if rolls := [(each.value.move, search(each, LOWEST, HIGHEST)[0]) for each in outcomes]:
            return average(node, rolls), (node,)
        return step(search, tree, alpha, beta)

    return averaged


AVERAGING = averaging()
