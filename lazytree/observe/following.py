"""Following the outermost search of any pipeline, even one that is written by hand.

A search that declares itself is met in `on_step`. Any other can only read a tree that a declared
step has handed out. So each such tree is an offer: it is followed if undeclared code reads it.
If that code then hands on a tree of its own, it was no search but an eager stage.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from attrs import define

from lazytree.facts import Fact, history, own_children, with_history
from lazytree.node import Node
from lazytree.parts import Part
from lazytree.steps import Pipeline, run, unchanged
from lazytree.tree import Tree
from lazytree.watching import Observer, Run, aside, inside, is_outermost


class Follower(Observer, ABC):
    """An observer of the nodes that a search takes from its tree."""

    _offer: "Offer | None" = None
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

    def _withdraw(self, offer: "Offer | None", tree: Tree[Any]) -> None:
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
