"""The peak memory of a search, traced over its first boards."""

import gc
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lazytree.node import Node
from lazytree.watching import Observer, watching

TRACED_BOARDS = 20_000
"""Tracing slows a search some six times, so it goes no further than this."""


class _EnoughError(Exception):
    pass


class _FirstBoards(Observer):
    traced = 0

    def on_board(self, node: Node[Any]) -> None:
        if self.traced == TRACED_BOARDS:
            raise _EnoughError
        self.traced += 1


def peak_memory(run: Callable[[], object]) -> tuple[int, int]:
    """The most bytes that `run` held at once, and the number of boards that were traced."""
    gc.collect()  # also empties the free lists, whose reuse tracing cannot see
    tracemalloc.start()
    try:
        with suppress(_EnoughError), watching(boards := _FirstBoards()):
            run()
        return tracemalloc.get_traced_memory()[1], boards.traced
    finally:
        tracemalloc.stop()
