"""What `split` finds out about a pipeline, and how it holds one to some of the root's moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import Factory, define
from more_itertools import all_equal, ilen
from toolz import identity

from lazytree.copying import Copy
from lazytree.facts import Fact, history, with_history
from lazytree.game import State, Watch
from lazytree.parts import Part
from lazytree.search.result import STAND_PAT
from lazytree.search.solving import GameTree
from lazytree.steps import Pipeline
from lazytree.tree import Tree
from lazytree.watching import Observer, Run, inside, unobserved, watching


@define
class Steering(Observer):
    """Puts `watch` straight after the tree of `state`, and gives an endless `deepen` a `depth`."""

    state: State
    watch: Watch = identity
    depth: int | None = None

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        if Fact.DEEPENS in step.facts and step.setting("depth") is None and self.depth:
            step = step.changed(depth=self.depth)
        made = run(step, subject)
        if subject is not self.state:
            return made
        return with_history(inside(self.watch, made), history(made))


@define
class Glimpse(Observer):
    """What a run shows of a pipeline, up to its first declared search."""

    state: State
    has_a_budget: bool = False
    is_endless: bool = False
    is_declared: bool = False
    moves: list[str] = Factory(list)
    """Those that the stages leave at the root, in the order that the search would try."""

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        settings = (*step.args, *dict(step.kwargs).values())
        self.has_a_budget |= Fact.LIMITS in step.facts and any(s is not None for s in settings)
        self.is_endless |= Fact.DEEPENS in step.facts and step.setting("depth") is None
        if Fact.SEARCHES in step.facts and not subject.value.ply:
            self.is_declared = True
            self.moves = inside(_moves, subject) if subject.value.state is self.state else []
            raise _SeenEnoughError
        return subject if Fact.EAGER in step.facts else run(step, subject)


class _SeenEnoughError(Exception):
    pass


def _moves(tree: GameTree) -> list[str]:
    return [str(child.value.move) for child in tree.children() if child.value.move is not STAND_PAT]


def glimpse(state: State, pipeline: Pipeline) -> Glimpse:
    """Its `moves` are none if it is not safe to share them out."""
    asked: Counter[str] = Counter()

    def one_ply(tree: GameTree) -> GameTree:
        def children() -> Iterator[GameTree]:
            for child in tree.children():
                asked[name := str(child.value.move)] += 0
                yield Tree(child.value, partial(noted, name))

        return Tree(tree.value, children)

    def noted(name: str) -> Iterator[GameTree]:
        asked[name] += 1
        return iter(())

    def run(watch: Watch, *errors: type[Exception]) -> Glimpse:
        seen = Glimpse(state)
        with suppress(_SeenEnoughError, *errors), watching(seen), watching(Steering(state, watch)):
            Copy(pipeline)(state)
        return seen

    # A search by hand cannot be stopped as it begins, so the first run is of a single ply.
    if (seen := unobserved(run, one_ply, Exception)).is_declared:
        return unobserved(run, identity)
    # It has dropped no move if it asked each child for its children equally often.
    if all(asked.values()) and all_equal(asked.values()) and len(asked) == ilen(state.moves()):
        seen.moves = list(asked)
    return seen
