"""Expectimax: alpha-beta where a player chooses, and an average where chance does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lazytree.facts import Fact
from lazytree.game import CHANCE
from lazytree.node import Node
from lazytree.search.alphabeta import alphabeta_step
from lazytree.search.batching import in_batches
from lazytree.search.drivers import Driver, driven
from lazytree.search.layers import Layer, Search, Step, layer, read_layers, recursion
from lazytree.search.mean import average
from lazytree.search.result import Found, Result
from lazytree.search.scoring import (
    HIGHEST,
    LOWEST,
    Evaluator,
    Score,
    payoff,
    require_evaluator,
)
from lazytree.steps import stage
from lazytree.tree import Tree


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
