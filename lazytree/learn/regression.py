"""Weights that predict the examples' values, by least squares, and how far off they are."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from more_itertools import always_iterable, chunked
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg
from toolz import identity

from lazytree.errors import LazytreeError, require_amount, require_count
from lazytree.evaluators.linear import Entries, Features, Linear
from lazytree.evaluators.network import Numbers
from lazytree.learn.backprop import fitted
from lazytree.learn.design import Design
from lazytree.learn.lessons import Example
from lazytree.search.batching import values_of
from lazytree.search.scoring import Evaluator

NEIGHBOURS = 0.5
"""What an example counts for in the stages before and after its own."""


def least_squares(
    examples: Iterable[Example],
    features: Features,
    *,
    hidden: int | Sequence[int] = (),
    passes: int | None = None,
    seed: int = 0,
    shrink: float | None = None,
    unit: float | None = None,
    progress: Callable[[range], Iterable[int]] = identity,
) -> Any:
    """The weights with the least sum of squared errors, plus `shrink` times their own squares.

    That draws the weights of rare features toward zero. They are rounded to whole `unit`s, if
    that is given, which makes a small file. `progress` may watch the stages go by.

    With layers of so many `hidden` units the result is a `Network`, not a `Linear`. It starts from
    the `seed`, and is trained by back-propagation in so many `passes` through the examples.

    >>> from games.nim import Board
    >>> shown = [Example(Board((n,)), 3 * n + 1) for n in range(1, 9)]
    >>> least_squares(shown, lambda board: [board.heaps[0], 1], unit=1).weights
    [3, 1]
    """
    if layers := list(always_iterable(hidden or ())):
        if shrink is not None or unit is not None:
            raise LazytreeError("shrink and unit are for a linear evaluator, not for a network")
        require_count("passes", 1 if passes is None else passes, least=1)
        return fitted(features, examples, layers, passes, seed, progress)
    require_amount("shrink", shrink or 0)
    require_amount("unit", unit or 0)
    design, listed = Design(features), array("d")
    for state, value in examples:
        design.add(state)
        listed.append(value)
    if not np.isfinite(values := np.array(listed) - design.offset).all():
        raise LazytreeError("an example's value is not a finite number")
    matrix, stages, weights = design.matrix(), design.stages, np.zeros(design.shape)
    # Most of a table's entries are rare and rough, and a few plain features are neither.
    usual_shrink, tolerance = (50, 1e-3) if design.form is Entries else (1e-6, 1e-12)
    shrink = usual_shrink if shrink is None else shrink
    for stage in progress(range(len(weights))):
        near = np.flatnonzero(abs(stages - stage) <= 1)
        counts = np.where(stages[near] == stage, 1, NEIGHBOURS)
        rows = matrix[near].astype(float, copy=False)
        weights[stage] = _ridge(rows, values[near], counts, shrink, tolerance, weights[stage - 1])
    return design.linear(weights, unit)


def _ridge(
    rows: csr_array, values: Numbers, counts: Numbers, shrink: float, rtol: float, guess: Numbers
) -> Numbers:
    """Solve (XᵀCX + shrink) w = XᵀCy by conjugate gradients, which never multiply the matrices."""
    operator = partial(LinearOperator, (rows.shape[1],) * 2, dtype=float)
    normal = operator(lambda weights: rows.T @ (counts * (rows @ weights)) + shrink * weights)
    squares = csr_array((rows.data**2, rows.indices, rows.indptr), rows.shape)
    diagonal = squares.T @ counts + shrink
    met, diagonal = diagonal > shrink, np.where(diagonal, diagonal, 1)
    scaled = operator(lambda residual: residual / diagonal)
    weights: Numbers = cg(normal, rows.T @ (counts * values), guess * met, rtol=rtol, M=scaled)[0]
    return weights


class Error(NamedTuple):
    """How far off the estimates are: their `mean` distance, and its root mean square.

    `baseline` is the root mean square of always guessing the mean value.
    """

    positions: int
    mean: float
    rms: float
    baseline: float


def prediction_errors(
    examples: Iterable[Example], evaluate: Evaluator, by: Callable[[Any], Any] | None = None
) -> dict[Any, Error]:
    """The error for each value of `by(state)`. By default that is the stage of its `Entries`.

    >>> from games.nim import Board
    >>> prediction_errors([Example(Board(), 1), Example(Board(), -1)], lambda board: 1)[0].mean
    1.0
    """
    group = by or partial(_stage, evaluate)
    pairs: dict[Any, array[float]] = defaultdict(lambda: array("d"))
    for some in chunked(examples, 1000):
        estimates = values_of([state for state, _ in some], evaluate)
        for (state, value), estimate in zip(some, estimates, strict=True):
            pairs[group(state)].extend((estimate, value))
    return {key: _error(np.reshape(pairs[key], (-1, 2))) for key in sorted(pairs)}


def _stage(evaluate: Evaluator, state: Any) -> int:
    return getattr(evaluate.features(state), "stage", 0) if isinstance(evaluate, Linear) else 0


def _error(pairs: Numbers) -> Error:
    estimates, values = pairs.T
    off = estimates - values
    return Error(
        len(off), float(abs(off).mean()), float((off**2).mean() ** 0.5), float(values.std())
    )
