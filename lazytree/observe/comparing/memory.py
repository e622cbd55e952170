"""The peak memory of a search, traced over its first boards."""

import gc
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import Any

from lazytree.node import Node
from lazytree.watching import Observer, watching

FEWEST_BOARDS, MOST_BOARDS = 128, 20_000
"""Tracing slows a search up to ten times, so between these it stops when its time is up."""

CONVINCING = 4000
"""Memory that grows for so many boards holds a tree or a table, and not just a long path."""


class _EnoughError(Exception):
    pass


class _FirstBoards(Observer):
    def __init__(self, seconds: float, must_grow: bool) -> None:
        self._deadline, self._must_grow = perf_counter() + seconds, must_grow
        self.traced = self.peak = 0
        self.earlier = self.latest = 0, 0  # the boards and the peak, at the last two powers of two

    @property
    def grows(self) -> bool:
        return self._must_grow or self.peak > 1.4 * self.earlier[1]

    def on_board(self, node: Node[Any]) -> None:
        self.peak = tracemalloc.get_traced_memory()[1]  # not afterwards: a traceback takes more
        if self.traced >= FEWEST_BOARDS and perf_counter() > self._deadline:
            if self._must_grow or not self.grows or self.traced >= CONVINCING:
                raise _EnoughError
        elif self.traced >= MOST_BOARDS:
            raise _EnoughError
        self.traced += 1
        if self.traced.bit_count() == 1:
            self.earlier, self.latest = self.latest, (self.traced, self.peak)


def peak_memory(
    run: Callable[[], object], seconds: float, boards: int, must_grow: bool = False
) -> tuple[int, bool]:
    """The most bytes that `run` holds at once, and whether that is an estimate.

    If it is cut short while its memory grows, that is taken to go on up to so many `boards`.
    """
    gc.collect()  # also empties the free lists, whose reuse tracing cannot see
    tracemalloc.start()
    try:
        with suppress(_EnoughError), watching(first := _FirstBoards(seconds, must_grow)):
            run()
            return tracemalloc.get_traced_memory()[1], False
    finally:
        tracemalloc.stop()
    early_boards, early_peak = first.earlier
    bytes_a_board = (first.peak - early_peak) / (first.traced - early_boards) * first.grows
    return first.peak + round(bytes_a_board * max(boards - first.traced, 0)), True
