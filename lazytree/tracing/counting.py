"""Finding the outermost search of any pipeline, and counting its work."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from attrs import Factory, define

from lazytree.counts import Counts, tallied
from lazytree.game import GameTree, State
from lazytree.node import Node, state_in
from lazytree.parts import Fact, Part, has_met, history, own_children, with_history
from lazytree.search.layers import at_each_leaf, layers_of, skip_leaves
from lazytree.search.scoring import Score
from lazytree.steps import Pipeline, run, stage, unchanged
from lazytree.tree import Tree, no_children
from lazytree.watching import (
    Observer,
    Run,
    current,
    hidden_from,
    inside,
    is_outermost,
    twin,
    with_side_effects,
)

T = TypeVar("T")


class Follower(Observer, ABC):
    """An observer of the nodes that the outermost search takes from its tree.

    A search that declares `Fact.SEARCHES` is recognised in `on_step`. An undeclared search can
    only read a tree that a declared step has returned, so each such tree is a candidate, and is
    followed once undeclared code reads it. If that code then passes on a tree of its own, it was
    an eager stage and not a search.
    """

    _candidate: _Candidate | None = None
    _root_at: int | None = None  # the ply of the root

    @abstractmethod
    def following(self, search: Part, tree: GameTree) -> tuple[Part, GameTree]:
        """Wrap a declared search and its tree, so that they report to this observer."""

    @abstractmethod
    def following_undeclared(self, tree: Tree[Any]) -> Tree[Any]:
        """Wrap a tree that undeclared code has begun to read."""

    @abstractmethod
    def retract(self) -> None:
        """Forget the reports from the last such tree, because its reader was a stage."""

    def on_step(self, step: Part, subject: Any, run: Run) -> object:
        if isinstance(subject, Tree):
            self._root_at = _ply(subject) if self._root_at is None else self._root_at
            if _ply(subject) > self._root_at:  # an undeclared search is at work on a subtree
                return inside(run, step, subject)
            if not isinstance(own_children(subject), _Candidate):
                self._withdraw(self._candidate, subject)
        else:
            self._root_at = 0
        if Fact.SEARCHES in step.facts:
            self._candidate = None
            search, followed = self.following(step, subject)
            return run(search, with_history(followed, history(followed) or history(subject)))
        unread = self._candidate if self._candidate and not self._candidate.followed else None
        if not isinstance(made := run(step, subject), Tree):
            return made
        if Fact.DESCENDS in step.facts:
            self._root_at = _ply(made)
        self._withdraw(unread, made)
        self._candidate = _Candidate(self, made)
        return with_history(Tree(made.value, self._candidate), history(made))

    def _withdraw(self, candidate: _Candidate | None, tree: Tree[object]) -> None:
        """If `tree` was made by reading the candidate, then that reader was a stage."""
        if (
            candidate
            and candidate.followed
            and state_in(candidate.tree.value) is state_in(tree.value)
        ):
            candidate.followed = self._candidate = None
            self.retract()


@define(eq=False)
class _Candidate:
    """Stands in for the `children` of a root that an undeclared search may read."""

    follower: Follower
    tree: Tree[object]
    followed: Tree[object] | None = None

    def __call__(self) -> Iterator[Tree[object]]:
        if not is_outermost(self.follower):  # the reader is a declared step, or a later candidate
            return self.tree.children()
        self.followed = self.followed or self.follower.following_undeclared(self.tree)
        return self._read(self.followed)

    def _read(self, tree: Tree[object]) -> Iterator[Tree[object]]:
        """Read the children without waking the earlier candidates that `tree` is built on."""
        children = hidden_from(self.follower, tree.children)
        while child := hidden_from(self.follower, next, children, None):
            yield child


def run_followed(start: object, pipeline: Pipeline) -> object:
    """Run a pipeline so that a follower also sees a `start` that is already a tree."""
    return run(announced(start), pipeline)


def announced(made: object) -> object:
    """Pass a tree through a stage that does nothing, so that observers see it."""
    return unchanged()(made) if isinstance(made, Tree) else made


def _ply(tree: Tree[object]) -> int:
    return tree.value.ply if isinstance(tree.value, Node) else 0


def is_finished(node: object) -> bool:
    return isinstance(node, Node) and node.state.outcome() is not None


class Counting(Follower):
    """An observer that counts as `count_built` and `count_visited` do. An unknown count is None.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import alphabeta, game_tree, prune
    >>> from lazytree.observe import watching
    >>> with watching(Counting()) as work:
    ...     _ = alphabeta(weighted_discs)(prune(4)(game_tree(Board())))
    >>> work
    Counting(built=137, visited=137, evaluated=90)
    """

    def __init__(self) -> None:
        self._built: defaultdict[int, int] = defaultdict(int)
        self._tallies: list[_Tally] = []
        self._saw_every_board = True
        self.depth: int | None = None
        """The depth of the last tree that was searched, if a declared stage cut it."""

    @property
    def built(self) -> int | None:
        return self.counts().built or None

    @property
    def visited(self) -> int | None:
        return self.counts().visited or None

    @property
    def evaluated(self) -> int | None:
        return self.counts().evaluated or None

    def counts(self) -> Counts:
        """The same counts, by ply. Any that cannot be known are empty."""
        counts = Counts()
        counts.built_by_ply.update(self._built if self._saw_every_board else {})
        knows_the_leaves = all(each.knows_its_leaves for each in self._tallies)
        for each in self._tallies:
            counts.visited_by_ply.update(each.visited)
            counts.evaluated_by_ply.update(each.evaluated if knows_the_leaves else {})
        return counts

    def __repr__(self) -> str:
        return f"Counting(built={self.built}, visited={self.visited}, evaluated={self.evaluated})"

    def on_board(self, node: Node[State]) -> None:
        self._built[node.ply] += 1

    def on_tree(self, tree: Tree[T]) -> Tree[T]:
        """Count the boards directly, which is quicker than a call of `on_board` for each."""
        self._saw_every_board &= not _is_built_already(tree)
        return tallied(tree, self._built)

    def on_task(self, counts: Counts) -> None:
        for ply, boards in counts.built_by_ply.items():
            self._built[ply] += boards
        self._saw_every_board &= counts.built > 0
        unknown = int(not counts.evaluated)
        self._tallies.append(
            _Tally(counts.visited_by_ply, counts.evaluated_by_ply, unasked=unknown)
        )

    def following(self, search: Part, tree: GameTree) -> tuple[Part, GameTree]:
        if (layers := layers_of(search)) is None:
            return search, self.following_undeclared(tree)
        tally = self._begin(tree)
        search = search.changed(layers=[*layers, at_each_leaf(tally.count_leaf)])
        return search, wrapped(tree, partial(tally.count_in_loop, skips_leaves=skip_leaves(layers)))

    def following_undeclared(self, tree: Tree[T]) -> Tree[T]:
        return self._begin(tree).count_any_reader(tree, 0)

    def retract(self) -> None:
        self._tallies.pop()

    def _begin(self, tree: Tree[object]) -> _Tally:
        self.depth = _depth_of(tree)
        self._tallies.append(_Tally(root_ply=_ply(tree)))
        return self._tallies[-1]


@define(eq=False)
class _Tally:
    """The nodes and the leaves that one search has taken, by their distance from the root."""

    visited: dict[int, int] = Factory(lambda: defaultdict(int))
    evaluated: dict[int, int] = Factory(lambda: defaultdict(int))
    root_ply: int = 0
    _counted: object = None  # the state of the latest leaf, which a search may score again
    _unasked: int = 0  # visited nodes that were never asked for their children
    _unasked_ends: int = 0  # finished games among those
    _met_an_estimate: bool = False

    @property
    def knows_its_leaves(self) -> bool:
        """A search that recognises a leaf by its depth or outcome never asks it for children."""
        return not self._unasked or (self._met_an_estimate and not self._unasked_ends)

    def count_any_reader(self, tree: Tree[T], ply: int) -> Tree[T]:
        self.visited[ply] += 1
        is_end, is_asked = is_finished(tree.value), False
        self._unasked += 1
        self._unasked_ends += is_end

        def children() -> Iterator[Tree[T]]:
            nonlocal is_asked
            is_first, is_asked, child = not is_asked, True, None
            self._unasked -= is_first
            self._unasked_ends -= is_first and is_end
            for child in tree.children():
                yield self.count_any_reader(child, ply + 1)
            if is_first and child is None:
                self.evaluated[ply] += 1
                self._met_an_estimate |= not is_end

        return with_side_effects(tree, children)

    def count_in_loop(self, root: GameTree, skips_leaves: bool) -> GameTree:
        """For alpha-beta's loop, which also calls `count_leaf` where a layer has ended the tree."""
        visited, first = self.visited, root.value.ply - self.root_ply
        skipped = no_children if skips_leaves else None

        def children(tree: GameTree, ply: int, asked: list[bool]) -> Iterator[GameTree]:
            if current().is_twin:
                yield from tree.children()
                return
            child = None
            for child in tree.children():
                visited[ply] += 1
                self._counted = None
                if child.children is skipped:
                    yield child
                else:
                    yield Tree(child.value, partial(children, child, ply + 1, []))
            if child is None:
                self.evaluated[ply - 1] += not asked
                self._counted = tree.value.state
                asked.append(True)

        visited[first] += 1
        return Tree(root.value, partial(children, root, first + 1, []))

    def count_leaf(self, node: Node[State], score: Score) -> None:
        if node.state is not self._counted:
            self._counted = node.state
            self.evaluated[node.ply - self.root_ply] += 1


def wrapped(tree: GameTree, wrap: Callable[[GameTree], GameTree]) -> GameTree:
    """`wrap(tree)`, noted in the tree's history so that a layer's `graft` is wrapped too."""
    return with_history(wrap(tree), (*history(tree), _wrapping(wrap)))


@stage(Fact.KEEPS_MOVES)
def _wrapping(tree: GameTree, wrap: Callable[[GameTree], GameTree]) -> GameTree:
    return wrap(tree)


def _is_built_already(tree: Tree[object]) -> bool:
    """Whether a tree that was made unobserved keeps its nodes, so that reading it builds none."""
    if has_met(tree, Fact.EAGER):
        return True
    if has_met(tree, Fact.GROWS):
        return False
    one, again = (next(twin(tree).children(), None) for _ in range(2))
    return bool(one and again and one.value is again.value)


def _depth_of(tree: Tree[object]) -> int | None:
    node = tree.value
    if not isinstance(node, Node):
        return None
    is_as_cut = node.cut_by and not has_met(tree, Fact.DESCENDS)
    depths = (step.setting("depth") for step in history(tree) if is_as_cut)
    return next((depth for depth in depths if depth is not None), node.depth_left)
