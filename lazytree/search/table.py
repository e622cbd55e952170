"""The transposition table, as a layer."""

from __future__ import annotations

from collections.abc import Hashable
from operator import attrgetter
from typing import Any

from lazytree.game import Node
from lazytree.search.cache import TABLE_SIZE, Cache
from lazytree.search.layers import Search, Step, layer
from lazytree.search.result import STAND_PAT, Found
from lazytree.search.scoring import Score
from lazytree.symmetry import canonical
from lazytree.tree import Tree

Entry = tuple[Found, Score, Score]
"""What a search found, and the window that it had."""


@layer
def transposition_table(step: Step, size: int = TABLE_SIZE, *, symmetric: bool = False) -> Step:
    """Reuse what was found in the same state, at the same ply, with the same depth left.

    It holds at most `size` entries, and for one search only. If it is `symmetric`, mirror images
    share their bounds, so the evaluator must rate them alike.

    >>> from games.nim import Board
    >>> from lazytree import alphabeta, game_tree, pipe
    >>> pipe(Board((2, 4, 6)), game_tree, alphabeta(layers=[transposition_table()])).value
    -1
    """
    key = _symmetric_key if symmetric else attrgetter("state", "depth_left")
    entries: Cache[Entry] = Cache(size, key)

    def tabled(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node = tree.value
        if (entry := entries.get(node)) and _answers(entry, node, alpha, beta):
            (reached, path), _, _ = entry
            return reached, (node, *path[1:])  # another move led to the stored node
        _, path = found = step(search, tree, alpha, beta)
        if len(path) > 1:  # a leaf is cheaper to score again
            entries.put(node, (found, alpha, beta))
        return found

    return tabled


def _answers(entry: Entry, node: Node[Any], alpha: Score, beta: Score) -> bool:
    """Whether an entry is a right answer for the window from alpha to beta."""
    (reached, path), old_alpha, old_beta = entry
    if node.move is STAND_PAT:  # it has its parent's key, but not its subtree
        return False
    is_lower_bound, is_upper_bound = reached > old_alpha, reached < old_beta
    if reached >= beta:
        return is_lower_bound
    if reached <= alpha:
        return is_upper_bound
    # Inside the window the line counts too, and a mirror image has another one.
    return is_lower_bound and is_upper_bound and path[0].state == node.state


def _symmetric_key(node: Node[Any]) -> Hashable:
    return canonical(node.state), node.depth_left
