"""Iterative deepening, as a lazy stream of results."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from attrs import evolve

from lazytree.currying import stage
from lazytree.errors import BudgetError, PipelineError, require_count
from lazytree.game import Node, State, game_tree
from lazytree.piping import pipe
from lazytree.search.result import Result
from lazytree.stages import keep_first, prune
from lazytree.tree import Tree

GameTree = Tree[Node[Any]]

DEEPEST = 150
"""As deep as a search with three layers can go on Python's default stack."""


@stage
def deepen(
    tree: GameTree,
    search: Callable[[GameTree], Result],
    /,
    depth: int | None = None,
    *,
    step: int = 1,
    horizon: Callable[[int], Callable[[GameTree], GameTree]] = prune,
) -> Iterator[Result]:
    """Search under `horizon(1)`, `horizon(2)` and so on, `step` plies at a time, up to `depth`.

    The stream ends early once a search is `solved`, or a `budget` on the tree runs out. It is never
    empty: if no search finishes, it has one result of depth 0, with the game's first move.

    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import alphabeta
    >>> for result in pipe(Board(), game_tree, deepen(alphabeta(open_lines), 2)):
    ...     print(result.depth, result.move, result.value)
    1 4 4
    2 4 1
    """
    depth = DEEPEST if depth is None else depth
    require_count("depth", depth)
    require_count("step", step, least=1)
    depths = range(depth, 0, -step)[::-1] or range(1)

    def results() -> Iterator[Result]:
        for reach in depths:
            try:
                result = _searched(horizon(reach)(tree), search)
            except BudgetError:
                if reach == depths[0]:
                    first_move = pipe(tree.value.state, game_tree, keep_first(1), prune(1), search)
                    yield evolve(first_move, depth=0, solved=not first_move.line)
                return
            if horizon is prune and _is_won_for_good(tree.value.state, result):
                result = evolve(result, solved=True)
            yield evolve(result, depth=reach)
            if result.solved:
                return

    return results()


def _searched(tree: GameTree, search: Callable[[GameTree], Result]) -> Result:
    """Run the search, and note whether every leaf that it met was a finished game."""
    solved = True

    def watched(tree: GameTree) -> GameTree:
        def children() -> Iterator[GameTree]:
            nonlocal solved
            child = None
            for child in tree.children():
                yield watched(child) if solved else child  # one estimate settles it
            if child is None and tree.value.state.outcome() is None:
                solved = False

        return Tree(tree.value, children)

    result = search(watched(tree))
    if not isinstance(result, Result):
        raise PipelineError(f"{search} is no search: write deepen(alphabeta(evaluate))")
    return evolve(result, solved=solved)


def _is_won_for_good(state: State, result: Result) -> bool:
    """A win is not final, since a later one may be larger, unless the game rules that out."""

    def ends_in_a_win(line: tuple[Any, ...]) -> bool:
        # Not `decided`: a line may stop at an endgame table, whose win can lie past the horizon.
        return bool(reduce(lambda before, move: before.play(move), line, state).outcome())

    if not getattr(state, "sooner_is_better", False) or not result.decided:
        return False
    return all(ends_in_a_win(each.line) for each in result.ranking or [result])
