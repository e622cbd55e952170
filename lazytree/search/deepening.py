"""Iterative deepening, as a lazy stream of results."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial

from attrs import evolve

from lazytree.errors import BudgetError, PipelineError, TooDeepError, require_count
from lazytree.facts import Fact, history
from lazytree.parts import Part, as_written
from lazytree.search.result import Result, first_move
from lazytree.search.solving import GameTree, Iteration
from lazytree.search.subtrees import shorten
from lazytree.search.unfinished import RootMoves
from lazytree.stages import prune
from lazytree.steps import require_searchable, stage
from lazytree.tree import leaf
from lazytree.watching import watching

DEEPEST = 150
"""As deep as a search with three layers can go on Python's default stack."""


@stage(Fact.DEEPENS)
def deepen(
    tree: GameTree,
    search: Callable[[GameTree], Result],
    /,
    depth: int | None = None,
    *,
    step: int = 1,
    horizon: Callable[[int], Callable[[GameTree], GameTree]] = prune,
    unfinished: bool = False,
) -> Iterator[Result]:
    """Search under `horizon(1)`, `horizon(2)` and so on, `step` plies at a time, up to `depth`.

    The stream ends early once a search is `solved`, the tree ends, or a `budget` runs out. It is
    never empty: if no search finishes, it has one result of depth 0, with the game's first move.
    With `unfinished`, the search that a budget stops gives one result more, if it has shown that
    another move is better than the last result's. Its value is only a bound on that depth's.

    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import alphabeta, game_tree, pipe
    >>> for result in pipe(Board(), game_tree, deepen(alphabeta(open_lines), 2)):
    ...     print(result.depth, result.move, result.value)
    1 4 4
    2 4 1
    """
    require_searchable(tree, "deepen")
    _require_settings(tree, depth, step, horizon)
    left = tree.value.depth_left
    last = min(each for each in (DEEPEST if depth is None else depth, left) if each is not None)

    def cutting(reach: int) -> Callable[[GameTree], GameTree]:
        if tree.value.cut_by and left is not None and horizon is prune:  # its own kind stays
            return partial(shorten, plies=max(left - reach, 0))
        return horizon(reach)

    def unsearched() -> Result:
        result = _run(search, leaf(tree.value))
        return evolve(result, line=first_move(tree.value.state), depth=0, solved=result.decided)

    def results() -> Iterator[Result]:
        result: Result | None = None
        root_moves = RootMoves(tree.value.state)
        try:
            for reach in range(last, 0, -step)[::-1] or [0]:  # counted back, so as to end at `last`
                cut = (iteration := Iteration(reach)).cut(tree, cutting(reach))
                with watching(iteration), watching(root_moves) if unfinished else nullcontext():
                    deeper = iteration.concluded(_run(search, cut))
                if result and iteration.reached <= (result.depth or 0):  # the tree ends there
                    return
                yield (result := deeper)
                if iteration.is_final:
                    return
        except BudgetError:
            if result is None:
                yield unsearched()
            elif better := root_moves.better_than(result):
                yield better
        except TooDeepError:  # the stack is one more budget, unless a depth was asked for
            if result is None or depth is not None:
                raise

    return results()


def _require_settings(tree: GameTree, depth: int | None, step: int, horizon: object) -> None:
    require_count("depth", 0 if depth is None else depth)
    require_count("step", step, least=1)
    if isinstance(horizon, Part):
        raise PipelineError(
            f"{horizon} has no depth left to set: give deepen a function of a depth, "
            "as in horizon=partial(horizon, beyond=quiescence(noisy))"
        )
    # With no depth it is meant to go on until its budget ends, and the cut would stop it unseen.
    if depth is None and (cuts := [each for each in history(tree) if Fact.CUTS in each.facts]):
        raise PipelineError(
            f"deepen cannot follow {cuts[0].name}: "
            "it cuts the tree itself; write deepen(search, depth, horizon=...)"
        )


def _run(search: Callable[[GameTree], Result], tree: GameTree) -> Result:
    try:
        if callable(search) and isinstance(result := search(tree), Result):
            return result
    except AttributeError as error:
        if error.obj is not tree:  # an evaluator would take the tree for a state
            raise
    raise PipelineError(f"{as_written(search)} is no search: write deepen(alphabeta(evaluate))")
