"""Finding the two places to watch any pipeline from: after its source, and around its search."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve
from more_itertools import first, flatten, locate
from toolz import compose_left
from toolz.functoolz import Compose

from lazytree.errors import PipelineError
from lazytree.parts import name_of
from lazytree.pipeline.composition import SEARCHES
from lazytree.steps import Preset

Function = Callable[[Any], Any]
Steps = Sequence[Function]


def instrumented(pipeline: Any, watch: Function, around: Callable[[Any], Function]) -> Steps:
    """The pipeline's steps, with `watch` after the first, and `around(search)` for the search."""
    steps = flattened(pipeline)
    if len(steps) < 2:
        raise PipelineError(
            "watching a search needs its steps: give a list, "
            "as in [game_tree, prune(4), alphabeta(evaluate)], or a preset"
        )
    source, *rest = steps
    return [source, watch, *_around_the_search(rest, around)]


def flattened(pipeline: Any) -> Steps:
    """The steps of a list, a `toolz.compose_left` or a preset, however they are nested."""
    match pipeline:
        case Preset():
            return flattened(pipeline.steps())
        case Compose():
            return flattened([pipeline.first, *pipeline.funcs])
        case list() | tuple():
            return list(flatten(map(flattened, pipeline)))
    return [pipeline]


def shows_its_steps(steps: Steps) -> bool:
    """Whether there is a place to watch from: a plain function of a state has none."""
    return len(steps) > 1 and name_of(steps[0]) == "game_tree"


def _around_the_search(steps: Steps, around: Callable[[Any], Function]) -> Steps:
    at = first(locate(steps, _is_a_search), default=len(steps) - 1)
    search: Any = steps[at]
    if name_of(search) == "deepen":
        # It cuts the tree itself, so the leaves are only to be seen inside.
        inner, *settings = search.args
        inner = compose_left(*_around_the_search(flattened(inner), around))
        return [*steps[:at], evolve(search, args=(inner, *settings)), *steps[at + 1 :]]
    return [*steps[:at], around(search), *steps[at + 1 :]]


def _is_a_search(step: object) -> bool:
    """A search of the user's own is not known by sight, so it must come last."""
    return name_of(step) in SEARCHES
