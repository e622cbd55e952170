"""Running any pipeline with the counting stages in their places."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from time import perf_counter
from typing import Any

from toolz import compose_left, identity, pipe

from lazytree.counts import Counts, count_built, count_visited
from lazytree.errors import LimitError, PipelineError
from lazytree.game import Watch
from lazytree.observe.pictures.notebook import comparison_html
from lazytree.pipeline.instrumenting import Steps, flattened, instrumented
from lazytree.search.result import Result
from lazytree.steps import Stage


def compare(
    start: object, pipelines: Mapping[str, Steps | Callable[[Any], Any]]
) -> list[dict[str, Any]]:
    """Run each pipeline on `start`, and give a row for each, ready for `pandas.DataFrame`.

    A pipeline is a list of steps, a `toolz.compose_left` of them, or a preset. A copy of it runs,
    so that no row learns from another.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import alphabeta, game_tree, prune, tuned
    >>> plain = [game_tree, prune(6), alphabeta(weighted_discs)]
    >>> rows = compare(Board(), {"plain": plain, "tuned": tuned(weighted_discs, depth=6)})
    >>> [(row["pipeline"], row["value"], row["built"]) for row in rows]
    [('plain', -2, 1458), ('tuned', -2, 862)]
    """
    if not isinstance(pipelines, Mapping):
        raise PipelineError('name the pipelines: compare(start, {"mine": [game_tree, ...]})')
    return Rows(_row(start, name, deepcopy(pipeline)) for name, pipeline in pipelines.items())


class Rows(list[dict[str, Any]]):
    """A list that a notebook shows as a table."""

    _repr_html_ = comparison_html


def measure(state: object, pipeline: Any, watch: Watch = identity) -> tuple[Result, Counts, float]:
    """What a pipeline finds, its counts, and its seconds. `watch` goes after its first step."""
    counts = Counts()
    after_the_source = compose_left(count_built(counts), watch)
    steps = instrumented(pipeline, after_the_source, partial(compose_left, count_visited(counts)))
    start = perf_counter()
    result = pipe(state, *steps)
    seconds = perf_counter() - start
    if not isinstance(result, Result):
        raise PipelineError(
            f"a pipeline must end in a Result, not a {type(result).__name__}: "
            "end it with a search, or with deepen and last"
        )
    return result, counts, seconds


def _row(start: object, name: str, pipeline: Any) -> dict[str, Any]:
    try:
        result, counts, seconds = measure(start, pipeline)
    except LimitError as error:
        raise type(error)(f"{name}: {error}") from None
    stages: list[Any] = [step for step in flattened(pipeline) if isinstance(step, Stage)]
    depths = result.depth, *(each.setting("depth") for each in stages), max(counts.visited_by_ply)
    return {
        "pipeline": name,
        "depth": next(depth for depth in depths if depth is not None),
        "value": result.value,
        "move": str(result.move) if result.line else None,
        "built": counts.built,
        "visited": counts.visited,
        "evaluated": counts.evaluated,
        "seconds": seconds,
    }
