"""Expectimax: alpha-beta where a player chooses, and an average where chance does."""

from __future__ import annotations

from collections.abc import Sequence
from math import isclose
from typing import Any

from lazytree.currying import stage
from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, Node
from lazytree.search.alphabeta import alphabeta_step
from lazytree.search.layers import Layer, Search, Step, layer, read_layers, recursion
from lazytree.search.result import Found, Result, conclude
from lazytree.search.scoring import (
    HIGHEST,
    LOWEST,
    Evaluator,
    Score,
    estimated,
    place,
    require_evaluator,
)
from lazytree.tree import Tree


@stage
def expectimax(
    tree: Tree[Node[Any]],
    evaluate: Evaluator | None = None,
    layers: Layer | Sequence[Layer] = (),
) -> Result:
    """Return the expected value under best play. The line stops where chance takes over.

    Values are averaged, so a win counts as its `outcome()` alone, which `evaluate` must estimate.

    >>> from lazytree import from_nested, pipe
    >>> pipe("MAX(5, CHANCE(½ MIN(4, −10), ½ MIN(8, 9)))", from_nested, expectimax())
    Result(value=5, line=(0,), decided=True)
    """
    require_evaluator(evaluate)
    layers = [averaging(), *read_layers(layers, tree)]
    with recursion(alphabeta_step(evaluate), layers, evaluate) as search:
        return conclude(search(tree, LOWEST, HIGHEST))


@layer
def averaging(step: Step) -> Step:
    """Average at a chance node. Any outcome can swing the average, so no window passes through."""

    def averaged(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node = tree.value
        outcomes = tree.children() if node.state.turn is CHANCE else ()
        if rolls := [(each.value.move, search(each, LOWEST, HIGHEST)[0]) for each in outcomes]:
            return average(node, rolls), (node,)
        (_, value, _), path = step(search, tree, alpha, beta)
        return estimated(value), path

    return averaged


def average(node: Node[Any], rolls: Sequence[tuple[Any, Score]]) -> Score:
    """The score of a chance node, from each of its moves and the score that follows it."""
    odds = [node.state.probability(move) for move, _ in rolls]
    if fault := odds_fault(odds):
        raise LazytreeError(f"{fault}, at {place(node)}")
    values = (value for _, (_, value, _) in rolls)
    return estimated(sum(each * value for each, value in zip(odds, values, strict=True)))


def odds_fault(odds: Sequence[float]) -> str | None:
    """What is wrong with the probabilities of a node's moves, if anything."""
    if min(odds) < 0:
        return f"a probability is negative ({min(odds)})"
    if not isclose(sum(odds), 1):
        return f"the probabilities sum to {float(sum(odds)):.10g}, not 1"
    return None
