"""What `split` has to know of a pipeline."""

from __future__ import annotations

from copy import deepcopy
from typing import Any, NoReturn

from toolz import identity, pipe

from lazytree.game import State
from lazytree.parts import is_a
from lazytree.pipeline.instrumenting import flattened, instrumented
from lazytree.search.deepening import deepen
from lazytree.search.limits import budget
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
    return is_a(budget, step) and any(limit is not None for _, limit in getattr(step, "kwargs", ()))


def deepens_without_end(step: Any) -> bool:
    return is_a(deepen, step) and step.setting("depth") is None


def down_to(depth: int, pipeline: Any) -> list[Any]:
    steps: Any = flattened(pipeline)
    return [step.changed(depth=depth) if is_a(deepen, step) else step for step in steps]
