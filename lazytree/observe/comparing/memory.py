"""The peak memory of a search, traced over its first boards."""

import gc
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lazytree.game import Node, Watch
from lazytree.stages import fmap

TRACED_BOARDS = 20_000
"""Tracing slows a search some six times, so it goes no further than this."""


class _EnoughError(Exception):
    pass


def peak_memory(run: Callable[[Watch], object]) -> tuple[int, int]:
    """The most bytes that `run` held at once, and the number of boards that were traced.

    `run` must put the stage that it is given straight after `game_tree`.
    """
    traced = 0

    def one_more(node: Node[Any]) -> Node[Any]:
        nonlocal traced
        if traced == TRACED_BOARDS:
            raise _EnoughError
        traced += 1
        return node

    gc.collect()  # also empties the free lists, whose reuse tracing cannot see
    tracemalloc.start()
    try:
        with suppress(_EnoughError):
            run(fmap(one_more))
        return tracemalloc.get_traced_memory()[1], traced
    finally:
        tracemalloc.stop()
