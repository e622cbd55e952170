"""Counting the cuts of any search, from which children it takes."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, cast

from attrs import Factory, define
from more_itertools import ilen

from lazytree.facts import Fact, history, with_history
from lazytree.node import Node
from lazytree.observe.following import Follower
from lazytree.observe.tracing.reporting import MovesOf, move_lister
from lazytree.parts import Part
from lazytree.search.layers import layers_of
from lazytree.steps import stage
from lazytree.tree import Tree, no_children
from lazytree.watching import noting


class Cuts(Follower):
    """An observer of the nodes that a search leaves with some of their children unsearched."""

    def __init__(self) -> None:
        self._tallies: list[_Tally] = []

    def by_ply(self) -> tuple[Counter[int], Counter[int]]:
        """All the cuts, and those that came after the first move."""
        cuts = sum((each.cuts for each in self._tallies), Counter[int]())
        return cuts, sum((each.first_move_cuts for each in self._tallies), Counter[int]())

    def following(self, search: Part, tree: Tree[Any]) -> tuple[Part, Tree[Any]]:
        if layers_of(search) is None:
            return search, self.following_by_hand(tree)
        # A stage, so that a layer's `graft` is followed too.
        step = cast(Part, _noting_cuts(self._begun(tree, is_our_loop=True)))
        return search, with_history(step.apply(tree), (*history(tree), step))

    def following_by_hand(self, tree: Tree[Any]) -> Tree[Any]:
        return self._begun(tree, is_our_loop=False).watched(tree, 0)

    def retract(self) -> None:
        self._tallies.pop()

    def _begun(self, tree: Tree[Any], is_our_loop: bool) -> "_Tally":
        root_ply = tree.value.ply if isinstance(tree.value, Node) else 0
        self._tallies.append(_Tally(move_lister(tree), is_our_loop, root_ply))
        return self._tallies[-1]


@define(eq=False)
class _Tally:
    """Alpha-beta's loop searches each child that it takes. Other code may list them all first,
    so there a child is searched once it is asked for its own children."""

    moves_of: MovesOf
    is_our_loop: bool
    root_ply: int
    cuts: Counter[int] = Factory(Counter)
    first_move_cuts: Counter[int] = Factory(Counter)

    def watched(
        self, tree: Tree[Any], ply: int, on_opening: Callable[[], None] | None = None
    ) -> Tree[Any]:
        searched: set[int] = set()
        width = cache(lambda: ilen(self.moves_of(tree)))

        def tally(sign: int) -> None:
            if 0 < len(searched) < width():
                self.cuts[ply] += sign
                self.first_move_cuts[ply] += sign * (len(searched) == 1)

        def note(number: int) -> None:
            """Nothing tells when a search stops, so each child is the last until another comes."""
            tally(-1)
            searched.add(number)
            tally(+1)

        def children() -> Iterator[Tree[Any]]:
            if on_opening:
                on_opening()
            for number, child in enumerate(tree.children()):
                if not self.is_our_loop:
                    yield self.watched(child, ply + 1, partial(note, number))
                    continue
                note(number)
                yield child if child.children is no_children else self.watched(child, ply + 1)

        return noting(tree, children)


@stage(Fact.KEEPS_MOVES)
def _noting_cuts(tree: Tree[Any], tally: _Tally) -> Tree[Any]:
    return tally.watched(tree, tree.value.ply - tally.root_ply)
