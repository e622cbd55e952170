"""Open recursion: how a layer wraps every call that alpha-beta makes of itself."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Concatenate, NoReturn, ParamSpec

from more_itertools import always_iterable

from lazytree.errors import PipelineError
from lazytree.game import Node
from lazytree.parts import Part, as_written, deferred
from lazytree.search.result import Found
from lazytree.search.scoring import Score
from lazytree.tree import Tree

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
def recursion(step: Step) -> Iterator[Search]:
    """Tie the knot: the search that takes a `step` at every node."""

    def search(tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        return step(search, tree, alpha, beta)  # noqa: F821

    try:
        yield search
    finally:
        del search  # or it would hold itself, and so a table, until the collector came


def layer(function: Callable[Concatenate[Step, Settings], Step]) -> Callable[Settings, "Layer"]:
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


class Layer(Part):
    """A function and its settings, waiting for a step."""

    def __call__(self, *misplaced: object) -> NoReturn:
        raise PipelineError(f"{self} is a layer: write alphabeta(evaluate, layers=[{self}])")


def read_layers(layers: Layer | Sequence[Layer]) -> list[Layer]:
    listed = list(always_iterable(layers))
    if strays := [each for each in listed if not isinstance(each, Layer)]:
        raise PipelineError(
            f"{as_written(strays[0])} is not a layer. Layers are called, as in layers=[pvs()], and "
            "made by @layer. A stage goes before the search, an order in game_tree(order=...), "
            "and a driver in driver=..."
        )
    return listed
