"""How the leaves of a game tree rank, so that wins and estimates compare at any scale."""

from collections.abc import Callable
from math import inf
from numbers import Real
from typing import Any

from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN, Node, Turn
from lazytree.pipeline.parts import require_function
from lazytree.states.naming import place
from lazytree.states.nested import Nested

Evaluator = Callable[[Any], float]
"""Estimates an unfinished position, from MAX's side."""

Score = tuple[float, float, int]
"""Who won, by how much, and how soon. MAX prefers the greater tuple."""

LOWEST: Score = (-inf, 0, 0)
HIGHEST: Score = (inf, 0, 0)

_NUMBER: Any = (int, float, Real)  # `Real` alone would do, but it is slow to test


def score(node: Node[Any], evaluate: Evaluator | None = None) -> Score:
    """Rank a leaf: any win above every estimate, then the larger margin, then the sooner win.

    A finished game scores `(sign, margin, -sign * ply)`, and any other `(0, estimate, 0)`.

    >>> from games.tictactoe import Board
    >>> score(Node(Board.parse("XXX/OO./..."), ply=5))
    (1, 1, -5)
    >>> score(Node(Board()), lambda board: 0.25)
    (0, 0.25, 0)
    """
    state = node.state
    outcome = state.outcome()
    value: Any = evaluate(state) if outcome is None and evaluate is not None else outcome
    if not isinstance(value, _NUMBER) or value != value:  # only NaN differs from itself
        raise _not_a_number(value, node, evaluate)
    if not outcome or isinstance(state, Nested):  # a textbook's leaves are plain numbers
        return 0, value, 0
    return (1, value, -node.ply) if value > 0 else (-1, value, node.ply)


def payoff(node: Node[Any], evaluate: Evaluator | None = None) -> Score:
    """Rank a leaf whose value will be averaged: by its outcome or its estimate alone."""
    return 0, score(node, evaluate)[1], 0


Rank = Callable[[Node[Any], Evaluator | None], Score]
"""`score`, or `payoff`."""


def estimated(value: float) -> Score:
    """The score of an unfinished position that is rated `value`."""
    if not isinstance(value, _NUMBER) or value != value:
        raise LazytreeError(f"a guess must be a number, not {value!r}")
    return 0, value, 0


def just_above(score: Score) -> Score:
    """The next score. None lies between the two, at any scale, so they make a null window."""
    sign, value, tempo = score
    return sign, value, tempo + 1


def just_below(score: Score) -> Score:
    sign, value, tempo = score
    return sign, value, tempo - 1


def winner(outcome: float) -> Turn | None:
    return MAX if outcome > 0 else MIN if outcome < 0 else None


def sign(number: float) -> int:
    return (number > 0) - (number < 0)


def zero(state: object) -> int:
    """The evaluator for want of any other: only the end of the game counts."""
    return 0


def require_evaluator(evaluate: object) -> None:
    if evaluate is not None:
        advice = "the first setting is a function of a state; name the others, as depth= or layers="
        require_function(evaluate, "an evaluator", advice)


def _not_a_number(value: object, node: Node[Any], evaluate: Evaluator | None) -> LazytreeError:
    if node.state.outcome() is not None:
        return LazytreeError(f"the outcome is {value!r}, not a number, at {place(node)}")
    if evaluate is not None:
        return LazytreeError(f"the evaluator gave {value!r}, not a number, at {place(node)}")
    if not list(node.state.moves()):
        return LazytreeError(f"there are no moves, yet outcome() is None, at {place(node)}")
    return LazytreeError(f"the search needs an evaluator: the game goes on at {place(node)}")
