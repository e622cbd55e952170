"""The strongest player: a selective search over the patterns, and then as much proof as fits."""

from contextlib import nullcontext, suppress
from functools import partial
from math import inf, log
from time import monotonic
from typing import Any

from attrs import evolve

from games.othello.board import Board
from games.othello.endgames import WinLossDraw, endgame
from games.othello.evaluators import patterns
from games.othello.midgame import midgame
from games.othello.solver import Solver, has_solver, late_outcome
from lazytree import Result, SearchMemory, tuned
from lazytree.arena import Seat, checked_by, player
from lazytree.errors import BudgetError

__all__ = ["engine"]

SECONDS = 1
EMPTIES_IN_A_SECOND = {"compiled": 22, "pure": 12}
GROWTH = 2.5
"""How much longer a solve takes for each empty square more."""

LEAF_EMPTIES = 17


def _prepare(
    evaluate: Any = patterns, *, depth: int | None = None, seconds: float | None = None
) -> None:
    """Try the settings, load the weights and compile the solver now, and not on the clock."""
    tuned(evaluate, depth=depth, seconds=seconds, nodes=2)(Board())
    midgame(depth=1)(Board())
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

    It estimates first. Near the end it then proves who wins, and last by how much, as time allows.

    >>> from random import Random
    >>> Seat(Random()).ask(engine(depth=2), Board()).depth
    2
    """
    depth, seconds = _least(depth, seat.depth), _least(seconds, seat.seconds)
    seconds = SECONDS if depth is None and seconds is None else seconds
    beyond = board.empties - _reach(seconds)
    is_in_reach = beyond <= (0 if seconds is None else 1.5) and board.empties <= 2 * (depth or inf)
    if seconds is None:
        if is_in_reach:
            return evolve(seat.ask(endgame(), board), depth=board.empties, solved=True)
        return seat.ask(tuned(evaluate, depth=depth), board)
    memory, solver = seat.locker.keep((engine, board.turn), lambda: nullcontext((SearchMemory(), Solver(LEAF_EMPTIES) if has_solver() else None)))
    deadline = monotonic() + seconds
    def left(): return max(deadline - monotonic(), 0)
    share = min(GROWTH**beyond / 4, 0.3) if is_in_reach else 1
    search = midgame if evaluate is patterns else partial(tuned, evaluate, unfinished=True)
    best = seat.ask(search(depth=depth, seconds=seconds * share, kept=memory), board)
    if is_in_reach:
        with suppress(BudgetError):
            proof = seat.ask(endgame(seconds=left(), solver=solver, driver=WinLossDraw(), first=best.move), board)
            if proof.value * board.turn.sign >= 0 and proof.move != best.move:
                best = evolve(proof, depth=best.depth, solved=False)
            best = evolve(seat.ask(endgame(seconds=left(), solver=solver, first=best.move), board), depth=board.empties, solved=True)
    return best


def _reach(seconds: float | None) -> float:
    in_a_second = EMPTIES_IN_A_SECOND["compiled" if has_solver() else "pure"]
    return in_a_second + (2 if seconds is None else log(max(seconds, 1e-6), GROWTH))


def _least(*limits: Any) -> Any:
    return min((each for each in limits if each is not None), default=None)
