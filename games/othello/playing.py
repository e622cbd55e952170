"""The strongest player: a selective search over the patterns, then an exact one if time allows."""

from contextlib import nullcontext, suppress
from functools import partial
from math import inf, log
from typing import TypeVar

from attrs import evolve

from games.othello.board import Board
from games.othello.endgames import COMPILED_EMPTIES, endgame
from games.othello.evaluators import patterns
from games.othello.midgame import midgame
from games.othello.nboard_client import nboard
from games.othello.solver import Solver, has_solver, late_outcome
from lazytree import Node, Result, SearchMemory, Tree, tuned
from lazytree.arena import Seat, checked_by, player, warm_up
from lazytree.errors import BudgetError
from lazytree.search import (
    Driver,
    Evaluator,
    Search,
    conclude,
    estimated,
    just_above,
    just_below,
    now,
    zero,
)

__all__ = ["engine", "midgame", "nboard"]

Limit = TypeVar("Limit", int, float)

SECONDS = 1
GROWTH = 2.5
"""How much longer a solve takes for each empty square more."""


def _check_and_warm_up(
    evaluate: Evaluator[Board] = patterns, *, depth: int | None = None, seconds: float | None = None
) -> None:
    """Check the settings by a tiny search. It skips the patterns, which are slow to load."""
    tried = zero if evaluate is patterns else evaluate
    tuned(tried, depth=depth, seconds=seconds, nodes=2)(Board())
    warm_up(_load_and_compile)


def _load_and_compile() -> None:
    midgame(depth=1)(Board())
    if has_solver():
        late_outcome(Board(black=1, white=(1 << 62) - 2))


@checked_by(_check_and_warm_up)
@player
def engine(
    board: Board,
    seat: Seat,
    evaluate: Evaluator[Board] = patterns,
    *,
    depth: int | None = None,
    seconds: float | None = None,
) -> Result:
    """Search within these limits and the seat's, or for a second if there is none.

    It estimates first. Near the end it then proves who wins, and last by how much, as time allows.
    It solves no more empty squares than twice the depth. With a depth and no clock, it uses an
    exact search in place of the selective one.

    >>> from random import Random
    >>> Seat(Random()).ask(engine(depth=2), Board()).depth
    2
    """
    depth, seconds = _tighter(depth, seat.depth), _tighter(seconds, seat.seconds)
    if seconds is None and depth is not None:
        return _to_a_depth(board, seat, evaluate, depth)
    seconds = SECONDS if seconds is None else seconds
    deadline, can_solve = now() + seconds, _can_solve(board, depth, seconds)
    memory, solver = seat.locker.keep((engine, board.turn), lambda: nullcontext(_memories(seconds)))

    def solve(driver: Driver | None = None) -> Result:
        left, hint = max(deadline - now(), 0), memory.table_moves
        found: Result = seat.ask(
            endgame(seconds=left, driver=driver, solver=solver, hint=hint), board
        )
        return found

    search = midgame if evaluate is patterns else partial(tuned, evaluate, unfinished=True)
    share = min(GROWTH ** (board.empties - _reach(seconds)), 0.3) if can_solve else 1
    best: Result = seat.ask(search(depth=depth, seconds=share * seconds, kept=memory), board)
    if can_solve:
        with suppress(BudgetError):
            best = _corrected(best, solve(_WhoWins()), board)
            best = _solved(solve(), board)
    return best


def _to_a_depth(board: Board, seat: Seat, evaluate: Evaluator[Board], depth: int) -> Result:
    if _can_solve(board, depth, seconds=2):  # as long as one would wait with no clock
        with suppress(BudgetError):
            return _solved(seat.ask(endgame(), board), board)
    estimate: Result = seat.ask(tuned(evaluate, depth=depth), board)
    return estimate


class _WhoWins(Driver):
    """A null-window search around a draw. It gives only a bound, in a quarter of the time."""

    def drive(self, search: Search, tree: Tree[Node[Board]]) -> Result:
        draw = estimated(0)
        return conclude(search(tree, just_below(draw), just_above(draw)))


def _memories(seconds: float) -> tuple[SearchMemory, Solver | None]:
    """The tables that are kept between moves, so that even an unfinished solve helps the next."""
    # Solving a leaf and freeing a table cannot be interrupted, so a short limit needs both small.
    solver = Solver(16 if seconds < 2 else COMPILED_EMPTIES) if has_solver() else None
    return SearchMemory(1000 + int(50_000 * min(seconds, 2))), solver


def _reach(seconds: float) -> float:
    """The most empty squares at which it is worth asking who wins."""
    return (23.5 if has_solver() else 13.5) + log(max(seconds, 1e-6), GROWTH)


def _can_solve(board: Board, depth: int | None, seconds: float) -> bool:
    return board.empties <= min(_reach(seconds), inf if depth is None else 2 * depth)


def _corrected(estimate: Result, verdict: Result, board: Board) -> Result:
    """Take a move that is proved to win or draw, and a value within the bound that is proved."""
    bound = verdict.value
    value = (max if bound > 0 else min)(estimate.value, bound) if bound else 0
    is_as_good = verdict.move == estimate.move or bound * board.turn.sign < 0  # or all moves lose
    line = estimate.line if is_as_good else verdict.line[:1]
    return evolve(estimate, value=value, line=line, decided=False)


def _solved(result: Result, board: Board) -> Result:
    return evolve(result, depth=board.empties, solved=True)


def _tighter(*limits: Limit | None) -> Limit | None:
    return min((each for each in limits if each is not None), default=None)
