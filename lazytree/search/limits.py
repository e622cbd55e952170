"""Limits on nodes and time: a stage for inside a pipeline, and an observer for around one."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from time import monotonic
from typing import Any, TypeVar

from lazytree.counts import Counts
from lazytree.errors import BudgetError, require_amount, require_count
from lazytree.facts import Fact
from lazytree.node import Node
from lazytree.steps import stage
from lazytree.tree import Tree
from lazytree.watching import Observer, noting

T = TypeVar("T")


@stage(
    Fact.LIMITS,
    Fact.KEEPS_MOVES,
    not_after={Fact.EAGER: "the boards are built already; put it straight after game_tree"},
)
def budget(tree: Tree[T], *, nodes: int | None = None, seconds: float | None = None) -> Tree[T]:
    """Raise `BudgetError` when a child is asked for after `nodes` nodes, or `seconds` from now.

    It goes straight after `game_tree`. `deepen` takes the error as the end of its stream.

    >>> from lazytree import depth_first, pipe, unfold
    >>> pipe(unfold(range, 20), budget(nodes=100), depth_first, list)
    Traceback (most recent call last):
    lazytree.errors.BudgetError: the budget ran out after 100 nodes; under deepen, a search keeps its last result
    """  # noqa: E501
    if nodes is None and seconds is None:
        return tree
    most, deadline = _ends(nodes, seconds)
    built = 1

    def limited(tree: Tree[T]) -> Tree[T]:
        def children() -> Iterator[Tree[T]]:
            nonlocal built
            unbuilt = tree.children()
            while built < most and monotonic() < deadline:
                if (child := next(unbuilt, None)) is None:
                    return
                built += 1
                yield limited(child)
            raise _ran_out(built)

        return noting(tree, children)

    return limited(tree)


class Limit(Observer):
    """A `budget` for all that runs in its scope, whose clock starts when it is made.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import tuned
    >>> from lazytree.observe import watching
    >>> with watching(Limit(nodes=1000)):
    ...     tuned(weighted_discs, depth=60)(Board()).depth
    6
    """

    def __init__(self, *, nodes: int | None = None, seconds: float | None = None) -> None:
        self._most, self._deadline = _ends(nodes, seconds)
        self.boards = 0

    def on_board(self, node: Node[Any]) -> None:
        # A root is always allowed, so that `deepen` can begin, and give its result of depth 0.
        if getattr(node, "ply", self.boards) and self.is_spent():
            raise _ran_out(self.boards)
        self.boards += 1

    def on_task(self, counts: Counts) -> None:
        self.boards += counts.built
        if self.is_spent():
            raise _ran_out(self.boards)

    def is_spent(self) -> bool:
        """Whether the next board would be one too many, or too late."""
        return self.boards >= self._most or monotonic() >= self._deadline


def _ends(nodes: int | None, seconds: float | None) -> tuple[float, float]:
    require_count("nodes", nodes or 0)
    require_amount("seconds", seconds or 0)
    return inf if nodes is None else nodes, inf if seconds is None else monotonic() + seconds


def _ran_out(built: int) -> BudgetError:
    return BudgetError(
        f"the budget ran out after {built:,} nodes; under deepen, a search keeps its last result"
    )
