"""The minimax value of a tree of plain numbers, and the backed-up values of a game tree."""

from __future__ import annotations

from collections.abc import Callable
from inspect import unwrap
from numbers import Real
from typing import overload

from attrs import define

from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN, M, S, Turn
from lazytree.node import Node
from lazytree.parts import Fact
from lazytree.search.alphabeta import alphabeta
from lazytree.search.scoring import Evaluator
from lazytree.steps import require_searchable, stage
from lazytree.tree import Tree


@overload
def maximise(tree: Tree[float], /) -> float: ...
@overload
def maximise() -> Callable[[Tree[float]], float]: ...
@stage  # type: ignore[misc]  # mypy would not allow a bare `maximise`
def maximise(tree: Tree[float]) -> float:
    """The minimax value of a tree of numbers with MAX at its root. It is found by alpha-beta.

    Law: it is a leaf's own number, and otherwise the greatest `minimise` of the children.

    The turn comes from the level alone, which is wrong in a game with extra turns or dice.
    A finished game is a leaf like any other, worth the number that `fmap` gave it.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import fmap, game_tree, pipe, prune
    >>> pipe(Board(), game_tree, prune(7), fmap(lambda node: weighted_discs(node.state)), maximise)
    5
    """
    return _value(tree, MAX)


@overload
def minimise(tree: Tree[float], /) -> float: ...
@overload
def minimise() -> Callable[[Tree[float]], float]: ...
@stage  # type: ignore[misc]
def minimise(tree: Tree[float]) -> float:
    """The same as `maximise`, with MIN at the root. It too takes the turn from the level alone.

    Law: it is a leaf's own number, and otherwise the least `maximise` of the children.

    >>> from lazytree import pipe, prune, unfold
    >>> pipe(unfold(lambda n: (2 * n, 2 * n + 1), 1), prune(2), minimise)
    5
    """
    return _value(tree, MIN)


def _value(tree: Tree[float], turn: Turn) -> float:
    # Undecorated, so that an observer follows the tree of numbers and not this stand-in for it.
    value: float = unwrap(alphabeta)(_alternating(tree, turn, 0)).value
    return value


def _alternating(tree: Tree[float], turn: Turn, level: int) -> Tree[Node[_Number]]:
    return Tree(
        Node(_Number(tree.value, turn, level)),
        lambda: (_alternating(child, turn.rival, level + 1) for child in tree.children()),
    )


@define(eq=False)
class _Number:
    """A number that `alphabeta` can take for a state. Only a leaf is asked for its `outcome`."""

    value: float
    turn: Turn
    level: int

    draw_value = None

    def outcome(self) -> float:
        if isinstance(self.value, (int, float, Real)) and self.value == self.value:  # not NaN
            return self.value
        raise LazytreeError(
            f"a leaf at level {self.level} is {self.value!r}, not a number: give maximise or "
            "minimise its numbers by fmap, or search a tree of Nodes by alphabeta(evaluate)"
        )


@overload
def backed_up(tree: Tree[Node[S, M]], /, evaluate: Evaluator[S] | None = ...) -> Tree[float]: ...
@overload
def backed_up(evaluate: Evaluator[S] | None = ...) -> Callable[[Tree[Node[S, M]]], Tree[float]]: ...
@stage(Fact.LOOKS_AHEAD)  # type: ignore[misc]
def backed_up(tree: Tree[Node[S, M]], evaluate: Evaluator[S] | None = None) -> Tree[float]:
    """Replace each node by its minimax value, which is searched for when the node is built.

    Law: each value is the one that `minimax(evaluate)` gives for that node's subtree.

    >>> from lazytree import from_nested, levels, pipe
    >>> [list(level) for level in pipe([[3, 12], [2, 4]], from_nested, backed_up(), levels)]
    [[3], [3, 2], [3, 12, 2, 4]]
    """
    require_searchable(tree, "backed_up")
    search = alphabeta(evaluate)

    def valued(tree: Tree[Node[S, M]]) -> Tree[float]:
        return Tree(search(tree).value, lambda: (valued(child) for child in tree.children()))

    return valued(tree)
