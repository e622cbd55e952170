"""Exact endgames as pipelines: in pure Python, and with the compiled solver for their leaves."""

from collections.abc import Sequence
from typing import Any

from toolz import identity

from games.othello.board import Board
from games.othello.solver import Solver, has_solver, windows
from lazytree import alphabeta, game_tree, preset
from lazytree.endgames import endgame_leaves
from lazytree.ordering import ByKey, TableMoves, update_hints
from lazytree.search import budget, pvs, transposition_table

COMPILED_EMPTIES = 18
"""One leaf then takes some milliseconds, so a budget never waits long."""

POSITIONS_A_BOARD = 250
"""What the compiled solver visits in the time that the pure pipeline takes over one board."""

PURE_REACH, COMPILED_REACH = 16, 26
"""With so many empty squares, a solve may take a minute."""


@preset
def pure_endgame(
    *,
    nodes: int | None = None,
    seconds: float | None = None,
    driver: Any = None,
    watch: Any = identity,
    hint: TableMoves | None = None,
) -> Sequence[Any]:
    """Solve a position in pure Python. Past `nodes` or `seconds` it raises `BudgetError`.

    It tries first the moves that the `hint` has from an earlier search.

    >>> from games.othello import Board4
    >>> pure_endgame()(Board4()).value
    -10
    """
    table_moves = hint or TableMoves()
    tree = game_tree(order=[ByKey(parity), ByKey(fastest_first), table_moves])
    layers = pvs(), update_hints(table_moves), transposition_table()
    return tree, watch, budget(nodes=nodes, seconds=seconds), alphabeta(None, layers, driver)


@preset
def endgame(
    *,
    nodes: int | None = None,
    seconds: float | None = None,
    driver: Any = None,
    watch: Any = identity,
    solver: Solver | None = None,
    hint: TableMoves | None = None,
) -> Sequence[Any]:
    """Solve a position with the compiled `solver`, or without numba as `pure_endgame` does.

    >>> endgame()(Board.parse("--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X")).value
    18
    """  # noqa: E501
    if not has_solver():
        return [pure_endgame(nodes=nodes, seconds=seconds, driver=driver, watch=watch, hint=hint)]
    solver = solver or Solver(COMPILED_EMPTIES, limit=nodes and nodes * POSITIONS_A_BOARD)
    table_moves = hint or TableMoves()
    tree = game_tree(order=[ByKey(solver.promise), table_moves])
    layers = pvs(), update_hints(table_moves), transposition_table(), windows()
    limits = budget(nodes=nodes, seconds=seconds)
    return tree, watch, limits, endgame_leaves(solver), alphabeta(None, layers, driver)


def reach(board: Board) -> tuple[int | None, str]:
    """How many boards `lazytree solve` should spend on a position, and what to say if it fails.

    Far beyond the solver's reach, only a wipe-out is worth a look.

    >>> reach(Board())[0]
    10000
    """
    is_standard = board.grid is Board.grid
    most = COMPILED_REACH if is_standard and has_solver() else PURE_REACH
    boards = None if board.empties <= most else 600_000 if board.empties <= most + 2 else 10_000
    advice = f"It has {board.empties} empty squares, and the solver suits up to {most}"
    if is_standard and not has_solver():
        advice += f', or {COMPILED_REACH} with the "solver" extra'
    return boards, f"{advice}."


def fastest_first(board: Board, move: str) -> int:
    """Greater for a move that leaves fewer replies, since its search is over sooner.

    A corner counts as two replies. The last few squares are not worth the counting.
    """
    grid, (own, other) = board.grid, board.sides
    if board.empties < 5 or not (square := grid.bit.get(move)):
        return 0
    flipped = grid.flips(own, other, square)
    replies = grid.playable(other ^ flipped, own | flipped | square)
    return -replies.bit_count() - (replies & grid.corners).bit_count()


def parity(board: Board, move: str) -> int:
    """1 in a quarter with an odd number of empty squares, where the mover may get the last word."""
    return (board.grid.quarter.get(move, 0) & ~(board.black | board.white)).bit_count() & 1
