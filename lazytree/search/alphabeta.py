"""Alpha-beta: minimax that stops asking for children once they cannot matter."""

from __future__ import annotations

from typing import Any

from lazytree.currying import stage
from lazytree.game import MAX, MIN, Node
from lazytree.search.result import Found, Path, Result, conclude, nobody_chooses
from lazytree.search.scoring import HIGHEST, LOWEST, Evaluator, Score, score
from lazytree.tree import Tree


@stage
def alphabeta(tree: Tree[Node[Any]], evaluate: Evaluator | None = None) -> Result:
    """Return what `minimax` returns, without building any child past a cut.

    It fails soft, cuts at alpha >= beta, and keeps the first of equally good moves.

    >>> from lazytree import from_nested, pipe
    >>> pipe([[3, 12], [2, 4]], from_nested, alphabeta())
    Result(value=3, line=(0, 0), decided=True)
    """

    # With v the minimax score of the tree, and s the score returned:
    #     s <= alpha         means  v <= s
    #     alpha < s < beta   means  v == s
    #     beta <= s          means  s <= v
    def search(tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node = tree.value
        best: Score | None = None
        path: Path = ()
        for child in tree.children():
            reached, below = search(child, alpha, beta)
            if node.state.turn is MAX:
                if best is None or reached > best:
                    best, path = reached, below
                if reached > alpha:
                    alpha = reached
            elif node.state.turn is MIN:
                if best is None or reached < best:
                    best, path = reached, below
                if reached < beta:
                    beta = reached
            else:
                raise nobody_chooses(node)
            if alpha >= beta:
                break
        if best is None:
            return score(node, evaluate), (node,)
        return best, (node, *path)

    return conclude(search(tree, LOWEST, HIGHEST))
