"""Several pipelines search one position at each depth, and each is measured or refused."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, partial
from itertools import product
from random import Random
from typing import Any

from attrs import frozen
from more_itertools import nth, seekable

from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.observe.comparing.intervals import Estimate
from lazytree.observe.comparing.lineups import Pipeline
from lazytree.observe.comparing.measuring import count_by_ply, measure, time_alone
from lazytree.observe.comparing.memory import peak_memory
from lazytree.observe.comparing.size import Census, census, estimate_size
from lazytree.observe.comparing.summary import BY_PLY, THEORY, Row
from lazytree.observe.comparing.theory import effective_branching, theory
from lazytree.search.cache import TABLE_SIZE
from lazytree.search.deepening import DEEPEST
from lazytree.search.scoring import Evaluator
from lazytree.steps import run
from lazytree.wording import plain_number

FIELDS = [
    "pipeline", "depth", "value", "move", "built", "visited", "evaluated",
    "saving", "seconds", "peak_bytes", "peak_is_estimate", "refused",
    "game", "position", "opening", "evaluator", "gain",
    "trial", "seed", "whole", "whole_low", "whole_high", "whole_is_estimate", "would_build",
]  # fmt: skip
PLY_FIELDS = ["pipeline", "depth", "ply", *BY_PLY, "first_move_share", "refused"]

CHEAP = 20_000
"""A tree of this size is counted for the saving alone. A larger one is estimated."""

TRACING_SHARE, LEAST_TRACING = 0.25, 0.02
"""Memory is traced for this share of the time that a row has taken, and at least these seconds."""

Activity = Callable[..., AbstractContextManager[object]]
"""`activity(name, quietly=False)` is a scope that shows progress, and `quietly` costs nothing."""


def unshown(name: str, quietly: bool = False) -> AbstractContextManager[object]:
    return nullcontext()


@frozen(kw_only=True)
class Comparison:
    """All that is the same from one position to the next."""

    pipelines: Sequence[Pipeline]
    evaluate: Evaluator
    depths: Sequence[int]
    limit: int
    walked_plies: int  # for the estimate of a tree that is too large to count
    patient: bool  # whether to run a pipeline that is likely never to finish
    gains: bool  # whether each pipeline is a step from the one before
    ladder: bool  # whether the saving is over the first pipeline, and not the whole tree
    timed: bool
    memory: bool
    by_ply: bool
    theory: bool

    def rows(self, state: State, seed: str, activity: Activity = unshown) -> Iterator[Row]:
        """Each pipeline at each depth, as it finishes."""
        is_eager = any(each.eager for each in self.pipelines)
        whole = _Whole(state, self.limit if is_eager else CHEAP, self.walked_plies, seed, activity)
        earlier: list[Row] = []
        for depth, pipeline in product(self.depths, self.pipelines):
            if pipeline is self.pipelines[0]:
                earlier = []
            if pipeline.has_its_own_depth and depth != self.depths[0]:
                continue
            row: Row = {"pipeline": pipeline.name, "depth": depth}
            row["refused"] = self._objection(pipeline, depth, whole)
            steps = partial(pipeline.steps, self.evaluate, depth, self.limit)
            doing = partial(activity, f"{pipeline.name}, depth {depth}")
            if self.by_ply:
                with doing():
                    plies = [{}] if row["refused"] else count_by_ply(state, steps())
                row = dict.fromkeys(PLY_FIELDS) | row
                own = {} if pipeline.has_its_own_depth else {"depth": depth}
                yield from (row | each | own for each in plies)
                continue
            row = {name: None for name in FIELDS if name != "gain" or self.gains} | row
            if not row["refused"]:
                row |= self._measured(state, pipeline, steps, doing, partial(whole.counted, depth))
            earlier.append(row := row | self._ratios(row, pipeline, earlier, whole))
            yield row | (_theory(whole, row["depth"]) if self.theory else {})

    def _objection(self, pipeline: Pipeline, depth: int, whole: "_Whole") -> str | None:
        if pipeline.eager:
            is_too_large = whole.within_the_limit(depth) is None
            return f"the tree passes the limit of {self.limit:,} boards" if is_too_large else None
        if self.patient:
            return None
        if pipeline.has_table and depth > DEEPEST:
            return f"its layers are sure of only {DEEPEST} plies"
        if pipeline.patience and whole.size(depth).value > pipeline.patience:
            return f"an estimate passes {pipeline.patience:,} boards"
        return None

    def _measured(
        self,
        state: State,
        pipeline: Pipeline,
        steps: Callable[[], Sequence[Any]],
        doing: Activity,
        whole: Callable[[], Census],
    ) -> Row:
        """One run counts, one is timed, and the start of one is traced, so none spoils another."""
        row: Row = {}
        spent = 0.0
        if self.timed and pipeline.is_minimax:  # it takes every node, so the tree has its counts
            row["built"], row["evaluated"] = whole()
            row["visited"] = row["built"]
        else:
            with doing():
                result, work, spent = measure(state, steps())
            row = {"built": work.built, "visited": work.visited, "evaluated": work.evaluated}
            if pipeline.has_its_own_depth and (depth := result.depth or work.depth):
                row["depth"] = depth
        if self.timed:
            with doing(quietly=True):
                again, seconds = time_alone(state, steps())
            result = again if pipeline.is_minimax else result
            row["seconds"], spent = round(seconds, 6), spent + seconds
        if self.memory and row["built"]:  # if no board is seen, tracing could not be cut short
            row["peak_bytes"], row["peak_is_estimate"] = peak_memory(
                lambda: run(state, steps()),
                max(LEAST_TRACING, TRACING_SHARE * spent),
                _boards_until_peak(pipeline, row),
                must_grow=pipeline.eager or pipeline.has_table,
            )
        move = str(result.move) if result.line else None
        return row | {"value": plain_number(result.value), "move": move}

    def _ratios(self, row: Row, pipeline: Pipeline, earlier: list[Row], whole: "_Whole") -> Row:
        found: Row = {}
        if self.ladder:
            baseline = [*earlier, row][0]["built"]
        else:
            if any(self._counts_the_whole(each, row["depth"], whole) for each in self.pipelines):
                whole.counted(row["depth"])
            baseline, low, high = whole.size(row["depth"])
            found = {"whole": baseline, "whole_low": low, "whole_high": high}
            found["whole_is_estimate"] = low is not None
            if row["refused"] and pipeline.builds_everything:
                found["would_build"] = baseline
        built = row["built"]
        if self.gains and earlier:
            found["gain"] = _over(earlier[-1]["built"] or earlier[-1]["would_build"], built)
        return found | {"saving": _over(baseline, built)}

    def _counts_the_whole(self, pipeline: Pipeline, depth: int, whole: "_Whole") -> bool:
        """Beside a row that builds the whole tree, counting it costs little."""
        is_run = pipeline.builds_everything and depth in self.depths
        return is_run and not self._objection(pipeline, depth, whole)


class _Whole:
    """The size of one position's whole tree at each depth: counted if it can be, or estimated."""

    def __init__(
        self, state: State, limit: int, walked_plies: int, seed: str, activity: Activity
    ) -> None:
        self._state, self._sizing = state, partial(activity, "sizing the tree")
        self._small = seekable(census(state, limit))
        self._counted: dict[int, Census] = {}

        @cache
        def estimated(depth: int) -> Estimate:
            trials = max(30, walked_plies // (depth or 1))
            return estimate_size(state, depth, Random(f"{seed} depth {depth}"), trials)

        self._estimated = estimated

    def within_the_limit(self, depth: int) -> Census | None:
        with self._sizing(quietly=True):
            self._small.seek(depth)
            return next(self._small, None)

    def counted(self, depth: int) -> Census:
        if depth not in self._counted:
            with self._sizing():
                found = self.within_the_limit(depth) or nth(census(self._state), depth)
            self._counted[depth] = found or Census(1, 1)
        return self._counted[depth]

    def size(self, depth: int) -> Estimate:
        """An exact size has no interval."""
        exact = self._counted.get(depth) or self.within_the_limit(depth)
        return Estimate(exact.nodes) if exact else self._estimated(depth)


def _theory(whole: _Whole, depth: int) -> Row:
    """Of the uniform tree that has as many nodes. It is None where there is none."""
    b = effective_branching(whole.size(depth).value, depth) or 1.0
    with suppress(LazytreeError):
        leaves = theory(int(b) if b.is_integer() else b, depth)
        return {f"theory_{order}": each for order, each in leaves.items()}
    return dict.fromkeys(THEORY)


def _over(theirs: float | None, ours: int | None) -> float | None:
    return round(theirs / ours, 2) if theirs and ours else None


def _boards_until_peak(pipeline: Pipeline, row: Row) -> int:
    """For how many boards the pipeline's memory can go on growing."""
    entries = row["visited"] - row["evaluated"] if pipeline.has_table else 0
    return int(row["built"] * TABLE_SIZE // max(entries, TABLE_SIZE))
