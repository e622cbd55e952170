"""Exact endgames as pipelines: in pure Python, and with the compiled solver for their leaves."""

from collections.abc import Callable, Sequence

from toolz import identity

from games.othello.board import Board, Stage
from games.othello.solver import Solver, has_solver, windowed_leaves
from lazytree import alphabeta, game_tree, preset
from lazytree.endgames import endgame_leaves
from lazytree.ordering import ByKey, TableMoves, update_hints
from lazytree.search import Driver, budget, pvs, transposition_table

COMPILED_EMPTIES = 18
"""At this size a leaf takes a few milliseconds to solve, so a budget never waits long."""

POSITIONS_PER_BOARD = 250
"""How many positions the compiled solver visits while the pure pipeline builds one board."""

PURE_REACH, COMPILED_REACH = 16, 26
"""With this many empty squares, a solve may take a minute."""


@preset
def pure_endgame(
    *,
    nodes: int | None = None,
    seconds: float | None = None,
    driver: Driver | None = None,
    watch: Stage = identity,
    hint: TableMoves | None = None,
) -> Sequence[Callable[..., object]]:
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
    driver: Driver | None = None,
    watch: Stage = identity,
    solver: Solver | None = None,
    hint: TableMoves | None = None,
) -> Sequence[Callable[..., object]]:
    """Solve a position with the compiled `solver`, or without numba as `pure_endgame` does.

    >>> endgame()(Board.parse("--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X")).value
    18
    """  # noqa: E501
    if not has_solver():
        return [pure_endgame(nodes=nodes, seconds=seconds, driver=driver, watch=watch, hint=hint)]
    solver = solver or Solver(COMPILED_EMPTIES, limit=nodes and nodes * POSITIONS_PER_BOARD)
    table_moves = hint or TableMoves()
    tree = game_tree(order=[ByKey(solver.order_key), table_moves])
    layers = pvs(), update_hints(table_moves), transposition_table(), windowed_leaves()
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
    """A key that prefers the move that leaves fewer replies, since its search ends sooner.

    A corner counts as two replies. With under five empty squares, counting costs more than it
    saves.
    """
    grid, (own, other) = board.grid, board.sides
    if board.empties < 5 or not (square := grid.bit.get(move)):
        return 0
    flipped = grid.flips(own, other, square)
    replies = grid.playable(other ^ flipped, own | flipped | square)
    return -replies.bit_count() - (replies & grid.corners).bit_count()


def parity(board: Board, move: str) -> int:
    """1 if the move's quarter has an odd number of empty squares, so the mover may play last."""
    return (board.grid.quarter.get(move, 0) & ~(board.black | board.white)).bit_count() & 1
