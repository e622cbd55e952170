"""Running any pipeline in a scope that counts its work."""

import gc
from collections.abc import Mapping
from time import perf_counter
from typing import Any

from lazytree.copying import Copy
from lazytree.errors import LimitError, PipelineError
from lazytree.observe.comparing.cuts import Cuts
from lazytree.observe.counting import Counting
from lazytree.observe.following import run_followed
from lazytree.observe.pictures.notebook import comparison_html
from lazytree.search.result import Result
from lazytree.steps import Pipeline, run
from lazytree.watching import watching


def compare(
    start: object, pipelines: Mapping[str, Pipeline], *, timed: bool = False, by_ply: bool = False
) -> list[dict[str, Any]]:
    """Run each pipeline on `start`, and give a row for each, ready for `pandas.DataFrame`.

    A pipeline is any function from `start` to a `Result`, or a list of steps. A copy of it runs,
    so that no row learns from another. A count that cannot be known is None. If it is `timed`, its
    seconds are from a second run, with no counting in it. `by_ply` gives a row for each ply.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import alphabeta, game_tree, prune, tuned
    >>> plain = [game_tree, prune(6), alphabeta(weighted_discs)]
    >>> rows = compare(Board(), {"plain": plain, "tuned": tuned(weighted_discs, depth=6)})
    >>> [(row["pipeline"], row["value"], row["built"]) for row in rows]
    [('plain', -2, 1458), ('tuned', -2, 862)]
    """
    if not isinstance(pipelines, Mapping):
        raise PipelineError('name the pipelines: compare(start, {"mine": [game_tree, ...]})')
    rows: list[dict[str, Any]] = [] if by_ply else Rows()
    for name, pipeline in pipelines.items():
        try:
            own = count_by_ply(start, pipeline) if by_ply else [_row(start, pipeline, timed)]
        except LimitError as error:
            raise type(error)(f"{name}: {error}") from None
        rows += ({"pipeline": name} | row for row in own)
    return rows


class Rows(list[dict[str, Any]]):
    """A list that a notebook shows as a table."""

    _repr_html_ = comparison_html


def measure(start: object, pipeline: Pipeline) -> tuple[Result, Counting, float]:
    """What a copy of the pipeline finds, its counts, and its seconds."""
    with watching(Copy(pipeline)) as copy, watching(Counting()) as work:
        began = perf_counter()
        result = run_followed(start, copy.pipeline)
        seconds = perf_counter() - began
    if not isinstance(result, Result):
        raise PipelineError(
            f"a pipeline must end in a Result, not a {type(result).__name__}: "
            "end it with a search, or with deepen and last"
        )
    return result, work, seconds


def time_alone(start: object, pipeline: Pipeline) -> tuple[Result, float]:
    """What a copy of the pipeline finds, and its seconds with nothing counted."""
    gc.collect()  # or it would pay for the garbage of the run before
    with watching(Copy(pipeline)) as copy:
        began = perf_counter()
        return run(start, copy.pipeline), perf_counter() - began


def count_by_ply(start: object, pipeline: Pipeline) -> list[dict[str, Any]]:
    """A row for each ply. A cut is counted at the node that has children left unsearched."""
    with watching(Cuts()) as cutting:
        result, work, _ = measure(start, pipeline)
    counts, (cuts, first_move_cuts) = work.counts(), cutting.by_ply()
    depth = _depth(result, work)
    tallies = {
        "built": (work.built, counts.built_by_ply),
        "visited": (work.visited, counts.visited_by_ply),
        "evaluated": (work.evaluated, counts.evaluated_by_ply),
        "cuts": (work.evaluated, cuts),  # both need to know which nodes were searched
        "first_move_cuts": (work.evaluated, first_move_cuts),
    }

    def row(ply: int) -> dict[str, Any]:
        found = {
            name: each[ply] if is_known else None for name, (is_known, each) in tallies.items()
        }
        share = first_move_cuts[ply] / cuts[ply] if found["cuts"] else None
        return {"depth": depth, "ply": ply, **found, "first_move_share": share}

    return [*map(row, range(1 + max([0, *counts.built_by_ply, *counts.visited_by_ply])))]


def _row(start: object, pipeline: Pipeline, timed: bool) -> dict[str, Any]:
    result, work, seconds = measure(start, pipeline)
    return {
        "depth": _depth(result, work),
        "value": result.value,
        "move": str(result.move) if result.line else None,
        "built": work.built,
        "visited": work.visited,
        "evaluated": work.evaluated,
        "seconds": time_alone(start, pipeline)[1] if timed else seconds,
    }


def _depth(result: Result, work: Counting) -> int | None:
    depths = result.depth, work.depth, max(work.counts().visited_by_ply, default=None)
    return next((depth for depth in depths if depth is not None), None)
