"""Principal-variation search, as a layer."""

from __future__ import annotations

from lazytree.game import MAX, State, Turn
from lazytree.node import Node
from lazytree.parts import Fact
from lazytree.search.layers import Search, Step, layer
from lazytree.search.result import Found
from lazytree.search.scoring import Score, just_above, just_below
from lazytree.tree import Tree


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def pvs(step: Step) -> Step:
    """Search a node's first child with the full window, and the others with a null window.

    A child that proves better is searched again. This pays if the first child is usually the best.

    >>> from lazytree import alphabeta, from_nested, pipe
    >>> pipe([[3, 12], [5, 4]], from_nested, alphabeta(layers=[pvs()]))
    Result(value=4, line=(1, 1), decided=True)
    """

    def scouting(search: Search, tree: Tree[Node[State]], alpha: Score, beta: Score) -> Found:
        if just_above(alpha) < beta:  # a null window cannot be narrowed
            search = _scout(search, tree.value.state.turn)
        return step(search, tree, alpha, beta)

    return scouting


def _scout(search: Search, turn: Turn) -> Search:
    """A search for the children of one node, where `turn` is to move."""
    is_first = True

    def scout(child: Tree[Node[State]], alpha: Score, beta: Score) -> Found:
        nonlocal is_first
        if not is_first:
            null_window = (alpha, just_above(alpha)) if turn is MAX else (just_below(beta), beta)
            reached, _ = found = search(child, *null_window)
            if not alpha < reached < beta:
                return found
        is_first = False
        return search(child, alpha, beta)

    return scout
