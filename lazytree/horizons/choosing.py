"""Keeping only some of each node's children."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from lazytree.errors import require_count
from lazytree.facts import Fact
from lazytree.game import MAX, MIN, S
from lazytree.node import Node
from lazytree.search.result import game_order
from lazytree.search.scoring import Evaluator, ranking
from lazytree.steps import require_nodes, stage
from lazytree.tree import Tree

Siblings = Iterable[Tree[Node[S]]]


@stage(Fact.DROPS, Fact.LOOKS_AHEAD)
def keep_best(tree: Tree[Node[S]], evaluate: Evaluator, n: int) -> Tree[Node[S]]:
    """Keep each node's `n` most plausible children by `evaluate`, best first.

    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, keep_best(open_lines, 2))
    >>> [child.value.move for child in tree.children()]
    [4, 0]
    """
    require_count("n", n, least=1)

    def plausible(node: Node[S], children: Siblings[S]) -> Siblings[S]:
        # The game's order breaks ties, so that no hint can change which children there are.
        tie_break = game_order(node.state)
        ranked = sorted(children, key=lambda child: tie_break(child.value))
        with ranking(tree.value.state, evaluate) as rank:
            ranked.sort(key=lambda each: rank(each.value, evaluate), reverse=node.state.turn is MAX)
        return ranked[:n]

    return choosing(tree, "keep_best", plausible)


@stage(Fact.DROPS, Fact.LOOKS_AHEAD)
def keep_moves(
    tree: Tree[Node[S]], wanted: Callable[[Any], Iterable[Any]], *, top: int | None = None
) -> Tree[Node[S]]:
    """Keep only the moves in `wanted(state)`, everywhere or in the `top` plies.

    No child is built after the last of them, so an order that puts them first wastes no board.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, keep_moves(lambda board: board.moves()[::4]))
    >>> [child.value.move for child in tree.children()]
    [0, 4, 8]
    """

    def kept(node: Node[S], children: Siblings[S]) -> Siblings[S]:
        return reached_by(wanted(node.state), children)

    return choosing(tree, "keep_moves", kept, top)


def reached_by(moves: Iterable[Any], children: Siblings[S]) -> Siblings[S]:
    """The children of these moves. It asks for none after the last."""
    listed = list(moves)
    return islice((child for child in children if child.value.move in listed), len(listed))


def choosing(
    tree: Tree[Node[S]],
    name: str,
    choose: Callable[[Node[S], Siblings[S]], Siblings[S]],
    top: int | None = None,
) -> Tree[Node[S]]:
    """Let `choose` rearrange or drop children wherever a player moves, in the `top` plies."""
    require_nodes(tree, name)
    require_count("top", top or 0)

    def chosen(tree: Tree[Node[S]], level: int) -> Tree[Node[S]]:
        def children() -> Iterator[Tree[Node[S]]]:
            node, siblings = tree.value, tree.children()
            for child in choose(node, siblings) if node.state.turn in (MAX, MIN) else siblings:
                yield chosen(child, level + 1)

        return tree if level == top else Tree(tree.value, children)

    return chosen(tree, 0)
