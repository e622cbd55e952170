"""How large a game's tree is, found without building its last and widest ply."""

from collections.abc import Iterator
from math import ceil, pow
from random import Random
from typing import Any

from more_itertools import ilen

from lazytree.game import State, game_tree
from lazytree.node import Node
from lazytree.piping import pipe
from lazytree.protocols import has_chance
from lazytree.stages import prune
from lazytree.tree import depth_first


def perft(state: State, depth: int) -> int:
    """The number of lines exactly `depth` plies long.

    >>> from games.othello import Board
    >>> perft(Board(), 4)
    244
    """
    if depth == 0:
        return 1
    parents = (node for node in _above(state, depth) if node.ply == depth - 1)
    return sum(ilen(node.state.moves()) for node in parents)


def deepest_within(state: State, depth: int, limit: int) -> int:
    """The greatest depth, up to `depth`, at which the tree has at most `limit` nodes.

    It is exact: each depth's size comes from the moves in the tree one ply shallower.

    >>> from games.othello import Board
    >>> deepest_within(Board(), 60, limit=316), deepest_within(Board(), 60, limit=317)
    (3, 4)
    """
    known = 1
    for deeper in range(1, depth + 1):
        size = 1
        for node in _above(state, deeper):
            size += ilen(node.state.moves())
            if size > limit:
                return deeper - 1
        if size == known:  # every game has ended
            break
        known = size
    return depth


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


def depth_in_reach(state: State, depth: int, limit: int = 1_000_000) -> int:
    """The greatest depth, up to `depth`, that a search could finish within about `limit` nodes.

    At its best, alpha-beta tries every move at only every second ply. Dice allow no such saving.

    >>> from games.nim import Board
    >>> depth_in_reach(Board(), 6), depth_in_reach(Board((300,) * 5), 6)
    (6, 2)
    """

    def fewest_nodes(depth: int) -> float:
        size = estimate_size(state, depth, Random(0), walks=10)
        return size if has_chance(state) else pow(size, ceil(depth / 2) / depth)

    return next((each for each in range(depth, 1, -1) if fewest_nodes(each) <= limit), 1)


def _above(state: State, depth: int) -> Iterator[Node[Any]]:
    """The nodes less than `depth` plies from the root."""
    return pipe(state, game_tree, prune(depth - 1), depth_first)
