"""Open recursion: how a layer wraps every call that alpha-beta makes of itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Concatenate, NoReturn, ParamSpec

from more_itertools import always_iterable

from lazytree.errors import PipelineError
from lazytree.game import Node
from lazytree.parts import Part, as_written, deferred
from lazytree.pipeline.composition import SYMMETRIC_TABLE, require_sense
from lazytree.search.result import Found
from lazytree.search.scoring import Evaluator, Rank, Score, score
from lazytree.tree import Tree, no_children

Settings = ParamSpec("Settings")

Search = Callable[[Tree[Node[Any]], Score, Score], Found]
"""`search(tree, alpha, beta)`. With v the minimax score of the tree, and s the score found:

    s <= alpha         means  v <= s
    alpha < s < beta   means  v == s, and the path is a whole line of best moves
    beta <= s          means  s <= v
"""

Step = Callable[[Search, Tree[Node[Any]], Score, Score], Found]
"""`step(search, tree, alpha, beta)`: a `Search` of one node, given a `search` for its children."""


@contextmanager
def recursion(
    step: Step, layers: Sequence[Layer], evaluate: Evaluator | None, rank: Rank = score
) -> Iterator[Search]:
    """Wrap `step` in the layers, and tie the knot: the search that takes it at every node."""
    for each in layers:
        step = each.apply(step)
    # Most nodes are leaves of a horizon. Unless a layer wants them, they can skip the step.
    skipped = no_children if all(isinstance(each, _InnerLayer) for each in layers) else None

    def search(tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        if tree.children is skipped:
            return rank(node := tree.value, evaluate), (node,)
        return step(search, tree, alpha, beta)  # noqa: F821

    try:
        yield search
    finally:
        del search  # or it would hold itself, and so a table, until the collector came


def layer(function: Callable[Concatenate[Step, Settings], Step]) -> Callable[Settings, Layer]:
    """Let `function(step, *settings)`, which gives a new step, go in `alphabeta`'s `layers`.

    It is called once a search, so whatever it makes lives for that search alone.

    >>> @layer
    ... def announce(step, ply):
    ...     def announced(search, tree, alpha, beta):
    ...         if tree.value.ply == ply:
    ...             print(tree.value.state)
    ...         return step(search, tree, alpha, beta)
    ...     return announced
    >>> from lazytree import alphabeta, from_nested, pipe
    >>> _ = pipe([[7, 9], [6, 8]], from_nested, alphabeta(layers=[announce(1)]))
    <node 0>
    <node 1>
    """
    return deferred(function, Layer)


def inner_layer(function: Callable[Concatenate[Step, Settings], Step]) -> Callable[Settings, Layer]:
    """A `layer` that has nothing to do at a leaf, and so may not be shown one."""
    return deferred(function, _InnerLayer)


class Layer(Part):
    """A function and its settings, waiting for a step."""

    def __call__(self, *misplaced: object) -> NoReturn:
        raise PipelineError(f"{self} is a layer: write alphabeta(evaluate, layers=[{self}])")


class _InnerLayer(Layer):
    pass


def read_layers(
    layers: Layer | Sequence[Layer], tree: Tree[Any], averages: bool = False
) -> list[Layer]:
    listed = list(always_iterable(layers))
    if strays := [each for each in listed if not isinstance(each, Layer)]:
        raise PipelineError(
            f"{as_written(strays[0])} is not a layer. Layers are called, as in layers=[pvs()], and "
            "made by @layer. A stage goes before the search, an order in game_tree(order=...), "
            "and a driver in driver=..."
        )
    if not averages and (stars := [each for each in listed if each.name in ("star1", "star2")]):
        raise PipelineError(f"{stars[0]} cuts at chance nodes, which need expectimax as the search")
    tables = [each for each in listed if each.name == "transposition_table"]
    if any(dict(each.kwargs).get("symmetric") for each in tables):
        require_sense(tree, SYMMETRIC_TABLE)
    return listed
