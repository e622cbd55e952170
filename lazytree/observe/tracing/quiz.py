"""Random exercises in alpha-beta."""

from collections.abc import Iterator
from random import Random
from typing import Any

from more_itertools import first_true, repeatfunc

from lazytree.errors import LazytreeError
from lazytree.observe.tracing.events import Cut
from lazytree.observe.tracing.recording import record
from lazytree.search.alphabeta import alphabeta
from lazytree.states.nested import from_nested

DEPTHS = range(2, 6)


def quiz_tree(seed: int, depth: int) -> list[Any]:
    """A tree with at least `depth - 1` cuts.

    No two leaves are equal, so the answer is the same whether a course cuts at α ≥ β or at α > β.

    >>> quiz_tree(1, depth=2) == quiz_tree(1, depth=2)
    True
    """
    if depth not in DEPTHS:
        raise LazytreeError(f"a quiz is {DEPTHS[0]} to {DEPTHS[-1]} plies deep, not {depth}")
    random = Random(f"{seed}")  # as a number, -1 would give the same tree as 1
    widths = (3, 4) if depth == 2 else (2, 2, 3)

    def grown(depth: int, leaves: Iterator[int]) -> Any:
        if depth == 0:
            return next(leaves)
        return [grown(depth - 1, leaves) for _ in range(random.choice(widths))]

    def candidate() -> Any:
        most = max(widths) ** depth
        return grown(depth, iter(random.sample(range(1, most + 1), most)))

    def has_cuts(lists: Any) -> bool:
        events = record(lists, [from_nested, alphabeta()]).events
        return sum(isinstance(event, Cut) for event in events) >= depth - 1

    return first_true(repeatfunc(candidate), [], has_cuts)
