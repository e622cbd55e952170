"""Minimax: the definition of a tree's value, as a fold."""

from __future__ import annotations

from collections.abc import Iterator
from operator import itemgetter

from lazytree.game import MAX, MIN, M, S
from lazytree.node import Node
from lazytree.parts import Fact
from lazytree.search.result import Found, Result, conclude, no_player_error
from lazytree.search.scoring import Evaluator, leaf_scoring, require_evaluator
from lazytree.stages import fold
from lazytree.steps import stage
from lazytree.tree import Tree


@stage(Fact.SEARCHES)
def minimax(tree: Tree[Node[S, M]], evaluate: Evaluator[S] | None = None) -> Result[M]:
    """Look at every leaf: MAX takes the greatest child, MIN the least, and the first wins a tie.

    `evaluate` estimates the leaves where the game goes on. Without it, the tree must be whole.

    >>> from lazytree import from_nested, pipe
    >>> pipe([[3, 12], [2, 4]], from_nested, minimax())
    Result(value=3, line=(0, 0), decided=True)
    """
    require_evaluator(evaluate)

    def back_up(node: Node[S, M], children: Iterator[Found]) -> Found:
        choose = max if node.state.turn is MAX else min
        chosen = choose(children, key=itemgetter(0), default=None)
        if chosen is None:
            return rank(node, evaluate), (node,)
        if node.state.turn not in (MAX, MIN):
            raise no_player_error(node)
        best, path = chosen
        return best, (node, *path)

    with leaf_scoring(tree.value.state, evaluate) as rank:
        return conclude(fold(back_up)(tree))
