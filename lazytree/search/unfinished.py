"""What a search had shown of the root's moves when its budget ran out."""

from __future__ import annotations

from typing import Any, NamedTuple

from attrs import Factory, define, evolve

from lazytree.facts import Fact
from lazytree.game import MAX, State
from lazytree.node import Node
from lazytree.parts import Part
from lazytree.search.layers import Search, Step, layer, layers_of
from lazytree.search.result import Found, Path, Result, conclude
from lazytree.search.scoring import Score
from lazytree.search.selective import is_a_move
from lazytree.tree import Tree
from lazytree.watching import Observer, Run


class Bound(NamedTuple):
    """What one search of a root move found. For the mover, it is worth at least or at most that."""

    score: Score
    path: Path
    is_least: bool
    is_most: bool


@define(eq=False)
class RootMoves(Observer):
    """The bounds from the latest search of `state`, if it is one that takes layers."""

    state: State
    _bounds: list[Bound] = Factory(list)

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        layers = layers_of(step) if Fact.SEARCHES in step.facts else None
        if layers is not None and subject.value.state is self.state:
            self._bounds = []
            step = step.changed(layers=[*layers, _noting(subject.value, self._bounds)])
        return run(step, subject)

    def better_than(self, result: Result) -> Result | None:
        """The best move so far, if it beats `result`'s at the new depth. A ranking stays as is."""
        best, worst = (max, min) if self.state.turn is MAX else (min, max)
        floors = [each for each in self._bounds if each.is_least]
        old = [each for each in self._bounds if each.is_most and each.path[1].move == result.move]
        if not floors or not old or result.ranking:
            return None
        new, ceiling = best(floors, key=lambda each: each.score), worst(each.score for each in old)
        if best(ceiling, new.score) == ceiling or new.path[1].move == result.move:
            return None
        return evolve(conclude((new.score, new.path)), depth=result.depth, solved=False)


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _noting(step: Step, root: Node[Any], bounds: list[Bound]) -> Step:
    def at_the_root(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        if tree.value is not root:
            return step(search, tree, alpha, beta)

        def noted(child: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
            reached, path = found = search(child, alpha, beta)
            is_reduced = (child.value.depth_left or 0) < (root.depth_left or 0) - 1
            if is_a_move(root, child.value) and not is_reduced:
                is_least, is_most = reached > alpha, reached < beta
                if root.state.turn is not MAX:
                    is_least, is_most = is_most, is_least
                bounds.append(Bound(reached, (root, *path), is_least, is_most))
            return found

        return step(noted, tree, alpha, beta)

    return at_the_root
