"""Alpha-beta: minimax that stops asking for children once they cannot matter."""

from __future__ import annotations

from collections.abc import Sequence

from lazytree.game import MAX, MIN, GameTree, M, S
from lazytree.node import Node
from lazytree.parts import Fact
from lazytree.search.drivers import Driver, driven
from lazytree.search.layers import Layer, Search, Step, read_layers, recursion
from lazytree.search.result import Found, Path, Result, ending_at, no_player_error
from lazytree.search.scoring import Evaluator, Rank, Score, leaf_scoring, require_evaluator
from lazytree.steps import stage
from lazytree.tree import Tree


def alphabeta_step(evaluate: Evaluator | None, rank: Rank) -> Step:
    """The alpha-beta loop at one node.

    It is fail-soft, cuts off when alpha >= beta, and keeps the first of several best moves.
    """

    def step(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        node = tree.value
        turn = node.state.turn
        best: Score | None = None
        path: Path = ()
        for child in tree.children():
            reached, below = search(child, alpha, beta)
            if turn is MAX:
                if best is None or reached > best:
                    best, path = reached, below
                    if reached >= beta:
                        break
                    if reached > alpha:
                        alpha = reached
            elif turn is MIN:
                if best is None or reached < best:
                    best, path = reached, below
                    if reached <= alpha:
                        break
                    if reached < beta:
                        beta = reached
            else:
                raise no_player_error(node)
        if best is None:
            return rank(node, evaluate), ending_at(node)
        return best, (node,) + path  # noqa: RUF005

    return step


@stage(Fact.SEARCHES)
def alphabeta(
    tree: Tree[Node[S, M]],
    evaluate: Evaluator[S] | None = None,
    layers: Layer | Sequence[Layer] = (),
    driver: Driver | None = None,
) -> Result[M]:
    """Return the value that `minimax` returns, without building any child after a cutoff.

    Each of the `layers` wraps the ones before it, and the `driver` chooses the root's windows.

    >>> from lazytree import from_nested, pipe
    >>> pipe([[3, 12], [2, 4]], from_nested, alphabeta())
    Result(value=3, line=(0, 0), decided=True)
    """
    require_evaluator(evaluate)
    layers = read_layers(layers, tree, evaluate)
    with (
        leaf_scoring(tree.value.state, evaluate) as rank,
        recursion(alphabeta_step, layers, evaluate, rank) as search,
    ):
        return driven(search, tree, layers, driver)
