"""The engine's selective search over the patterns, made only of the toolkit's parts."""

import gc
from ast import literal_eval
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from toolz import identity, last

from games.othello.board import Board, Stage
from games.othello.evaluators import patterns
from games.othello.solver import compiled, has_solver
from lazytree import LazytreeError, Result, SearchMemory, alphabeta, game_tree, preset
from lazytree.ordering import ByKey, Order, update_hints
from lazytree.search import (
    CutModel,
    Evaluator,
    budget,
    deepen,
    futility,
    probcut,
    pvs,
    transposition_table,
)

FITS = Path(__file__).with_name("probcut.csv")
STAGES = [min(max(discs // 10 - 1, 0), 3) for discs in range(65)]
"""ProbCut's stages, by the number of discs: under 20, under 30, under 40, and the rest."""


@preset
def midgame(
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    watch: Stage = identity,
    kept: SearchMemory | None = None,
) -> Sequence[Callable[..., object]]:
    """Search by `patterns` until the first limit. It guesses, so it goes deeper than `tuned`.

    >>> midgame(depth=6)(Board.parse("f5d6c3d3c4")).move
    'f4'
    """
    evaluate, best_first = quickest_patterns()
    memory = kept or SearchMemory()
    layers = [
        futility(evaluate, margin=1, depth=60, ordered=True),  # a disc a ply, at any depth
        pvs(),
        update_hints(memory.table_moves),
        probcut(shipped_model()),
        transposition_table(kept=memory.table),
    ]
    tree = game_tree(order=[best_first, memory.table_moves])
    results = deepen(alphabeta(evaluate, layers), depth, unfinished=True)
    return (
        _require_8x8,
        tree,
        watch,
        budget(nodes=nodes, seconds=seconds),
        results,
        _without_gc,
        last,
    )


def _require_8x8(board: Board) -> Board:
    if getattr(board, "grid", None) is not Board.grid:
        raise LazytreeError("the patterns are for Othello on the 8×8 board: use tuned(classic)")
    return board


def _without_gc(results: Iterator[Result]) -> list[Result]:
    """Run the search with the garbage collector off.

    The search leaves no cycles, and with a kept table one collection can take as long as a move.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return list(results)
    finally:
        if was_enabled:
            gc.enable()


def quickest_patterns() -> tuple[Evaluator[Board], Order]:
    """The evaluator `patterns` and its best-first move order, compiled if numba is installed."""
    if has_solver():
        return compiled().patterns, compiled().ByPatterns()
    return patterns, ByKey(lambda board, move: board.turn.sign * patterns(board.play(move)))


def stage_of(board: Board) -> int:
    return STAGES[(board.black | board.white).bit_count()]


@cache
def shipped_model() -> CutModel:
    """ProbCut's fits for `patterns`."""
    _heading, *rows = FITS.read_text().splitlines()
    return CutModel(map(literal_eval, rows), stage_of)
