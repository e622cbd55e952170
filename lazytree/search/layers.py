"""Open recursion: how a layer wraps every call that alpha-beta makes of itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Concatenate, NoReturn, ParamSpec, Protocol, overload

from more_itertools import always_iterable

from lazytree.errors import PipelineError, require_count
from lazytree.game import game_tree
from lazytree.node import Node, unmarked
from lazytree.parts import (
    Fact,
    History,
    Part,
    as_written,
    declared,
    deferred,
    has_met,
    history,
    keeps_every_move,
)
from lazytree.search.cache import Table
from lazytree.search.result import Found
from lazytree.search.scoring import Evaluator, Rank, Score, number, score
from lazytree.stages import pruned, pruned_children
from lazytree.tree import Tree, leaf, no_children
from lazytree.watching import grown

Settings = ParamSpec("Settings")

Search = Callable[[Tree[Node[Any]], Score, Score], Found]
"""`search(tree, alpha, beta)`. With v the minimax score of the tree, and s the score found:

    s <= alpha         means  v <= s
    alpha < s < beta   means  v == s, and the path is a whole line of best moves
    beta <= s          means  s <= v
"""

Step = Callable[[Search, Tree[Node[Any]], Score, Score], Found]
"""`step(search, tree, alpha, beta)`: a `Search` of one node, given a `search` for its children."""


class Layer(Part):
    """What `@layer` makes: a function and its settings, waiting for a step."""

    def scoring(self, rank: Rank) -> Rank:
        """How leaves are ranked under it. An observer's layer listens here."""
        return rank

    def __call__(self, *misplaced: object) -> NoReturn:
        raise PipelineError(f"{self} is a layer: write alphabeta(evaluate, layers=[{self}])")


@contextmanager
def recursion(
    loop: Callable[[Evaluator | None, Rank], Step],
    layers: Sequence[Layer],
    evaluate: Evaluator | None,
    rank: Rank,
) -> Iterator[Search]:
    """Wrap the loop in the layers, and tie the knot: the search that takes it at every node."""
    for each in layers:
        rank = each.scoring(rank)
    step = loop(evaluate, rank)
    for each in layers:
        if not callable(step := each.apply(step)):
            raise PipelineError(f"the layer {each} must return a step, not {step!r}")
    # Most nodes are leaves of a horizon. Unless a layer wants them, they can skip the step.
    skipped = no_children if skip_leaves(layers) else None
    is_plain = rank is score and evaluate is not None

    def search(tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        if tree.children is not skipped or (node := tree.value).depth_left:
            return step(search, tree, alpha, beta)  # noqa: F821
        if not is_plain or node.state.outcome() is not None:
            return rank(node, evaluate), (node,)
        value = evaluate(node.state)  # type: ignore[misc]  # as `score` would, without its call
        return (0, value if type(value) is int else number(value, node, evaluate), 0), (node,)

    try:
        yield search
    finally:
        del search  # or it would hold itself, and so a table, until the collector came


def skip_leaves(layers: Sequence[Layer]) -> bool:
    return all(Fact.SKIPS_LEAVES in each.facts for each in layers)


class _LayerDecorator(Protocol):
    def __call__(
        self, function: Callable[Concatenate[Step, Settings], Step], /
    ) -> Callable[Settings, Layer]: ...


@overload
def layer(
    function: Callable[Concatenate[Step, Settings], Step], /
) -> Callable[Settings, Layer]: ...
@overload
def layer(*facts: Fact) -> _LayerDecorator: ...
def layer(*facts: Any) -> Any:
    """Let `function(step, *settings)`, which gives a new step, go in `alphabeta`'s `layers`.

    Write `@layer`, or with what it does, as in `@layer(Fact.GUESSES)`.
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
    if len(facts) == 1 and callable(facts[0]):
        return deferred(facts[0], Layer)
    return partial(deferred, kind=Layer, declaration=declared(facts, {}, {}))


def at_each_leaf(listen: Callable[[Node[Any], Score], Score | None]) -> Layer:
    """A layer that only hears of each leaf that is scored. It may give back an equal score."""
    return _Listening(_as_it_is, (listen,), ())


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _as_it_is(step: Step, listen: object) -> Step:
    return step


class _Listening(Layer):
    def scoring(self, rank: Rank) -> Rank:
        (listen,) = self.args

        def heard(node: Node[Any], evaluate: Evaluator | None) -> Score:
            return listen(node, found := rank(node, evaluate)) or found

        return heard


def layers_of(search: Part) -> list[Layer] | None:
    """The layers of a search that takes some, to which an observer may add its own."""
    given = search.setting("layers")
    listed = list(always_iterable(given))
    return listed if given is not None and all(isinstance(it, Layer) for it in listed) else None


def read_layers(
    layers: Layer | Sequence[Layer], tree: Tree[Any], evaluate: object, averages: bool = False
) -> list[Layer]:
    listed = list(always_iterable(layers))
    if strays := [each for each in listed if not isinstance(each, Layer)]:
        raise PipelineError(
            f"{as_written(strays[0])} is not a layer. Layers are called, as in layers=[pvs()], and "
            "made by @layer. A stage goes before the search, an order in game_tree(order=...), "
            "and a driver in driver=..."
        )
    if not averages and (stars := [each for each in listed if Fact.AVERAGES in each.facts]):
        raise PipelineError(f"{stars[0]} cuts at chance nodes, which need expectimax as the search")
    inexact = [each for each in listed if Fact.EXACT not in each.facts]

    def made_safe(table: Layer) -> Layer:
        if table.setting("symmetric") and has_met(tree, Fact.DROPS):
            table = table.changed(symmetric=False)  # mirror images may have different subtrees
        if isinstance(kept := table.setting("kept"), Table):
            if not keeps_every_move(tree) or tree.value.cut_by:  # a subtree may depend on its ply
                return table.changed(kept=None)
            kept.claim(evaluate, (inexact, averages, table.setting("symmetric")))
        return table

    listed = [each.changed(root=tree) if Fact.NEEDS_ROOT in each.facts else each for each in listed]
    return [made_safe(each) if Fact.REMEMBERS in each.facts else each for each in listed]


# --- The subtrees that a layer makes for itself: a shallower one, and one that no move leads to.


def shorten(tree: Tree[Node[Any]], plies: int) -> Tree[Node[Any]]:
    """The same subtree with its horizon so many plies nearer, for a layer to search.

    The horizon keeps its kind, so quiescence goes on past the new one. Tables tell the two apart.

    >>> from games.tictactoe import Board
    >>> from lazytree import pipe, prune
    >>> shorten(pipe(Board(), game_tree, prune(5)), 2).value.depth_left
    3
    """
    require_count("plies", plies)
    node, children = tree.value, tree.children
    if node.depth_left is None:
        raise PipelineError("shorten needs a horizon: cut the tree first, by prune or horizon")
    if plies == 0 or node.depth_left <= 0:
        return tree
    if type(children) is partial and children.func is pruned_children and not node.cut_by:
        tree = children.args[0]  # the nearer cut is the only one that matters
    return _cut_like(node, tree, max(node.depth_left - plies, 0))


def graft(root: Tree[Node[Any]], node: Node[Any]) -> Tree[Node[Any]]:
    """The subtree that the tree of `root` would have at `node`, though no move leads there.

    It has the same move orders, budget and counts, and the horizon that `node` is marked with.
    A stage that may drop moves is left out, and so is all before one that is a plain function.

    >>> from games.tictactoe import Board
    >>> from lazytree import depth_first, pipe, prune
    >>> root = pipe(Board(), game_tree(order=lambda node, moves: moves[::-1]), prune(3))
    >>> grafted = graft(root, Node(Board.parse("XO./OX./XO."), ply=2, depth_left=1))
    >>> [(node.move, node.ply) for node in depth_first(grafted)]
    [(None, 2), (8, 3), (5, 3), (2, 3)]
    """
    steps = history(root)
    source: Any = steps[0] if steps and Fact.GROWS in steps[0].facts else game_tree(order=())
    cut = next((at for at, step in enumerate(steps) if Fact.CUTS in step.facts), len(steps))
    tree = _through(steps[:cut], grown(source.apply(unmarked(node))))
    if node.depth_left is not None:
        tree = _cut_like(node, tree, node.depth_left)
    return _through(steps[cut:], tree)


def _cut_like(node: Node[Any], tree: Tree[Node[Any]], depth: int) -> Tree[Node[Any]]:
    latest = node.cut_by[0] if isinstance(node.cut_by, tuple) else node.cut_by
    return pruned(tree, depth) if latest in (None, leaf) else latest(depth)(tree)


_ONCE = {Fact.GROWS, Fact.DESCENDS, Fact.CUTS, Fact.EAGER, Fact.LIMITS}


def _through(steps: History, tree: Tree[Node[Any]]) -> Tree[Node[Any]]:
    for step in steps:
        if Fact.KEEPS_MOVES in step.facts and _ONCE.isdisjoint(step.facts):
            tree = step.apply(tree)
    return tree
