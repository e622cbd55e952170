"""Whether an estimate had a part in a search's value, though a layer made the leaf.

A layer may cut a subtree short only to look ahead, or it may answer with what it found there. So
the score of an estimate is marked, and the mark is carried up with the scores.
"""

from collections.abc import Callable, Sequence
from typing import Any

from lazytree.facts import Fact
from lazytree.node import Node
from lazytree.search.layers import Layer, Search, Step, at_each_leaf, layer
from lazytree.search.result import Found
from lazytree.search.scoring import Score
from lazytree.tree import Tree


class _Estimated(tuple[float, float, int]):
    """A score that rests on an estimate."""


def telling_of_estimates(layers: Sequence[Layer], tell: Callable[[], object]) -> list[Layer]:
    """The layers, among others that call `tell` when such a score reaches the driver."""
    return [_carrying(), *layers, _telling(tell), at_each_leaf(_marked)]


def _marked(node: Node[Any], score: Score) -> Score:
    return _Estimated(score) if node.state.outcome() is None else score


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _carrying(step: Step) -> Step:
    def carried(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        has_met_one = False

        def noted(child: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
            nonlocal has_met_one
            found = search(child, alpha, beta)
            has_met_one |= isinstance(found[0], _Estimated)
            return found

        reached, path = step(noted, tree, alpha, beta)
        return _Estimated(reached) if has_met_one else reached, path

    return carried


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _telling(step: Step, tell: Callable[[], object]) -> Step:
    calls = 0

    def told(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        nonlocal calls
        calls += 1
        found = step(search, tree, alpha, beta)
        calls -= 1
        if calls == 0 and isinstance(found[0], _Estimated):
            tell()
        return found

    return told
