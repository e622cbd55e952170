"""Selective search: layers that guess from a cheap search that a dear one would not matter.

A guess is always a bound outside the window, so a line of best play is still searched to the
horizon. And it is never a win or a loss that was not found, so a forced win is real.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum
from math import inf
from typing import Any

from attrs import define

from lazytree.errors import PipelineError, require_count, require_margin
from lazytree.game import CHANCE, MAX, awaits_a_player
from lazytree.node import Node
from lazytree.parts import Fact, require_function
from lazytree.protocols import HasAfterNullMove, has
from lazytree.search.layers import Search, Step, graft, layer, shorten
from lazytree.search.result import Found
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

Noisy = Callable[[Any, Any], object]
"""`noisy(state, move)` says that a move may change much, as a capture or a check does."""


def likely_bound(
    search: Search,
    cheap: Tree[Node[Any]],
    alpha: Score,
    beta: Score,
    margin: float,
    slope: float = 1,
    offset: float = 0,
) -> Score | None:
    """A bound outside the window, if the value is `slope * cheap + offset`, give or take `margin`.

    Only an edge that is an estimate counts, since no margin sets one win apart from another.
    """
    (alpha_is_won, least_wanted, _), (beta_is_won, most_wanted, _) = alpha, beta
    if (alpha_is_won and beta_is_won) or margin == inf:
        return None
    low = most_wanted + margin if alpha_is_won else least_wanted - margin
    high = low if beta_is_won else most_wanted + margin
    reached, _ = search(cheap, (0, (low - offset) / slope, -1), (0, (high - offset) / slope, 1))
    is_won, value, _ = least = most = reached  # a forced win is one at any greater depth
    if not is_won:
        expected = slope * value + offset
        least, most = (0, expected - margin, 0), (0, expected + margin, 0)
    return least if least >= beta else most if most <= alpha else None


@layer(Fact.GUESSES, Fact.NEEDS_ROOT, Fact.SKIPS_LEAVES)
def futility(
    step: Step,
    evaluate: Evaluator,
    margin: float,
    depth: int = 2,
    *,
    noisy: Noisy | None = None,
    ordered: bool = False,
    root: Any = None,
) -> Step:
    """Skip a move that would not help even if it gained `margin` for each ply left below it.

    It acts within `depth` plies of the horizon, and spares the root's moves, a node's first move
    and any `noisy` one. If moves are `ordered` by `evaluate`, the first futile one ends a node.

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

    def pruning(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node = tree.value
        is_near = 0 < (node.depth_left or 0) <= depth and node.ply > root.value.ply
        if not is_near or node.state.turn is CHANCE:
            return step(search, tree, alpha, beta)
        sieve = _Sieve(tree, search, evaluate, margin, noisy)
        if ordered and not (noisy and any(noisy(node.state, it) for it in node.state.moves())):
            tree = Tree(node, sieve.until_futile)
        return step(sieve.hopeful, tree, alpha, beta)

    return step if margin == inf else pruning


@define
class _Sieve:
    """How `futility` searches the children of one node."""

    tree: Tree[Node[Any]]
    search: Search
    evaluate: Evaluator
    margin: float
    noisy: Noisy | None
    _first: object = None
    _was_futile: bool = False

    def hopeful(self, child: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node, below = self.tree.value, child.value
        is_max, left = node.state.turn is MAX, below.depth_left
        is_won, _, _ = best = alpha if is_max else beta
        if self._first is None and is_a_move(node, below):
            self._first = child
        if child is self._first or is_won or not _is_quiet(node, below, self.noisy):
            return self.search(child, alpha, beta)
        if not left or below.state.outcome() is not None:  # a leaf needs no guess
            found = self.search(child, alpha, beta)
            self._was_futile = _falls_short(found[0], best, is_max)
            return found
        gain = left * (self.margin if is_max else -self.margin)
        hope = 0, number(self.evaluate(below.state), below, self.evaluate) + gain, 0
        self._was_futile = _falls_short(hope, best, is_max)
        return (hope, (below,)) if self._was_futile else self.search(child, alpha, beta)

    def until_futile(self) -> Iterator[Tree[Node[Any]]]:
        for child in self.tree.children():
            yield child
            if self._was_futile:
                return


def _falls_short(hope: Score, best: Score, is_max: bool) -> bool:
    """A move that loses says nothing of those after it."""
    return hope[0] == 0 and (hope <= best if is_max else hope >= best)


class _Null(Enum):
    NULL_MOVE = "NULL_MOVE"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


NULL_MOVE = _Null.NULL_MOVE
"""The move of the node that `null_move` searches. No line holds it."""


@layer(Fact.GUESSES, Fact.NEEDS_ROOT, Fact.SKIPS_LEAVES)
def null_move(step: Step, reduction: int = 2, margin: float = 0, *, root: Any = None) -> Step:
    """Guess that a player who could pass and still make a cut, by `margin`, has a move that does.

    The pass is searched `reduction` plies less deep than a move, and with none it is not tried.
    The game needs `after_null_move()`. The guess is wrong in zugzwang, where every move does harm.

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

    def passing(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node = tree.value
        left, is_max = node.depth_left or 0, node.state.turn is MAX
        is_worth_a_try = reduction and left > 1 and not (beta if is_max else alpha)[0]
        if is_worth_a_try and (state := _passed(node)) is not None:
            after = Node(state, NULL_MOVE, node.ply + 1, max(left - 1 - reduction, 0), node.cut_by)
            window = (LOWEST, beta) if is_max else (alpha, HIGHEST)
            bound = likely_bound(search, graft(root, after), *window, margin)
            if bound and not bound[0]:  # a win that takes a pass is no win
                return bound, (node,)
        return step(search, tree, alpha, beta)

    return passing


def _passed(node: Node[Any]) -> Any:
    """A second pass would only undo the first."""
    may_pass = awaits_a_player(node.state) and node.move is not NULL_MOVE
    return node.state.after_null_move() if may_pass else None


@layer(Fact.GUESSES, Fact.SKIPS_LEAVES)
def late_moves(
    step: Step,
    reduction: int = 2,
    *,
    after: int = 3,
    noisy: Noisy | None = None,
) -> Step:
    """Guess that a late move is no better than the best so far, if it is not at a lesser depth.

    Each child `after` the first few is searched `reduction` plies less deep, and again in full if
    it then looks better. A move that is `noisy(state, move)` is never reduced.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import alphabeta, game_tree, pipe, prune
    >>> pipe(Board(), game_tree, prune(4), alphabeta(weighted_discs, late_moves())).value
    -2
    """
    require_count("reduction", reduction)
    require_count("after", after, least=1)
    _require_noisy(noisy)

    def reducing(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node = tree.value
        if reduction and (node.depth_left or 0) > reduction + 1 and node.state.turn is not CHANCE:
            search = hasty(search, node)
        return step(search, tree, alpha, beta)

    def hasty(search: Search, node: Node[Any]) -> Search:
        is_max, latest, tried = node.state.turn is MAX, None, 0

        def reduced(child: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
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


def is_a_move(node: Node[Any], below: Node[Any]) -> bool:
    """At a node, the inner layers search not only its children, but a pass and the node itself."""
    return below.ply > node.ply and below.move is not NULL_MOVE


def _is_quiet(node: Node[Any], below: Node[Any], noisy: Noisy | None) -> bool:
    return is_a_move(node, below) and not (noisy and noisy(node.state, below.move))


def _require_noisy(noisy: object) -> None:
    if noisy is not None:
        require_function(noisy, "a test of a move", "give a function of a state and a move")
