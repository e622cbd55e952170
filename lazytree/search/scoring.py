"""How leaves are scored, so that wins and estimates can be compared at any scale."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from math import inf
from numbers import Real

from lazytree.errors import DrawValueError, LazytreeError
from lazytree.game import S, State
from lazytree.node import Node
from lazytree.parts import require_function
from lazytree.protocols import HasDrawValue, has, is_for_one, stated_draw
from lazytree.states.naming import place
from lazytree.states.outcomes import (
    are_centred,
    draw_value,
    note_root,
    result_for_max,
)

Evaluator = Callable[[S], float]
"""A function that estimates the value of an unfinished position, from MAX's side."""

Score = tuple[float, float, int]
"""Who won, by how much, and how soon. MAX prefers the greater tuple."""

LOWEST: Score = (-inf, 0, 0)
HIGHEST: Score = (inf, 0, 0)

_NUMBER = (float, int, Real)  # `Real` alone would do, but it is slow to test
_EXACT_IN_COMPARISONS = (int, float, Fraction)


def score(
    node: Node[State],
    evaluate: Evaluator | None = None,
    draw_of: Callable[[State], float | None] = draw_value,
) -> Score:
    """Rank a leaf: any win above every estimate, then the larger margin, then the sooner win.

    A win or a loss, by the game's `draw_value`, scores `(±1, outcome, ∓ply)`. Any other leaf scores
    `(0, value, 0)`.

    >>> from games.tictactoe import Board
    >>> score(Node(Board.parse("XXX/OO./..."), ply=5))
    (1, 1, -5)
    >>> score(Node(Board()), lambda board: 0.25)
    (0, 0.25, 0)
    """
    state = node.state
    if (outcome := state.outcome()) is None:
        value = None if evaluate is None else evaluate(state)
        return 0, value if type(value) is int else number(value, node, evaluate), 0
    number(outcome, node, evaluate)
    # Without estimates, a greater outcome is always better, so the draw value need not be tested.
    won = result_for_max(outcome, stated_draw(state) if evaluate is None else draw_of(state))
    return won, outcome, -won * node.ply


def payoff(node: Node[State], evaluate: Evaluator | None = None) -> Score:
    """Score a leaf whose value will be averaged, by its outcome or its estimate alone."""
    return 0, as_python_number(score(node, evaluate, stated_draw)[1]), 0


def estimated(value: float) -> Score:
    """The score of an unfinished position whose estimate is `value`."""
    if not isinstance(value, _NUMBER) or value != value:
        raise LazytreeError(f"a guess must be a number, not {value!r}")
    return 0, value, 0


def just_above(score: Score) -> Score:
    """The next higher score. No score lies between the two, so they make a null window."""
    sign, value, tempo = score
    return sign, value, tempo + 1


def just_below(score: Score) -> Score:
    """The next lower score."""
    sign, value, tempo = score
    return sign, value, tempo - 1


def zero(state: State) -> float:
    """The default evaluator. It rates every position as a draw, so only finished games count."""
    return stated_draw(state) or 0


Rank = Callable[[Node[State], Evaluator | None], Score]
"""A function that gives a leaf its score, as `score` and `payoff` do."""


@contextmanager
def leaf_scoring(root: State, evaluate: Evaluator | None) -> Iterator[Rank]:
    """Give the function by which one search scores its leaves.

    A game that has no `draw_value` is assumed to be drawn at 0. If the search has compared an
    outcome with an estimate, that assumption matters, so it is tested when the search ends.
    """
    if has(root, HasDrawValue):
        yield score
        return
    note_root(root)
    if is_for_one(root) and _has_points(root):
        yield payoff
        return
    if evaluate is None:
        yield score
        return
    outcomes: set[float] = set()
    least, most = inf, -inf  # of the estimates

    def recorded(node: Node[State], evaluate: Evaluator | None) -> Score:
        nonlocal least, most
        won, value, _ = found = score(node, evaluate, stated_draw)
        if won or (not value and node.state.outcome() is not None):
            outcomes.add(value)
        elif not least <= value <= most:
            least, most = min(least, value), max(most, value)
        return found

    yield recorded
    if outcomes and least <= most and (is_for_one(root) or not are_centred(outcomes)):
        overrules = any(0 < each < most or least < each < 0 for each in outcomes)
        if overrules or not outcomes <= {-1, 1}:
            draw_value(root, met=outcomes, strict=overrules)


def _has_points(root: State) -> bool:
    with suppress(DrawValueError):
        return draw_value(root) is None
    return False


# Numbers and checks


class Unrounded(Fraction):
    """A mean of floats, kept as a fraction so that a search can compare it exactly."""


def reported(value: float) -> float:
    """The value as a `Result` shows it. An `Unrounded` mean becomes a float."""
    return float(value) if isinstance(value, Unrounded) else value


def as_python_number(value: float) -> float:
    """Convert to a Python number, since numpy's short floats round what they are compared with."""
    return value if isinstance(value, _EXACT_IN_COMPARISONS) else float(value)


def sign(value: float) -> int:
    return (value > 0) - (value < 0)


def require_evaluator(evaluate: object) -> None:
    if evaluate is not None:
        advice = "the first setting is a function of a state; name the others, as depth= or layers="
        require_function(evaluate, "an evaluator", advice)


def number(value: float | None, node: Node[State], evaluate: Evaluator | None) -> float:
    """Return the value of a leaf, or raise an error that says why it is not a number."""
    if not isinstance(value, _NUMBER) or value != value:  # only NaN differs from itself
        raise _not_a_number(value, node, evaluate)
    return value


def _not_a_number(value: object, node: Node[State], evaluate: Evaluator | None) -> LazytreeError:
    if node.state.outcome() is not None:
        return LazytreeError(f"the outcome is {value!r}, not a number, at {place(node)}")
    if evaluate is not None:
        return LazytreeError(f"the evaluator gave {value!r}, not a number, at {place(node)}")
    if not list(node.state.moves()):
        return LazytreeError(f"there are no moves, yet outcome() is None, at {place(node)}")
    return LazytreeError(f"the search needs an evaluator: the game goes on at {place(node)}")
