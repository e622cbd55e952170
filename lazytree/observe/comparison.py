"""The pipelines that `lazytree compare` runs, and the table of their work on one position."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from math import exp, log
from time import perf_counter
from typing import Any

from attrs import frozen
from toolz import dissoc, last

from lazytree.errors import LimitError
from lazytree.game import GameTree, State, game_tree
from lazytree.keeping import force, force_children
from lazytree.observe.measuring import count_by_ply, measure, peak_memory, time_alone
from lazytree.observe.size import WholeTree, theory
from lazytree.observe.summary import BY_PLY, THEORY, Row
from lazytree.ordering import ByKey, History, Killers, TableMoves, update_hints
from lazytree.orders import Hint
from lazytree.presets import tuned
from lazytree.protocols import Bounds
from lazytree.search.alphabeta import alphabeta
from lazytree.search.cache import TABLE_SIZE
from lazytree.search.deepening import DEEPEST, deepen
from lazytree.search.expectimax import expectimax
from lazytree.search.layers import Layer
from lazytree.search.minimax import minimax
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.search.star import star1, star2
from lazytree.search.table import transposition_table
from lazytree.stages import prune
from lazytree.steps import run
from lazytree.wording import plain_number

Steps = Sequence[Callable[[Any], Any]]
_Search = Callable[[Evaluator], Callable[[GameTree], Result]]


@frozen
class Pipeline:
    """A named pipeline. `steps(evaluate, depth, limit)` makes it afresh for each run."""

    name: str
    steps: Callable[[Evaluator, int, int], Steps]
    eager: bool = False
    builds_everything: bool = False
    is_minimax: bool = False
    has_table: bool = False
    largest_tree: int | None = None  # on a larger one it is too slow to run unless it is named
    is_usual: bool = True  # it runs without being named
    has_its_own_depth: bool = False  # it ignores the one that it is given


def _eager(search: _Search, evaluate: Evaluator, depth: int, limit: int) -> Steps:
    return game_tree, prune(depth), force(limit=limit), search(evaluate)


def _lazy(search: _Search, evaluate: Evaluator, depth: int, limit: int) -> Steps:
    return game_tree, prune(depth), search(evaluate)


def _half_lazy(search: _Search, evaluate: Evaluator, depth: int, limit: int) -> Steps:
    return game_tree, prune(depth), force_children, search(evaluate)


def _tuned(evaluate: Evaluator, depth: int, limit: int) -> Steps:
    return [tuned(evaluate, depth=depth)]


def _partly_tuned(parts: Collection[str], evaluate: Evaluator, depth: int, limit: int) -> Steps:
    orders = {
        "history": History(),
        "killers": Killers(),
        "priority": ByKey(),
        "table-moves": TableMoves(),
    }
    order = [each for name, each in orders.items() if name in parts]
    hints = [each for each in order if isinstance(each, Hint)]
    table = [transposition_table()] if "table" in parts else []
    search = alphabeta(evaluate, [update_hints(*hints), *table])
    if "deepening" in parts:
        return game_tree(order=order), deepen(search, depth, step=2), list, last
    return game_tree(order=order), prune(depth), search


PLAIN = Pipeline("lazy-alphabeta", partial(_lazy, alphabeta))
TUNED = Pipeline("tuned", _tuned, has_table=True)

_whole = partial(Pipeline, builds_everything=True)

PIPELINES = (
    _whole("eager-minimax", partial(_eager, minimax), eager=True, is_minimax=True),
    _whole("eager-alphabeta", partial(_eager, alphabeta), eager=True),
    Pipeline("half-lazy-alphabeta", partial(_half_lazy, alphabeta), is_usual=False),
    _whole("lazy-minimax", partial(_lazy, minimax), is_minimax=True, largest_tree=5_000_000),
    PLAIN,
    TUNED,
)

DELAYS = "eager", "half-lazy", "lazy"
"""Each of these delays one more part of building the tree than the one before."""


def with_chance(bounds: Bounds | None) -> tuple[Pipeline, ...]:
    """The pipelines for a game with dice. Star1 and Star2 need the bounds of its values."""

    def starred(star: Callable[..., Layer], evaluate: Evaluator, depth: int, limit: int) -> Steps:
        return game_tree, prune(depth), expectimax(evaluate, [star(*bounds or ())])

    slow = partial(Pipeline, largest_tree=50_000_000)
    return (
        _whole("eager-expectimax", partial(_eager, expectimax), eager=True),
        slow("half-lazy-expectimax", partial(_half_lazy, expectimax), is_usual=False),
        slow("lazy-expectimax", partial(_lazy, expectimax)),
        *(slow(star.__name__, partial(starred, star)) for star in (star1, star2) if bounds),
    )


NAMES = [each.name for each in (*PIPELINES, *with_chance((0, 0)))]

_PARTS = ("history", "killers", "priority", "table", "deepening", "table-moves")

LADDER = (
    PLAIN,
    *(
        Pipeline(name, partial(_partly_tuned, _PARTS[:n]), has_table="table" in _PARTS[:n])
        for n, name in enumerate(_PARTS, start=1)
    ),
    TUNED,  # which adds `pvs`
)
"""From plain alpha-beta to `tuned`, adding one enhancement at a time."""

# Running them


_FIELDS = [
    "pipeline", "depth", "value", "move", "built", "visited", "evaluated",
    "saving", "seconds", "peak_bytes", "peak_is_estimate", "refused",
    "game", "position", "opening", "evaluator", "gain",
    "trial", "seed", "whole", "whole_low", "whole_high", "whole_is_estimate", "would_build",
    "has_its_own_depth",
]  # fmt: skip
_PLY_FIELDS = ["pipeline", "depth", "ply", *BY_PLY, "first_move_share", "refused"]

_CHEAP = 20_000
"""With no eager pipeline, a tree of up to this size is counted, and a larger one is estimated."""

TRACING_SHARE, LEAST_TRACING = 0.1, 0.015
"""Memory is traced for this share of the time that a row has taken, and at least these seconds."""

Activity = Callable[..., AbstractContextManager[object]]
"""`activity(name, quietly=False)` shows progress. With `quietly`, it does not slow the search."""


def no_progress(name: str, quietly: bool = False) -> AbstractContextManager[object]:
    return nullcontext()


@frozen(kw_only=True)
class Comparison:
    """The settings of a comparison, which are the same for every position."""

    pipelines: Sequence[Pipeline]
    evaluate: Evaluator
    depths: Sequence[int]
    limit: int
    walked_plies: int  # for the estimate of a tree that is too large to count
    runs_slow_pipelines: bool  # whether to run a pipeline that is likely never to finish
    gains: bool  # whether each pipeline is a step from the one before
    ladder: bool  # whether the saving is over the first pipeline, and not the whole tree
    timed: bool
    memory: bool
    by_ply: bool
    theory: bool

    def rows(self, state: State, seed: str, activity: Activity = no_progress) -> Iterator[Row]:
        """Each pipeline at each depth, as it finishes."""
        limit = self.limit if any(each.eager for each in self.pipelines) else _CHEAP
        whole = WholeTree(state, limit, max(self.depths), self.walked_plies, seed)
        for depth in self.depths:
            with activity("sizing the tree"):
                refusals = {each: self._refusal(each, depth, whole) for each in self.pipelines}
                is_built = any(each.builds_everything and not why for each, why in refusals.items())
                if is_built and not self.by_ply:  # rows by ply do not show the tree's size
                    whole.counted(depth)  # counting costs little beside building it
            above: list[Row] = []
            for pipeline, refusal in refusals.items():
                if pipeline.has_its_own_depth and depth != self.depths[0]:
                    continue
                row = {"pipeline": pipeline.name, "depth": depth, "refused": refusal}
                row["has_its_own_depth"] = pipeline.has_its_own_depth
                steps = partial(pipeline.steps, self.evaluate, depth, self.limit)
                progress = partial(activity, f"{pipeline.name}, depth {depth}")
                task = _Run(state, pipeline, steps, progress)
                if self.by_ply:
                    plies = [{}] if refusal else task.by_ply()
                    yield from (dict.fromkeys(_PLY_FIELDS) | row | each for each in plies)
                    continue
                if not refusal:
                    row |= task.measured(self.timed, self.memory, partial(whole.counted, depth))
                above.append(self._completed(row, pipeline, above, whole))
                yield above[-1]

    def _refusal(self, pipeline: Pipeline, depth: int, whole: WholeTree) -> str | None:
        if pipeline.eager:
            is_too_large = whole.if_small(depth) is None
            return f"the tree passes the limit of {self.limit:,} boards" if is_too_large else None
        if self.runs_slow_pipelines:
            return None
        if pipeline.has_table and depth > DEEPEST:
            return f"its layers are sure of only {DEEPEST} plies"
        if pipeline.largest_tree and whole.nodes(depth).value > pipeline.largest_tree:
            return f"an estimate passes {pipeline.largest_tree:,} boards"
        return None

    def _completed(self, row: Row, pipeline: Pipeline, above: list[Row], whole: WholeTree) -> Row:
        """Compare the row with the whole tree, with the rows `above` it, and with the theory."""
        row = {name: None for name in _FIELDS if name != "gain" or self.gains} | row
        if not self.ladder:
            row["whole"], row["whole_low"], row["whole_high"] = whole.nodes(row["depth"])
            row["whole_is_estimate"] = row["whole_low"] is not None
        if row["refused"] and pipeline.builds_everything:
            row["would_build"] = row["whole"]
        if self.gains and above:
            row["gain"] = _ratio(above[-1]["built"] or above[-1]["would_build"], row["built"])
        row["saving"] = _ratio(row["whole"] or [*above, row][0]["built"], row["built"])
        return row | _theory(whole, row["depth"]) if self.theory else row


@frozen
class _Run:
    """One pipeline on one position. Its `steps` are made anew each time."""

    state: State
    pipeline: Pipeline
    steps: Callable[[], Steps]
    activity: Activity

    def by_ply(self) -> list[Row]:
        with self.activity():
            rows = count_by_ply(self.state, self.steps())
        return rows if self.pipeline.has_its_own_depth else [dissoc(row, "depth") for row in rows]

    def measured(self, timed: bool, memory: bool, whole: Callable[[], tuple[int, int]]) -> Row:
        """Counts, time and memory each have a run of their own, so that none distorts another."""
        began = perf_counter()
        if timed and self.pipeline.is_minimax:  # it takes every node, so the tree has its counts
            nodes, leaves = whole()
            row = self._timed() | {"built": nodes, "visited": nodes, "evaluated": leaves}
        else:
            row = self._counted()
            row |= {"seconds": self._timed()["seconds"]} if timed else {}
        if memory and row["built"]:  # if no board is seen, tracing could not be cut short
            row |= self._traced(row, max(LEAST_TRACING, TRACING_SHARE * (perf_counter() - began)))
        return row

    def _counted(self) -> Row:
        with self.activity():
            result, work, _ = measure(self.state, self.steps())
        row = {"built": work.built, "visited": work.visited, "evaluated": work.evaluated}
        if self.pipeline.has_its_own_depth and (depth := result.depth or work.depth):
            row["depth"] = depth
        return _found(result) | row

    def _timed(self) -> Row:
        with self.activity(quietly=True):
            result, seconds = time_alone(self.state, self.steps())
        return _found(result) | {"seconds": round(seconds, 6)}

    def _traced(self, counts: Row, seconds: float) -> Row:
        """The peak memory, allowing for a table that stops growing once it is full."""
        has_table = self.pipeline.has_table
        entries = counts["visited"] - counts["evaluated"] if has_table else 0
        boards = counts["built"] * TABLE_SIZE // max(entries, TABLE_SIZE)
        peak, is_estimate = peak_memory(
            lambda: run(self.state, self.steps()), seconds, boards, self.pipeline.eager or has_table
        )
        return {"peak_bytes": peak, "peak_is_estimate": is_estimate}


def _found(result: Result) -> Row:
    return {"value": plain_number(result.value), "move": str(result.move) if result.line else None}


def _theory(whole: WholeTree, depth: int) -> Row:
    """The theory for a uniform tree of the same depth and with as many leaves."""
    while depth and whole.nodes(depth) == whole.nodes(depth - 1):  # every line has ended
        depth -= 1
    leaves = whole.leaves(depth)
    b = exp(log(leaves) / depth) if depth else 1
    with suppress(LimitError):
        found = theory(round(b) if round(b) ** depth == leaves else b, depth) | {"worst": leaves}
        return {f"theory_{order}": each for order, each in found.items()}
    return dict.fromkeys(THEORY)


def _ratio(theirs: float | None, ours: int | None) -> float | None:
    return round(theirs / ours, 2) if theirs and ours else None
