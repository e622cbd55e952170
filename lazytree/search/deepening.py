"""Iterative deepening, as a lazy stream of results."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from attrs import evolve

from lazytree.errors import BudgetError, PipelineError, TooDeepError, require_count
from lazytree.parts import Part, as_written
from lazytree.protocols import has_chance
from lazytree.search.result import Result, first_move
from lazytree.search.solving import GameTree, is_won_for_good, noting_estimates, whole_plies
from lazytree.stages import prune
from lazytree.steps import stage
from lazytree.tree import leaf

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
    >>> from lazytree import alphabeta, game_tree, pipe
    >>> for result in pipe(Board(), game_tree, deepen(alphabeta(open_lines), 2)):
    ...     print(result.depth, result.move, result.value)
    1 4 4
    2 4 1
    """
    depths = _depths(DEEPEST if depth is None else depth, step)
    if isinstance(horizon, Part):
        raise PipelineError(
            f"{horizon} has no depth left to set: give deepen a function of a depth, "
            "as in horizon=partial(horizon, beyond=quiescence(noisy))"
        )

    def searched(reach: int) -> Result:
        cut, met_an_estimate = noting_estimates((cutting := horizon(reach))(tree))
        result = _run(search, cut)
        # The line of a game with dice stops at the first roll, short of any end.
        is_exact = (result.decided or has_chance(tree.value.state)) and not met_an_estimate()
        is_won = is_won_for_good(tree.value.state, result, whole_plies(cutting))
        return evolve(result, depth=reach, solved=is_exact or is_won)

    def unsearched() -> Result:
        result = _run(search, leaf(tree.value))
        return evolve(result, line=first_move(tree.value.state), depth=0, solved=result.decided)

    def results() -> Iterator[Result]:
        result = None
        try:
            for reach in depths:
                yield (result := searched(reach))
                if result.solved:
                    return
        except BudgetError:
            if result is None:
                yield unsearched()
        except TooDeepError:  # the stack is one more budget, unless a depth was asked for
            if result is None or depth is not None:
                raise

    return results()


def _depths(last: int, step: int) -> range:
    """Counted back from the last, so that it is among them."""
    require_count("depth", last)
    require_count("step", step, least=1)
    return range(last, 0, -step)[::-1] or range(1)


def _run(search: Callable[[GameTree], Result], tree: GameTree) -> Result:
    try:
        if callable(search) and isinstance(result := search(tree), Result):
            return result
    except AttributeError as error:
        if error.obj is not tree:  # an evaluator would take the tree for a state
            raise
    raise PipelineError(f"{as_written(search)} is no search: write deepen(alphabeta(evaluate))")
