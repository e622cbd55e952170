"""Limits on nodes and time, and the clock that they read."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from math import inf
from threading import Lock
from time import monotonic
from typing import Any, TypeVar

from lazytree.counts import Counts
from lazytree.errors import BudgetError, require_amount, require_count
from lazytree.node import Node
from lazytree.parts import Fact
from lazytree.steps import stage
from lazytree.tree import Tree
from lazytree.watching import Observer, current

# --- The clock that time limits read. It stands still for one-off work, such as compiling.

Work = Callable[[], object]

_PUT_OFF: ContextVar[list[Work] | None] = ContextVar("put_off", default=None)
_SETTING = Lock()

_stops = 0
_reading: tuple[float | None, float] = None, 0  # when it was stopped, and the seconds it has lost


def now() -> float:
    """Like `time.monotonic`, less all the time that was spent `off_the_clock`."""
    stopped, lost = _reading
    return (stopped or monotonic()) - lost


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Charge no budget and no player for this work, such as loading weights at their first use.

    It stops the clock for every thread, since they would all wait for the work, or share a core.

    >>> with off_the_clock():
    ...     now() == now()
    True
    """
    _count_a_stop(+1)
    try:
        yield
    finally:
        _count_a_stop(-1)


def warm_up(work: Work) -> None:
    """Do a player's one-off work now, unless it is being made an engine, which greets first."""
    if (later := _PUT_OFF.get()) is None:
        work()
    else:
        later.append(work)


@contextmanager
def warm_ups_put_off() -> Iterator[list[Work]]:
    """Collect what is given to `warm_up`, for the caller to do."""
    token = _PUT_OFF.set(later := list[Work]())
    try:
        yield later
    finally:
        _PUT_OFF.reset(token)


def _count_a_stop(change: int) -> None:
    global _stops, _reading
    with _SETTING:
        _stops += change
        shown, real = now(), monotonic()
        _reading = real if _stops else None, real - shown


# --- Limits on nodes and time: a stage for inside a pipeline, and an observer for around one.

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
