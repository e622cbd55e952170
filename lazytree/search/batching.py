"""Evaluating all the children of a node at once, for an evaluator that has a `batch` method."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from more_itertools import flatten

from lazytree.errors import LazytreeError
from lazytree.facts import Fact
from lazytree.game import MAX
from lazytree.search.layers import Layer, Search, Step, layer
from lazytree.search.result import Found, Result
from lazytree.search.scoring import Evaluator, Score
from lazytree.search.solving import GameTree
from lazytree.tree import Tree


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
