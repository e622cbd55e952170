"""The strongest player: `tuned` over the patterns, and the exact ending once that is in reach."""

from contextlib import suppress
from math import inf, log
from time import monotonic
from typing import Any

from attrs import evolve

from games.othello.board import Board
from games.othello.endgames import endgame
from games.othello.evaluators import patterns
from games.othello.solver import has_solver, late_outcome
from lazytree import Result, tuned
from lazytree.arena import Seat, checked_by, player
from lazytree.errors import BudgetError

__all__ = ["engine"]

SECONDS = 1
SHARE_FOR_SOLVING = 0.75
EMPTIES_IN_A_SECOND = {"compiled": 22, "pure": 12}
GROWTH = 2.5
"""How much longer a solve takes for each empty square more."""


def _prepare(
    evaluate: Any = patterns, *, depth: int | None = None, seconds: float | None = None
) -> None:
    """Try the settings, load the weights and compile the solver now, and not on the clock."""
    tuned(evaluate, depth=depth, seconds=seconds, nodes=2)(Board())
    if has_solver():
        late_outcome(Board(black=1, white=(1 << 62) - 2))


@checked_by(_prepare)
@player
def engine(
    board: Board,
    seat: Seat,
    evaluate: Any = patterns,
    *,
    depth: int | None = None,
    seconds: float | None = None,
) -> Result:
    """Search within these limits and the seat's, or for a second if there is none.

    It tries to solve a position with no more empty squares than twice the depth, if time may allow.

    >>> from random import Random
    >>> Seat(Random()).ask(engine(depth=2), Board()).depth
    2
    """
    depth, seconds = _least(depth, seat.depth), _least(seconds, seat.seconds)
    seconds = SECONDS if depth is None and seconds is None else seconds
    began = monotonic()
    if board.empties <= _reach(depth, seconds):
        with suppress(BudgetError):
            solved = seat.ask(endgame(seconds=seconds and seconds * SHARE_FOR_SOLVING), board)
            return evolve(solved, depth=board.empties, solved=True)  # type: ignore[no-any-return]
    left = seconds and max(seconds - (monotonic() - began), 0)
    estimated: Result = seat.ask(tuned(evaluate, depth=depth, seconds=left), board)
    return estimated


def _reach(depth: int | None, seconds: float | None) -> float:
    in_a_second = EMPTIES_IN_A_SECOND["compiled" if has_solver() else "pure"]
    in_time = in_a_second + (2 if seconds is None else log(max(seconds, 1e-6), GROWTH))
    return min(in_time, inf if depth is None else 2 * depth)


def _least(*limits: Any) -> Any:
    return min((each for each in limits if each is not None), default=None)
