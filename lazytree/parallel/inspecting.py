"""What `split` has to know of a pipeline."""

from __future__ import annotations

from copy import deepcopy
from typing import Any, NoReturn

from more_itertools import nth
from toolz import identity, pipe

from lazytree.game import State
from lazytree.limits import budget
from lazytree.observe.instrumenting import flattened, instrumented
from lazytree.search.deepening import deepen
from lazytree.search.result import STAND_PAT
from lazytree.search.solving import GameTree


def root_moves(state: State, pipeline: Any) -> list[str]:
    """The moves that the stages leave at the root, in the order that the search would try."""

    class GlimpseError(Exception): ...

    def glimpse(tree: GameTree) -> NoReturn:
        raise GlimpseError([child.value.move for child in tree.children()])

    try:
        pipe(state, *instrumented(deepcopy(pipeline), identity, lambda search: glimpse))
    except GlimpseError as error:
        return [str(move) for move in error.args[0] if move is not STAND_PAT]
    return []


def is_a_limit(step: Any) -> bool:
    return _is_a(budget, step) and any(limit is not None for _, limit in step.kwargs)


def deepens_without_end(step: Any) -> bool:
    return _is_a(deepen, step) and dict(step.kwargs).get("depth", nth(step.args, 1)) is None


def down_to(depth: int, pipeline: Any) -> list[Any]:
    def limited(step: Any) -> Any:
        return step.function(step.args[0], **dict(step.kwargs, depth=depth))

    return [limited(step) if _is_a(deepen, step) else step for step in flattened(pipeline)]


def _is_a(kind: object, step: object) -> bool:
    return getattr(step, "function", None) is kind
