"""Ballard's Star1 and Star2: layers that cut at chance nodes, given bounds on every value."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain
from math import inf
from numbers import Real

from attrs import frozen

from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, MAX, MIN
from lazytree.parts import Fact
from lazytree.search.deepening import GameTree
from lazytree.search.expectimax import Mean
from lazytree.search.layers import Search, Step, layer
from lazytree.search.result import Found
from lazytree.search.scoring import Score, estimated, ordinary
from lazytree.states.naming import place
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
    return _cutting(step, low, high, probes=False)


@layer(Fact.EXACT, Fact.AVERAGES)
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
    low, high = ordinary(low), ordinary(high)

    def starred(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        node = tree.value
        if isinstance(tree.children, Probed):
            return tree.children.found
        if node.state.turn is CHANCE and tree.children is not no_children:
            mean = Mean(tree, low, high, (alpha, beta))
            if probes:
                _probe(search, mean)
            for outcome in mean.open_outcomes():
                window = mean.window(outcome)
                outcome.learn(search(outcome.tree, *window)[0], window)
            if mean.cut() or mean.outcomes:
                return mean.cut() or mean.exact(), (node,)
        return _within(low, high, tree, step(search, tree, alpha, beta))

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
        probed = Tree(first.value, Probed(first.children, found))
        outcome.tree = _resumed(outcome.tree, chain([probed], moves))


@frozen
class Probed:
    """A move's `children`, with what its probe `found`. Windows only narrow, so that stays true."""

    children: Callable[[], Iterator[GameTree]]
    found: Found

    def __call__(self) -> Iterator[GameTree]:
        return self.children()


def _resumed(tree: GameTree, begun: Iterator[GameTree]) -> GameTree:
    """The same tree, whose next reader goes on with these children and builds none again."""
    unread = [begun]
    return Tree(tree.value, lambda: unread.pop() if unread else tree.children())


def _within(low: float, high: float, tree: GameTree, found: Found) -> Found:
    """Refuse a leaf that lies outside the bounds. A mean may, by rounding."""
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
