"""Limits on nodes and time: a stage for inside a pipeline, and an observer for around one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import Any, TypeVar

from lazytree.clock import now
from lazytree.counts import Counts
from lazytree.errors import BudgetError, require_amount, require_count
from lazytree.facts import Fact
from lazytree.node import Node
from lazytree.steps import stage
from lazytree.tree import Tree
from lazytree.watching import Observer, current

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
    return spending(Limit(nodes=nodes, seconds=seconds))(tree)


@stage(Fact.KEEPS_MOVES)
def spending(tree: Tree[T], limit: Limit) -> Tree[T]:
    """A stage of its own, so that a `graft` spends from the same budget."""
    most, deadline = limit.most, limit.deadline

    def children(tree: Tree[T]) -> Iterator[Tree[T]]:
        unbuilt = tree.children()
        if current().is_twin:
            yield from unbuilt
            return
        while limit.boards < most and now() < deadline:
            if (child := next(unbuilt, None)) is None:
                return
            limit.boards += 1
            yield Tree(child.value, partial(children, child))
        raise _ran_out(limit.boards)

    limit.boards += 1
    return Tree(tree.value, partial(children, tree))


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
        require_count("nodes", nodes or 0)
        require_amount("seconds", seconds or 0)
        self.most = inf if nodes is None else nodes
        self.deadline = inf if seconds is None else now() + seconds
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
        return self.boards >= self.most or now() >= self.deadline


def _ran_out(built: int) -> BudgetError:
    return BudgetError(
        f"the budget ran out after {built:,} nodes; under deepen, a search keeps its last result"
    )
