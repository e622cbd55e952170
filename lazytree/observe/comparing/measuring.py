"""Running any pipeline in a scope that counts its work."""

from collections.abc import Mapping
from time import perf_counter
from typing import Any

from lazytree.copying import Copy
from lazytree.errors import LimitError, PipelineError
from lazytree.observe.counting import Counting
from lazytree.observe.following import run_followed
from lazytree.observe.pictures.notebook import comparison_html
from lazytree.search.result import Result
from lazytree.steps import Pipeline
from lazytree.watching import watching


def compare(start: object, pipelines: Mapping[str, Pipeline]) -> list[dict[str, Any]]:
    """Run each pipeline on `start`, and give a row for each, ready for `pandas.DataFrame`.

    A pipeline is any function from `start` to a `Result`, or a list of steps. A copy of it runs,
    so that no row learns from another. A count that cannot be known is None.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import alphabeta, game_tree, prune, tuned
    >>> plain = [game_tree, prune(6), alphabeta(weighted_discs)]
    >>> rows = compare(Board(), {"plain": plain, "tuned": tuned(weighted_discs, depth=6)})
    >>> [(row["pipeline"], row["value"], row["built"]) for row in rows]
    [('plain', -2, 1458), ('tuned', -2, 862)]
    """
    if not isinstance(pipelines, Mapping):
        raise PipelineError('name the pipelines: compare(start, {"mine": [game_tree, ...]})')
    return Rows(_row(start, name, pipeline) for name, pipeline in pipelines.items())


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


def _row(start: object, name: str, pipeline: Pipeline) -> dict[str, Any]:
    try:
        result, work, seconds = measure(start, pipeline)
    except LimitError as error:
        raise type(error)(f"{name}: {error}") from None
    depths = result.depth, work.depth, max(work.counts().visited_by_ply, default=None)
    return {
        "pipeline": name,
        "depth": next((depth for depth in depths if depth is not None), None),
        "value": result.value,
        "move": str(result.move) if result.line else None,
        "built": work.built,
        "visited": work.visited,
        "evaluated": work.evaluated,
        "seconds": seconds,
    }
