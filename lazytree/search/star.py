"""Ballard's Star1 and Star2: layers that cut at chance nodes, given bounds on every value."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from math import inf
from numbers import Real
from typing import Any

from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, MAX, MIN, Node
from lazytree.search.expectimax import average
from lazytree.search.layers import Search, Step, layer
from lazytree.search.mean import Mean, Outcome
from lazytree.search.result import Found
from lazytree.search.scoring import Score, estimated, place
from lazytree.tree import Tree, no_children

Probed = dict[Tree[Node[Any]], Found]


@layer
def star1(step: Step, low: float, high: float) -> Step:
    """Stop at a chance node once its mean must fall outside the window, whatever is left.

    Every leaf must lie between `low` and `high`. The closer they are, the more it cuts.

    >>> from lazytree import Counts, count_built, expectimax, from_nested, pipe
    >>> counts, tree = Counts(), from_nested("MAX(5, CHANCE(-9, 3, 7, 8))")
    >>> pipe(tree, count_built(counts), expectimax(layers=[star1(-9, 9)])).value, counts.built
    (5, 4)
    """
    return _cutting(step, low, high, probes=False)


@layer
def star2(step: Step, low: float, high: float) -> Step:
    """Like `star1`, but first probe one move under each outcome, which bounds it from one side.

    It pays where the first move is usually good. What a probe found is never searched again.

    >>> from lazytree import Counts, count_built, expectimax, from_nested, pipe
    >>> counts, tree = Counts(), from_nested("MAX(5, CHANCE([4, 1, 2], [3, 0, 1]))")
    >>> pipe(tree, count_built(counts), expectimax(layers=[star2(-9, 99)])).value, counts.built
    (5, 7)
    """
    return _cutting(step, low, high, probes=True)


def _cutting(step: Step, low: float, high: float, probes: bool) -> Step:
    _require_bounds(low, high)
    probed: Probed = {}

    def starred(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node = tree.value
        if probed and tree in probed:
            return probed.pop(tree)
        if node.state.turn is CHANCE and tree.children is not no_children:
            mean = Mean(low, high, alpha, beta)
            cut = next(
                filter(None, _narrowing(search, mean, mean.read(tree), probed, probes)), None
            )
            if cut or mean.outcomes:
                rolls = [(each.tree.value.move, estimated(each.low)) for each in mean.outcomes]
                return cut or average(node, rolls), (node,)
        (_, value, _), path = found = step(search, tree, alpha, beta)
        if not low <= value <= high and len(path) == 1 and next(tree.children(), None) is None:
            raise LazytreeError(
                f"the value {value} is outside the bounds {low} to {high}, at {place(node)}"
            )
        return found

    return starred


def _narrowing(
    search: Search, mean: Mean, unread: Iterator[Outcome], probed: Probed, probes: bool
) -> Iterator[Score | None]:
    """Learn more and more of the mean, and after each lesson, give any cut that it allows."""
    yield mean.cut()
    firsts: list[Tree[Node[Any]]] = []
    try:
        for outcome in unread if probes else ():
            if (first := _probe(search, mean, outcome, probed)) is None:
                break
            firsts.append(first)
            yield mean.cut()
        for outcome in chain(list(mean.outcomes), unread):
            if outcome.odds and outcome.low < outcome.high:
                window = mean.window(outcome)
                _learn(outcome, search(outcome.tree, *window)[0], window)
                yield mean.cut()
    finally:
        for first in firsts:
            probed.pop(first, None)


def _probe(search: Search, mean: Mean, outcome: Outcome, probed: Probed) -> Tree[Node[Any]] | None:
    """Search the outcome's first move, if that could lead to a cut.

    Windows only narrow, so what it finds will still serve when the whole outcome is searched.
    """
    tree, turn = outcome.tree, outcome.tree.value.state.turn
    could_cut = {MAX: mean.beta < estimated(mean.high), MIN: mean.alpha > estimated(mean.low)}
    if not (outcome.odds and could_cut.get(turn) and tree.value.state.outcome() is None):
        return None
    if (first := next(rest := tree.children(), None)) is None:
        return None
    window = mean.window(outcome)
    reached, _ = probed[first] = search(first, *window)
    _learn(outcome, reached, window, turn)
    readings = chain([chain([first], rest)], iter(tree.children, None))
    outcome.tree = Tree(tree.value, readings.__next__)
    return first


def _learn(
    outcome: Outcome, reached: Score, window: tuple[Score, Score], chooser: Any = None
) -> None:
    """From a search that fails soft. If a `chooser` has other moves, it may do better still."""
    (alpha, beta), (_, value, _) = window, reached
    if reached > alpha and chooser is not MIN:
        outcome.low = value
    if reached < beta and chooser is not MAX:
        outcome.high = value


def _require_bounds(low: float, high: float) -> None:
    if not (isinstance(low, Real) and isinstance(high, Real) and -inf < low <= high < inf):
        raise LazytreeError(
            f"the bounds must be two finite numbers, the lower first, not {low!r} and {high!r}"
        )
