"""What `split` finds out about a pipeline, and how it holds one to some of the root's moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import Factory, define, evolve
from more_itertools import all_equal, ilen
from toolz import identity

from lazytree.copying import Copy
from lazytree.facts import Fact, history, with_history
from lazytree.game import State, Watch
from lazytree.observe.following import Follower
from lazytree.parts import Part
from lazytree.search.result import STAND_PAT
from lazytree.search.solving import GameTree
from lazytree.states.notation import require_distinct_names
from lazytree.steps import Pipeline
from lazytree.tree import Tree
from lazytree.watching import Observer, Run, inside, unobserved, watching

Line = tuple[str, ...]


def along(tree: GameTree, lines: Sequence[Line]) -> GameTree:
    """Keep only these lines, in this order, and all that lies past the end of one."""

    def children() -> Iterator[GameTree]:
        below = list(tree.children())
        require_distinct_names(tree.value.state, (child.value.move for child in below))
        named = {str(child.value.move): child for child in below}
        if not (found := [line for line in lines if line[0] in named]):  # it is a shallower tree
            yield from below
            return
        yield from (child for child in below if child.value.move is STAND_PAT)
        for move, *rest in found:
            yield along(named[move], [tuple(rest)]) if rest else named[move]

    return Tree(tree.value, children)


@define
class Steering(Follower):
    """Holds the search of `state` to some `lines`. Its stages still see the whole tree.

    It also puts `watch` straight after `game_tree`, and gives an endless `deepen` a `depth`.
    """

    state: State
    lines: Sequence[Line] = ()
    watch: Watch = identity
    depth: int | None = None
    is_by_hand: bool = False
    _forcing: Part | None = None  # put off, so that it builds only this task's share

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        if Fact.DEEPENS in step.facts and step.setting("depth") is None and self.depth:
            step = step.changed(depth=self.depth)
        if Fact.EAGER in step.facts and self.lines:
            self._forcing = step
            return subject

        def watched(step: Part, state: State) -> GameTree:
            return with_history(inside(self.watch, tree := run(step, state)), history(tree))

        return super().on_step(step, subject, watched if subject is self.state else run)

    def following(self, search: Part, tree: GameTree) -> tuple[Part, GameTree]:
        return search, self._held(tree)

    def following_by_hand(self, tree: GameTree) -> GameTree:
        return self._held(tree) if self.is_by_hand else tree

    def retract(self) -> None:
        """It has nothing to forget."""

    def _held(self, tree: GameTree) -> GameTree:
        if not self.lines or tree.value.state is not self.state:
            return tree
        share = along(tree, self.lines)
        return inside(self._forcing.apply, share) if self._forcing else share


@define
class Glimpse(Observer):
    """What a run shows of a pipeline."""

    state: State
    stops: bool  # at the first declared search
    has_a_budget: bool = False
    is_endless: bool = False
    searches: int = 0  # that are declared. All those of one `deepen` count as one
    moves: list[str] = Factory(list)
    """Those that the stages leave at the root, in the order that the search would try."""
    _is_deepening: bool = False

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        settings = (*step.args, *dict(step.kwargs).values())
        self.has_a_budget |= Fact.LIMITS in step.facts and any(s is not None for s in settings)
        self.is_endless |= Fact.DEEPENS in step.facts and step.setting("depth") is None
        self._is_deepening |= Fact.DEEPENS in step.facts
        if Fact.SEARCHES in step.facts and not subject.value.ply:
            self.searches += 1
            self.moves = inside(_moves, subject) if subject.value.state is self.state else []
            if self.stops or self._is_deepening or self.has_a_budget:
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

    def run(stops: bool, watch: Watch, *errors: type[Exception]) -> Glimpse:
        seen, steering = Glimpse(state, stops), Steering(state, watch=watch)
        with suppress(_SeenEnoughError, *errors), watching(seen), watching(steering):
            Copy(pipeline)(state)
        return seen

    # A search by hand cannot be stopped as it begins, so the first run is of a single ply.
    if (seen := unobserved(run, False, one_ply, Exception)).searches == 1:
        return unobserved(run, True, identity)
    if seen.searches:  # a later one may depend on all that an earlier one found
        return evolve(seen, moves=[])
    # It has dropped no move if it asked each child for its children equally often.
    if all(asked.values()) and all_equal(asked.values()) and len(asked) == ilen(state.moves()):
        seen.moves = list(asked)
    return seen
