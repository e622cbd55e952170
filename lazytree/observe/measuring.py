"""Measuring the work of any pipeline: its boards, its cuts, its time and its memory."""

import gc
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from time import perf_counter
from typing import TypeVar

from attrs import Factory, define
from more_itertools import ilen

from lazytree.copying import Copy
from lazytree.errors import LimitError, PipelineError
from lazytree.game import GameTree
from lazytree.observe.summary import Row
from lazytree.parts import Part
from lazytree.pictures.tables import comparison_html
from lazytree.search.layers import layers_of
from lazytree.search.result import Result
from lazytree.steps import Pipeline, run
from lazytree.tracing.counting import Counting, Follower, run_followed, wrapped
from lazytree.tracing.reporting import MovesOf, move_lister
from lazytree.tree import Tree, no_children
from lazytree.watching import Observer, watching, with_side_effects

T = TypeVar("T")


def compare(
    start: object, pipelines: Mapping[str, Pipeline], *, timed: bool = False, by_ply: bool = False
) -> list[Row]:
    """Run each pipeline on `start`, and give a row for each, ready for `pandas.DataFrame`.

    A pipeline is any function from `start` to a `Result`, or a list of steps. A copy of it runs,
    so that no row learns from another. A count that cannot be known is None. If it is `timed`, its
    seconds are from a second run, with no counting in it. `by_ply` gives a row for each ply.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import alphabeta, game_tree, prune, tuned
    >>> plain = [game_tree, prune(6), alphabeta(weighted_discs)]
    >>> rows = compare(Board(), {"plain": plain, "tuned": tuned(weighted_discs, depth=6)})
    >>> [(row["pipeline"], row["value"], row["built"]) for row in rows]
    [('plain', -2, 1458), ('tuned', -2, 862)]
    """
    if not isinstance(pipelines, Mapping):
        raise PipelineError('name the pipelines: compare(start, {"mine": [game_tree, ...]})')
    rows: list[Row] = [] if by_ply else _Table()
    for name, pipeline in pipelines.items():
        try:
            own = count_by_ply(start, pipeline) if by_ply else [_row(start, pipeline, timed)]
        except LimitError as error:
            raise type(error)(f"{name}: {error}") from None
        rows += ({"pipeline": name} | row for row in own)
    return rows


class _Table(list[Row]):
    """A list that a notebook shows as a table."""

    _repr_html_ = comparison_html


def measure(start: object, pipeline: Pipeline) -> tuple[Result, Counting, float]:
    """What a copy of the pipeline finds, its counts, and its seconds."""
    with watching(Copy(pipeline)) as copy, watching(Counting()) as work:
        began = perf_counter()
        result = run_followed(start, copy.pipeline)
        seconds = perf_counter() - began
    if not isinstance(result, Result):
        raise PipelineError(
            f"a pipeline must end in a Result, not a {type(result).__name__}: "
            "end it with a search, or with deepen and last"
        )
    return result, work, seconds


def time_alone(start: object, pipeline: Pipeline) -> tuple[Result, float]:
    """What a copy of the pipeline finds, and its seconds with nothing counted."""
    gc.collect()  # or it would pay for the garbage of the run before
    with watching(Copy(pipeline)) as copy:
        began = perf_counter()
        return run(start, copy.pipeline), perf_counter() - began


def count_by_ply(start: object, pipeline: Pipeline) -> list[Row]:
    """A row for each ply. A cut is counted at the node that has children left unsearched."""
    with watching(_CutCounter()) as cutting:
        result, work, _ = measure(start, pipeline)
    counts = work.counts()
    cuts = sum((each.cuts for each in cutting.tallies), Counter[int]())
    first_move_cuts = sum((each.first_move_cuts for each in cutting.tallies), Counter[int]())
    depth = _depth(result, work)
    tallies = {
        "built": (work.built, counts.built_by_ply),
        "visited": (work.visited, counts.visited_by_ply),
        "evaluated": (work.evaluated, counts.evaluated_by_ply),
        "cuts": (work.evaluated, cuts),  # both need to know which nodes were searched
        "first_move_cuts": (work.evaluated, first_move_cuts),
    }

    def row(ply: int) -> Row:
        found = {
            name: each[ply] if is_known else None for name, (is_known, each) in tallies.items()
        }
        share = first_move_cuts[ply] / cuts[ply] if found["cuts"] else None
        return {"depth": depth, "ply": ply, **found, "first_move_share": share}

    return [*map(row, range(1 + max([0, *counts.built_by_ply, *counts.visited_by_ply])))]


def _row(start: object, pipeline: Pipeline, timed: bool) -> Row:
    result, work, seconds = measure(start, pipeline)
    return {
        "depth": _depth(result, work),
        "value": result.value,
        "move": str(result.move) if result.line else None,
        "built": work.built,
        "visited": work.visited,
        "evaluated": work.evaluated,
        "seconds": time_alone(start, pipeline)[1] if timed else seconds,
    }


def _depth(result: Result, work: Counting) -> int | None:
    depths = result.depth, work.depth, max(work.counts().visited_by_ply, default=None)
    return next((depth for depth in depths if depth is not None), None)


# Cuts


class _CutCounter(Follower):
    """An observer of the nodes that a search leaves with some of their children unsearched."""

    def __init__(self) -> None:
        self.tallies: list[_CutTally] = []

    def following(self, search: Part, tree: GameTree) -> tuple[Part, GameTree]:
        if layers_of(search) is None:
            return search, self.following_undeclared(tree)
        self.tallies.append(tally := _CutTally(move_lister(tree), is_our_loop=True))
        root_ply = tree.value.ply
        return search, wrapped(tree, lambda each: tally.watched(each, each.value.ply - root_ply))

    def following_undeclared(self, tree: Tree[T]) -> Tree[T]:
        self.tallies.append(tally := _CutTally(move_lister(tree), is_our_loop=False))
        return tally.watched(tree, 0)

    def retract(self) -> None:
        self.tallies.pop()


@define(eq=False)
class _CutTally:
    """The cuts of one search, by ply.

    Alpha-beta's loop searches each child that it takes. Other code may list all the children
    first, so there a child counts as searched once it is asked for its own children.
    """

    moves_of: MovesOf
    is_our_loop: bool
    cuts: Counter[int] = Factory(Counter)
    first_move_cuts: Counter[int] = Factory(Counter)

    def watched(
        self, tree: Tree[T], ply: int, on_opening: Callable[[], None] | None = None
    ) -> Tree[T]:
        searched: set[int] = set()
        width = cache(lambda: ilen(self.moves_of(tree)))

        def tally(sign: int) -> None:
            if 0 < len(searched) < width():
                self.cuts[ply] += sign
                self.first_move_cuts[ply] += sign * (len(searched) == 1)

        def note(number: int) -> None:
            """We cannot see a search stop, so each child counts as the last until another comes."""
            tally(-1)
            searched.add(number)
            tally(+1)

        def children() -> Iterator[Tree[T]]:
            if on_opening:
                on_opening()
            for number, child in enumerate(tree.children()):
                if not self.is_our_loop:
                    yield self.watched(child, ply + 1, partial(note, number))
                    continue
                note(number)
                yield child if child.children is no_children else self.watched(child, ply + 1)

        return with_side_effects(tree, children)


# Peak memory

_FEWEST_BOARDS, _MOST_BOARDS = 128, 20_000
"""Tracing memory slows a search up to tenfold, so between these it stops when its time is up."""

_CONVINCING = 4000
"""Memory that is still growing after this many boards holds a tree or a table, not just a path."""


class _EnoughError(Exception):
    pass


class _MemorySampler(Observer):
    """Samples the peak memory at each board, and stops the search once it has seen enough."""

    def __init__(self, seconds: float, must_grow: bool) -> None:
        self._deadline, self._must_grow = perf_counter() + seconds, must_grow
        self.traced = self.peak = 0
        self.earlier = self.latest = 0, 0  # the boards and the peak, at the last two powers of two

    @property
    def grows(self) -> bool:
        return self._must_grow or self.peak > 1.4 * self.earlier[1]

    def on_board(self, node: object) -> None:
        self.peak = tracemalloc.get_traced_memory()[1]  # not afterwards: a traceback takes more
        if self.traced >= _FEWEST_BOARDS and perf_counter() > self._deadline:
            if self._must_grow or not self.grows or self.traced >= _CONVINCING:
                raise _EnoughError
        elif self.traced >= _MOST_BOARDS:
            raise _EnoughError
        self.traced += 1
        if self.traced.bit_count() == 1:
            self.earlier, self.latest = self.latest, (self.traced, self.peak)


def peak_memory(
    run: Callable[[], object], seconds: float, boards: int, must_grow: bool = False
) -> tuple[int, bool]:
    """The most bytes that `run` holds at once, and whether that is an estimate.

    If tracing stops while the memory is still growing, the growth is extrapolated to `boards`.
    """
    gc.collect()  # also empties the free lists, whose reuse tracing cannot see
    tracemalloc.start()
    try:
        with suppress(_EnoughError), watching(first := _MemorySampler(seconds, must_grow)):
            run()
            return tracemalloc.get_traced_memory()[1], False
    finally:
        tracemalloc.stop()
    early_boards, early_peak = first.earlier
    bytes_a_board = (first.peak - early_peak) / (first.traced - early_boards) * first.grows
    return first.peak + round(bytes_a_board * max(boards - first.traced, 0)), True
