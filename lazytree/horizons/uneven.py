"""Uneven horizons: lines that go on where they are forced, or until they are quiet."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from inspect import signature
from itertools import islice
from typing import Any

from more_itertools import ilen, peekable

from lazytree.errors import PipelineError, require_count
from lazytree.facts import Fact, has_met, history, with_history
from lazytree.game import CHANCE, Horizon, S, Watch
from lazytree.horizons.choosing import reached_by
from lazytree.node import Node, marked, unmarked
from lazytree.parts import misfit
from lazytree.search.result import STAND_PAT
from lazytree.stages import fmap
from lazytree.steps import require_nodes, stage
from lazytree.tree import Tree, leaf

_INSTEAD = "write horizon(depth, beyond=quiescence(noisy))"


@stage(Fact.CUTS, Fact.LOOKS_AHEAD)
def horizon(
    tree: Tree[Node[S]],
    depth: int,
    *,
    extend: Callable[[Node[Any]], object] | None = None,
    free: Callable[[Any, Any], object] | None = None,
    beyond: Callable[[Tree[Node[Any]]], Tree[Node[Any]]] | None = None,
) -> Tree[Node[S]]:
    """Like `prune(depth)`, but uneven. Past the horizon, `depth_left` is negative.

    Each unfinished node that passes `extend(node)` adds a ply to its line, and each move that is
    `free(state, move)`, such as one that earns an extra turn, costs none. A line is still at most
    twice `depth` long. The stage `beyond` shapes what lies past the horizon, in place of a leaf.

    >>> from games.tictactoe import Board
    >>> from lazytree import depth_first, game_tree, pipe
    >>> tree = pipe(Board.parse("XOX/XOO/.X."), game_tree, horizon(1, extend=only_move))
    >>> [(node.ply, node.depth_left) for node in depth_first(tree)]
    [(0, 1), (1, 1), (2, 0), (1, 1), (2, 0)]
    """
    require_nodes(tree, "horizon")
    if extend and misfit(signature(extend), "node"):
        raise PipelineError("extend tests a node alone; a test of a state and a move goes in free=")
    if (extend or free or beyond) and has_met(tree, Fact.CUTS) and _ends_within(tree, depth):
        raise PipelineError(
            "horizon cannot follow a cut that is no deeper: "
            "there is nothing left to extend; cut the tree with horizon alone"
        )
    uncut = tuple(step for step in history(tree) if Fact.CUTS not in step.facts)

    def past_the_horizon(tree: Tree[Node[S]]) -> Tree[Node[S]]:
        shaped = beyond(with_history(tree, uncut)) if beyond else leaf(tree.value)
        if not isinstance(shaped, Tree):
            raise PipelineError("beyond needs a stage with its settings: beyond=quiescence(noisy)")
        return shaped

    def extended(tree: Tree[Node[S]], left: int, spare: int) -> Tree[Node[S]]:
        if spare and extend and tree.value.state.outcome() is None and extend(tree.value):
            left, spare = left + 1, spare - 1
        return cut(tree, left, spare)

    def cut(tree: Tree[Node[S]], left: int, spare: int) -> Tree[Node[S]]:
        if left == 0:
            tree, spare = past_the_horizon(tree), 0

        def children() -> Iterator[Tree[Node[S]]]:
            for child in tree.children():
                if spare and free and free(tree.value.state, child.value.move):
                    yield extended(child, left, spare - 1)
                else:
                    yield extended(child, left - 1, spare)

        return Tree(marked(tree.value, left, cut_by(spare)), children)

    @cache  # a table takes one function for one way of cutting
    def cut_by(spare: int) -> Horizon:
        return lambda left: lambda tree: cut(fmap(unmarked)(tree), left, spare)

    return extended(tree, depth, spare=depth)


def _ends_within(tree: Tree[Node[Any]], depth: int) -> bool:
    return tree.value.depth_left is not None and tree.value.depth_left <= depth


def only_move(node: Node[Any]) -> bool:
    """Whether the player has no choice, as before a pass. A test for `horizon`'s `extend`."""
    return ilen(islice(node.state.moves(), 2)) == 1


@stage(Fact.CUTS, Fact.KEEPS_MOVES)
def prune_unless(
    tree: Tree[Node[S]], goes_on: Callable[[Node[Any]], object], *, max_plies: int
) -> Tree[Node[S]]:
    """Make a leaf of each node that fails `goes_on`, and of each that is `max_plies` down.

    The test sees only unfinished games. A leaf gets a `depth_left` of 0, and any other node the
    plies that are left, so the test may look at the last move and a table is still sound.

    >>> from games.tictactoe import Board
    >>> from lazytree import depth_first, game_tree, pipe
    >>> tree = pipe(Board(), game_tree, prune_unless(lambda node: node.move != 4, max_plies=2))
    >>> [len(list(child.children())) for child in tree.children()]
    [8, 8, 8, 8, 0, 8, 8, 8, 8]
    """
    require_nodes(tree, "prune_unless")
    require_count("max_plies", max_plies)

    def cut_by(left: int) -> Watch:
        return lambda tree: cut(fmap(unmarked)(tree), left)

    def cut(tree: Tree[Node[S]], left: int) -> Tree[Node[S]]:
        node = tree.value
        if left == 0 or node.state.outcome() is not None or not goes_on(node):
            return leaf(marked(node, 0, cut_by))
        return Tree(
            marked(node, left, cut_by), lambda: (cut(child, left - 1) for child in tree.children())
        )

    return cut(tree, max_plies)


@stage(
    Fact.LOOKS_AHEAD,
    not_after={Fact.CUTS: f"there is nothing left to extend; {_INSTEAD}"},
    not_before=dict.fromkeys([Fact.CUTS, Fact.DEEPENS], f"the quiet moves are gone; {_INSTEAD}"),
)
def quiescence(
    tree: Tree[Node[S]],
    noisy: Callable[[Any, Any], object],
    *,
    forced: Callable[[Any], object] | None = None,
    max_plies: int = 16,
) -> Tree[Node[S]]:
    """Keep only the moves that pass `noisy(state, move)`, for at most `max_plies`.

    The player may also stand pat, which is one more leaf child. Where `forced(state)`, as in check,
    there is no standing pat and every move stays. No child is built after the last noisy one, so
    an order that puts those first builds no quiet board.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, quiescence(lambda board, cell: cell == 4))
    >>> [child.value.move for child in tree.children()]
    [STAND_PAT, 4]
    """
    require_nodes(tree, "quiescence")
    require_count("max_plies", max_plies)

    def options(tree: Tree[Node[S]]) -> Iterator[Tree[Node[S]]]:
        state = tree.value.state
        if state.outcome() is not None:
            return
        if state.turn is CHANCE or (forced and forced(state)):
            yield from tree.children()
        elif loud := peekable(move for move in state.moves() if noisy(state, move)):
            yield leaf(Node(state, STAND_PAT, tree.value.ply))  # it often cuts off the rest
            yield from reached_by(loud, tree.children())

    def quieted(tree: Tree[Node[S]], left: int) -> Tree[Node[S]]:
        if left == 0 or tree.value.move is STAND_PAT:
            return leaf(tree.value)
        return Tree(tree.value, lambda: (quieted(child, left - 1) for child in options(tree)))

    return quieted(tree, max_plies)
