"""Buro's ProbCut, in which a fitted line predicts a deep search's value from a shallow one's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain
from math import inf, sqrt
from numbers import Real
from statistics import linear_regression, stdev
from typing import Any, NamedTuple

from attrs import field, frozen

from lazytree.errors import LazytreeError, PipelineError, require_count, require_margin
from lazytree.game import GameTree, S, State, awaits_a_player
from lazytree.parts import Fact, Part, as_written
from lazytree.search.layers import Search, Step, layer, shorten
from lazytree.search.result import Found, Result
from lazytree.search.scoring import Score
from lazytree.search.selective import likely_bound
from lazytree.steps import Pipeline, run


@layer(Fact.GUESSES, Fact.SKIPS_LEAVES)
def probcut(step: Step, model: CutModel, threshold: float = 1.5) -> Step:
    """Cut off if a shallow search predicts a value `threshold` deviations outside the window.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import alphabeta, game_tree, pipe, prune
    >>> model = CutModel([Fit(stage=0, shallow=1, deep=3, slope=1, offset=0, deviation=1.5)])
    >>> pipe(Board(), game_tree, prune(4), alphabeta(weighted_discs, probcut(model))).value
    -2
    """
    if not isinstance(model, CutModel):
        raise PipelineError(f"probcut needs what fit_probcut gives, not {as_written(model)}")
    require_margin("threshold", threshold)
    fits_at, stage = cache(model.at), model.stage

    def predicting(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        node = tree.value
        for fit in fits_at(stage(node.state), node.depth_left or 0):
            shallow, margin = shorten(tree, fit.deep - fit.shallow), threshold * fit.deviation
            offset = fit.offset * node.state.turn.sign
            if bound := likely_bound(search, shallow, alpha, beta, margin, fit.slope, offset):
                return bound, (node,)
        return step(search, tree, alpha, beta)

    return step if threshold == inf else predicting


class Fit(NamedTuple):
    """For the mover, the value at depth `deep` is about `slope * value at shallow + offset`.

    `deviation` is the standard deviation of the error, in positions of this `stage` of the game.
    """

    stage: Hashable
    shallow: int
    deep: int
    slope: float
    offset: float
    deviation: float


def one_stage(state: object) -> int:
    return 0


def _read_fits(rows: Iterable[Sequence[object]]) -> tuple[Fit, ...]:
    return tuple(map(_read_fit, rows))


def _read_fit(row: Sequence[object]) -> Fit:
    match row:
        case [stage, shallow, deep, Real() as slope, Real() as offset, Real() as deviation]:
            numbers = float(slope), float(offset), float(deviation)
            fit = Fit(stage, *_read_pair((shallow, deep)), *numbers)
            if 0 < fit.slope < inf and abs(fit.offset) < inf and 0 <= fit.deviation < inf:
                return fit
    raise LazytreeError(
        f"{row!r} is not a valid fit: it needs a stage, two depths, a slope above 0, an offset, "
        "and a deviation of 0 or more"
    )


def _read_pair(pair: object) -> tuple[int, int]:
    if not isinstance(pair, Sequence) or len(pair) != 2:
        raise LazytreeError(f"the depths are a list of pairs, as in [(2, 4)], and {pair!r} is none")
    shallow, deep = pair
    require_count("the shallow depth", shallow)
    require_count("the deep depth", deep, least=shallow + 1)
    return shallow, deep


@frozen(repr=False)
class CutModel:
    """The `fits` of one evaluator, and the function that tells which `stage` a state is in."""

    fits: tuple[Fit, ...] = field(converter=_read_fits)
    stage: Callable[[Any], Hashable] = one_stage

    def at(self, stage: Hashable, depth: int) -> list[Fit]:
        """The fits to try at this stage of the game and this depth, the cheapest first.

        Beyond the deepest fit, those whose depth has the same parity are used. Their deviation
        grows with the square root of the distance, like that of a random walk.
        """
        ours, fitted = [fit for fit in self.fits if fit.stage == stage], depth
        while ours and fitted > max(fit.deep for fit in ours):
            fitted -= 2

        def stretched(fit: Fit) -> Fit:
            longer = (depth - fit.shallow) / (fit.deep - fit.shallow)
            return fit._replace(deep=depth, deviation=fit.deviation * sqrt(longer))

        return sorted(stretched(fit) for fit in ours if fit.deep == fitted)

    def __repr__(self) -> str:
        return f"CutModel(<{len(self.fits)} fits>, {as_written(self.stage)})"


# Fitting a model


_MIN_POSITIONS = 10
"""A line is fitted only to this many positions or more."""


def fit_probcut(
    positions: Iterable[S],
    search: Callable[[int], Pipeline],
    pairs: Iterable[tuple[int, int]],
    *,
    stage: Callable[[S], Hashable] = one_stage,
) -> CutModel:
    """Fit a line for each `stage` and each pair of a shallow and a deep depth, by least squares.

    `search(depth)` is an exact pipeline, with the evaluator and horizon that `probcut` will use.
    Positions that it decides are left out. A stage and a pair get no fit if they have too few
    positions, or if the deep values do not rise with the shallow ones.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import breadth_first, game_tree, pipe, prune, tuned
    >>> boards = (node.state for node in pipe(Board(), game_tree, prune(3), breadth_first))
    >>> [fit] = fit_probcut(boards, lambda d: tuned(weighted_discs, depth=d), [(0, 2)]).fits
    >>> round(fit.slope, 2), round(fit.deviation, 2)
    (0.88, 0.92)
    """
    pairs = list(dict.fromkeys(map(_read_pair, pairs)))
    if not callable(search) or isinstance(search, Part):
        raise PipelineError(
            f"{as_written(search)} is not a function of a depth: "
            "write lambda depth: tuned(evaluate, depth=depth)"
        )
    pipelines = {depth: search(depth) for depth in chain(*pairs)}
    samples = defaultdict(list)
    for state in filter(awaits_a_player, positions):
        found = {depth: _searched(state, each) for depth, each in pipelines.items()}
        for pair in pairs:
            if not any(found[depth].decided for depth in pair):
                values = [float(found[depth].value) * state.turn.sign for depth in pair]
                samples[stage(state), *pair].append(values)
    fits = [Fit(*key, *line) for key, points in samples.items() if (line := _regression(points))]
    if not fits:
        raise LazytreeError(
            f"nothing could be fitted: a stage needs {_MIN_POSITIONS} positions or more that the "
            "search does not decide, and whose deep values rise with their shallow ones"
        )
    return CutModel(fits, stage)


def _searched(state: State, pipeline: Pipeline) -> Result:
    if not isinstance(result := run(state, pipeline), Result):
        raise PipelineError(f"the search must end in a Result, not in {result!r}")
    return result


def _regression(points: Sequence[Sequence[float]]) -> tuple[float, float, float] | None:
    """The slope, offset and deviation of the best line through the points, if it is of use."""
    shallow, deep = zip(*points, strict=True)
    if len(points) < _MIN_POSITIONS or len(set(shallow)) < 2:
        return None
    slope, offset = linear_regression(shallow, deep)
    return (slope, offset, stdev(y - slope * x - offset for x, y in points)) if slope > 0 else None
