"""Layers, which wrap every call that alpha-beta makes of itself (open recursion)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Concatenate, NoReturn, ParamSpec, Protocol, overload

from more_itertools import always_iterable

from lazytree.errors import PipelineError, require_count
from lazytree.game import GameTree, State, game_tree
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
from lazytree.watching import wrapped_by_observers

Settings = ParamSpec("Settings")

# These two take `Any` state, so that a layer for one game can name its own.
Search = Callable[[Tree[Node[Any]], Score, Score], Found]
"""`search(tree, alpha, beta)`. With v the minimax score of the tree, and s the score found:

    s <= alpha         means  v <= s
    alpha < s < beta   means  v == s, and the path is a whole line of best moves
    beta <= s          means  s <= v
"""

Step = Callable[[Search, Tree[Node[Any]], Score, Score], Found]
"""`step(search, tree, alpha, beta)`: a `Search` of one node, given a `search` for its children."""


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
def layer(*facts: Any) -> object:
    """Turn `function(step, *settings)`, which returns a new step, into a layer for `alphabeta`.

    Write `@layer`, or declare what the layer does, as in `@layer(Fact.GUESSES)`. The function is
    called once for each search, so whatever it creates lasts for that search alone.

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


class Layer(Part):
    """What `@layer` makes: a function and its settings, waiting for a step."""

    def scoring(self, rank: Rank) -> Rank:
        """The function that scores leaves under this layer. An observer's layer overrides it."""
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
    """Wrap the loop in the layers, and tie the knot: give a search that uses it at each node."""
    for each in layers:
        rank = each.scoring(rank)
    step = loop(evaluate, rank)
    for each in layers:
        if not callable(step := each.apply(step)):
            raise PipelineError(f"the layer {each} must return a step, not {step!r}")
    # Most nodes are leaves at the horizon. They skip the step unless some layer wants to see them.
    skipped = no_children if skip_leaves(layers) else None
    inlined = evaluate if rank is score else None  # a call of `score` at each leaf is slow

    def search(tree: GameTree, alpha: Score, beta: Score) -> Found:
        if tree.children is not skipped or (node := tree.value).depth_left:
            return step(search, tree, alpha, beta)  # noqa: F821
        if inlined is None or node.state.outcome() is not None:
            return rank(node, evaluate), (node,)
        value = inlined(node.state)
        return (0, value if type(value) is int else number(value, node, evaluate), 0), (node,)

    try:
        yield search
    finally:
        del search  # it refers to itself, which would keep any table until the next collection


def skip_leaves(layers: Sequence[Layer]) -> bool:
    return all(Fact.SKIPS_LEAVES in each.facts for each in layers)


def read_layers(
    layers: Layer | Sequence[Layer], tree: GameTree, evaluate: object, averages: bool = False
) -> list[Layer]:
    """Check the layers of a search, and give them the settings that depend on its tree."""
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

    def made_sound(table: Layer) -> Layer:
        if table.setting("symmetric") and has_met(tree, Fact.DROPS):
            table = table.changed(symmetric=False)  # mirror images may have different subtrees
        if isinstance(kept := table.setting("kept"), Table):
            if not keeps_every_move(tree) or tree.value.cut_by:  # a subtree may depend on its ply
                return table.changed(kept=None)
            kept.claim(evaluate, (inexact, averages, table.setting("symmetric")))
        return table

    listed = [each.changed(root=tree) if Fact.NEEDS_ROOT in each.facts else each for each in listed]
    return [made_sound(each) if Fact.REMEMBERS in each.facts else each for each in listed]


def layers_of(search: Part) -> list[Layer] | None:
    """The layers of a search, so that an observer can add its own, or None if it takes none."""
    given = search.setting("layers")
    listed = list(always_iterable(given))
    return listed if given is not None and all(isinstance(it, Layer) for it in listed) else None


def at_each_leaf(listen: Callable[[Node[State], Score], Score | None]) -> Layer:
    """A layer that calls `listen` at each scored leaf. That may return an equal score to use."""
    return _LeafListener(_unchanged, (listen,), ())


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _unchanged(step: Step, listen: object) -> Step:
    return step


class _LeafListener(Layer):
    def scoring(self, rank: Rank) -> Rank:
        (listen,) = self.args

        def listened(node: Node[State], evaluate: Evaluator | None) -> Score:
            return listen(node, found := rank(node, evaluate)) or found

        return listened


# Subtrees that a layer makes for itself


def shorten(tree: GameTree, plies: int) -> GameTree:
    """The same subtree with its horizon so many plies nearer, for a layer to search.

    The horizon keeps its kind, so quiescence search goes on past the new one. A transposition table
    tells the shorter subtree from the original.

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
        tree = children.args[0]  # undo `prune`, since only the nearer cut matters
    return _cut_like(node, tree, max(node.depth_left - plies, 0))


def graft(root: GameTree, node: Node[State]) -> GameTree:
    """The subtree that the tree of `root` would have at `node`, although no move leads there.

    It has the same move orders, budget and counts as `root`, and the horizon that `node` is marked
    with. A stage that may drop moves is left out. So is every stage before a plain function, since
    a tree does not remember those.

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
    tree = _reapplied(steps[:cut], wrapped_by_observers(source.apply(unmarked(node))))
    if node.depth_left is not None:
        tree = _cut_like(node, tree, node.depth_left)
    return _reapplied(steps[cut:], tree)


def _cut_like(node: Node[State], tree: GameTree, depth: int) -> GameTree:
    """Cut the tree at `depth`, with the kind of horizon that `node` is under."""
    latest = node.cut_by[0] if isinstance(node.cut_by, tuple) else node.cut_by
    return pruned(tree, depth) if latest in (None, leaf) else latest(depth)(tree)


# A step with any of these facts applies to the whole tree, and must not be repeated on a graft.
_ONCE = {Fact.GROWS, Fact.DESCENDS, Fact.CUTS, Fact.EAGER, Fact.LIMITS}


def _reapplied(steps: History, tree: GameTree) -> GameTree:
    for step in steps:
        if Fact.KEEPS_MOVES in step.facts and _ONCE.isdisjoint(step.facts):
            tree = step.apply(tree)
    return tree
