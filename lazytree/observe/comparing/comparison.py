"""Several pipelines search one position at each depth, and each is measured or refused."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import product
from random import Random
from typing import Any

from attrs import frozen

from lazytree.counts import Counts
from lazytree.game import State
from lazytree.observe.comparing.lineups import Pipeline
from lazytree.observe.comparing.measuring import measure
from lazytree.observe.comparing.memory import peak_memory
from lazytree.observe.comparing.size import deepest_within, estimate_size
from lazytree.observe.counting import Counting
from lazytree.search.cache import TABLE_SIZE
from lazytree.search.deepening import DEEPEST
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.steps import run

PATIENCE = 50_000_000
"""Lazy minimax never fills the memory, but past this many boards it takes too long to wait for."""


@frozen
class Measured:
    """What one pipeline found at one depth, and at what cost."""

    pipeline: Pipeline
    depth: int
    result: Result
    counts: Counting
    seconds: float
    peak_bytes: int | None
    peak_is_estimate: bool


@frozen
class Refused:
    """A pipeline that was not run at one depth, and why."""

    pipeline: Pipeline
    depth: int
    reason: str


Row = Measured | Refused


@frozen
class Comparison:
    """One position and one evaluator, for every pipeline to be run on."""

    state: State
    evaluate: Evaluator
    limit: int
    patient: bool  # whether to run a pipeline that is likely never to finish
    activity: Callable[[str], AbstractContextManager[object]]  # a scope that shows progress
    traces_memory: bool = True

    def rows(self, pipelines: Sequence[Pipeline], depths: Sequence[int]) -> Iterator[Row]:
        """Each pipeline at each depth, as it finishes. The last, the quickest, runs first."""
        sized = max(depths) if any(pipeline.eager for pipeline in pipelines) else 0
        with self.activity("sizing the tree"):
            deepest_eager = deepest_within(self.state, sized, self.limit)
        for depth, pipeline in product(depths, reversed(pipelines)):
            reason = self._objection(pipeline, depth, deepest_eager)
            yield Refused(pipeline, depth, reason) if reason else self._measure(pipeline, depth)

    def _objection(self, pipeline: Pipeline, depth: int, deepest_eager: int) -> str | None:
        if pipeline.eager:
            too_large = depth > deepest_eager
            return f"the tree passes the limit of {self.limit:,} boards" if too_large else None
        if self.patient:
            return None
        if pipeline.has_table and depth > DEEPEST:
            return f"its layers are sure of only {DEEPEST} plies"
        if pipeline.is_slow and estimate_size(self.state, depth, Random(0)) > PATIENCE:
            return f"an estimate passes {PATIENCE:,} boards"
        return None

    def _measure(self, pipeline: Pipeline, depth: int) -> Measured:
        def steps() -> Sequence[Any]:
            return pipeline.steps(self.evaluate, depth, self.limit)

        with self.activity(f"{pipeline.name}, depth {depth}"):
            result, counts, seconds = measure(self.state, steps())
        if pipeline.has_its_own_depth:
            depth = result.depth or counts.depth or depth
        if not self.traces_memory or counts.built is None:  # then tracing could not be cut short
            return Measured(pipeline, depth, result, counts, seconds, None, False)
        # A second run, since tracing memory would spoil the time.
        peak, traced = peak_memory(lambda: run(self.state, steps()))
        peak = peak * max(traced, _boards_until_peak(pipeline, counts.counts())) // traced
        return Measured(pipeline, depth, result, counts, seconds, peak, traced < counts.built)


def _boards_until_peak(pipeline: Pipeline, counts: Counts) -> int:
    """For how many boards the pipeline's memory goes on growing."""
    entries = counts.visited - counts.evaluated
    if pipeline.has_table and entries > TABLE_SIZE:
        return counts.built * TABLE_SIZE // entries
    return counts.built if pipeline.eager or pipeline.has_table else 0
