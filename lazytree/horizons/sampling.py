"""Sampling the outcomes of chance, where there are too many to search."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from random import Random

from attrs import evolve

from lazytree.errors import require_count
from lazytree.facts import Fact
from lazytree.game import CHANCE, S
from lazytree.node import Node
from lazytree.states.odds import Drawn, odds_at
from lazytree.steps import require_nodes, stage
from lazytree.tree import Tree


@stage(Fact.LOOKS_AHEAD)
def sample_chance(tree: Tree[Node[S]], draws: int, *, seed: int = 0) -> Tree[Node[S]]:
    """Where chance has more than `draws` outcomes, draw so many, and weigh each by its frequency.

    The nodes of one ply share their luck, so rival moves are judged by the same dice.

    >>> from games.backgammon import Board
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, sample_chance(3))
    >>> [(str(child.value.move), child.value.move.share) for child in tree.children()]
    [('3-1', Fraction(1, 3)), ('5-6', Fraction(1, 3)), ('6-3', Fraction(1, 3))]
    """
    require_nodes(tree, "sample_chance")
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
            if isinstance(below.move, Drawn):  # by an earlier sample, which stands
                yield child
            elif times := left.pop(below.move, 0):
                move = Drawn(below.move, Fraction(times, draws))
                yield Tree(evolve(below, move=move), child.children)
            if not left:
                return

    def sampled(tree: Tree[Node[S]]) -> Tree[Node[S]]:
        return Tree(tree.value, lambda: (sampled(child) for child in drawn(tree)))

    return sampled(tree)
