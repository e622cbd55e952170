"""Limits on nodes and time, as a stage, so that they work under any search."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from time import monotonic
from typing import TypeVar

from lazytree.errors import BudgetError, require_amount, require_count
from lazytree.pipeline.twin import watching
from lazytree.steps import stage
from lazytree.tree import Tree

T = TypeVar("T")


@stage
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
    require_count("nodes", nodes or 0)
    require_amount("seconds", seconds or 0)
    most = inf if nodes is None else nodes
    deadline = inf if seconds is None else monotonic() + seconds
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
            raise BudgetError(
                f"the budget ran out after {built:,} nodes; "
                "under deepen, a search keeps its last result"
            )

        return watching(tree, children)

    return limited(tree)
