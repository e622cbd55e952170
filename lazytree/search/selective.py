"""Selective search: layers that guess from a shallow search that a deep one would not matter.

A guess is always a bound outside the window, so the line of best play is still searched to the
horizon. A guess is never a win or a loss that was not found, so a forced win is real.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import inf
from typing import Any

from attrs import define

from lazytree.errors import PipelineError, require_count, require_margin
from lazytree.game import CHANCE, MAX, GameTree, State, awaits_a_player
from lazytree.node import Node
from lazytree.parts import Fact, require_function
from lazytree.protocols import HasAfterNullMove, has
from lazytree.search.layers import Search, Step, graft, layer, shorten
from lazytree.search.result import NULL_MOVE, Found
from lazytree.search.scoring import (
    HIGHEST,
    LOWEST,
    Evaluator,
    Score,
    just_above,
    just_below,
    number,
)
from lazytree.tree import Tree

_Noisy = Callable[[Any, Any], object]
"""`noisy(state, move)` says that a move may change much, as a capture or a check does."""


@layer(Fact.GUESSES, Fact.NEEDS_ROOT, Fact.SKIPS_LEAVES)
def null_move(step: Step, reduction: int = 2, margin: float = 0, *, root: Any = None) -> Step:
    """Null-move pruning: cut off if the player could pass and still beat the window by `margin`.

    The pass is searched `reduction` plies less deep than a move, and a `reduction` of 0 turns the
    layer off. The game needs `after_null_move()`. The guess is wrong in zugzwang, where every move
    does harm.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import alphabeta, game_tree, pipe, prune
    >>> tree = pipe(Board(), game_tree, prune(4))
    >>> alphabeta(weighted_discs)(tree).value, alphabeta(weighted_discs, null_move())(tree).value
    (-2, 0)
    """
    require_count("reduction", reduction)
    require_margin("margin", margin)
    if not has(root.value.state, HasAfterNullMove):
        raise PipelineError(
            f"null_move needs a way to pass, and {type(root.value.state).__name__} has none: give "
            "it a method after_null_move(), which returns the same position with the other side "
            "to move"
        )

    def passing(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        node = tree.value
        left, is_max = node.depth_left or 0, node.state.turn is MAX
        is_worth_trying = reduction and left > 1 and not (beta if is_max else alpha)[0]
        if is_worth_trying and (state := _after_a_pass(node)) is not None:
            after = Node(state, NULL_MOVE, node.ply + 1, max(left - 1 - reduction, 0), node.cut_by)
            window = (LOWEST, beta) if is_max else (alpha, HIGHEST)
            bound = likely_bound(search, graft(root, after), *window, margin)
            if bound and not bound[0]:  # a win that relies on a pass is not real
                return bound, (node,)
        return step(search, tree, alpha, beta)

    return passing


def _after_a_pass(node: Node[Any]) -> State | None:
    """The position after a null move. Two in a row are not tried, since they would cancel out."""
    may_pass = awaits_a_player(node.state) and node.move is not NULL_MOVE
    return node.state.after_null_move() if may_pass else None


@layer(Fact.GUESSES, Fact.SKIPS_LEAVES)
def late_moves(
    step: Step,
    reduction: int = 2,
    *,
    after: int = 3,
    noisy: _Noisy | None = None,
) -> Step:
    """Late move reductions: search the moves that come late in the order less deeply.

    Each child `after` the first few is searched `reduction` plies less deep, and again in full if
    it then looks better than the best so far. A move that is `noisy(state, move)` is never reduced.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import alphabeta, game_tree, pipe, prune
    >>> pipe(Board(), game_tree, prune(4), alphabeta(weighted_discs, late_moves())).value
    -2
    """
    require_count("reduction", reduction)
    require_count("after", after, least=1)
    _require_noisy(noisy)

    def reducing(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        node = tree.value
        if reduction and (node.depth_left or 0) > reduction + 1 and node.state.turn is not CHANCE:
            search = reducing_search(search, node)
        return step(search, tree, alpha, beta)

    def reducing_search(search: Search, node: Node[State]) -> Search:
        is_max, latest, tried = node.state.turn is MAX, None, 0

        def reduced(child: GameTree, alpha: Score, beta: Score) -> Found:
            nonlocal latest, tried
            if child is not latest and is_a_move(node, child.value):  # `pvs` may ask twice
                latest, tried = child, tried + 1
                if tried > after and _is_quiet(node, child.value, noisy):
                    window = (alpha, just_above(alpha)) if is_max else (just_below(beta), beta)
                    reached, _ = found = search(shorten(child, reduction), *window)
                    if reached <= alpha if is_max else reached >= beta:
                        return found
            return search(child, alpha, beta)

        return reduced

    return reducing


@layer(Fact.GUESSES, Fact.NEEDS_ROOT, Fact.SKIPS_LEAVES)
def futility(
    step: Step,
    evaluate: Evaluator,
    margin: float,
    depth: int = 2,
    *,
    noisy: _Noisy | None = None,
    ordered: bool = False,
    root: Any = None,  # the tree of the whole search, which `alphabeta` fills in
) -> Step:
    """Futility pruning: skip a move that would not help even if it gained `margin` for each ply.

    It acts within `depth` plies of the horizon. It never skips a move at the root, a node's first
    move or a `noisy` move. If the moves are `ordered` by `evaluate`, then all the moves after the
    first futile one are skipped too.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import alphabeta, game_tree, pipe, prune
    >>> search = alphabeta(weighted_discs, futility(weighted_discs, margin=2))
    >>> pipe(Board(), game_tree, prune(4), search).value
    -2
    """
    require_function(evaluate, "an evaluator", "write futility(evaluate, margin)")
    require_margin("margin", margin)
    require_count("depth", depth)
    _require_noisy(noisy)

    def pruning(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        node = tree.value
        is_near = 0 < (node.depth_left or 0) <= depth and node.ply > root.value.ply
        if not is_near or node.state.turn is CHANCE:
            return step(search, tree, alpha, beta)
        pruner = _FutilityPruner(tree, search, evaluate, margin, noisy)
        if ordered and not (noisy and any(noisy(node.state, it) for it in node.state.moves())):
            tree = Tree(node, pruner.until_futile)
        return step(pruner.search_child, tree, alpha, beta)

    return step if margin == inf else pruning


@define
class _FutilityPruner:
    """How `futility` searches the children of one node."""

    tree: GameTree
    search: Search
    evaluate: Evaluator
    margin: float
    noisy: _Noisy | None
    _first: GameTree | None = None
    _was_futile: bool = False

    def search_child(self, child: GameTree, alpha: Score, beta: Score) -> Found:
        node, below = self.tree.value, child.value
        is_max, left = node.state.turn is MAX, below.depth_left
        is_won, _, _ = best = alpha if is_max else beta
        if self._first is None and is_a_move(node, below):
            self._first = child
        if child is self._first or is_won or not _is_quiet(node, below, self.noisy):
            return self.search(child, alpha, beta)
        if not left or below.state.outcome() is not None:  # a leaf needs no guess
            found = self.search(child, alpha, beta)
            self._was_futile = _is_futile(found[0], best, is_max)
            return found
        gain = left * (self.margin if is_max else -self.margin)
        optimistic = 0, number(self.evaluate(below.state), below, self.evaluate) + gain, 0
        self._was_futile = _is_futile(optimistic, best, is_max)
        return (optimistic, (below,)) if self._was_futile else self.search(child, alpha, beta)

    def until_futile(self) -> Iterator[GameTree]:
        for child in self.tree.children():
            yield child
            if self._was_futile:
                return


def _is_futile(optimistic: Score, best: Score, is_max: bool) -> bool:
    """Whether this estimate is no better than `best`. A loss says nothing about later moves."""
    return optimistic[0] == 0 and (optimistic <= best if is_max else optimistic >= best)


def likely_bound(
    search: Search,
    shallow: GameTree,
    alpha: Score,
    beta: Score,
    margin: float,
    slope: float = 1,
    offset: float = 0,
) -> Score | None:
    """Predict a deep value from the `shallow` tree, and return a bound if it misses the window.

    The prediction is `slope * shallow value + offset`, give or take `margin`. An edge of the window
    counts only if it is an estimate, since a margin means nothing between two wins.
    """
    (alpha_is_won, alpha_value, _), (beta_is_won, beta_value, _) = alpha, beta
    if (alpha_is_won and beta_is_won) or margin == inf:
        return None
    low = beta_value + margin if alpha_is_won else alpha_value - margin
    high = low if beta_is_won else beta_value + margin
    reached, _ = search(shallow, (0, (low - offset) / slope, -1), (0, (high - offset) / slope, 1))
    is_won, value, _ = least = most = reached  # a forced win holds at any greater depth
    if not is_won:
        expected = slope * value + offset
        least, most = (0, expected - margin, 0), (0, expected + margin, 0)
    return least if least >= beta else most if most <= alpha else None


def is_a_move(node: Node[State], below: Node[State]) -> bool:
    """Whether a real move leads to `below`. Layers also search a pass, and the node itself."""
    return below.ply > node.ply and below.move is not NULL_MOVE


def _is_quiet(node: Node[State], below: Node[State], noisy: _Noisy | None) -> bool:
    return is_a_move(node, below) and not (noisy and noisy(node.state, below.move))


def _require_noisy(noisy: object) -> None:
    if noisy is not None:
        require_function(noisy, "a test of a move", "give a function of a state and a move")
