"""Room on Python's stack for a recursive search, and a clear error when there is no more."""

import sys
from collections.abc import Callable
from traceback import walk_tb
from typing import Any, TypeVar

from lazytree.errors import TooDeepError

T = TypeVar("T")

WORDS = 1 << 15
"""A frame this large gets a chunk of twice its size, whose other half holds a thousand calls."""


def with_room(function: Callable[..., T], *args: Any) -> T:
    """Call it at the start of a new, large chunk of CPython's frame stack.

    CPython maps a chunk at each call that crosses the end of the last, and unmaps it at the
    return (its issue 142183). A search whose leaves lie at such an edge is several times slower.
    """
    return function(*args)


with_room.__code__ = with_room.__code__.replace(co_stacksize=WORDS)


def too_deep(error: RecursionError, module: str) -> Exception:
    """What to raise in its place, unless a game or an evaluator has called itself without end."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    in_steps = sum(name == module or name.startswith("lazytree.") for name in modules)
    if in_steps <= len(modules) / 10:
        return error
    return TooDeepError(  # raising Python's limit could crash the interpreter
        "the tree is too deep: it reached Python's recursion limit "
        f"of {sys.getrecursionlimit()} calls; prune it to a smaller depth, "
        "or solve a game with cycles by an endgame table"
    )
