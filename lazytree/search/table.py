"""The transposition table, as a layer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from operator import attrgetter

from attrs import evolve

from lazytree.errors import PipelineError
from lazytree.game import GameTree, State
from lazytree.node import Node
from lazytree.parts import Fact
from lazytree.protocols import canonical
from lazytree.search.cache import TABLE_SIZE, Cache, Table
from lazytree.search.layers import Search, Step, layer
from lazytree.search.result import STAND_PAT, Found, Path
from lazytree.search.scoring import Score
from lazytree.states.naming import require_one_position

_Entry = tuple[Score, Score, Score, Path]
"""A score, the window that it was found in, and its path. The path of a bound is its node alone."""

_CHECKED_HITS = 8
"""At the first so many hits of a search, equal states are checked to be the same position."""


@layer(Fact.EXACT, Fact.REMEMBERS, Fact.SKIPS_LEAVES)
def transposition_table(
    step: Step, size: int = TABLE_SIZE, *, symmetric: bool = False, kept: Table | None = None
) -> Step:
    """Reuse what was found in the same state, at the same ply, with the same depth left.

    The table holds at most `size` entries. They last for one search, unless they are `kept` in a
    `Table`. If it is `symmetric`, mirror images share their bounds, so the evaluator must treat
    them alike. After a stage that drops moves, `symmetric` has no effect.

    >>> from games.nim import Board
    >>> from lazytree import alphabeta, game_tree, pipe
    >>> pipe(Board((2, 4, 6)), game_tree, alphabeta(layers=[transposition_table()])).value
    -1
    """
    key = _symmetric_key if symmetric else _key
    entries: Cache[_Entry] | _KeptEntries = Cache(size, key)
    if kept is not None:
        entries = _KeptEntries(kept, key)
        step = partial(entries.watched, step)
    hits = count()
    # A cut that marks no node makes leaves with depth left. Nothing above those may be stored.
    early_leaves = 0

    def tabled(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        nonlocal early_leaves
        node = tree.value
        # A stand-pat leaf has the same key as its parent, but not the same value.
        if (entry := entries.get(node)) and node.move is not STAND_PAT:
            reached, old_alpha, old_beta, path = entry
            if next(hits) < _CHECKED_HITS and path[0].state == node.state:
                require_one_position(path[0].state, node.state)
            is_lower_bound, is_upper_bound = reached > old_alpha, reached < old_beta
            if (is_lower_bound and reached >= beta) or (is_upper_bound and reached <= alpha):
                return reached, (node,)
            if len(path) > 1 and path[0].state == node.state:  # a mirror image has another line
                return reached, (node, *path[1:])
        before = early_leaves
        reached, path = found = step(search, tree, alpha, beta)
        if len(path) == 1:  # a leaf is cheaper to score again
            early_leaves += path[0].depth_left != node.depth_left and node.state.outcome() is None
        elif early_leaves == before:
            entries.put(node, (reached, alpha, beta, path if alpha < reached < beta else path[:1]))
        return found

    return tabled


_key = attrgetter("state", "depth_left", "cut_by")


def _symmetric_key(node: Node[State]) -> object:
    return canonical(node.state), node.depth_left, node.cut_by


class _KeptEntries:
    """A `Table` as one search sees it.

    An earlier search's entries may rest on estimates. They stay hidden until this search has
    reached its horizon too, or `deepen` would think that it had seen every game to the end.
    """

    def __init__(self, table: Table, key: Callable[[Node[State]], object]) -> None:
        if not isinstance(table, Table):
            raise PipelineError(f"kept needs a Table(), not {table!r}")
        self._table, self._key, self._search = table, key, object()
        self._has_estimated = False

    def watched(
        self, step: Step, search: Search, tree: GameTree, alpha: Score, beta: Score
    ) -> Found:
        _, path = found = step(search, tree, alpha, beta)
        if not self._has_estimated and path[-1].depth_left == 0:
            self._has_estimated = path[-1].state.outcome() is None
        return found

    def get(self, node: Node[State]) -> _Entry | None:
        if not (stored := self._table.get(self._key(node))):
            return None
        search, ply, reached, alpha, beta, path = stored
        if not (self._has_estimated or search is self._search or node.depth_left is None):
            return None
        if plies := node.ply - ply:
            reached, alpha, beta = (_delayed(each, plies) for each in (reached, alpha, beta))
            path = tuple(evolve(each, ply=each.ply + plies) for each in path)
        return reached, alpha, beta, path or (node,)

    def put(self, node: Node[State], entry: _Entry) -> None:
        reached, alpha, beta, path = entry
        # Without its node, a bound is plain numbers, which the garbage collector need not walk.
        line = path if len(path) > 1 else ()
        self._table.put(self._key(node), (self._search, node.ply, reached, alpha, beta, line))


def _delayed(score: Score, plies: int) -> Score:
    """The score of the same position so many plies further from the root, where a win is later."""
    won, value, tempo = score
    return (won, value, tempo - int(won) * plies) if won in (1, -1) else score
