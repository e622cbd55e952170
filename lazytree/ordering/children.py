"""Ordering children, which builds all of them to look at them."""

from __future__ import annotations

from functools import partial

from lazytree.errors import require_count
from lazytree.facts import Fact
from lazytree.game import MAX, S
from lazytree.horizons.choosing import Siblings, choosing
from lazytree.node import Node
from lazytree.protocols import stated_draw
from lazytree.search.alphabeta import alphabeta_step
from lazytree.search.layers import recursion
from lazytree.search.scoring import HIGHEST, LOWEST, Evaluator, Score, score
from lazytree.stages import pruned
from lazytree.steps import stage
from lazytree.tree import Tree


@stage(Fact.KEEPS_MOVES, Fact.LOOKS_AHEAD)
def order_children(
    tree: Tree[Node[S]], evaluate: Evaluator, *, lookahead: int = 0, top: int | None = None
) -> Tree[Node[S]]:
    """Put each node's best children first, by `evaluate` after a search `lookahead` plies deep.

    That is dear near the leaves, so it may be kept to the `top` plies.

    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, order_children(open_lines))
    >>> [child.value.move for child in tree.children()]
    [4, 0, 2, 6, 8, 1, 3, 5, 7]
    """
    require_count("lookahead", lookahead)
    rank = partial(score, draw_of=stated_draw)  # an order may guess, since it changes no value

    def promise(child: Tree[Node[S]]) -> Score:
        if lookahead == 0:
            return rank(child.value, evaluate)
        with recursion(alphabeta_step, (), evaluate, rank) as search:
            return search(pruned(child, lookahead), LOWEST, HIGHEST)[0]

    def ordered(node: Node[S], children: Siblings[S]) -> Siblings[S]:
        return sorted(children, key=promise, reverse=node.state.turn is MAX)

    return choosing(tree, "order_children", ordered, top)
