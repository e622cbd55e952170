"""Limits on nodes and time, and the clock that they read."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from math import inf
from threading import Lock
from time import monotonic
from typing import TypeVar

from lazytree.counts import Counts
from lazytree.errors import BudgetError, require_amount, require_count
from lazytree.game import State
from lazytree.node import Node
from lazytree.parts import Fact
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
    """Count each node against `limit`. As a stage, it lets a `graft` share the same budget."""
    max_boards, deadline = limit.max_boards, limit.deadline

    def children(tree: Tree[T]) -> Iterator[Tree[T]]:
        unbuilt = tree.children()
        if current().is_twin:
            yield from unbuilt
            return
        while limit.boards < max_boards and now() < deadline:
            if (child := next(unbuilt, None)) is None:
                return
            limit.boards += 1
            yield Tree(child.value, partial(children, child))
        raise _ran_out(limit.boards)

    limit.boards += 1
    return Tree(tree.value, partial(children, tree))


class Limit(Observer):
    """An observer that sets a `budget` for all that runs in its scope. Its time starts at once.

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
        self.max_boards = inf if nodes is None else nodes
        self.deadline = inf if seconds is None else now() + seconds
        self.boards = 0

    def on_board(self, node: Node[State]) -> None:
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
        return self.boards >= self.max_boards or now() >= self.deadline


def _ran_out(built: int) -> BudgetError:
    return BudgetError(
        f"the budget ran out after {built:,} nodes; under deepen, a search keeps its last result"
    )


# The clock


_CLOCK_LOCK = Lock()
_pauses = 0
# When the clock was paused, or None if it is running, and the seconds that it has lost.
_reading: tuple[float | None, float] = None, 0


def now() -> float:
    """Like `time.monotonic`, but it leaves out the time that was spent `off_the_clock`."""
    paused_at, lost = _reading
    return (paused_at or monotonic()) - lost


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Pause the clock for one-off work, such as loading weights, so that no player pays for it.

    The clock stops for every thread, since they would all wait for the work, or share a core.

    >>> with off_the_clock():
    ...     now() == now()
    True
    """
    _add_pauses(+1)
    try:
        yield
    finally:
        _add_pauses(-1)


def _add_pauses(change: int) -> None:
    global _pauses, _reading
    with _CLOCK_LOCK:
        _pauses += change
        shown, real = now(), monotonic()
        _reading = real if _pauses else None, real - shown


_Work = Callable[[], object]

_DEFERRED: ContextVar[list[_Work] | None] = ContextVar("deferred", default=None)


def warm_up(work: _Work) -> None:
    """Do a player's one-off work now, or leave it for later inside `deferring_warm_ups`."""
    if (later := _DEFERRED.get()) is None:
        work()
    else:
        later.append(work)


@contextmanager
def deferring_warm_ups() -> Iterator[list[_Work]]:
    """Collect the work that is given to `warm_up`, so that an engine can greet its client first."""
    token = _DEFERRED.set(later := list[_Work]())
    try:
        yield later
    finally:
        _DEFERRED.reset(token)
