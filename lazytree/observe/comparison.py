"""Eager against lazy: four pipelines search one position, and each is measured."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from random import Random
from time import perf_counter
from typing import Any

from attrs import frozen

from lazytree.game import Node, State, game_tree
from lazytree.keeping import force
from lazytree.observe.counts import Counts, count_built, count_visited
from lazytree.observe.memory import peak_memory
from lazytree.observe.size import Watch, deepest_within, estimate_size
from lazytree.piping import pipe
from lazytree.search.alphabeta import alphabeta
from lazytree.search.minimax import minimax
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.tree import Tree

PATIENCE = 50_000_000
"""Lazy minimax never fills the memory, but past this many boards it takes too long to wait for."""


@frozen
class Pipeline:
    """`prune`, then `force` if it is eager, then a search."""

    name: str
    eager: bool
    search: Callable[[Evaluator], Callable[[Tree[Node[Any]]], Result]]

    @property
    def builds_everything(self) -> bool:
        return self.eager or self.search is minimax


PIPELINES = (
    Pipeline("eager-minimax", eager=True, search=minimax),
    Pipeline("eager-alphabeta", eager=True, search=alphabeta),
    Pipeline("lazy-minimax", eager=False, search=minimax),
    Pipeline("lazy-alphabeta", eager=False, search=alphabeta),
)


@frozen
class Measured:
    """What one pipeline found at one depth, and at what cost."""

    pipeline: Pipeline
    depth: int
    result: Result
    counts: Counts
    seconds: float
    peak_bytes: int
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
    patient: bool  # whether to run lazy minimax however long it takes
    watch: Callable[[str], Watch]

    def rows(self, pipelines: Sequence[Pipeline], depths: Sequence[int]) -> Iterator[Row]:
        """Each pipeline at each depth, as it finishes. The laziest, so the quickest, runs first."""
        sized = max(depths) if any(pipeline.eager for pipeline in pipelines) else 0
        deepest_eager = deepest_within(self.state, sized, self.limit, self.watch("sizing the tree"))
        for depth, pipeline in product(depths, reversed(pipelines)):
            if pipeline.eager and depth > deepest_eager:
                yield Refused(
                    pipeline, depth, f"the tree passes the limit of {self.limit:,} boards"
                )
            elif not pipeline.eager and pipeline.builds_everything and self._too_slow(depth):
                yield Refused(pipeline, depth, f"an estimate passes {PATIENCE:,} boards")
            else:
                yield self._measure(pipeline, depth)

    def _measure(self, pipeline: Pipeline, depth: int) -> Measured:
        def run(watch: Watch, counts: Counts) -> Result:
            tree = pipe(self.state, game_tree, count_built(counts), watch, prune(depth))
            if pipeline.eager:
                tree = force(tree, limit=self.limit)
            return pipe(tree, count_visited(counts), pipeline.search(self.evaluate))

        counts, watch = Counts(), self.watch(f"{pipeline.name}, depth {depth}")
        start = perf_counter()
        result = run(watch, counts)
        seconds = perf_counter() - start

        # A second run, since tracing memory would spoil the time.
        peak, traced = peak_memory(lambda cut_short: run(cut_short, Counts()))
        if pipeline.eager:
            peak = peak * counts.built // traced
        return Measured(pipeline, depth, result, counts, seconds, peak, traced < counts.built)

    def _too_slow(self, depth: int) -> bool:
        return not self.patient and estimate_size(self.state, depth, Random(0)) > PATIENCE
