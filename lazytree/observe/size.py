"""How large a game's tree is, found without building its last and widest ply."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from random import Random
from typing import Any

from more_itertools import ilen

from lazytree.game import Node, State, game_tree
from lazytree.piping import pipe
from lazytree.stages import prune
from lazytree.tree import Tree, depth_first

Watch = Callable[[Tree[Node[Any]]], Tree[Node[Any]]]
"""A stage that changes nothing, such as one that shows progress."""


def unwatched(tree: Tree[Node[Any]]) -> Tree[Node[Any]]:
    return tree


def perft(state: State, depth: int, watch: Watch = unwatched) -> int:
    """The number of lines exactly `depth` plies long.

    >>> from games.othello import Board
    >>> perft(Board(), 4)
    244
    """
    if depth == 0:
        return 1
    parents = (node for node in _above(state, depth, watch) if node.ply == depth - 1)
    return sum(ilen(node.state.moves()) for node in parents)


def is_larger(state: State, depth: int, limit: int, watch: Watch = unwatched) -> bool:
    """Whether the tree to `depth` has more than `limit` nodes. Exact, and stops once it knows.

    >>> from games.othello import Board
    >>> is_larger(Board(), 4, limit=316), is_larger(Board(), 4, limit=317)
    (True, False)
    """
    children = (ilen(node.state.moves()) for node in _above(state, depth, watch))
    return any(size > limit for size in accumulate(children, initial=1))


def estimate_size(state: State, depth: int, random: Random, walks: int = 100) -> float:
    """Knuth's estimate of the number of nodes to `depth`: unbiased, and cheap at any depth.

    Each random walk supposes that every node of a ply has as many moves as the one it met.
    """

    def walk(state: State) -> float:
        size = width = 1.0
        for _ in range(depth):
            if not (moves := list(state.moves())):
                break
            width *= len(moves)
            size += width
            state = state.play(random.choice(moves))
        return size

    return sum(walk(state) for _ in range(walks)) / walks


def _above(state: State, depth: int, watch: Watch) -> Iterator[Node[Any]]:
    """The nodes less than `depth` plies from the root."""
    if depth > 0:
        yield from pipe(state, game_tree, watch, prune(depth - 1), depth_first)
