"""Following the outermost search of any pipeline, and counting its work."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, cast

from attrs import Factory, define

from lazytree.counts import Counts, tallied
from lazytree.node import Node
from lazytree.parts import Fact, Part, has_met, history, own_children, with_history
from lazytree.search.layers import at_each_leaf, layers_of, skip_leaves
from lazytree.search.scoring import Score
from lazytree.steps import Pipeline, run, stage, unchanged
from lazytree.tree import Tree, no_children
from lazytree.watching import Observer, Run, aside, current, inside, is_outermost, noting, twin

# --- Following the outermost search of any pipeline, even one that is written by hand.
#
# A search that declares itself is met in `on_step`. Any other can only read a tree that a declared
# step has handed out. So each such tree is an offer: it is followed if undeclared code reads it.
# If that code then hands on a tree of its own, it was no search but an eager stage.


class Follower(Observer, ABC):
    """An observer of the nodes that a search takes from its tree."""

    _offer: Offer | None = None
    _ply: int | None = None  # of the root

    @abstractmethod
    def following(self, search: Part, tree: Tree[Any]) -> tuple[Part, Tree[Any]]:
        """A declared search and its tree, in the forms that report."""

    @abstractmethod
    def following_by_hand(self, tree: Tree[Any]) -> Tree[Any]:
        """A tree that undeclared code begins to read, in the form that reports."""

    @abstractmethod
    def retract(self) -> None:
        """Forget the reports of the last such tree, whose reader was a stage."""

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        if isinstance(subject, Tree):
            self._ply = _ply(subject) if self._ply is None else self._ply
            if _ply(subject) > self._ply:  # a search by hand is at work on a subtree
                return inside(run, step, subject)
            if not isinstance(own_children(subject), Offer):
                self._withdraw(self._offer, subject)
        else:
            self._ply = 0
        if Fact.SEARCHES in step.facts:
            self._offer = None
            search, followed = self.following(step, subject)
            return run(search, with_history(followed, history(followed) or history(subject)))
        unread = self._offer if self._offer and not self._offer.followed else None
        if not isinstance(made := run(step, subject), Tree):
            return made
        if Fact.DESCENDS in step.facts:
            self._ply = _ply(made)
        self._withdraw(unread, made)
        self._offer = Offer(self, made)
        return with_history(Tree(made.value, self._offer), history(made))

    def _withdraw(self, offer: Offer | None, tree: Tree[Any]) -> None:
        """If `tree` was made by reading the offer, that was the work of a stage."""
        if offer and offer.followed and _position(offer.tree) is _position(tree):
            offer.followed = self._offer = None
            self.retract()


@define(eq=False)
class Offer:
    """The `children` of a root that was handed out."""

    follower: Follower
    tree: Tree[Any]
    followed: Tree[Any] | None = None

    def __call__(self) -> Iterator[Tree[Any]]:
        if not is_outermost(self.follower):  # a declared step reads, or a later offer
            return self.tree.children()
        self.followed = self.followed or self.follower.following_by_hand(self.tree)
        return self._read(self.followed)

    def _read(self, tree: Tree[Any]) -> Iterator[Tree[Any]]:
        """In such a way that the offers beneath this one stay silent."""
        children = aside(self.follower, tree.children)
        while child := aside(self.follower, next, children, None):
            yield child


def run_followed(start: Any, pipeline: Pipeline) -> Any:
    """Run it for a follower, who must be shown a `start` that is a tree already."""
    return run(shown(start), pipeline)


def shown(made: Any) -> Any:
    return unchanged()(made) if isinstance(made, Tree) else made


def _ply(tree: Tree[Any]) -> int:
    return tree.value.ply if isinstance(tree.value, Node) else 0


def _position(tree: Tree[Any]) -> object:
    return tree.value.state if isinstance(tree.value, Node) else tree.value


def is_finished(node: object) -> bool:
    return isinstance(node, Node) and node.state.outcome() is not None


# --- Counting the work of any pipeline from a scope.


class Counting(Follower):
    """An observer that counts as `count_built` and `count_visited` do. What it cannot know is None.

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
        self._tallies: list[Tally] = []
        self._saw_every_board = True
        self.depth: int | None = None
        """That of the last tree that was searched, if a declared stage has cut it."""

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
        """The same by ply. What cannot be known is empty."""
        counts = Counts()
        counts.built_by_ply.update(self._built if self._saw_every_board else {})
        knows_the_leaves = all(each.knows_its_leaves for each in self._tallies)
        for each in self._tallies:
            counts.visited_by_ply.update(each.visited)
            counts.evaluated_by_ply.update(each.evaluated if knows_the_leaves else {})
        return counts

    def __repr__(self) -> str:
        return f"Counting(built={self.built}, visited={self.visited}, evaluated={self.evaluated})"

    def on_board(self, node: Node[Any]) -> None:
        self._built[node.ply] += 1

    def on_tree(self, tree: Tree[Any]) -> Tree[Any]:
        """As by `on_board`, but quicker."""
        self._saw_every_board &= not _is_built_already(tree)
        return tallied(tree, self._built)

    def on_task(self, counts: Counts) -> None:
        for ply, boards in counts.built_by_ply.items():
            self._built[ply] += boards
        self._saw_every_board &= counts.built > 0
        unknown = int(not counts.evaluated)
        self._tallies.append(Tally(counts.visited_by_ply, counts.evaluated_by_ply, unasked=unknown))

    def following(self, search: Part, tree: Tree[Any]) -> tuple[Part, Tree[Any]]:
        if (layers := layers_of(search)) is None:
            return search, self.following_by_hand(tree)
        tally = self._begun(tree)
        search = search.changed(layers=[*layers, at_each_leaf(tally.scored)])
        tally.root_ply, visiting = tree.value.ply, cast(Part, _visiting(tally, skip_leaves(layers)))
        return search, with_history(visiting.apply(tree), (*history(tree), visiting))

    def following_by_hand(self, tree: Tree[Any]) -> Tree[Any]:
        return self._begun(tree).of_any_reader(tree, 0)

    def retract(self) -> None:
        self._tallies.pop()

    def _begun(self, tree: Tree[Any]) -> Tally:
        self.depth = _depth_of(tree)
        self._tallies.append(Tally())
        return self._tallies[-1]


@define(eq=False)
class Tally:
    """The nodes that one search has taken, and its leaves, by their distance from the root."""

    visited: dict[int, int] = Factory(lambda: defaultdict(int))
    evaluated: dict[int, int] = Factory(lambda: defaultdict(int))
    root_ply: int = 0
    _counted: object = None  # the state of the leaf at hand, which a search may score again
    _unasked: int = 0
    _unasked_ends: int = 0
    _met_an_estimate: bool = False

    @property
    def knows_its_leaves(self) -> bool:
        """A search that tells its leaves by a depth or an outcome never asks them for children."""
        return not self._unasked or (self._met_an_estimate and not self._unasked_ends)

    def of_any_reader(self, tree: Tree[Any], ply: int) -> Tree[Any]:
        self.visited[ply] += 1
        is_end, is_asked = is_finished(tree.value), False
        self._unasked += 1
        self._unasked_ends += is_end

        def children() -> Iterator[Tree[Any]]:
            nonlocal is_asked
            is_first, is_asked, child = not is_asked, True, None
            self._unasked -= is_first
            self._unasked_ends -= is_first and is_end
            for child in tree.children():
                yield self.of_any_reader(child, ply + 1)
            if is_first and child is None:
                self.evaluated[ply] += 1
                self._met_an_estimate |= not is_end

        return noting(tree, children)

    def of_a_loop(self, root: Tree[Any], skips_leaves: bool) -> Tree[Any]:
        """For alpha-beta's loop, which says what it has `scored`, even under a layer's own cut."""
        visited, first = self.visited, root.value.ply - self.root_ply
        skipped = no_children if skips_leaves else None

        def children(tree: Tree[Any], ply: int, asked: list[bool]) -> Iterator[Tree[Any]]:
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

    def scored(self, node: Node[Any], score: Score) -> None:
        if node.state is not self._counted:
            self._counted = node.state
            self.evaluated[node.ply - self.root_ply] += 1


@stage(Fact.KEEPS_MOVES)
def _visiting(tree: Tree[Any], tally: Tally, skips_leaves: bool) -> Tree[Any]:
    """A stage, so that a layer's `graft` is counted too."""
    return tally.of_a_loop(tree, skips_leaves)


def _is_built_already(tree: Tree[Any]) -> bool:
    """Whether a tree that was made out of sight keeps its nodes, so that reading builds none."""
    if has_met(tree, Fact.EAGER):
        return True
    if has_met(tree, Fact.GROWS):
        return False
    one, again = (next(twin(tree).children(), None) for _ in range(2))
    return bool(one and again and one.value is again.value)


def _depth_of(tree: Tree[Any]) -> int | None:
    node = tree.value
    if not isinstance(node, Node):
        return None
    is_as_cut = node.cut_by and not has_met(tree, Fact.DESCENDS)
    depths = (step.setting("depth") for step in history(tree) if is_as_cut)
    return next((depth for depth in depths if depth is not None), node.depth_left)
