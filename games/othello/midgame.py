"""The engine's selective search over the patterns, which is the toolkit's parts and no more."""

from ast import literal_eval
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from toolz import identity, last

from games.othello.board import Board
from games.othello.evaluators import patterns
from games.othello.solver import compiled, has_solver
from lazytree import LazytreeError, SearchMemory, alphabeta, game_tree, preset
from lazytree.ordering import ByKey, Order, update_hints
from lazytree.search import (
    CutModel,
    Evaluator,
    Fit,
    budget,
    deepen,
    futility,
    probcut,
    pvs,
    transposition_table,
)

FITS = Path(__file__).with_name("probcut.csv")
STAGES = [min(max(discs // 10 - 1, 0), 3) for discs in range(65)]


@preset
def midgame(
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    watch: Any = identity,
    kept: SearchMemory | None = None,
) -> Sequence[Any]:
    """Search by `patterns` until the first limit. It guesses, so it goes deeper than `tuned`.

    >>> midgame(depth=6)(Board.parse("f5d6c3d3c4")).move
    'f4'
    """
    evaluate, best_first = quickest_patterns()
    memory = kept or SearchMemory()
    layers = [
        futility(evaluate, margin=1, depth=60, ordered=True),
        pvs(),
        update_hints(memory.table_moves),
        probcut(shipped_model()),
        transposition_table(kept=memory.table),
    ]
    tree = game_tree(order=[best_first, memory.table_moves])
    results = deepen(alphabeta(evaluate, layers), depth, unfinished=True)
    return _standard, tree, watch, budget(nodes=nodes, seconds=seconds), results, list, last


def _standard(board: Board) -> Board:
    if getattr(board, "grid", None) is not Board.grid:
        raise LazytreeError("the patterns are for Othello on the 8×8 board: use tuned(classic)")
    return board


def quickest_patterns() -> tuple[Evaluator, Order]:
    """`patterns`, and the order of its best moves first. Compiled, they give the same, sooner."""
    if has_solver():
        return compiled().patterns, compiled().ByPatterns()
    return patterns, ByKey(lambda board, move: board.turn.sign * patterns(board.play(move)))


def stage_of(board: Board) -> int:
    """For ProbCut: from 0, with fewer than 20 discs, to 3, with 40 or more."""
    return STAGES[(board.black | board.white).bit_count()]


@cache
def shipped_model() -> CutModel:
    """ProbCut's fits for `patterns`."""
    _heading, *rows = FITS.read_text().splitlines()
    return CutModel(tuple(Fit(*literal_eval(row)) for row in rows), stage_of)
