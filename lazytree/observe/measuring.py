"""Running any pipeline with the counting stages in their places."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from time import perf_counter
from typing import Any

from attrs import evolve
from more_itertools import first, flatten, locate
from toolz import compose_left, identity, pipe
from toolz.functoolz import Compose

from lazytree.currying import Preset, Stage
from lazytree.errors import PipelineError
from lazytree.game import Watch
from lazytree.observe.counts import Counts, count_built, count_visited
from lazytree.search.deepening import deepen
from lazytree.search.result import Result

Steps = Sequence[Callable[[Any], Any]]


def compare(
    state: object, pipelines: Mapping[str, Steps | Callable[[Any], Any]]
) -> list[dict[str, Any]]:
    """Run each pipeline on `state`, and give a row for each, ready for `pandas.DataFrame`.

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
        raise PipelineError('name the pipelines: compare(state, {"mine": [game_tree, ...]})')
    return [
        {"pipeline": name} | _fields(*measure(state, deepcopy(pipeline)))
        for name, pipeline in pipelines.items()
    ]


def measure(state: object, pipeline: Any, watch: Watch = identity) -> tuple[Result, Counts, float]:
    """What a pipeline finds, its counts, and its seconds. `watch` goes after its first step."""
    counts = Counts()
    steps = _counted(_flattened(pipeline), counts, watch)
    start = perf_counter()
    result = pipe(state, *steps)
    seconds = perf_counter() - start
    if not isinstance(result, Result):
        raise PipelineError(
            f"a pipeline must end in a Result, not a {type(result).__name__}: "
            "end it with a search, or with deepen and last"
        )
    return result, counts, seconds


def _flattened(pipeline: Any) -> Steps:
    match pipeline:
        case Preset():
            return _flattened(pipeline.steps())
        case Compose():
            return _flattened([pipeline.first, *pipeline.funcs])
        case list() | tuple():
            return list(flatten(map(_flattened, pipeline)))
    return [pipeline]


def _counted(steps: Steps, counts: Counts, watch: Watch) -> Steps:
    if len(steps) < 2:
        raise PipelineError(
            "counting needs to see a pipeline's steps: give a list, "
            "as in [game_tree, prune(4), alphabeta(evaluate)], or a preset"
        )
    source, *rest = steps
    at = first(locate(rest, _is_deepening), default=len(rest) - 1)
    search: Any = rest[at]
    if _is_deepening(search):  # it cuts the tree itself, so the leaves are only to be seen inside
        inner, *settings = search.args
        rest[at] = evolve(search, args=(compose_left(count_visited(counts), inner), *settings))
    else:
        rest[at] = compose_left(count_visited(counts), search)
    return [source, count_built(counts), watch, *rest]


def _is_deepening(step: object) -> bool:
    return isinstance(step, Stage) and step.function is deepen


def _fields(result: Result, counts: Counts, seconds: float) -> dict[str, Any]:
    return {
        "depth": max(counts.visited_by_ply) if result.depth is None else result.depth,
        "value": result.value,
        "move": str(result.move) if result.line else None,
        "built": counts.built,
        "visited": counts.visited,
        "evaluated": counts.evaluated,
        "seconds": seconds,
    }
