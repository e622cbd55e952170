"""Fitting weights to examples, by least squares or by maximum likelihood."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import count
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from more_itertools import always_iterable, chunked
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg
from toolz import identity

from lazytree.errors import LazytreeError, require_amount, require_count
from lazytree.evaluators.linear import Entries, Features, FeatureValues, Linear
from lazytree.evaluators.network import Network, Numbers
from lazytree.game import S, State
from lazytree.learn.backprop import fit_network
from lazytree.learn.datasets import Example, choices
from lazytree.parts import as_written
from lazytree.records.record import GameRecord
from lazytree.search.expectimax import values_of
from lazytree.search.scoring import Evaluator, zero
from lazytree.states.naming import game_name
from lazytree.states.notation import Moves
from lazytree.wording import one_line

MAX_WEIGHTS, MAX_STEPS = 50_000_000, 200
NEIGHBOURS = 0.5
"""The weight of an example in the stages of the game before and after its own."""

Trained = Linear | Network


def least_squares(
    examples: Iterable[Example[State]],
    features: Features,
    *,
    hidden: int | Sequence[int] = (),
    passes: int | None = None,
    seed: int = 0,
    shrink: float | None = None,
    unit: float | None = None,
    progress: Callable[[range], Iterable[int]] = identity,
) -> Trained:
    """Ridge regression: the weights with the least squared error, under an L2 penalty of `shrink`.

    The penalty draws the weights of rare features toward zero. They are rounded to multiples of
    any `unit`, which makes a small file. `progress` wraps the range of stages or passes.

    If `hidden` gives the sizes of some layers, the result is a `Network` and not a `Linear`. Its
    first weights come from the `seed`, and it makes `passes` passes through the examples.

    >>> from games.nim import Board
    >>> data = [Example(Board((n,)), 3 * n + 1) for n in range(1, 9)]
    >>> least_squares(data, lambda board: [board.heaps[0], 1], unit=1).weights
    [3, 1]
    """
    if layers := list(always_iterable(hidden or ())):
        if shrink is not None or unit is not None:
            raise LazytreeError("shrink and unit are for a linear evaluator, not for a network")
        require_count("passes", 1 if passes is None else passes, least=1)
        return fit_network(features, examples, layers, passes, seed, progress)
    require_amount("shrink", shrink or 0)
    require_amount("unit", unit or 0)
    design, listed = DesignMatrix(features), array("d")
    for state, value in examples:
        design.add(state)
        listed.append(value)
    if not np.isfinite(values := np.array(listed) - design.offset).all():
        raise LazytreeError("an example's value is not a finite number")
    matrix, stages, weights = design.matrix(), design.stages, np.zeros(design.shape)
    # Most entries of a table are seldom seen, so they need a penalty and little precision.
    usual_penalty, tolerance = (50, 1e-3) if design.form is Entries else (1e-6, 1e-12)
    penalty = usual_penalty if shrink is None else shrink
    for stage in progress(range(len(weights))):
        near = np.flatnonzero(abs(stages - stage) <= 1)
        counts = np.where(stages[near] == stage, 1, NEIGHBOURS)
        rows = matrix[near].astype(float, copy=False)
        weights[stage] = _ridge(rows, values[near], counts, penalty, tolerance, weights[stage - 1])
    return design.linear(weights, unit)


def _ridge(
    rows: csr_array, values: Numbers, counts: Numbers, penalty: float, rtol: float, guess: Numbers
) -> Numbers:
    """Solve (XᵀCX + penalty·I) w = XᵀCy by conjugate gradients, without ever forming XᵀCX."""
    operator = partial(LinearOperator, (rows.shape[1],) * 2, dtype=float)
    normal = operator(lambda weights: rows.T @ (counts * (rows @ weights)) + penalty * weights)
    squares = csr_array((rows.data**2, rows.indices, rows.indptr), rows.shape)
    diagonal = squares.T @ counts + penalty
    met, diagonal = diagonal > penalty, np.where(diagonal, diagonal, 1)
    jacobi = operator(lambda residual: residual / diagonal)
    weights: Numbers = cg(normal, rows.T @ (counts * values), guess * met, rtol=rtol, M=jacobi)[0]
    return weights


def move_choice(
    start: State,
    games: Iterable[GameRecord | Moves],
    features: Features,
    *,
    shrink: float | None = None,
    unit: float | None = None,
    progress: Callable[[Iterable[int]], Iterable[int]] = identity,
) -> Linear:
    """The maximum-likelihood weights, if players choose by a softmax over their moves' values.

    The values only rank the moves: they are not on the scale of the outcome.

    >>> from games.tictactoe import Board
    >>> def middle(board):
    ...     return {"middle": (board.cells[4] == "X") - (board.cells[4] == "O")}
    >>> move_choice(Board(), ["4 0", "0 4", "8 4"], middle).weights["middle"] > 0
    True
    """
    require_amount("shrink", shrink or 0)
    require_amount("unit", unit or 0)
    design, firsts, taken, signs = DesignMatrix(features), [], [], []
    for choice in choices(start, games):
        firsts.append(len(design))
        taken.append(len(design) + choice.taken)
        signs.append(choice.sign)
        for option in choice.options:
            design.add(option)
    shape = design.shape
    rows, sizes = design.matrix_by_stage(shape), np.diff([*firsts, len(design)])
    sign = np.repeat(signs, sizes)
    penalty = (1 if design.form is Entries else 1e-3) if shrink is None else shrink

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        """The negative log-likelihood of the games plus the L2 penalty, and its gradient."""
        values = sign * (rows @ weights)
        log_probability = values - np.repeat(np.logaddexp.reduceat(values, firsts), sizes)
        delta = np.exp(log_probability)
        delta[taken] -= 1
        gradient = rows.T @ (sign * delta) + 2 * penalty * weights
        return penalty * weights @ weights - log_probability[taken].sum(), gradient

    steps = iter(progress(count()))
    best = minimize(
        loss,
        np.zeros(rows.shape[1]),
        method="L-BFGS-B",
        jac=True,
        callback=lambda _: next(steps),
        options={"maxiter": MAX_STEPS},
    )
    return design.linear(best.x.reshape(shape), unit)


class Error(NamedTuple):
    """The `mean` absolute error of some estimates, and their root-mean-square error.

    `baseline` is the root-mean-square error of always guessing the mean value.
    """

    positions: int
    mean: float
    rms: float
    baseline: float


def prediction_errors(
    examples: Iterable[Example[S]], evaluate: Evaluator[S], by: Callable[[S], Any] | None = None
) -> dict[Any, Error]:
    """The error for each value of `by(state)`, which by default is the stage of its `Entries`.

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


def _stage(evaluate: object, state: State) -> int:
    return getattr(evaluate.features(state), "stage", 0) if isinstance(evaluate, Linear) else 0


def _error(pairs: Numbers) -> Error:
    estimates, values = pairs.T
    off = estimates - values
    return Error(
        len(off), float(abs(off).mean()), float((off**2).mean() ** 0.5), float(values.std())
    )


class DesignMatrix:
    """The features of many states as a sparse matrix: a row for each state, a column per feature.

    It also turns a weight for each column into a `Linear`, and back. `form` is the type that the
    features have: `Entries`, `Mapping` or `list`.
    """

    def __init__(self, features: Features, states: Iterable[State] = ()) -> None:
        self.features = features
        self.form: type | None = None
        self._game: str | None = None
        self.offset: float = 0  # weights measure the lead over a draw
        self._names: dict[str, int] = {}
        self._columns, self._values = array("i"), array("f")
        self._ends, self._stages = array("q", [0]), array("i")
        for state in states:
            self.add(state)

    def add(self, state: State) -> None:
        found = self.features(state)
        try:
            form, columns, values = self._read(found)
            if form is not (self.form or form) or not isfinite(sum(values)):
                raise ValueError
            self._columns.extend(columns)
            self._values.extend(values)
            self._stages.append(getattr(found, "stage", 0))
        except (TypeError, ValueError, OverflowError):
            raise LazytreeError(
                f"{as_written(self.features)} gave {one_line(repr(found), 80)} at {state!r}: "
                "features are finite numbers in a dict by name, in a list, or as Entries, "
                "and have the same form in every position"
            ) from None
        self._ends.append(len(self._columns))
        if self.form is None:
            self.form, self._game, self.offset = form, game_name(state), zero(state)

    def __len__(self) -> int:
        return len(self._stages)

    @property
    def stages(self) -> NDArray[np.int32]:
        return np.array(self._stages)

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of the weights: the number of stages, and the number of columns."""
        columns = np.frombuffer(self._columns, np.int32)
        if not len(columns):
            raise LazytreeError("there is nothing to learn from: no position, or no feature in one")
        stages, width = int(self.stages.max()) + 1, int(columns.max()) + 1
        if min(columns.min(), self.stages.min()) < 0 or stages * width > MAX_WEIGHTS:
            raise LazytreeError(
                f"{as_written(self.features)} must number its stages and its entries from 0 up, "
                f"with at most {MAX_WEIGHTS:,} weights in all"
            )
        return stages, width

    def matrix(self) -> csr_array:
        """The matrix shares this object's memory, so no state can be added while it exists."""
        ends = np.frombuffer(self._ends, np.int64)
        ends = ends.astype(np.int32) if ends[-1] < 2**31 else ends  # or scipy copies the columns
        parts = (
            np.frombuffer(self._values, np.float32),
            np.frombuffer(self._columns, np.int32),
            ends,
        )
        return csr_array(parts, shape=(len(self), self.shape[1]))

    def matrix_by_stage(self, shape: tuple[int, int]) -> csr_array:
        """Like `matrix`, but each stage has its own columns, for weights of this shape."""
        rows, (stages, width) = self.matrix(), shape
        columns = rows.indices + width * np.repeat(self.stages, np.diff(rows.indptr))
        return csr_array(
            (rows.data.astype(float), columns, rows.indptr), (len(self), stages * width)
        )

    def linear(self, weights: Numbers, unit: float | None = None) -> Linear:
        """The evaluator with a row of `weights` for each stage, rounded to any `unit`."""
        rows = (np.rint(weights / unit).astype(int) if unit else weights).tolist()
        named = dict(zip(self._names, rows[0], strict=False))
        shaped = rows if self.form is Entries else named if self.form is Mapping else rows[0]
        return Linear(self.features, shaped, unit or 1, self._game, offset=self.offset)

    def weights(self, linear: Linear) -> Numbers:
        """The inverse of `linear`, with zeros for the features that only this matrix has."""
        rows = linear.weights if self.form is Entries else [linear.weights]
        if isinstance(linear.weights, Mapping):
            self._numbered(linear.weights)
            rows = [[linear.weights.get(name, 0) for name in self._names]]
        known = np.array(rows if linear.weights else [[]], float) * linear.unit
        spare = np.maximum(np.subtract(self.shape, known.shape), 0)
        return np.pad(known, [(0, spare[0]), (0, spare[1])])

    def _read(self, found: FeatureValues) -> "tuple[type, array[int], array[float]]":
        if isinstance(found, Entries):
            return Entries, array("i", found.indices), array("f", [found.sign]) * len(found.indices)
        if isinstance(found, Mapping):
            return Mapping, array("i", self._numbered(found)), array("f", found.values())
        values = array("f", found)
        return list, array("i", range(len(values))), values

    def _numbered(self, names: Iterable[str]) -> list[int]:
        if not all(isinstance(name, str) for name in names):
            raise TypeError  # JSON could not tell 1 from "1"
        return [self._names.setdefault(name, len(self._names)) for name in names]
