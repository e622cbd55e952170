"""The odds at a chance node, and the stage that samples its outcomes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isclose
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from lazytree.currying import stage
from lazytree.errors import LazytreeError, require_count
from lazytree.game import CHANCE, Node, S
from lazytree.search.scoring import place
from lazytree.tree import Tree


@stage
def sample_chance(tree: Tree[Node[S]], draws: int, *, seed: int = 0) -> Tree[Node[S]]:
    """Where chance has more than `draws` outcomes, draw so many, and weigh each by its frequency.

    The nodes of one ply share their luck, so rival moves are judged by the same dice.

    >>> from games.backgammon import Board
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, sample_chance(3))
    >>> [(str(child.value.move), child.value.move.share) for child in tree.children()]
    [('3-1', Fraction(1, 3)), ('5-6', Fraction(1, 3)), ('6-3', Fraction(1, 3))]
    """
    require_count("draws", draws, least=1)

    def drawn(tree: Tree[Node[S]]) -> Iterator[Tree[Node[S]]]:
        node = tree.value
        if node.state.turn is not CHANCE or len(odds := odds_at(node)) <= draws:
            yield from tree.children()
            return
        left = Counter(
            Random(f"{seed} {node.ply}").choices(list(odds), list(odds.values()), k=draws)
        )
        for child in tree.children():
            below = child.value
            if times := left.pop(below.move, 0):
                move = Drawn(below.move, Fraction(times, draws))
                yield Tree(Node(below.state, move, below.ply, below.depth_left), child.children)
            if not left:
                return

    def sampled(tree: Tree[Node[S]]) -> Tree[Node[S]]:
        return Tree(tree.value, lambda: (sampled(child) for child in drawn(tree)))

    return sampled(tree)


class Drawn(NamedTuple):
    """A move of chance in a sample, and its `share` of the draws. It prints as the move."""

    move: Any
    share: Fraction

    def __str__(self) -> str:
        return str(self.move)


def chance_of(node: Node[Any], move: Any) -> Any:
    """The weight of the child that `move` leads to."""
    return move.share if isinstance(move, Drawn) else node.state.probability(move)


def odds_at(node: Node[Any]) -> dict[Any, Any]:
    """Each move of a chance node with its probability, by the rules."""
    odds = {move: node.state.probability(move) for move in node.state.moves()}
    if odds:
        require_odds(node, list(odds.values()))
    return odds


def require_odds(node: Node[Any], odds: Sequence[Any]) -> None:
    if fault := odds_fault(odds):
        raise LazytreeError(f"{fault}, at {place(node)}")


def odds_fault(odds: Sequence[Any]) -> str | None:
    """What is wrong with the probabilities of a node's moves, if anything."""
    if not all(isinstance(each, (float, Real)) for each in odds):
        return f"the probabilities are {list(odds)}, not numbers"
    if min(odds) < 0:
        return f"a probability is negative ({min(odds)})"
    if not isclose(sum(odds), 1):
        return f"the probabilities sum to {float(sum(odds)):.10g}, not 1"
    return None
