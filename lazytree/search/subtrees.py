"""The subtrees that a layer makes for itself: a shallower one, and one that no move leads to."""

from functools import partial
from typing import Any

from lazytree.errors import PipelineError, require_count
from lazytree.facts import Fact, History, history
from lazytree.game import game_tree
from lazytree.node import Node, unmarked
from lazytree.stages import pruned, pruned_children
from lazytree.tree import Tree, leaf
from lazytree.watching import grown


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
