"""Counting as a stage, so that it works under any search."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

from attrs import field, frozen

from lazytree.parts import Fact
from lazytree.steps import stage
from lazytree.tree import Tree
from lazytree.watching import current

T = TypeVar("T")

_INSIDE = "no leaf would be counted; write deepen(compose_left(count_visited(counts), search))"


@frozen(repr=False)
class Counts:
    """The tally that `count_built` and `count_visited` add to. The root is ply 0.

    >>> from lazytree import alphabeta, from_nested, pipe
    >>> counts = Counts()
    >>> tree = from_nested([[7, 9], [6, 8, 1]])
    >>> _ = pipe(tree, count_built(counts), count_visited(counts), alphabeta())
    >>> counts
    Counts(built=6, visited=6, evaluated=3)
    >>> dict(counts.built_by_ply)
    {0: 1, 1: 2, 2: 3}
    """

    built_by_ply: Counter[int] = field(factory=Counter, init=False)
    visited_by_ply: Counter[int] = field(factory=Counter, init=False)
    evaluated_by_ply: Counter[int] = field(factory=Counter, init=False)

    @classmethod
    def of(cls, events: Iterable[Any]) -> Counts:
        """The counts of a `trace`, which are those that the two stages would give."""
        counts = cls()
        tallies = {
            "build": counts.built_by_ply,
            "visit": counts.visited_by_ply,
            "evaluate": counts.evaluated_by_ply,
        }
        for event in events:
            if event.kind in tallies:
                tallies[event.kind][len(event.path)] += 1
        return counts

    @property
    def built(self) -> int:
        return self.built_by_ply.total()

    @property
    def visited(self) -> int:
        return self.visited_by_ply.total()

    @property
    def evaluated(self) -> int:
        return self.evaluated_by_ply.total()

    def __repr__(self) -> str:
        return f"Counts(built={self.built}, visited={self.visited}, evaluated={self.evaluated})"


@stage(
    Fact.KEEPS_MOVES,
    not_after={Fact.LOOKS_AHEAD: "it would miscount; put it straight after game_tree"},
)
def count_built(tree: Tree[T], counts: Counts) -> Tree[T]:
    """Count the boards that the game constructs, and the root. Goes straight after `game_tree`.

    >>> from lazytree import force, from_nested, pipe
    >>> counts = Counts()
    >>> _ = pipe([[7, 9], [6, 8, 1]], from_nested, count_built(counts), force)
    >>> counts.built
    8
    """
    return tallied(tree, counts.built_by_ply)


def tallied(tree: Tree[T], by_ply: dict[int, int]) -> Tree[T]:
    """The same tree, which adds each node to the tally as it is made."""

    def children(tree: Tree[T], ply: int) -> Iterator[Tree[T]]:
        if current().is_twin:
            yield from tree.children()
            return
        for child in tree.children():
            by_ply[ply] += 1
            yield Tree(child.value, partial(children, child, ply + 1))

    by_ply[0] += 1
    return Tree(tree.value, partial(children, tree, 1))


@stage(Fact.KEEPS_MOVES, not_before={Fact.DEEPENS: _INSIDE})
def count_visited(tree: Tree[T], counts: Counts) -> Tree[T]:
    """Count the nodes that a search takes, and those it finds to be leaves. Goes just before it.

    >>> from lazytree import from_nested, minimax, pipe
    >>> counts = Counts()
    >>> _ = pipe([[7, 9], [6, 8, 1]], from_nested, count_visited(counts), minimax())
    >>> counts.visited, counts.evaluated
    (8, 5)
    """
    visited, evaluated = counts.visited_by_ply, counts.evaluated_by_ply

    def children(tree: Tree[T], ply: int, asked: list[bool]) -> Iterator[Tree[T]]:
        if current().is_twin:
            yield from tree.children()
            return
        child = None
        for child in tree.children():
            visited[ply + 1] += 1
            yield Tree(child.value, partial(children, child, ply + 1, []))
        if child is None and not asked:  # a search may ask a leaf twice
            evaluated[ply] += 1
            asked.append(True)

    visited[0] += 1
    return Tree(tree.value, partial(children, tree, 0, []))
