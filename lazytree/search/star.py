"""Ballard's Star1 and Star2: layers that cut at chance nodes, given bounds on every value."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from math import inf
from numbers import Real
from typing import Any

from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, MAX, MIN, Node
from lazytree.search.layers import Search, Step, layer
from lazytree.search.mean import Mean
from lazytree.search.result import Found
from lazytree.search.scoring import Score, estimated, place
from lazytree.tree import Tree, no_children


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

    def starred(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node = tree.value
        if isinstance(tree, Probed):
            found: Found = vars(tree)["found"]
            return found
        if node.state.turn is CHANCE and tree.children is not no_children:
            mean = Mean(tree, low, high, (alpha, beta))
            if probes:
                _probe(search, mean)
            for outcome in mean.open_outcomes():
                window = mean.window(outcome)
                outcome.learn(search(outcome.tree, *window)[0], window)
            if mean.cut() or mean.outcomes:
                return mean.cut() or mean.exact(), (node,)
        (_, value, _), path = found = step(search, tree, alpha, beta)
        if not low <= value <= high and len(path) == 1 and next(tree.children(), None) is None:
            raise LazytreeError(
                f"the value {value} is outside the bounds {low} to {high}, at {place(node)}"
            )
        return found

    return starred


def _probe(search: Search, mean: Mean) -> None:
    """Search each outcome's first move, for as long as that could lead to a cut."""
    could_cut = {MAX: mean.beta < estimated(mean.high), MIN: mean.alpha > estimated(mean.low)}
    for outcome in mean.open_outcomes():
        state, moves = outcome.tree.value.state, outcome.tree.children()
        is_worth_it = could_cut.get(state.turn) and state.outcome() is None
        if not (is_worth_it and (first := next(moves, None))):
            return
        found = search(first, *(window := mean.window(outcome)))
        outcome.learn(found[0], window, chooser=state.turn)
        outcome.tree = _resumed(outcome.tree, chain([Probed.of(first, found)], moves))


class Probed(Tree[Node[Any]]):
    """A move with what its probe `found`. Windows only narrow, so that answers a later search."""

    @classmethod
    def of(cls, tree: Tree[Node[Any]], found: Found) -> Probed:
        probed = cls(tree.value, tree.children)
        vars(probed)["found"] = found
        return probed


def _resumed(tree: Tree[Node[Any]], begun: Iterator[Tree[Node[Any]]]) -> Tree[Node[Any]]:
    """The same tree, whose next reader goes on with these children and builds none again."""
    readings = chain([begun], iter(tree.children, None))
    return Tree(tree.value, readings.__next__)


def _require_bounds(low: float, high: float) -> None:
    if not (isinstance(low, Real) and isinstance(high, Real) and -inf < low <= high < inf):
        raise LazytreeError(
            f"the bounds must be two finite numbers, the lower first, not {low!r} and {high!r}"
        )
