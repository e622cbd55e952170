"""Expectimax: alpha-beta where a player chooses, and an average where chance does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import compress
from math import fsum, isfinite
from numbers import Rational
from operator import mul
from typing import Any

from more_itertools import flatten

from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, MAX, GameTree, M, S, State
from lazytree.node import Node
from lazytree.parts import Fact
from lazytree.search.alphabeta import alphabeta_step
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
from lazytree.states.outcomes import chance_of, require_odds
from lazytree.steps import stage
from lazytree.tree import Tree


@stage(Fact.SEARCHES, Fact.AVERAGES)
def expectimax(
    tree: Tree[Node[S, M]],
    evaluate: Evaluator[S] | None = None,
    layers: Layer | Sequence[Layer] = (),
    driver: Driver | None = None,
) -> Result[M]:
    """Return the expected value under best play. The line stops where chance takes over.

    Values are averaged, so a win counts as its `outcome()` alone, which `evaluate` must estimate.
    The layers `star1` and `star2` cut at chance nodes too.

    >>> from lazytree import from_nested, pipe
    >>> pipe("MAX(5, CHANCE(½ MIN(4, −10), ½ MIN(8, 9)))", from_nested, expectimax())
    Result(value=5, line=(0,), decided=True)
    """
    require_evaluator(evaluate)
    layers = read_layers(layers, tree, evaluate, averages=True)
    evaluate, batching = _batched(evaluate)
    with recursion(alphabeta_step, [_averaging(), *batching, *layers], evaluate, payoff) as search:
        return driven(search, tree, layers, driver)


@layer(Fact.SKIPS_LEAVES)
def _averaging(step: Step) -> Step:
    """Average at a chance node. Any outcome can swing the mean, so each gets the full window."""

    def averaged(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        node = tree.value
        outcomes = tree.children() if node.state.turn is CHANCE else ()
        if rolls := [(each.value.move, search(each, LOWEST, HIGHEST)[0]) for each in outcomes]:
            return average(node, rolls), (node,)
        return step(search, tree, alpha, beta)

    return averaged


def average(node: Node[State], rolls: Sequence[tuple[object, Score]]) -> Score:
    """The score of a chance node, given each of its moves and the score that follows it.

    If the probabilities are fractions, the mean is exact. If they are floats, the mean does not
    depend on the order of the moves, and it never lies outside the range of their values.
    """
    require_odds(node, odds := [chance_of(node, move) for move, _ in rolls])
    weights, values = [*filter(None, odds)], [value for _, (_, value, _) in compress(rolls, odds)]
    if not all(map(isfinite, values)):
        return estimated(sum(map(mul, weights, values)))
    if not are_fractions(odds):
        mean = fsum(map(mul, weights, map(float, values)))
        return estimated(min(max(mean, float(min(values))), float(max(values))))
    mean = sum(map(mul, weights, map(as_fraction, values)))
    is_of_floats = not are_fractions(values) or any(isinstance(it, Unrounded) for it in values)
    return estimated(Unrounded(mean) if is_of_floats else mean)  # type: ignore[arg-type]


def are_fractions(numbers: Iterable[object]) -> bool:
    return all(isinstance(each, Rational) for each in numbers)


def as_fraction(number: float) -> Any:  # for a type checker, a Fraction is not a float
    return number if isinstance(number, Rational) else Fraction(float(number))


# Evaluating many states at once


def values_of(states: Sequence[S], evaluate: Evaluator[S]) -> list[float]:
    """The estimates of the states, in one call if the evaluator has a `batch` method."""
    if not (states and hasattr(evaluate, "batch")):
        return [evaluate(state) for state in states]
    if len(values := list(evaluate.batch(states))) != len(states):
        raise LazytreeError(
            f"the evaluator's batch gave {len(values)} values for {len(states)} states"
        )
    return values


def one_ply_results(states: Sequence[S], evaluate: Evaluator[S]) -> list[Result]:
    """What `expectimax` finds at depth 1 in each state, using one batch of estimates for all."""
    families = [[(move, state.play(move)) for move in state.moves()] for state in states]
    outcomes = [[child.outcome() for _, child in family] for family in families]
    pairs = zip(flatten(families), flatten(outcomes), strict=True)
    unfinished = [child for (_, child), outcome in pairs if outcome is None]
    estimates = iter(values_of(unfinished, evaluate))

    def best(state: S, family: list[tuple[object, S]], known: list[float | None]) -> Result:
        values = [next(estimates) if outcome is None else outcome for outcome in known]
        at = values.index((max if state.turn is MAX else min)(values))
        return Result(values[at], (family[at][0],), decided=known[at] is not None)

    return list(map(best, states, families, outcomes))


def _batched(evaluate: Evaluator | None) -> tuple[Evaluator | None, list[Layer]]:
    """If the evaluator has a `batch` method, an equivalent that uses it, and the layer it needs."""
    if evaluate is None or not hasattr(evaluate, "batch"):
        return evaluate, []
    batcher = _Batcher(evaluate)
    return batcher.value_of, [_batch_siblings(batcher)]


class _Batcher:
    """When it is asked about a leaf, it builds the later siblings and evaluates them all."""

    def __init__(self, evaluate: Evaluator[State]) -> None:
        self._evaluate = evaluate
        self._values: dict[int, float] = {}
        self._states: list[State] = []  # kept alive, so that their ids are not reused
        # The latest child's state, its unbuilt siblings, and those that were built for a batch.
        self._latest: tuple[object, Iterator[GameTree], list[GameTree]] = None, iter(()), []

    def value_of(self, state: State) -> float:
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
def _batch_siblings(step: Step, batcher: _Batcher) -> Step:
    def batching(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        return step(search, Tree(tree.value, lambda: batcher.children(tree)), alpha, beta)

    return batching
